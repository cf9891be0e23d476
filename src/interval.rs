//! The drift-free interval timer.

use core::time::Duration;

use crate::{Rate, Timestamp};

/// A timer that is polled once a frame and keeps its overshoot, so that it never drifts.
///
/// ```
/// use framestamp::{Interval, Missed, Rate, Timestamp};
///
/// let ms = |millis: u64| Timestamp::from_nanos(millis * 1_000_000);
/// let mut timer = Interval::new(Rate::hz(10), ms(0), Missed::Skip);
/// assert_eq!(timer.poll(ms(96)), 0);
/// assert_eq!(timer.poll(ms(112)), 1);
/// assert_eq!(timer.poll(ms(200)), 1); // and not at 212
/// ```
///
/// Polled with [`FixedStep::game_time`](crate::FixedStep::game_time), it slows down and pauses with the game:
///
/// ```
/// use core::time::Duration;
/// use framestamp::{FixedStep, Interval, Missed, Rate};
///
/// let mut step = FixedStep::new(Rate::hz(60));
/// let mut spawn = Interval::every(Duration::from_millis(150), step.game_time().into(), Missed::CatchUp);
/// for (time_scale, spawned) in [(1.0, 0), (0.0, 0), (0.5, 1)] {
///     step.set_time_scale(time_scale);
///     step.advance(Duration::from_millis(100));
///     assert_eq!(spawn.poll(step.game_time().into()), spawned);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Interval {
    period: Period,
    start: Timestamp,
    missed: Missed,
    /// Intervals that have been fired or skipped.
    passed: u128,
}

/// Neither kind can hold every value of the other exactly.
#[derive(Clone, Copy, Debug)]
enum Period {
    OfRate(Rate),
    Span(Duration),
}

/// What an [`Interval`] does when more than one interval has passed since it was polled.
///
/// ```
/// use framestamp::{Interval, Missed, Rate, Timestamp};
///
/// let (start, late) = (Timestamp::from_nanos(0), Timestamp::from_nanos(350_000_000));
/// assert_eq!(Interval::new(Rate::hz(10), start, Missed::Skip).poll(late), 1);
/// assert_eq!(Interval::new(Rate::hz(10), start, Missed::CatchUp).poll(late), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missed {
    /// Fire once, and keep the phase. Right for a blinking cursor or an autosave.
    Skip,
    /// Fire once for each. Right where the count matters, as for income or a countdown.
    CatchUp,
}

impl Interval {
    /// A timer that is first due one period after `start`.
    pub const fn new(rate: Rate, start: Timestamp, missed: Missed) -> Self {
        Self { period: Period::OfRate(rate), start, missed, passed: 0 }
    }

    /// A timer that is due at each `period` after `start`. A period of zero counts as a nanosecond.
    pub const fn every(period: Duration, start: Timestamp, missed: Missed) -> Self {
        Self { period: Period::Span(period), start, missed, passed: 0 }
    }

    /// Starts again, so that it is next due one period after `now`.
    pub const fn reset(&mut self, now: Timestamp) {
        self.start = now;
        self.passed = 0;
    }

    /// How many times to fire now. A clock that goes backwards fires nothing twice.
    pub fn poll(&mut self, now: Timestamp) -> u64 {
        let elapsed = now.since(self.start);
        let passed = match self.period {
            Period::OfRate(rate) => rate.to_units(elapsed) / rate.units_per_tick(),
            Period::Span(span) => elapsed.as_nanos() / span.as_nanos().max(1),
        };
        let due = passed.saturating_sub(self.passed);
        self.passed += due;
        match self.missed {
            Missed::Skip => u64::from(due > 0),
            Missed::CatchUp => due.try_into().unwrap_or(u64::MAX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poll_at<const N: usize>(missed: Missed, millis: [u64; N]) -> [u64; N] {
        let mut timer = Interval::new(Rate::hz(10), Timestamp::from_nanos(0), missed);
        millis.map(|ms| timer.poll(Timestamp::from_nanos(ms * 1_000_000)))
    }

    #[test]
    fn both_policies_keep_the_phase() {
        assert_eq!(poll_at(Missed::Skip, [350, 399, 400]), [1, 0, 1]);
        assert_eq!(poll_at(Missed::CatchUp, [350, 399, 400]), [3, 0, 1]);
    }

    #[test]
    fn a_timer_of_any_length_is_exact_and_can_be_reset() {
        let period = Duration::new(3600, 7);
        let start = Timestamp::from_nanos(0);
        let mut timer = Interval::every(period, start, Missed::CatchUp);
        assert_eq!(timer.poll(start + period * 1000 - Duration::from_nanos(1)), 999);
        assert_eq!(timer.poll(start + period * 1000), 1);

        let restart = start + period * 1000 + period / 2;
        timer.reset(restart);
        assert_eq!(timer.poll(restart + period / 2), 0);
        assert_eq!(timer.poll(restart + period), 1);
    }

    #[test]
    fn a_clock_that_goes_backwards_fires_nothing_twice() {
        assert_eq!(poll_at(Missed::CatchUp, [200, 50, 200, 300]), [2, 0, 0, 1]);
    }
}
