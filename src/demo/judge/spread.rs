//! How a capture's frame deltas vary, which is all that can be said of smoothness without display times.

use std::fmt;

use crate::demo::milliseconds;
use crate::{FixedStep, Timestamp};

/// Of the deltas between wall-clock readings, stalls apart.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Spread {
    pub mean_ms: f64,
    /// The standard deviation.
    pub sd_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean_ms, sd_ms, min_ms, max_ms } = self;
        write!(f, "The frame deltas spread from {min_ms:.2} to {max_ms:.2} ms, ")?;
        write!(f, "with a mean of {mean_ms:.3} ms and a standard deviation of {sd_ms:.3} ms.")
    }
}

#[derive(Default)]
pub struct Deltas {
    last: Option<Timestamp>,
    count: f64,
    mean_ms: f64,
    squared_deviations: f64,
    range_ms: Option<(f64, f64)>,
}

impl Deltas {
    pub fn add_reading(&mut self, now: Timestamp) {
        let delta = self.last.replace(now).map(|last| now.since(last));
        let Some(ms) = delta.filter(|delta| *delta <= FixedStep::MAX_DELTA).map(milliseconds) else { return };
        let off_ms = ms - self.mean_ms;
        self.count += 1.0;
        self.mean_ms += off_ms / self.count;
        self.squared_deviations += off_ms * (ms - self.mean_ms);
        self.range_ms = Some(self.range_ms.map_or((ms, ms), |(min, max)| (min.min(ms), max.max(ms))));
    }

    pub fn spread(&self) -> Option<Spread> {
        let (min_ms, max_ms) = self.range_ms?;
        Some(Spread { mean_ms: self.mean_ms, sd_ms: (self.squared_deviations / self.count).sqrt(), min_ms, max_ms })
    }
}
