//! A pause that is longer each time.

use crate::clock::math::{Nanos, SECOND};

/// No pause is longer, so that whatever was given up is tried again within a minute or so.
const LONGEST: Nanos = 64.0 * SECOND;

#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    length: Nanos,
    until: Nanos,
}

impl Backoff {
    /// Pauses for `first`, or for twice as long as the last time if that was lately.
    pub fn start(&mut self, now: Nanos, first: Nanos) {
        let doubled = if now < self.until + LONGEST { 2.0 * self.length } else { 0.0 };
        self.length = doubled.max(first).min(LONGEST);
        self.until = now + self.length;
    }

    /// Pauses until `time`, which does not count as a failure.
    pub fn last_until(&mut self, time: Nanos) {
        self.until = time;
    }

    pub fn end_by(&mut self, time: Nanos) {
        self.until = self.until.min(time);
    }

    pub fn is_running(&self, now: Nanos) -> bool {
        now < self.until
    }
}
