//! Prediction for a loop that the display paces: each frame begins at about the same point of a refresh.

use super::prediction::{Prediction, Readings};
use super::queue::{MAX_QUEUED_TIME, Queue, SWAP_CHAIN_FRAMES};
use crate::Timestamp;
use crate::clock::grid::{Line, Placement, RefreshGrid};
use crate::clock::math::{MEDIUM_MEMORY, fold, follow, round};

/// Readings that have nothing to do with the grid spread by a quarter of a period; jitter of half a period, by an eighth.
const MAX_SPREAD: f64 = 0.18;
/// In periods. Taking a reading for an early frame costs nothing, since the queue absorbs it. The opposite is a judder.
const MAX_EARLINESS: f64 = 0.4;

#[derive(Clone, Debug, Default)]
pub struct Cadence {
    phase: Phase,
    queue: Queue,
    /// From the previous reading to the refresh that it was put on.
    lead: Option<f64>,
}

impl Cadence {
    /// Takes where its grid placed the last instant.
    pub fn follow(&mut self, placement: Placement) {
        if placement == Placement::OnNewGrid {
            *self = Self::default();
        }
    }

    pub fn frame_not_shown(&mut self) {
        self.queue.overtaken();
    }

    /// Whole refreshes between the readings, if there is a grid. A known `latency` limits the queue.
    pub fn predict(&mut self, readings: Readings, grid: &RefreshGrid, latency: Option<f64>) -> Option<Prediction> {
        let previous_lead = self.lead.take();
        let line = grid.line()?;
        let period = line.period();
        if previous_lead.is_none() {
            self.phase.learn(readings.before, line);
        }
        let previous_lead = previous_lead.unwrap_or_else(|| self.phase.lead(readings.before, line));
        let lead = self.phase.lead(readings.now, line);
        self.phase.learn(readings.now, line);
        self.lead = Some(lead);

        let refreshes = round((readings.elapsed() + lead - previous_lead) / period);
        let longest_wait = latency.unwrap_or(SWAP_CHAIN_FRAMES * period);
        let room = round(longest_wait.min(MAX_QUEUED_TIME) / period).max(1.0);
        Some(Prediction::Refreshes { count: self.queue.advance(refreshes, room), period })
    }

    /// Whether the readings keep their place in the refresh, as they do when this grid paces them.
    pub fn is_steady(&self, grid: &RefreshGrid) -> bool {
        grid.line().is_some_and(|line| self.phase.samples >= 4 && self.phase.spread < MAX_SPREAD * line.period())
    }

    /// From the last reading to the refresh that follows it.
    pub fn lead(&self, grid: &RefreshGrid) -> f64 {
        // Readings that slide through the refresh take the lead along, without end.
        self.lead.zip(grid.line()).map_or(0.0, |(lead, line)| lead.clamp(0.0, 2.0 * line.period()))
    }
}

/// Where in the refresh the readings fall.
#[derive(Clone, Copy, Debug, Default)]
struct Phase {
    /// From a reading to the next refresh.
    typical_lead: f64,
    /// The mean distance from that, whole refreshes apart.
    spread: f64,
    samples: u32,
}

impl Phase {
    fn learn(&mut self, reading: Timestamp, line: &Line) {
        let lead = line.snap(reading, 0.75 * line.period());
        if self.samples == 0 {
            self.typical_lead = lead;
        }
        self.samples = self.samples.saturating_add(1);
        let weight = MEDIUM_MEMORY.max(1.0 / f64::from(self.samples));
        let deviation = fold(lead - self.typical_lead, line.period());
        self.typical_lead += deviation * weight;
        follow(&mut self.spread, deviation.abs(), weight);
    }

    /// A frame starts at a refresh, so it can be read very late but hardly early, and the rounding allows for that.
    fn lead(&self, reading: Timestamp, line: &Line) -> f64 {
        let half = line.period() / 2.0;
        let uncertainty = half / f64::from(self.samples);
        let earliness = (3.0 * self.spread + half / 8.0 + uncertainty).min(MAX_EARLINESS * line.period());
        line.snap(reading, self.typical_lead + earliness - half)
    }
}
