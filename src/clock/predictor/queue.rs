//! Frames that wait their turn: each gets a refresh of its own, however early it begins.

use super::prediction::{Prediction, Readings};
use crate::Rate;
use crate::clock::math::{nanos, round};

/// Swap chains hold no more frames than this.
pub const SWAP_CHAIN_FRAMES: f64 = 3.0;
/// Nanoseconds by which a queue may take game time ahead of the readings.
pub const MAX_QUEUED_TIME: f64 = 70e6;

/// The frames that have been given a refresh later than their readings alone would give them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Queue {
    waiting: f64,
    state: QueueState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum QueueState {
    #[default]
    Queueing,
    /// Frames are overtaking each other, so none waits. Those that were thought to are taken back.
    Overtaking,
}

impl Queue {
    /// How many refreshes after the one before a frame is seen, if it began `refreshes` after it.
    ///
    /// An early frame joins the queue, unless that would be longer than `room`. A late one shortens it.
    pub fn advance(&mut self, refreshes: f64, room: f64) -> f64 {
        let reach = refreshes - self.waiting;
        if 1.0 - reach > room {
            self.state = QueueState::Overtaking;
        }
        let step = reach.max(if self.state == QueueState::Queueing { 1.0 } else { 0.0 });
        self.waiting = step - reach;
        if reach >= 1.0 {
            self.state = QueueState::Queueing;
        }
        step
    }

    /// A frame was never shown.
    pub fn overtaken(&mut self) {
        self.state = QueueState::Overtaking;
    }
}

/// The first frames, which come before any grid is known. Where they come quickly, they are filling the swap chain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    queue: Queue,
    frames: f64,
}

impl Opening {
    pub fn predict(&mut self, readings: Readings, advertised: Option<Rate>) -> Option<Prediction> {
        self.frames += 1.0;
        let period = nanos(advertised?.period());
        let refreshes = round(readings.elapsed() / period);
        let is_filling = self.frames <= SWAP_CHAIN_FRAMES && (refreshes == 0.0 || self.queue.waiting > 0.0);
        is_filling.then(|| Prediction::Refreshes { count: self.queue.advance(refreshes, SWAP_CHAIN_FRAMES), period })
    }
}
