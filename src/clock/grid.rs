//! Finds the refresh grid in a stream of instants, holds on to it through noise, and lets go when it breaks.

use core::time::Duration;

use super::line::Line;
use super::math::{follow, round};
use super::ring::Ring;
use crate::{Rate, Timestamp};

/// Nanoseconds. Outside 1,250 Hz to 10 Hz, what repeats is not a display.
const PERIODS: core::ops::RangeInclusive<f64> = 0.8e6..=101e6;
/// Nanoseconds that a sample may lie from the line, however clean the others are: a clock with 1 ms steps creeps
/// half a step away and then jumps back.
const MIN_TOLERANCE: f64 = 0.8e6;
/// Four mean steps of the residual are 4.5 standard deviations of white noise, and a timer's wobble has long tails.
const TOLERANCE_IN_STEPS: f64 = 4.0;
/// The residuals of unrelated instants step by a third of a period on average; jitter of half a period, by a sixth.
const MAX_NOISE: f64 = 0.25;
const NOISE_WEIGHT: f64 = 1.0 / 32.0;
/// Three outliers in a row pass `MAX_DOUBT`, and so does every other sample being one, as when the rate doubles.
const DOUBT_WEIGHT: f64 = 0.25;
const MAX_DOUBT: f64 = 0.5;
/// After two outliers close together a rival is sought, since a new rate puts some of its samples on the old grid.
const RIVAL_DOUBT: f64 = 0.3;
/// A rival's period must differ by this share. A nearer one is the same grid, fitted to fewer samples.
const RIVAL_DIFFERENCE: f64 = 0.08;
/// Frames of steady cost can pass for a grid, but seldom for this many samples.
const LONG_HELD: u32 = 100;
/// Below this noise, in periods, two equal gaps off the grid are no accident of wobble.
const CLEAN: f64 = 0.04;
/// In periods: stamps that are good to 0.05 ms pass at 144 Hz, and late readings hardly ever do.
const TWO_GAPS_TOLERANCE: f64 = 0.008;
/// Where no grid has held for long, as with variable refresh, the costly search runs once in this many samples.
const IDLE_SEARCH_INTERVAL: u64 = 3;
/// A doubted line is kept for this many samples, since a burst of late ones often ends on the same grid.
const PATIENCE: u32 = 16;

/// How far from their refresh stamps can lie, in periods: half a millisecond of wobble at 360 Hz.
const STAMP_SCATTER: f64 = 0.2;
/// The same for readings: two milliseconds of jitter at 240 Hz, with room for the fit to be off.
const READING_SCATTER: f64 = 0.35;

/// Where an instant fell: the result of [`RefreshGrid::add`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// On the grid.
    On,
    /// Off the grid, or there is none.
    Off,
    /// On a grid that was found with it, as after a move to another monitor.
    OnNewGrid,
}

/// Finds a display's refreshes in a stream of instants, some of which may be missing, noisy or wrong.
///
/// ```
/// use framestamp::{RefreshGrid, Timestamp};
///
/// let mut grid = RefreshGrid::new();
/// for refresh in (0..60).filter(|refresh| refresh % 7 != 6) {
///     grid.add(Timestamp::from_nanos(refresh * 10_000_000));
/// }
/// assert_eq!(grid.period().map(|period| period.as_millis()), Some(10));
/// assert_eq!(grid.next_after(Timestamp::from_nanos(612_000_000)), Some(Timestamp::from_nanos(620_000_000)));
/// ```
#[derive(Clone, Debug)]
pub struct RefreshGrid {
    scatter: f64,
    advertised: Option<Rate>,
    recent: Ring<Timestamp, 16>,
    fit: Option<Fit>,
    /// The last sample at which a grid had held for long.
    steady_at: u64,
}

impl Default for RefreshGrid {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Clone, Copy, Debug)]
struct Fit {
    line: Line,
    /// The mean change of the residual from sample to sample. Unlike the residual, it stays small when the
    /// samples wander off, so wandering does not widen the tolerance.
    noise: f64,
    residual: f64,
    doubt: f64,
    doubted_for: u32,
    inliers: u32,
}

impl RefreshGrid {
    /// A grid for the times of stamps, which lie within a fifth of a period of their refresh.
    pub fn new() -> Self {
        Self { scatter: STAMP_SCATTER, advertised: None, recent: Ring::default(), fit: None, steady_at: 0 }
    }

    /// A grid for wall-clock readings at the starts of frames, which scatter by up to a third of a period.
    pub fn for_readings() -> Self {
        Self { scatter: READING_SCATTER, ..Self::new() }
    }

    /// Gives the rate that the monitor claims. It counts only where the instants fit it.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.advertised = rate;
    }

    /// Takes the next instant.
    pub fn add(&mut self, at: Timestamp) -> Placement {
        let scatter = self.scatter;
        self.recent.push(at);
        let on_grid = self.fit.as_mut().is_some_and(|fit| fit.add(at, scatter));
        let held = self.line().map(Line::period);
        let is_shaken = !on_grid && self.fit.is_some_and(|fit| fit.doubt > RIVAL_DOUBT);
        let was_steady = self.fit.is_some_and(|fit| fit.inliers >= LONG_HELD);
        self.steady_at = if was_steady { self.recent.pushed() } else { self.steady_at };
        let unsteady_for = self.recent.pushed() - self.steady_at;
        let is_worth_it = unsteady_for <= LONG_HELD.into() || unsteady_for.is_multiple_of(IDLE_SEARCH_INTERVAL);
        if is_worth_it && (held.is_none() || is_shaken) {
            let is_new = |fit: &Fit| held.is_none_or(|held| (fit.line.period() / held - 1.0).abs() > RIVAL_DIFFERENCE);
            if let Some(fit) = self.search_all(scatter, was_steady).filter(is_new) {
                self.fit = Some(fit);
                return Placement::OnNewGrid;
            }
            self.fit.take_if(|fit| fit.doubted_for >= PATIENCE);
        }
        if on_grid { Placement::On } else { Placement::Off }
    }

    pub(super) fn line(&self) -> Option<&Line> {
        self.fit.as_ref().filter(|fit| fit.doubted_for == 0).map(|fit| &fit.line)
    }

    /// The time between refreshes, once more instants have confirmed it than chance would supply.
    pub fn period(&self) -> Option<Duration> {
        self.confirmed_period().map(|nanos| Duration::from_nanos((nanos + 0.5) as u64))
    }

    /// Refreshes a second, without the rounding of [`period`](Self::period).
    pub fn hz(&self) -> Option<f64> {
        self.confirmed_period().map(|nanos| 1e9 / nanos)
    }

    /// The refresh that is nearest to `at`. It is known from the first few instants, before the period is confirmed.
    pub fn nearest(&self, at: Timestamp) -> Option<Timestamp> {
        let nanos = at.as_nanos().saturating_add_signed(round(self.line()?.snap(at, 0.0)) as i64);
        Some(Timestamp::from_nanos(nanos))
    }

    /// The first refresh after `at`. It is known whenever [`nearest`](Self::nearest) is.
    pub fn next_after(&self, at: Timestamp) -> Option<Timestamp> {
        let line = self.line()?;
        Some(at + Duration::from_nanos(round(line.snap(at, line.period() / 2.0 + 1.0)) as u64))
    }

    fn confirmed_period(&self) -> Option<f64> {
        self.fit.filter(|fit| fit.doubted_for == 0 && fit.inliers >= 24).map(|fit| fit.line.period())
    }

    /// The fewer the samples, the better they must agree for that to be no accident.
    fn search_all(&self, scatter: f64, was_steady: bool) -> Option<Fit> {
        let was_clean = was_steady && self.fit.is_some_and(|fit| fit.noise < CLEAN * fit.line.period());
        self.search::<16>(0.85 * scatter)
            .or_else(|| self.search::<8>(0.25 * scatter))
            .or_else(|| self.search::<5>(0.04 * scatter))
            // Two gaps that agree will do where a grid is likely: at the start, and just after a clean one.
            .or_else(|| (was_clean || self.recent.pushed() < 5).then(|| self.search::<3>(TWO_GAPS_TOLERANCE))?)
    }

    /// A line that passes all of the last `N` samples within `tolerance` periods.
    fn search<const N: usize>(&self, tolerance: f64) -> Option<Fit> {
        let samples = self.recent.newest::<N>()?;
        let mut gaps = [0.0; N];
        for (gap, pair) in gaps[1..].iter_mut().zip(samples.windows(2)) {
            *gap = pair[1].nanos_after(pair[0]);
        }
        gaps.sort_unstable_by(f64::total_cmp);
        let middle = &gaps[N / 4 + 1..N - N / 4];
        let typical = middle.iter().sum::<f64>() / middle.len() as f64;
        // Under load no gap need be a single refresh. A finer grid fits anything better, so it must fit very well.
        let shortest = gaps[1];
        let divisors: &[f64] = if N == 16 { &[1.0, 2.0, 3.0] } else { &[1.0] };
        Fit::of(&samples, typical, tolerance)
            .or_else(|| divisors.iter().find_map(|divisor| Fit::of(&samples, shortest / divisor, tolerance / 4.0)))
    }
}

impl Fit {
    fn of(samples: &[Timestamp], period: f64, tolerance: f64) -> Option<Self> {
        if !PERIODS.contains(&period) {
            return None;
        }
        let mut line = Line::through(samples[0], period);
        for pair in samples.windows(2) {
            let gap = pair[1].nanos_after(pair[0]) / period;
            let refreshes = round(gap).max(1.0);
            if (gap - refreshes).abs() > 2.0 * tolerance * refreshes.min(2.0) {
                return None;
            }
            line.extend(pair[1], refreshes);
        }
        let (mut noise, mut residual) = (0.0, line.offset(samples[0], 0.0));
        for &sample in samples {
            let before = core::mem::replace(&mut residual, line.offset(sample, 0.0));
            if residual.abs() > tolerance * line.period() {
                return None;
            }
            noise += (residual - before).abs() / (samples.len() - 1) as f64;
        }
        Some(Self { line, noise, residual, doubt: 0.0, doubted_for: 0, inliers: samples.len() as u32 })
    }

    fn add(&mut self, at: Timestamp, scatter: f64) -> bool {
        let period = self.line.period();
        let tolerance = (TOLERANCE_IN_STEPS * self.noise).max(MIN_TOLERANCE).min(scatter * period);
        let (refreshes, residual) = (self.line.number_at(at), self.line.offset(at, 0.0));
        let on_grid = refreshes >= 1.0 && residual.abs() <= tolerance;
        if on_grid {
            self.line.extend(at, refreshes);
            self.inliers = self.inliers.saturating_add(1);
        }
        follow(&mut self.noise, (residual - self.residual).abs().min(2.0 * tolerance), NOISE_WEIGHT);
        self.residual = residual;
        follow(&mut self.doubt, f64::from(!on_grid), DOUBT_WEIGHT);
        let doubted = self.doubt > MAX_DOUBT || self.noise > MAX_NOISE * period;
        self.doubted_for = if doubted { self.doubted_for + 1 } else { 0 };
        on_grid
    }
}
