//! The mean time from an input to the picture, for inputs that come at any moment. See docs/metrics.md.

use crate::demo::loops::lane::LaneFrame;

/// A turn counts as seen once the picture has gone the new way for this long, as it has after one whole 60 Hz tick.
const SEEN_MS: f64 = 1e3 / 60.0;

/// An input waits for the next frame that runs or predicts a tick. Each such frame is weighted by its time.
#[derive(Clone, Copy, Default)]
pub struct InputLag {
    since_tick_ms: f64,
    weight: f64,
    waits: f64,
    head_starts: f64,
}

impl InputLag {
    pub fn ran(&mut self, frame: &LaneFrame, wall_delta_ms: f64) {
        self.since_tick_ms += wall_delta_ms;
        if frame.ticks > 0 || frame.is_predicted() {
            let span = std::mem::take(&mut self.since_tick_ms);
            self.weight += span;
            self.waits += span * span / 2.0;
            self.head_starts += span * frame.first_tick_ms;
        }
    }

    /// `speed` turns the lane's time into real time.
    pub fn mean_ms(&self, latency_ms: f64, speed: f64) -> Option<f64> {
        let is_known = self.weight > 0.0 && speed > 0.0;
        is_known.then(|| (self.waits - self.head_starts / speed) / self.weight + latency_ms + SEEN_MS)
    }
}
