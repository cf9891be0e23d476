//! How a capture's frame deltas vary.

use std::fmt;
use std::time::Duration;

use super::series::Series;
use crate::demo::milliseconds;
use crate::{FixedStep, Timestamp};

const STALL: Duration = FixedStep::DEFAULT_MAX_DELTA;

/// Of the deltas between wall-clock readings, stalls apart.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Spread {
    pub mean_ms: f64,
    /// The standard deviation.
    pub sd_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    pub stalls_left_out: u64,
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mean_ms, sd_ms, min_ms, max_ms, stalls_left_out } = self;
        write!(f, "The frame deltas spread from {min_ms:.2} to {max_ms:.2} ms, ")?;
        write!(f, "with a mean of {mean_ms:.3} ms and a standard deviation of {sd_ms:.3} ms.")?;
        match stalls_left_out {
            0 => Ok(()),
            1 => write!(f, " That leaves out 1 stall of over {} ms.", STALL.as_millis()),
            stalls => write!(f, " That leaves out {stalls} stalls of over {} ms.", STALL.as_millis()),
        }
    }
}

#[derive(Default)]
pub struct Deltas {
    last: Option<Timestamp>,
    elapsed: Duration,
    series_ms: Series,
    stalls: u64,
    count: f64,
    mean_ms: f64,
    squared_deviations: f64,
    range_ms: Option<(f64, f64)>,
}

impl Deltas {
    pub fn add_reading(&mut self, now: Timestamp) {
        let Some(last) = self.last.replace(now) else { return };
        let delta = now.since(last);
        let ms = milliseconds(delta);
        self.series_ms.add(self.elapsed, ms);
        self.elapsed = self.elapsed.saturating_add(delta);
        if delta > STALL {
            self.stalls += 1;
            return;
        }
        let off_ms = ms - self.mean_ms;
        self.count += 1.0;
        self.mean_ms += off_ms / self.count;
        self.squared_deviations += off_ms * (ms - self.mean_ms);
        self.range_ms = Some(self.range_ms.map_or((ms, ms), |(min, max)| (min.min(ms), max.max(ms))));
    }

    pub fn spread(&self) -> Option<Spread> {
        let (min_ms, max_ms) = self.range_ms?;
        let sd_ms = (self.squared_deviations / self.count).sqrt();
        Some(Spread { mean_ms: self.mean_ms, sd_ms, min_ms, max_ms, stalls_left_out: self.stalls })
    }

    /// The longest frame in each of `parts` equal parts of the run.
    pub fn peaks_ms(&self, parts: usize) -> Vec<f32> {
        let part_at = |seconds: f64| ((seconds / self.elapsed.as_secs_f64() * parts as f64) as usize).min(parts - 1);
        let mut peaks_ms = vec![0.0_f32; parts];
        for (seconds, column) in self.series_ms.columns() {
            let ms = column.extremes.high;
            for peak_ms in &mut peaks_ms[part_at(seconds)..=part_at(seconds + f64::from(ms) / 1e3)] {
                *peak_ms = peak_ms.max(ms);
            }
        }
        peaks_ms
    }
}
