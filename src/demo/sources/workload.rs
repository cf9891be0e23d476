//! A real game's frame costs, played back as work: `--load-from`.

use std::time::Duration;

use anyhow::{Context, Result};

use super::capture;
use crate::demo::session::flags::RunArgs;

/// The CPU's share of a frame that the GPU limits, as in captures of uncapped games.
const CPU_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    pub cpu: Duration,
    pub gpu: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Workload {
    costs: Vec<Duration>,
    is_gpu_bound: bool,
}

impl Workload {
    /// With no `--load-from`, there is no work.
    pub fn of(run: &RunArgs) -> Result<Self> {
        let costs = run.load_from.as_deref().map(capture::times_between_presents).transpose().context("--load-from")?;
        Ok(Self { costs: costs.unwrap_or_default(), is_gpu_bound: run.gpu_bound })
    }

    /// The same times as the GPU's.
    pub fn gpu_bound(self) -> Self {
        Self { is_gpu_bound: true, ..self }
    }

    /// The capture repeats when it runs out.
    pub fn work_of(&self, frame: u64) -> Work {
        let index = frame.checked_rem(self.costs.len() as u64);
        let cost = index.map_or(Duration::ZERO, |index| self.costs[index as usize]);
        if self.is_gpu_bound {
            Work { cpu: cost.mul_f64(CPU_SHARE), gpu: cost }
        } else {
            Work { cpu: cost, gpu: Duration::ZERO }
        }
    }
}

impl From<Vec<Duration>> for Workload {
    fn from(costs: Vec<Duration>) -> Self {
        Self { costs, is_gpu_bound: false }
    }
}
