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

    /// The share of recent refreshes that were missed unevenly, stalls apart. `None` until there are enough to say.
    pub fn missed_share(&self) -> Option<f64> {
        uneven_share(self.frames.iter().filter(|frame| frame.errors_ms.is_some()).map(|frame| frame.missed))
    }
}

/// A frame that misses as many refreshes as the last is slow, but does not judder.
fn uneven_share(misses: impl Iterator<Item = u64>) -> Option<f64> {
    let (mut refreshes, mut uneven, mut last) = (0, 0, None);
    for missed in misses {
        refreshes += 1 + missed;
        if last.replace(missed).is_some_and(|last| last != missed) {
            uneven += missed;
        }
    }
    (refreshes >= 30).then(|| uneven as f64 / refreshes as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_half_rate_is_no_reason_for_caution() {
        let share = |pattern: &[u64]| uneven_share(pattern.iter().copied().cycle().take(60));
        assert_eq!(share(&[1]), Some(0.0));
        assert_eq!(share(&[0, 0, 1]), Some(0.25));
    }
}
