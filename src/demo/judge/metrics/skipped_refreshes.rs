//! Finds the refreshes that a callback passed over, as a display link does that fires for every second frame.

use super::frames::{STALL, is_same_rate};
use crate::{Rate, RefreshGrid, Timestamp};

/// In periods: how near to a whole number of frames the time between two stamps must be.
const TOLERANCE: f64 = 0.03;

pub struct SkippedRefreshes {
    readings: RefreshGrid,
    last_stamp: Option<Timestamp>,
}

impl Default for SkippedRefreshes {
    fn default() -> Self {
        Self { readings: RefreshGrid::for_readings(), last_stamp: None }
    }
}

impl SkippedRefreshes {
    pub fn add_reading(&mut self, reading: Timestamp) {
        self.readings.add(reading);
    }

    /// The refreshes between the last stamp and the one `at`, in which time this many `frames` were presented.
    ///
    /// Frames that keep exact step with the stamps at a multiple of their rate are paced by the display. Only a cap
    /// without vsync looks the same, and there the monitor does not claim the frames' rate.
    pub fn before(&mut self, at: Timestamp, frames: usize, advertised: Option<Rate>) -> Vec<Timestamp> {
        let last = self.last_stamp.replace(at);
        let Some((last, hz)) = last.zip(self.readings.hz()) else { return Vec::new() };
        let gap = at.since(last);
        let periods = gap.as_secs_f64() * hz;
        let keeps_step = (periods - periods.round()).abs() < TOLERANCE;
        let is_claimed = advertised.is_none_or(|rate| is_same_rate(rate.as_hz(), hz));
        if frames < 2 || gap > STALL || !keeps_step || !is_claimed {
            return Vec::new();
        }
        let count = periods.round() as u32;
        (1..count).map(|index| last + gap * index / count).collect()
    }
}
