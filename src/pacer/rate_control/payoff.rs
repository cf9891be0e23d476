//! Whether pacing is doing any good: its judders, against those of the loop that was left to vsync.

use super::evidence::Evidence;
use crate::pacer::costs::{MARKEDLY_LESS, RUN};
use crate::pacer::outcome::Outcome;
use crate::pacer::rates::LATE_SHARE;

/// Pacing has failed when it has cost this many judders more than it saved.
const PATIENCE: f64 = 6.0;
const MOST_SAVED: f64 = 3.0 * PATIENCE;

#[derive(Clone, Copy, Debug, Default)]
pub struct Payoff {
    /// The share of frames that juddered when the loop was last left to vsync.
    baseline: f64,
    /// The judders that pacing has saved since.
    saved: f64,
    /// The baseline when pacing last failed.
    failed_at: f64,
}

impl Payoff {
    pub fn count_free(&mut self, evidence: &Evidence) {
        // A few frames say little, least of all the first.
        let confidence = evidence.frames / (evidence.frames + 2.0 * RUN as f64);
        self.baseline = 2.0 * evidence.share * confidence;
        // The worse the loop is, the less there is to lose.
        self.saved = MOST_SAVED * self.baseline;
    }

    pub fn count_paced(&mut self, outcome: Outcome) {
        let judders = f64::from(matches!(outcome, Outcome::Judder | Outcome::Late(_) | Outcome::Unheeded));
        let allowed = MARKEDLY_LESS * self.baseline + LATE_SHARE / 4.0;
        self.saved = (self.saved + allowed - judders).min(MOST_SAVED);
    }

    pub fn has_failed(&self) -> bool {
        self.saved < -PATIENCE
    }

    pub fn give_up(&mut self) {
        self.saved = 0.0;
        self.failed_at = self.baseline;
    }

    /// Whether the loop is now so much worse that the last failure says nothing.
    pub fn is_worth_another_try(&self) -> bool {
        self.baseline >= 2.0 * self.failed_at + 4.0 * LATE_SHARE
    }
}
