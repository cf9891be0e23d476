//! A real game's frame costs, played back as work: `--load-from`.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::capture::{CapturedFrame, Input, Options};
use crate::demo::judge::frame_times::PAUSE;
use crate::demo::milliseconds;
use crate::demo::session::flags::{CaptureArgs, RunArgs};

/// The CPU's share of a frame that the GPU limits, as in captures of uncapped games.
const CPU_SHARE: f64 = 0.3;
/// Long frames in a row are a loading screen, unless they are longer than this.
const MAX_LOADING_FRAME: Duration = Duration::from_secs(10);
/// Nearly five hours at 60 frames a second, in 16 MiB.
const MAX_FRAMES: usize = 1 << 20;
/// A CPU that is busy for more of each frame than this is either the limit or is waiting.
const FULL_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    pub cpu: Duration,
    pub gpu: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Workload {
    /// The CPU's and the GPU's nanoseconds.
    costs: Vec<[u64; 2]>,
    is_gpu_bound: bool,
}

impl Workload {
    /// With no `--load-from`, there is no work.
    pub fn of(run: &RunArgs) -> Result<Self> {
        let Some(path) = &run.load_from else {
            ensure!(run.capture == CaptureArgs::default(), "--process, --column and --unit need --load-from");
            return Ok(Self::default());
        };
        let costs = read(path, run).with_context(|| format!("--load-from: cannot read {}", path.display()))?;
        Ok(Self { costs, is_gpu_bound: run.gpu_bound })
    }

    /// Times that are not split between the CPU and the GPU are then the GPU's.
    pub fn gpu_bound(self) -> Self {
        Self { is_gpu_bound: true, ..self }
    }

    /// The capture repeats when it runs out.
    pub fn work_of(&self, frame: u64) -> Work {
        let index = frame.checked_rem(self.costs.len() as u64);
        let [cpu, gpu] = index.map_or([0; 2], |index| self.costs[index as usize]).map(Duration::from_nanos);
        if self.is_gpu_bound && gpu.is_zero() {
            Work { cpu: cpu.mul_f64(CPU_SHARE), gpu: cpu }
        } else {
            Work { cpu, gpu }
        }
    }
}

impl From<Vec<Duration>> for Workload {
    fn from(costs: Vec<Duration>) -> Self {
        Self { costs: costs.iter().map(|cost| [cost.as_nanos() as u64, 0]).collect(), is_gpu_bound: false }
    }
}

fn read(path: &Path, run: &RunArgs) -> Result<Vec<[u64; 2]>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let options = Options::new(&run.capture, metadata.is_file().then_some(metadata.len()));
    let Input::Capture(capture) = Input::read(file, &options)? else {
        bail!("it is a recording, which does not hold what its frames cost. Give a capture or a list");
    };
    log::info!("--load-from: reading {}", capture.description);
    capture.notes.iter().for_each(|note| log::info!("--load-from: {note}"));
    let mut gatherer = Gatherer { is_gpu_bound: run.gpu_bound, ..Gatherer::default() };
    let left_out = capture.play(|frame| gatherer.add(frame))?;
    gatherer.keep_long_frames();
    left_out.into_iter().chain(gatherer.warnings()).for_each(|warning| log::warn!("--load-from: {warning}"));
    ensure!(!gatherer.costs.is_empty(), "it has nothing but pauses");
    Ok(gatherer.costs)
}

#[derive(Default)]
struct Gatherer {
    is_gpu_bound: bool,
    costs: Vec<[u64; 2]>,
    last: Option<CapturedFrame>,
    /// A long frame waits to see whether another follows it.
    long_frame: Option<[u64; 2]>,
    is_loading: bool,
    pauses: u64,
    frames: usize,
    /// Frames whose whole time was taken for work, and those whose CPU time is nearly that.
    unsplit: usize,
    filled: usize,
}

impl Gatherer {
    fn add(&mut self, frame: CapturedFrame) {
        let Some(last) = self.last.replace(frame) else { return };
        let time = frame.presented.since(last.presented);
        let cost = self.cost_of(&frame, milliseconds(time)).map(|ms| (ms * 1e6).round() as u64);
        let longest = Duration::from_nanos(cost[0].max(cost[1]));
        if longest <= PAUSE {
            self.keep_long_frames();
            self.keep(cost);
        } else if longest > MAX_LOADING_FRAME {
            self.pauses += 1;
        } else if let Some(before) = self.long_frame.replace(cost) {
            self.is_loading = true;
            self.keep(before);
        }
    }

    /// One long gap between ordinary frames is a pause. Several in a row are work, since frames kept coming.
    fn keep_long_frames(&mut self) {
        match (self.long_frame.take(), std::mem::take(&mut self.is_loading)) {
            (Some(cost), true) => self.keep(cost),
            (Some(_), false) => self.pauses += 1,
            (None, _) => {}
        }
    }

    fn keep(&mut self, cost: [u64; 2]) {
        self.frames += 1;
        if self.costs.len() < MAX_FRAMES {
            self.costs.push(cost);
        }
    }

    fn cost_of(&mut self, frame: &CapturedFrame, time_ms: f64) -> [f64; 2] {
        let gpu_ms = frame.cost.gpu_ms.or(frame.cost.gpu_use.map(|share| share * time_ms));
        // With neither vsync nor the GPU's time, a wait in present may be for the GPU, which is work.
        let is_synced = frame.present.sync_interval.is_some_and(|interval| interval > 0);
        let waits_most = frame.cost.cpu_ms.is_some_and(|cpu_ms| cpu_ms < time_ms / 2.0);
        let waits_for_vsync = is_synced || waits_most && frame.present.sync_interval.is_none();
        match frame.cost.cpu_ms.filter(|_| gpu_ms.is_some() || waits_for_vsync && !self.is_gpu_bound) {
            Some(cpu_ms) => {
                self.filled += usize::from(cpu_ms > FULL_SHARE * time_ms);
                [cpu_ms, gpu_ms.unwrap_or(0.0)]
            }
            None => {
                self.unsplit += 1;
                [time_ms, gpu_ms.unwrap_or(0.0)]
            }
        }
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let unsplit = (2 * self.unsplit > self.frames).then(|| {
            "it has no columns of CPU and GPU time, so each frame's whole time is taken for work, any wait for vsync \
             or a cap included. Capture with both off, or with PresentMon 2"
                .into()
        });
        let filled = (2 * self.filled > self.frames).then(|| {
            "its CPU times fill its frames, so they may include a sleep, or a wait for vsync or the GPU, which is \
             taken for work"
                .into()
        });
        let pauses = (self.pauses > 0).then(|| {
            let count = if self.pauses == 1 { "1 pause".into() } else { format!("{} pauses", self.pauses) };
            format!("left out {count} of over {} s", PAUSE.as_secs())
        });
        let cut = (self.frames > MAX_FRAMES).then(|| format!("only its first {MAX_FRAMES} frames are played"));
        [unsplit, filled, pauses, cut].into_iter().flatten()
    }
}
