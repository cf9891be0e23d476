//! A pause that grows while its cause keeps coming back, so that no caution lasts for ever and no retry is frequent.

use super::units::Nanos;

const GROWTH: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Backoff {
    shortest: Nanos,
    longest: Nanos,
    length: Nanos,
    until: Nanos,
}

impl Backoff {
    pub const fn new(shortest: Nanos, longest: Nanos) -> Self {
        Self { shortest, longest, length: 0.0, until: f64::NEG_INFINITY }
    }

    /// Starts a pause. It is longer than the last one if that ended only lately.
    pub fn start(&mut self, now: Nanos) {
        if !self.is_running(now) {
            let came_back = now - self.until < self.length.max(self.shortest * GROWTH);
            self.length = if came_back { (self.length * GROWTH).min(self.longest) } else { self.shortest };
        }
        self.until = now + self.length;
    }

    pub fn is_running(&self, now: Nanos) -> bool {
        now < self.until
    }
}
