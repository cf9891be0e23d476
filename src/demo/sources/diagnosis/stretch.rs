//! What is kept of half a second of frames.

use std::iter::Sum;

/// A count of frames for each thing that can be wrong with one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symptoms {
    /// Came on time, but moved too far or not far enough.
    pub ahead: u32,
    pub behind: u32,
    /// Moved unevenly for drawing whole ticks, or for a camera that does.
    pub whole_ticks: u32,
    pub whole_tick_camera: u32,
    pub late: u32,
    /// Came late because of one of these.
    pub late_by_gpu: u32,
    pub late_by_cpu: u32,
    /// Came as fast as one of these could make them, and not as a display took them.
    pub gpu_limited: u32,
    pub cpu_limited: u32,
    /// Stayed on the screen too long, or never reached it, because of a cap.
    pub capped: u32,
    pub rounded: u32,
    /// Took over a tenth more or less than the frame before, where there is no grid.
    pub uneven: u32,
}

impl Symptoms {
    /// Drops the counts that hold only against a display's refreshes.
    pub fn forget_grid(&mut self) {
        *self = Self { ahead: 0, behind: 0, late: 0, late_by_gpu: 0, late_by_cpu: 0, capped: 0, ..*self };
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    pub at_s: f64,
    pub end_s: f64,
    pub steps: u32,
    /// These three leave out pauses, and hitches, in which a sound loop may give up time.
    pub display_ms: f64,
    pub animation_ms: f64,
    pub ticks: u64,
    /// How often frames were left out of those.
    pub breaks: u32,
    /// When game time first stood still, in seconds, and for how many milliseconds in all.
    pub pause: Option<(f64, f64)>,
    pub symptoms: Symptoms,
}

impl Stretch {
    pub fn drift_ms(&self) -> f64 {
        self.animation_ms - self.display_ms
    }

    pub fn tick_ms(&self) -> Option<f64> {
        (self.ticks > 0 && self.animation_ms > 0.0).then(|| self.animation_ms / self.ticks as f64)
    }
}

/// Adds up all but the times, the pause and the symptoms.
impl<'a> Sum<&'a Self> for Stretch {
    fn sum<I: Iterator<Item = &'a Self>>(stretches: I) -> Self {
        stretches.fold(Self::default(), |total, stretch| Self {
            steps: total.steps.saturating_add(stretch.steps),
            display_ms: total.display_ms + stretch.display_ms,
            animation_ms: total.animation_ms + stretch.animation_ms,
            ticks: total.ticks + stretch.ticks,
            breaks: total.breaks + stretch.breaks,
            ..total
        })
    }
}
