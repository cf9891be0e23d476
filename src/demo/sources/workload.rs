//! A real game's frame costs, played back as work: `--load-from`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::capture;

#[derive(Clone, Debug, Default)]
pub struct Workload {
    costs: Vec<Duration>,
}

impl Workload {
    /// With no file, there is no work.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let costs = path.map(capture::times_between_presents).transpose().context("--load-from")?;
        Ok(Self { costs: costs.unwrap_or_default() })
    }

    /// The capture repeats when it runs out.
    pub fn cost_of(&self, frame: u64) -> Duration {
        frame.checked_rem(self.costs.len() as u64).map_or(Duration::ZERO, |index| self.costs[index as usize])
    }
}

impl From<Vec<Duration>> for Workload {
    fn from(costs: Vec<Duration>) -> Self {
        Self { costs }
    }
}
