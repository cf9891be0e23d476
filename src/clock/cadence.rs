//! Prediction where no frame is reported as shown: each reading is put on a grid, of refreshes or of the readings.

use super::grid::{Placement, RefreshGrid};
use super::latency::Latency;
use super::math::round;
use super::{Past, Prediction};
use crate::Timestamp;

#[derive(Clone, Debug, Default)]
pub(super) struct Cadence {
    grid: RefreshGrid,
    latency: Latency,
    /// The lead of the previous frame, if it was on the grid.
    lead: Option<f64>,
}

impl Cadence {
    pub fn on(grid: RefreshGrid) -> Self {
        Self { grid, ..Self::default() }
    }

    pub fn add(&mut self, at: Timestamp) {
        if self.grid.add(at) == Placement::OnNewGrid {
            (self.latency, self.lead) = (Latency::default(), None);
        }
    }

    pub fn grid(&self) -> &RefreshGrid {
        &self.grid
    }

    /// `None` unless this grid is what paces the frames.
    pub fn predict(&mut self, now: Timestamp, past: &Past) -> Option<Prediction> {
        let previous_lead = self.lead.take();
        let line = self.grid.line()?;
        let period = line.period();
        let lead = self.latency.predict(now, line, true);
        self.latency.learn_phase(now, line);
        self.lead = lead;
        let (lead, previous_lead) = (lead?, previous_lead?);
        if !self.latency.is_steady(period) {
            return None;
        }
        let refreshes = round((now.nanos_after(past.reading) + lead - previous_lead) / period);
        Some(Prediction { lead: lead.clamp(0.0, 2.0 * period), delta: refreshes * period, least_delta: period })
    }
}
