//! Refreshes that a callback reports, on macOS and in the browser.

use crate::{Stamp, Timestamp};

/// Both systems give times as floating point. What is negative or not a number becomes zero.
pub fn from_seconds(seconds: f64) -> Timestamp {
    Timestamp::from_nanos((seconds * 1e9).round() as u64)
}

/// What the callback has seen since the last poll.
#[derive(Default)]
pub struct RefreshLog {
    stamps: Vec<Stamp>,
    last: Option<Timestamp>,
}

impl RefreshLog {
    /// At 500 Hz, this outlasts any frame that is not a stall.
    const CAPACITY: usize = 128;

    /// Returns whether `at` is a new refresh.
    pub fn record(&mut self, at: Timestamp) -> bool {
        let is_new = self.last.replace(at) != Some(at);
        if is_new && !self.is_full() {
            self.stamps.push(Stamp::Refresh { at });
        }
        is_new
    }

    /// Records the refreshes, `period` apart, that passed without a callback before the one `at`.
    ///
    /// A gap that is no whole number of periods is a change of rate, and a long one a hidden view.
    #[cfg(any(test, target_os = "macos"))]
    pub fn fill_until(&mut self, at: Timestamp, period: std::time::Duration) {
        const MOST_PERIODS: f64 = 32.0;
        let Some(last) = self.last else { return };
        let gap = at.since(last);
        let periods = gap.as_secs_f64() / period.as_secs_f64();
        if periods < MOST_PERIODS && (periods - periods.round()).abs() < 0.1 {
            let count = periods.round() as u32;
            for index in 1..count {
                self.record(last + gap * index / count);
            }
        }
    }

    /// Nobody is polling, so the callbacks should stop until somebody does.
    pub fn is_full(&self) -> bool {
        self.stamps.len() >= Self::CAPACITY
    }

    pub fn drain_into(&mut self, stamps: &mut Vec<Stamp>) {
        stamps.append(&mut self.stamps);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_keep_their_microseconds_after_a_month() {
        assert_eq!(from_seconds(2_592_000.000_001).as_nanos(), 2_592_000_000_001_000);
        assert_eq!([-1.0, f64::NAN].map(from_seconds), [Timestamp::default(); 2]);
    }

    #[test]
    fn two_callbacks_in_one_refresh_give_one_stamp() {
        let (mut log, mut stamps) = (RefreshLog::default(), Vec::new());
        let [first, second] = [0.016, 0.033].map(from_seconds);
        assert!(log.record(first));
        log.drain_into(&mut stamps);
        assert!(!log.record(first));
        assert!(log.record(second));
        log.drain_into(&mut stamps);
        assert_eq!(stamps, [Stamp::Refresh { at: first }, Stamp::Refresh { at: second }]);
    }

    #[test]
    fn refreshes_that_got_no_callback_are_filled_in_but_not_across_a_change_of_rate_or_a_pause() {
        let (mut log, mut stamps) = (RefreshLog::default(), Vec::new());
        let ms = |millis: u64| Timestamp::from_nanos(millis * 1_000_000);
        for (at, period) in [(100, 8), (116, 8), (124, 8), (148, 8), (173, 10), (1173, 10), (1180, 0)] {
            log.fill_until(ms(at), std::time::Duration::from_millis(period));
            log.record(ms(at));
        }
        log.drain_into(&mut stamps);
        assert_eq!(
            stamps,
            [100, 108, 116, 124, 132, 140, 148, 173, 1173, 1180].map(|at| Stamp::Refresh { at: ms(at) })
        );
    }

    #[test]
    fn an_unpolled_log_fills_and_a_poll_reopens_it() {
        let (mut log, mut stamps) = (RefreshLog::default(), Vec::new());
        for nanos in 0..1000 {
            log.record(Timestamp::from_nanos(nanos));
        }
        assert!(log.is_full());
        log.drain_into(&mut stamps);
        assert_eq!((stamps.len(), log.is_full()), (RefreshLog::CAPACITY, false));
    }
}
