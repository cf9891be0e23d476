//! When to press which arrow.

use std::ops::Range;

use crate::clock::MILLISECOND;

/// The evdev codes of left and right.
const ARROWS: [u32; 2] = [105, 106];
/// Time between presses. It is random, so that they fall anywhere in a refresh and a tick.
const GAP: Range<u64> = 260 * MILLISECOND..300 * MILLISECOND;

pub struct Presses {
    pub times: Vec<u64>,
    pub next: u64,
}

impl Presses {
    pub fn starting_at(time: u64) -> Self {
        Self { times: Vec::new(), next: time }
    }

    /// The key to press, if one is due.
    pub fn poll(&mut self, now: u64) -> Option<u32> {
        if now < self.next {
            return None;
        }
        let key = ARROWS[self.times.len() % ARROWS.len()];
        self.times.push(now);
        self.next = now + fastrand::u64(GAP);
        Some(key)
    }
}
