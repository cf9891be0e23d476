//! The unit that a diagnosis works on.

/// What changed from one frame that was seen to the next.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// When the earlier frame read the clock, in seconds from the first frame.
    pub at_s: f64,
    pub wall_ms: f64,
    /// By the wall clock, if the log has no display times.
    pub display_ms: f64,
    /// By the wall clock, if the log does not say what was drawn.
    pub animation_ms: f64,
    pub ticks: u64,
    /// More than one if frames between the two were never shown.
    pub frames: u64,
    pub camera: Option<f64>,
}

/// The value that this share of `values` lie below, or NaN if there are none.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let at = (values.len() as f64 * share) as usize;
    if at < values.len() { *values.select_nth_unstable_by(at, f64::total_cmp).1 } else { f64::NAN }
}
