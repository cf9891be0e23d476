//! The unit that a diagnosis works on.

use std::ops::Range;

use crate::demo::sources::capture::{Cost, Present};

/// With frames queued, a loop learns of a late one and catches up this many frames afterwards.
const CATCH_UP_FRAMES: usize = 3;
/// A frame that takes under this share of the usual time has not waited for the display.
pub const QUICK: f64 = 0.6;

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
    pub is_animation_logged: bool,
    pub ticks: u64,
    /// More than one if frames between the two were never shown.
    pub frames: u64,
    pub camera: Option<f64>,
    /// Those of the later frame.
    pub cost: Cost,
    pub present: Present,
}

impl Step {
    pub fn end_s(&self) -> f64 {
        self.at_s + self.wall_ms / 1e3
    }

    /// How long the GPU worked in it, by its own times or else by its sensor.
    pub fn gpu_work_ms(&self) -> Option<f64> {
        let timed = self.cost.gpu_ms.map(|ms| ms * self.frames as f64);
        timed.or(self.cost.gpu_use.map(|share| share * self.wall_ms))
    }

    /// The wall-clock time of one of its frames.
    pub fn frame_ms(&self) -> f64 {
        self.wall_ms / self.frames as f64
    }
}

/// The mean of those values that are known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    pub fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u64::from(value.is_some());
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// The steps that a late frame at `at` can touch, of `length` in all.
pub fn near(at: usize, length: usize) -> Range<usize> {
    at.saturating_sub(CATCH_UP_FRAMES)..length.min(at + CATCH_UP_FRAMES + 1)
}

/// The usual length of a frame, also where long and short ones take turns.
pub fn typical_ms(intervals: &[f64]) -> f64 {
    quantile(intervals.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0), 0.5)
}

/// The value that this share of `values` lie below, or NaN if there are none.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let at = (values.len() as f64 * share) as usize;
    if at < values.len() { *values.select_nth_unstable_by(at, f64::total_cmp).1 } else { f64::NAN }
}
