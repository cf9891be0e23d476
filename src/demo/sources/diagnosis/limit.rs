//! Whether the GPU or the CPU is why frames are late, by the times that a capture has for them.

use super::grid::RefreshCounts;
use super::step::{Mean, Step, near, quantile};
use crate::demo::judge::finding::Headroom;

/// A GPU that is busy for this share of the time is what the frames wait for.
const SATURATED: f64 = 0.92;
/// Work that takes this share of a frame's refreshes can miss them.
const TIGHT: f64 = 0.95;
/// A CPU time that is this share of its frame may hold a sleep or a wait.
const FILLS: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Gpu,
    Cpu,
}

/// `None` unless most of the steps say.
fn gpu_busy(steps: &[Step]) -> Option<f64> {
    let known = || steps.iter().filter_map(|step| Some((step.gpu_work_ms()?, step.wall_ms)));
    let (work_ms, wall_ms) = known().fold((0.0, 0.0), |sum, step| (sum.0 + step.0, sum.1 + step.1));
    (2 * known().count() > steps.len() && wall_ms > 0.0).then(|| work_ms / wall_ms)
}

pub fn is_gpu_saturated(steps: &[Step]) -> bool {
    gpu_busy(steps).is_some_and(|share| share > SATURATED)
}

fn usual_cpu_ms(steps: &[Step]) -> f64 {
    quantile(steps.iter().filter_map(|step| step.cost.cpu_ms), 0.5)
}

fn cpu_fills(steps: &[Step]) -> bool {
    usual_cpu_ms(steps) > FILLS * quantile(steps.iter().map(Step::frame_ms), 0.5)
}

/// Whether the CPU never waits in present, and the GPU is known not to be what it waits for elsewhere.
pub fn is_cpu_saturated(steps: &[Step]) -> bool {
    gpu_busy(steps).is_some_and(|share| share < SATURATED) && cpu_fills(steps)
}

/// Whether the usual frame's work is known not to fit `budget_ms`.
pub fn overruns(steps: &[Step], budget_ms: f64) -> bool {
    let gpu_ms = quantile(steps.iter().filter_map(|step| step.cost.gpu_ms), 0.5);
    gpu_ms > TIGHT * budget_ms || usual_cpu_ms(steps) > budget_ms && !cpu_fills(steps) || is_gpu_saturated(steps)
}

/// Tells what made each late frame of a block late.
pub struct Blame<'a> {
    steps: &'a [Step],
    budget_ms: f64,
    /// Many games wait for vsync outside present, and then every frame's CPU time is as long as the frame.
    trusts_cpu: bool,
}

impl<'a> Blame<'a> {
    pub fn new(steps: &'a [Step], grid: &RefreshCounts) -> Self {
        let budget_ms = grid.cadence * grid.period_ms;
        let cpu_ms = || steps.iter().filter_map(|step| step.cost.cpu_ms);
        let is_whole_refreshes =
            |ms: &f64| *ms > 0.5 * grid.period_ms && (ms / grid.period_ms - (ms / grid.period_ms).round()).abs() < 0.1;
        let holds_waits = cpu_ms().filter(is_whole_refreshes).count() * 3 > cpu_ms().count() * 2;
        let may_wait_for_gpu = gpu_busy(steps).is_none() && cpu_fills(steps);
        Self { steps, budget_ms, trusts_cpu: !holds_waits && !may_wait_for_gpu }
    }

    /// With the step whose work it was.
    pub fn of_late_frame(&self, at: usize) -> Option<(Limit, &'a Step)> {
        // A queue puts a frame's lateness off, and without display times it shows only in the next reading.
        let before = &self.steps[near(at, self.steps.len()).start..=at];
        let worst = |ms: fn(&Step) -> Option<f64>| {
            let timed = before.iter().filter_map(|step| Some((ms(step)?, step)));
            timed.filter(|(ms, _)| *ms > TIGHT * self.budget_ms).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let gpu = worst(|step| step.cost.gpu_ms);
        let cpu = worst(|step| step.cost.cpu_ms).filter(|_| self.trusts_cpu);
        // The CPU's time may hold its wait for the GPU, so it has to be clearly the longer.
        let cpu = cpu.filter(|(cpu_ms, _)| gpu.is_none_or(|(gpu_ms, _)| gpu_ms < 0.8 * cpu_ms));
        let (limit, (_, worst)) = cpu.map(|cpu| (Limit::Cpu, cpu)).or(gpu.map(|gpu| (Limit::Gpu, gpu)))?;
        // Where every frame overruns, the worst of a few would overstate them.
        let own = &self.steps[at];
        let own_ms = if limit == Limit::Gpu { own.cost.gpu_ms } else { own.cost.cpu_ms };
        Some((limit, if own_ms > Some(TIGHT * self.budget_ms) { own } else { worst }))
    }
}

/// The costs of the frames that one limit held up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    cpu_ms: Mean,
    gpu_ms: Mean,
    budget_ms: Mean,
    frame_ms: Mean,
}

impl Costs {
    /// Without a display's refreshes to aim at, a frame's budget is the time that it took.
    pub fn add(&mut self, step: &Step, budget_ms: Option<f64>) {
        self.cpu_ms.add(step.cost.cpu_ms);
        self.gpu_ms.add(step.gpu_work_ms().map(|ms| ms / step.frames as f64));
        self.budget_ms.add(budget_ms);
        self.frame_ms.add(Some(step.frame_ms()));
    }

    pub fn headroom(&self, is_on_grid: bool) -> Option<Headroom> {
        let (cpu_ms, gpu_ms) = (self.cpu_ms.get(), self.gpu_ms.get());
        let budget_ms = self.budget_ms.get().filter(|_| is_on_grid).or(self.frame_ms.get())?;
        let spare = |ms: Option<f64>| ms.map(|ms| budget_ms - ms);
        Some(Headroom { cpu_ms, gpu_ms, budget_ms, cpu_headroom_ms: spare(cpu_ms), gpu_headroom_ms: spare(gpu_ms) })
    }
}
