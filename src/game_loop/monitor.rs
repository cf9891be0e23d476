//! Keeps the monitor's advertised rate fresh.

use std::time::Duration;

use crate::{Rate, Timestamp};

/// Asking the system can be slow, and a window seldom changes its monitor.
const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Monitor {
    read_rate: Box<dyn FnMut() -> Option<Rate>>,
    due: Timestamp,
}

impl Monitor {
    pub fn new(read_rate: impl FnMut() -> Option<Rate> + 'static) -> Self {
        Self { read_rate: Box::new(read_rate), due: Timestamp::default() }
    }

    /// The rate, if it is time to ask and the system knows it. A window that is on no monitor keeps its last rate.
    pub fn poll(&mut self, now: Timestamp) -> Option<Rate> {
        if now < self.due {
            return None;
        }
        self.due = now + INTERVAL;
        (self.read_rate)()
    }
}
