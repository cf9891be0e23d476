//! The last few frames, for the strips and the validity light.

use std::collections::VecDeque;

use crate::demo::judge::metrics::JudgedFrame;

/// The validity light looks back over this many frames, and the strips over fewer.
const KEPT: usize = 240;

#[derive(Default)]
pub struct History {
    frames: VecDeque<JudgedFrame>,
}

impl History {
    pub fn add(&mut self, frame: &JudgedFrame) {
        if frame.drawn.ran {
            self.frames.drain(..(self.frames.len() + 1).saturating_sub(KEPT));
            self.frames.push_back(frame.clone());
        }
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
