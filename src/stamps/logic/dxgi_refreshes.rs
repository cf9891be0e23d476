//! The refreshes that DXGI has timed, and the times of those between them.

use std::collections::VecDeque;
use std::time::Duration;

use crate::Timestamp;

/// The rate is measured over this many readings: enough to even out their noise, and still a fraction of a second.
const READINGS: usize = 8;
/// In periods: how far from an even spacing the refreshes of a fixed rate can seem to lie.
const STEADY: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct RefreshPace {
    pub period: Duration,
    /// False with variable refresh.
    pub is_steady: bool,
}

#[derive(Default)]
pub struct TimedRefreshes {
    /// The latest refreshes' numbers, which wrap, and their times.
    readings: VecDeque<(u32, Timestamp)>,
    pace: Option<RefreshPace>,
}

impl TimedRefreshes {
    pub fn pace(&self) -> Option<RefreshPace> {
        self.pace
    }

    /// Later counts cannot be compared with earlier ones. The display is the same, so its pace is kept.
    pub fn restart_count(&mut self) {
        self.readings.clear();
    }

    pub fn add(&mut self, refresh: u32, time: Timestamp) {
        match self.readings.back() {
            Some(&last) if last == (refresh, time) => return,
            Some(&(last, then)) if refresh.wrapping_sub(last).cast_signed() > 0 && time > then => {}
            _ => self.restart_count(),
        }
        self.readings.push_back((refresh, time));
        if self.readings.len() == READINGS {
            self.pace = Some(self.measure(refresh, time));
            self.readings.pop_front();
        }
    }

    /// The time of a refresh that was read, or that lies near the last one on a steady grid.
    pub fn time_of(&self, refresh: u32) -> Option<Timestamp> {
        if let Some(&(_, time)) = self.readings.iter().find(|&&(read, _)| read == refresh) {
            return Some(time);
        }
        let period = self.pace.filter(|pace| pace.is_steady)?.period;
        let &(last, time) = self.readings.back()?;
        let ahead = refresh.wrapping_sub(last).cast_signed();
        // Further than this, the error of the measured period would show.
        let span = (ahead.unsigned_abs() as usize <= READINGS).then(|| period * ahead.unsigned_abs())?;
        Some(if ahead < 0 { time - span } else { time + span })
    }

    fn measure(&self, last: u32, last_time: Timestamp) -> RefreshPace {
        let (first, first_time) = self.readings[0];
        let period = last_time.since(first_time) / last.wrapping_sub(first).max(1);
        let is_on_grid = |&(refresh, time): &(u32, Timestamp)| {
            time.since(first_time).abs_diff(period * refresh.wrapping_sub(first)) <= period.mul_f64(STEADY)
        };
        RefreshPace { period, is_steady: self.readings.iter().all(is_on_grid) }
    }
}
