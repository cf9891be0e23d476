//! How wrong each predictor has lately been, and what that makes of their predictions.

use core::ops::Range;

use super::deadlines::DEADLINES;
use crate::clock::math::{LONG_MEMORY, follow};

/// Each predictor's place in a `PerPredictor`.
pub const WALL_CLOCK: usize = 0;
pub const SMOOTHED: usize = 1;
pub const RHYTHM: usize = 2;
pub const CADENCE: usize = 3;
pub const BY_DEADLINE: Range<usize> = 4..4 + DEADLINES;
pub const ALL: Range<usize> = 0..BY_DEADLINE.end;
pub const NEED_NO_GRID: Range<usize> = 0..CADENCE;
pub const NEED_A_GRID: Range<usize> = CADENCE..ALL.end;

pub type PerPredictor = [f64; ALL.end];

/// This share of an error's cost grows with its square, since one large error shows more than many small ones.
const SQUARED_SHARE: f64 = 0.75;
/// The cadence is exact wherever the display paces the frames. So it keeps its place against a near equal, and
/// through a missed refresh, which is two slips.
const CADENCE_MARGIN: f64 = 1.05;
const SLIPS_FORGIVEN: f64 = 2.0;
/// Where refreshes are missed at random, smoothing spreads each over several frames: a lower cost, and twice the
/// judders. So this share of the slips is forgiven while the display paces the loop.
const PACED_SLIPS_FORGIVEN: f64 = 0.5;
/// With under this share of the others' cost, predictors on the grid are trusted to the whole refresh.
const CLEAR_WIN: f64 = 0.5;
/// Nanoseconds. Costs below this are equal.
const NEGLIGIBLE: f64 = 1e3;

#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// The recent mean cost of each predictor's errors, in nanoseconds.
    costs: PerPredictor,
    /// The part of the cadence's cost that comes from slips: errors of whole refreshes.
    slips: f64,
    /// Frames scored since the last restart.
    scored: u64,
}

impl Scores {
    /// Forgets the scores of the predictors that need a grid. They start level with the best of the others, or well
    /// behind it if the grid is not likely to be real.
    pub fn restart(&mut self, is_likely: bool) {
        let level = self.least(NEED_NO_GRID) / if is_likely { 1.0 } else { CLEAR_WIN };
        self.costs[NEED_A_GRID].fill(level);
        self.slips = 0.0;
        self.scored = 0;
    }

    /// Nothing foresees a hitch, so no error counts for more than the `usual` time between frames.
    pub fn add(&mut self, errors: PerPredictor, usual: f64, period: f64) {
        self.scored += 1;
        let weight = self.weight();
        let per_usual = 1.0 / usual.max(NEGLIGIBLE);
        let cost_of = |error: f64| {
            let error = error.abs().min(usual);
            error * (1.0 - SQUARED_SHARE + SQUARED_SHARE * error * per_usual)
        };
        for (cost, error) in self.costs.iter_mut().zip(errors) {
            follow(cost, cost_of(error), weight);
        }
        let slip = if errors[CADENCE].abs() > period / 2.0 { errors[CADENCE] } else { 0.0 };
        follow(&mut self.slips, cost_of(slip), weight);
    }

    pub fn charge_cadence(&mut self, cost: f64) {
        self.slips += LONG_MEMORY * cost;
        self.costs[CADENCE] += self.weight() * cost;
    }

    pub fn cadence_leads(&self, period: f64, is_paced: bool) -> bool {
        let few = self.slips.min(SLIPS_FORGIVEN * self.weight() * period);
        let forgiven = if is_paced { few.max(PACED_SLIPS_FORGIVEN * self.slips) } else { few };
        self.costs[CADENCE] - forgiven <= CADENCE_MARGIN * self.least(ALL) + NEGLIGIBLE
    }

    pub fn grid_wins_clearly(&self) -> bool {
        self.least(NEED_A_GRID) <= CLEAR_WIN * self.least(NEED_NO_GRID)
    }

    /// The mean of the `predictors`' deltas. One whose cost is 5% above the least counts about half as much.
    pub fn blend(&self, deltas: &PerPredictor, predictors: Range<usize>) -> f64 {
        let least = self.least(predictors.clone()).max(NEGLIGIBLE);
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for predictor in predictors {
            let weight = sixteenth_power(least / self.costs[predictor].max(NEGLIGIBLE));
            sum += weight * deltas[predictor];
            total_weight += weight;
        }
        sum / total_weight
    }

    fn least(&self, predictors: Range<usize>) -> f64 {
        self.costs[predictors].iter().copied().fold(f64::INFINITY, f64::min)
    }

    /// The first frames after a restart weigh more, since they are all that is known.
    fn weight(&self) -> f64 {
        LONG_MEMORY.max(1.0 / (self.scored + 2) as f64)
    }
}

fn sixteenth_power(value: f64) -> f64 {
    (0..4).fold(value, |power, _| power * power)
}
