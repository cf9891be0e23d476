//! Prediction for a loop that the display calls back, as a browser's is: each frame comes with one refresh stamp.
//!
//! That holds even when the machine is too busy for the readings to keep their place in the refresh.

use super::prediction::{BEYOND_A_MISS, Prediction};
use crate::Timestamp;
use crate::clock::grid::Line;

/// Frames and stamps at different rates do not pair off this many times in a row.
const RUN_TO_TRUST: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Callbacks {
    newest: Timestamp,
    before: Timestamp,
    since_frame: u32,
    run: u32,
}

impl Callbacks {
    pub fn add(&mut self, at: Timestamp) {
        self.before = self.newest;
        self.newest = at;
        self.since_frame += 1;
    }

    /// Whether the last callback came several refreshes after the one before.
    pub fn is_busy(&self, line: Option<&Line>) -> bool {
        line.is_some_and(|line| self.newest.nanos_after(self.before) > BEYOND_A_MISS * line.period())
    }

    pub fn predict(&mut self) -> Option<Prediction> {
        self.run = if core::mem::take(&mut self.since_frame) == 1 { self.run.saturating_add(1) } else { 0 };
        let delta = self.newest.nanos_after(self.before);
        (self.run >= RUN_TO_TRUST).then_some(Prediction::Span(delta))
    }
}
