//! Runs several predictors side by side, scores each against the stamps, and goes by those that have been right.

use super::cadence::Cadence;
use super::deadlines::Deadlines;
use super::prediction::{BEYOND_A_MISS, Prediction, Readings};
use super::rhythm::{Rhythm, Surplus};
use super::scores::{
    ALL, BY_DEADLINE, CADENCE, NEED_A_GRID, NEED_NO_GRID, PerPredictor, RHYTHM, SMOOTHED, Scores, WALL_CLOCK,
};
use crate::clock::grid::{Line, RefreshGrid};

/// What rounding to whole refreshes leaves over is forgotten over this many refreshes.
const REMAINDER_LIFE: f64 = 4.0;

/// What the predictors said up to one frame. Two of these give their deltas between any two frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    /// How far ahead of the readings each would have taken the game.
    ahead: PerPredictor,
    surplus: Surplus,
    /// Only frames of the present round are scored.
    round: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Contest {
    cadence: Cadence,
    deadlines: Deadlines,
    rhythm: Rhythm,
    entry: Entry,
    scores: Scores,
    remainder: f64,
}

impl Contest {
    pub fn entry(&self) -> Entry {
        self.entry
    }

    /// The usual time from one shown frame to the next.
    pub fn usual_interval(&self, grid: &RefreshGrid) -> f64 {
        self.rhythm.usual().max(period_of(grid))
    }

    pub fn move_to_new_grid(&mut self, grid: &RefreshGrid) {
        self.cadence = Cadence::default();
        self.deadlines = Deadlines::default();
        self.start_round(grid);
    }

    pub fn frame_not_shown(&mut self) {
        self.cadence.frame_not_shown();
    }

    /// Between two shown frames, the wall clock's deltas fell short of the display's by `shortfall`.
    pub fn score(&mut self, before: &Entry, after: &Entry, shortfall: f64, grid: &RefreshGrid) {
        self.rhythm.learn(before.surplus, after.surplus, shortfall);
        if before.round == self.entry.round {
            let errors = core::array::from_fn(|predictor| after.ahead[predictor] - before.ahead[predictor] - shortfall);
            self.scores.add(errors, self.usual_interval(grid), period_of(grid));
        }
    }

    /// The cadence expects a refresh for every frame. It is wrong if `frames` went by in a shorter `interval`.
    pub fn charge_overtaking(&mut self, frames: u64, interval: f64, grid: &RefreshGrid) {
        let shortage = frames as f64 * period_of(grid) - interval;
        if shortage > BEYOND_A_MISS * period_of(grid) && self.cadence_leads(grid) {
            self.start_round(grid);
        }
        if shortage > period_of(grid) / 2.0 {
            self.scores.charge_cadence(shortage);
        }
    }

    pub fn predict(&mut self, readings: Readings, peak_latency: f64, grid: &RefreshGrid) -> Prediction {
        let elapsed = readings.elapsed();
        self.rhythm.add(elapsed);
        let mut deltas = PerPredictor::default();
        deltas[WALL_CLOCK] = elapsed;
        deltas[SMOOTHED] = elapsed + self.rhythm.smoothing();
        deltas[RHYTHM] = elapsed + self.rhythm.correction();

        let by_cadence = self.cadence.predict(readings, grid, Some(peak_latency));
        let by_deadline = self.deadlines.predict(readings, self.rhythm.smoothing(), grid.line());
        let prediction = if let Some((by_cadence, by_deadline)) = by_cadence.zip(by_deadline) {
            deltas[CADENCE] = by_cadence.delta();
            deltas[BY_DEADLINE].copy_from_slice(&by_deadline);
            self.choose(&deltas, elapsed, grid)
        } else {
            let delta = self.scores.blend(&deltas, NEED_NO_GRID);
            deltas[NEED_A_GRID].fill(delta);
            Prediction::Span(delta)
        };

        for (ahead, delta) in self.entry.ahead.iter_mut().zip(deltas) {
            *ahead += delta - elapsed;
        }
        self.entry.surplus = self.rhythm.surplus();
        prediction
    }

    /// The display or the loop has changed, so that the scores on the grid no longer apply.
    fn start_round(&mut self, grid: &RefreshGrid) {
        self.scores.restart(grid.is_likely());
        self.entry.round += 1;
    }

    fn choose(&mut self, deltas: &PerPredictor, elapsed: f64, grid: &RefreshGrid) -> Prediction {
        let period = period_of(grid);
        let remainder = core::mem::take(&mut self.remainder);
        if self.cadence_leads(grid) {
            return Prediction::nearest_refreshes(deltas[CADENCE], period);
        }
        let delta = self.scores.blend(deltas, ALL);
        // Deadlines that are equally good pass in different frames. With the remainder, the majority decides.
        let owed = delta + remainder / (1.0 + elapsed / (REMAINDER_LIFE * period));
        let prediction = Prediction::nearest_refreshes(owed, period);
        self.remainder = owed - prediction.delta();
        if self.scores.grid_wins_clearly() { prediction } else { Prediction::Span(delta) }
    }

    fn cadence_leads(&self, grid: &RefreshGrid) -> bool {
        let is_paced = self.cadence.is_steady(grid) && grid.period().is_some();
        self.scores.cadence_leads(period_of(grid), is_paced)
    }
}

/// Zero without a grid.
fn period_of(grid: &RefreshGrid) -> f64 {
    grid.line().map_or(0.0, Line::period)
}
