//! Adds up where frames spend their time.

use super::step::{Mean, Step};
use crate::demo::judge::pipeline::Pipeline;
use crate::demo::milliseconds;
use crate::demo::sources::capture::CapturedFrame;

#[derive(Default)]
pub struct Stages {
    cpu_ms: Mean,
    gpu_ms: Mean,
    /// The GPU's work, and the time in which it was done.
    busy_ms: (f64, f64),
    latency_ms: Mean,
    queue_ms: Mean,
}

impl Stages {
    /// `step` leads from `last` to `frame`.
    pub fn add(&mut self, last: &CapturedFrame, frame: &CapturedFrame, step: &Step) {
        self.cpu_ms.add(frame.cost.cpu_ms);
        self.gpu_ms.add(frame.cost.gpu_ms);
        if let Some(work_ms) = step.gpu_work_ms() {
            self.busy_ms = (self.busy_ms.0 + work_ms, self.busy_ms.1 + step.wall_ms);
        }
        self.latency_ms.add(frame.displayed.map(|at| milliseconds(at.since(frame.now))));
        let before = last.displayed.filter(|_| frame.presented > frame.now);
        self.queue_ms.add(before.map(|at| milliseconds(at.since(frame.presented))));
    }

    pub fn pipeline(&self) -> Pipeline {
        let (work_ms, wall_ms) = self.busy_ms;
        Pipeline {
            cpu_ms: self.cpu_ms.get(),
            gpu_ms: self.gpu_ms.get(),
            gpu_busy_percent: (wall_ms > 0.0).then(|| (100.0 * work_ms / wall_ms).min(100.0)),
            latency_ms: self.latency_ms.get(),
            queue_ms: self.queue_ms.get(),
        }
    }
}
