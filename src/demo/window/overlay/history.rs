//! The last few frames, for the strips and the status.

use std::collections::VecDeque;
use std::time::Duration;

use crate::PaceStatus;
use crate::demo::judge::metrics::JudgedFrame;

/// The validity light looks back over this many frames, and the strips over fewer.
const KEPT: usize = 240;
/// The mean of this many is steady enough to read.
const GPU_TIMES_KEPT: usize = 60;

#[derive(Default)]
pub struct History {
    pub pace_status: PaceStatus,
    frames: VecDeque<JudgedFrame>,
    gpu_times: VecDeque<Duration>,
}

impl History {
    pub fn add(&mut self, frame: &JudgedFrame) {
        if frame.drawn.ran {
            self.frames.drain(..(self.frames.len() + 1).saturating_sub(KEPT));
            self.frames.push_back(frame.clone());
        }
    }

    pub fn add_gpu_time(&mut self, busy: Duration) {
        if self.gpu_times.len() == GPU_TIMES_KEPT {
            self.gpu_times.pop_front();
        }
        self.gpu_times.push_back(busy);
    }

    /// `None` where the adapter gives no times.
    pub fn mean_gpu_time(&self) -> Option<Duration> {
        self.gpu_times.iter().sum::<Duration>().checked_div(self.gpu_times.len() as u32)
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &JudgedFrame> {
        self.frames.iter().rev()
    }

    /// The share of recent refreshes that showed no new frame, stalls apart. `None` until there are enough to say.
    pub fn missed_share(&self) -> Option<f64> {
        let judged = self.frames.iter().filter(|frame| frame.errors_ms.is_some());
        let (shown, missed) = judged.fold((0, 0), |(shown, missed), frame| (shown + 1, missed + frame.missed));
        (shown + missed >= 30).then(|| missed as f64 / (shown + missed) as f64)
    }
}
