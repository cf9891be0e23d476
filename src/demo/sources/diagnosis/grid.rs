//! Counts the refreshes in each of a block's frame intervals. The library's `RefreshGrid` proposes the period.

use std::f64::consts::TAU;

use super::display_rates::POSSIBLE_HZ;
use super::step::{QUICK, quantile, typical_ms};
use crate::{RefreshGrid, Timestamp};

/// Fewer intervals show no pattern through noise. They show a grid only if every one is this near to it, in periods.
pub const MIN_INTERVALS: usize = 16;
const EXACT: f64 = 0.05;
/// Fewer still can fit one by chance.
const MIN_EXACT_INTERVALS: usize = 5;
/// 400 Hz. A coarse clock's steps are shorter, and would pass for refreshes.
const MIN_FINER_PERIOD_MS: f64 = 2.5;
/// Display times in whole milliseconds are off by up to this share of a refresh at 144 Hz.
const ON_GRID: f64 = 0.15;
/// A frame that refills the queue takes under this share of the usual time.
pub const REFILL: f64 = 0.42;

/// Intervals between frames, as whole refreshes.
pub struct RefreshCounts {
    pub period_ms: f64,
    /// How many periods each interval spans.
    pub counts: Vec<f64>,
    /// The count that the game aims at: 2 for an even 60 frames a second on 120 Hz.
    pub cadence: f64,
}

impl RefreshCounts {
    /// `None` if the frames keep to no grid, as with variable refresh or without vsync.
    pub fn find(intervals: &[f64], are_display_times: bool) -> Option<Self> {
        let grid = match (intervals.len() < MIN_INTERVALS, are_display_times) {
            (true, _) => Self::exact(intervals),
            (false, true) => Self::search(intervals, true),
            (false, false) => Self::of_readings(intervals),
        };
        grid.filter(|grid| POSSIBLE_HZ.contains(&(1e3 / grid.period_ms)))
    }

    pub fn is_exact(&self, intervals: &[f64]) -> bool {
        self.share_within(intervals, 0.01) > 0.5
    }

    /// The same frames on a display that is `times` as fast.
    pub fn subdivide(&mut self, times: f64) {
        self.period_ms /= times;
        self.cadence *= times;
        self.counts.iter_mut().for_each(|count| *count *= times);
    }

    fn of_readings(intervals: &[f64]) -> Option<Self> {
        let evened = evened_out(intervals);
        let grid = Self::search(intervals, false);
        let has_no_late = grid.as_ref().is_some_and(|grid| grid.counts.iter().all(|count| *count == 1.0));
        if has_no_late || evened == intervals { grid } else { Self::search(&evened, false) }
    }

    fn search(intervals: &[f64], are_display_times: bool) -> Option<Self> {
        let place = |period_ms: f64| match are_display_times {
            true => Self::rounded(intervals, period_ms).filter(|grid| grid.coherence(intervals) > 0.6),
            false => {
                let grid = Self::tracked(intervals, Self::tracked(intervals, period_ms)?.period_ms)?;
                let by_chance = 0.12 + 1.5 / (intervals.len() as f64).sqrt();
                let holds = grid.coherence(intervals) > by_chance
                    || grid.errors_cancel(intervals)
                    || grid.has_exact_multiples(intervals);
                holds.then_some(grid)
            }
        };
        let finder = if are_display_times { RefreshGrid::new() } else { RefreshGrid::for_readings() };
        let found_ms = quantile(periods_found(intervals, finder).into_iter(), 0.5);
        // Too few frames, or too noisy ones, for the finder may still come one to a refresh.
        let shortest_ms = quantile(intervals.iter().copied(), 0.1);
        let proposals = [found_ms, typical_ms(intervals), shortest_ms].into_iter().filter(|ms| *ms > 0.0);
        let mut grids: Vec<_> = proposals.filter_map(place).chain(Self::between_two_lengths(intervals)).collect();
        grids.sort_by(|a, b| b.period_ms.total_cmp(&a.period_ms));
        // A finer grid fits anything better, so it must fit much better, and with frames of two lengths at most.
        grids.into_iter().reduce(|slower, finer| {
            let shortest = quantile(finer.counts.iter().copied(), 0.1);
            let has_two_lengths = quantile(finer.counts.iter().copied(), 0.85) <= shortest + 1.0;
            if has_two_lengths && finer.misfit(intervals) < slower.misfit(intervals) / 2.0 { finer } else { slower }
        })
    }

    /// An interval, or the whole refreshes that it stands for: the screen keeps to its grid better than a log's times.
    pub fn cleaned_ms(&self, at: usize, ms: f64, are_display_times: bool) -> f64 {
        let on_grid_ms = self.counts[at] * self.period_ms;
        if !are_display_times || (ms - on_grid_ms).abs() < ON_GRID * self.period_ms { on_grid_ms } else { ms }
    }

    fn exact(intervals: &[f64]) -> Option<Self> {
        let grid = Self::rounded(intervals, quantile(intervals.iter().copied(), 0.25))?;
        (intervals.len() >= MIN_EXACT_INTERVALS && grid.share_within(intervals, EXACT) == 1.0).then_some(grid)
    }

    fn rounded(intervals: &[f64], period_ms: f64) -> Option<Self> {
        let grid = Self::fitted(intervals, intervals.iter().map(|ms| (ms / period_ms).round().max(1.0)).collect())?;
        (grid.share_within(intervals, ON_GRID) >= 0.8).then_some(grid)
    }

    /// A reading comes some time after a refresh, so a long interval may be a late reading and no late frame.
    fn tracked(intervals: &[f64], period_ms: f64) -> Option<Self> {
        let mut lateness_ms = 0.0;
        let mut counts = Vec::with_capacity(intervals.len());
        for ms in intervals {
            let count = ((lateness_ms + ms) / period_ms - 0.2).round().max(1.0);
            // Forgetting a little keeps an error in the period from adding up.
            lateness_ms = 0.8 * (lateness_ms + ms - count * period_ms);
            counts.push(count);
        }
        Self::fitted(intervals, counts)
    }

    /// Frames of two and three refreshes in turn look like noise around their mean, but for how exact both lengths are.
    fn between_two_lengths(intervals: &[f64]) -> Option<Self> {
        let [short_ms, long_ms] = [0.1, 0.9].map(|share| quantile(intervals.iter().copied(), share));
        let period_ms = short_ms / (short_ms / (long_ms - short_ms)).round();
        let grid = Self::rounded(intervals, period_ms).filter(|grid| grid.period_ms > MIN_FINER_PERIOD_MS)?;
        let is_exact = grid.share_within(intervals, 0.08) >= 0.95 && grid.coherence(intervals) > 0.8;
        is_exact.then_some(grid)
    }

    fn fitted(intervals: &[f64], counts: Vec<f64>) -> Option<Self> {
        let period_ms = intervals.iter().sum::<f64>() / counts.iter().sum::<f64>();
        let mean = counts.iter().sum::<f64>() / counts.len() as f64;
        let cadence = quantile(counts.iter().copied(), 0.5).min((mean + 0.1).floor());
        (period_ms > 0.0).then_some(Self { period_ms, counts, cadence })
    }

    /// 1 if frames that lie far apart still lie whole periods apart, and 0 if they have wandered off, as frames that
    /// follow no refresh do. Clock noise lowers it, but does not add up.
    fn coherence(&self, intervals: &[f64]) -> f64 {
        let mut elapsed_ms = 0.0;
        let mut phases = Vec::with_capacity(intervals.len());
        for ms in intervals {
            elapsed_ms += ms;
            phases.push((TAU * elapsed_ms / self.period_ms).sin_cos());
        }
        let at_lag = |lag: usize| {
            let pairs = phases.iter().zip(&phases[lag..]);
            pairs.map(|(a, b)| a.0 * b.0 + a.1 * b.1).sum::<f64>() / (phases.len() - lag) as f64
        };
        let (near, far) = (intervals.len() / 8, intervals.len() / 4);
        [near, near + 1, far, far + 1].map(at_lag).iter().sum::<f64>() / 4.0
    }

    /// Noise of over half a period hides the grid, but where each frame has one refresh it still does not add up.
    fn errors_cancel(&self, intervals: &[f64]) -> bool {
        let residuals: Vec<f64> = self.residuals(intervals).collect();
        let spread =
            |frames: usize| quantile(residuals.windows(frames).map(|some| some.iter().sum::<f64>().abs()), 0.75);
        quantile(self.counts.iter().copied(), 0.98) == 1.0 && spread(MIN_INTERVALS - 1) < 1.4 * spread(1)
    }

    /// Deltas that were each rounded wander off too, but their long ones are still whole multiples of the rest.
    fn has_exact_multiples(&self, intervals: &[f64]) -> bool {
        let long: Vec<f64> = intervals.iter().copied().filter(|ms| *ms > 1.3 * self.period_ms).collect();
        let is_exact = |ms: &&f64| (**ms / self.period_ms - (**ms / self.period_ms).round()).abs() < ON_GRID;
        let are_exact = long.iter().filter(is_exact).count() * 10 >= long.len() * 9;
        long.len() >= 3 && are_exact && self.cadence == 1.0 && self.share_within(intervals, ON_GRID) >= 0.9
    }

    fn misfit(&self, intervals: &[f64]) -> f64 {
        1e-3 + self.residuals(intervals).map(f64::abs).sum::<f64>() / self.period_ms
    }

    fn share_within(&self, intervals: &[f64], periods: f64) -> f64 {
        let within = self.residuals(intervals).filter(|ms| ms.abs() < periods * self.period_ms);
        within.count() as f64 / intervals.len() as f64
    }

    fn residuals(&self, intervals: &[f64]) -> impl Iterator<Item = f64> {
        intervals.iter().zip(&self.counts).map(|(ms, count)| ms - count * self.period_ms)
    }
}

/// Quick readings after a long one are frames that refill the queue, each with a refresh of its own. They get their
/// time back from the long one, of which only the rest was missed.
fn evened_out(intervals: &[f64]) -> Vec<f64> {
    let usual_ms = typical_ms(intervals);
    // Where most frames last two refreshes, one that lasts one is on time, and is not quick.
    let is_quick = |ms: f64| ms < REFILL * usual_ms;
    let mut evened = intervals.to_vec();
    let mut lender = None;
    for (at, ms) in intervals.iter().enumerate() {
        match lender {
            Some(long) if is_quick(*ms) && evened[long] - (usual_ms - ms) > QUICK * usual_ms => {
                evened[long] -= usual_ms - ms;
                evened[at] = usual_ms;
            }
            _ => lender = Some(at),
        }
    }
    evened
}

/// The period in milliseconds, after each interval at which `grid` was sure of one.
fn periods_found(intervals: &[f64], mut grid: RefreshGrid) -> Vec<f64> {
    let mut elapsed_ms = 0.0;
    let mut periods = Vec::new();
    for ms in intervals {
        elapsed_ms += ms;
        grid.add(Timestamp::from_nanos((elapsed_ms * 1e6) as u64));
        periods.extend(grid.hz().map(|hz| 1e3 / hz));
    }
    periods
}
