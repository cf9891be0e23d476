//! One guess at the grid, and how well the instants keep to it.

use super::line::Line;
use super::random_walk::RandomWalk;
use crate::Timestamp;
use crate::clock::math::{MEDIUM_MEMORY, follow, round};

/// Nanoseconds. Outside 1,250 Hz to 10 Hz, what repeats is not a display.
const PERIODS: core::ops::RangeInclusive<f64> = 0.8e6..=101e6;
/// Nanoseconds that a sample may lie from the line, however clean the others are: a clock with 1 ms steps creeps
/// half a step away and then jumps back.
const MIN_TOLERANCE: f64 = 0.8e6;
/// Four mean steps of the residual are 4.5 standard deviations of white noise, and a timer's wobble has long tails.
const TOLERANCE_IN_STEPS: f64 = 4.0;
/// The residuals of unrelated instants step by a third of a period on average; jitter of half a period, by a sixth.
const MAX_NOISE: f64 = 0.25;
/// Three outliers in a row pass `MAX_DOUBT`, and so does every other sample being one, as when the rate doubles.
const DOUBT_WEIGHT: f64 = 0.25;
const MAX_DOUBT: f64 = 0.5;
/// Two outliers close together pass this. A new rate puts some of its samples on the old grid, and may get no further.
const SOME_DOUBT: f64 = 0.3;
/// Frames of steady cost can pass for a grid, but seldom for this many samples.
const LONG_HELD: u32 = 80;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub line: Line,
    pub inliers: u32,
    /// How far from the line the last sample lay.
    residual: f64,
    /// The mean change of the residual from sample to sample. Unlike the residual, it stays small when the
    /// samples wander off, so wandering does not widen the tolerance.
    noise: f64,
    random_walk: RandomWalk,
    /// The recent share of outliers.
    doubt: f64,
}

impl Fit {
    /// A line of about this `period` that passes all `samples` within `tolerance` periods.
    pub fn through(samples: &[Timestamp], period: f64, tolerance: f64) -> Option<Self> {
        let gaps = || samples.windows(2).map(|pair| pair[1].nanos_after(pair[0]) / period);
        let refreshes_in = |gap: f64| round(gap).max(1.0);
        let is_whole = |gap: f64| (gap - refreshes_in(gap)).abs() <= 2.0 * tolerance * refreshes_in(gap).min(2.0);
        if !PERIODS.contains(&period) || !gaps().all(is_whole) {
            return None;
        }
        let mut line = Line::through(samples[0], period);
        for (&sample, gap) in samples[1..].iter().zip(gaps()) {
            line.extend(sample, refreshes_in(gap));
        }
        let mut noise = 0.0;
        let mut before = line.offset(samples[0], 0.0);
        for &sample in samples {
            let residual = line.offset(sample, 0.0);
            if residual.abs() > tolerance * line.period() {
                return None;
            }
            noise += (residual - before).abs() / (samples.len() - 1) as f64;
            before = residual;
        }
        Some(Self {
            line,
            inliers: samples.len() as u32,
            residual: before,
            noise,
            random_walk: RandomWalk::default(),
            doubt: 0.0,
        })
    }

    /// Takes a sample, and says whether it lies on the grid: never if it is over `max_offset` periods from a refresh.
    pub fn add(&mut self, at: Timestamp, max_offset: f64) -> bool {
        let tolerance = (TOLERANCE_IN_STEPS * self.noise).max(MIN_TOLERANCE).min(max_offset * self.line.period());
        let refreshes = self.line.number_at(at);
        let residual = self.line.offset(at, 0.0);
        let step = (residual - self.residual).abs().min(2.0 * tolerance);
        let is_inlier = refreshes >= 1.0 && residual.abs() <= tolerance;
        if is_inlier {
            self.random_walk.add(at.nanos_after(self.line.newest()), residual, step);
            self.line.extend(at, refreshes);
            self.inliers = self.inliers.saturating_add(1);
        }
        follow(&mut self.noise, step, MEDIUM_MEMORY);
        follow(&mut self.doubt, f64::from(!is_inlier), DOUBT_WEIGHT);
        self.residual = residual;
        is_inlier
    }

    pub fn is_shaken(&self) -> bool {
        self.doubt > SOME_DOUBT
    }

    pub fn is_broken(&self) -> bool {
        self.doubt > MAX_DOUBT || self.noise > MAX_NOISE * self.line.period()
    }

    pub fn has_lasted(&self) -> bool {
        self.inliers >= LONG_HELD
    }

    pub fn is_random_walk(&self) -> bool {
        self.random_walk.is_evident()
    }
}
