//! The unit that a diagnosis works on.

/// What changed from one frame that was seen to the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// By the wall clock, if the log has no display times.
    pub display_ms: f64,
    pub animation_ms: f64,
    pub ticks: u64,
    pub camera: Option<f64>,
}
