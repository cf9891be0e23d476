//! Rhythms in clock readings that pass for a display's, and are none.

use super::display_rates;
use super::grid::MIN_INTERVALS;
use super::step::quantile;

/// Windows' timer, unless a program asks for a finer one.
pub const TIMER_MS: f64 = 15.625;
/// Drivers queue no more frames than this.
const MAX_BURST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rhythm {
    /// Frames end on the timer's steps, as a sleep does.
    TimerSleep,
    /// The readings themselves are the timer's steps.
    TimerClock,
    /// Each long frame is followed by the same number of quick ones. `size` counts them all.
    Bursts { size: usize, long_ms: f64, short_ms: f64 },
}

impl Rhythm {
    /// Bursts may be a display's refreshes, read unevenly, if their mean is a display's rate and the long frame is not.
    pub fn may_be_on_display(self) -> bool {
        let Self::Bursts { size, long_ms, short_ms } = self else { return false };
        let fps = 1e3 * size as f64 / burst_ms(size, long_ms, short_ms);
        let is_long_common = display_rates::is_common(1e3 / long_ms, display_rates::TOLERANCE);
        size == 2 && display_rates::is_common(fps, 0.02) && !is_long_common
    }
}

pub fn burst_ms(size: usize, long_ms: f64, short_ms: f64) -> f64 {
    long_ms + (size - 1) as f64 * short_ms
}

pub fn find(intervals: &[f64]) -> Option<Rhythm> {
    (intervals.len() >= MIN_INTERVALS)
        .then(|| timer(intervals).or_else(|| (2..=MAX_BURST).find_map(|size| bursts(intervals, size))))?
}

fn timer(intervals: &[f64]) -> Option<Rhythm> {
    let steps = |ms: &f64| (ms / TIMER_MS).round();
    let share =
        |test: &dyn Fn(&f64) -> bool| intervals.iter().filter(|ms| test(ms)).count() as f64 / intervals.len() as f64;
    let off_ms = |ms: &f64| (ms - steps(ms) * TIMER_MS).abs();
    // Whole milliseconds are off by less than one.
    let on_steps = || intervals.iter().filter(|ms| off_ms(ms) < 1.0);
    let total_steps: f64 = on_steps().map(steps).sum();
    let has_its_period = (on_steps().sum::<f64>() / total_steps / TIMER_MS - 1.0).abs() < 0.005;
    let is_timer = share(&|ms| off_ms(ms) < 1.0) > 0.9 && has_its_period && total_steps >= MIN_INTERVALS as f64;
    // No sleep takes no time, and none wakes to the microsecond.
    let is_clock = share(&|ms| *ms == 0.0) > 0.1 || share(&|ms| off_ms(ms) < 1e-3) > 0.9;
    is_timer.then_some(if is_clock { Rhythm::TimerClock } else { Rhythm::TimerSleep })
}

fn bursts(intervals: &[f64], size: usize) -> Option<Rhythm> {
    let long_share = 1.0 / size as f64;
    let [short_ms, long_ms] =
        [(1.0 - long_share) / 2.0, 1.0 - long_share / 2.0].map(|share| quantile(intervals.iter().copied(), share));
    // One and two refreshes in turn are late frames, and are nearer to each other than this.
    let is_long = |ms: &&f64| **ms > 0.4 * long_ms;
    let is_burst = |some: &&[f64]| {
        let has_usual_sum = (some.iter().sum::<f64>() / burst_ms(size, long_ms, short_ms) - 1.0).abs() < 0.15;
        some.iter().filter(is_long).count() == 1 && has_usual_sum
    };
    let fitting = intervals.windows(size).filter(is_burst).count();
    (fitting * 100 >= intervals.windows(size).len() * 95).then_some(Rhythm::Bursts { size, long_ms, short_ms })
}
