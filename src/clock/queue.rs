//! Frames that wait their turn: each gets a refresh of its own, however early it begins.

/// Nanoseconds by which a queue may take game time ahead of the readings.
pub(super) const MAX_QUEUED_TIME: f64 = 70e6;

/// The frames that have been given a refresh later than their readings alone would give them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queue {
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
