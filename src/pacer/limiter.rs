//! Keeps the frames' starts apart. It goes by the readings alone, so that no stamp and no plan can break a cap.

use crate::clock::display::Refreshes;
use crate::clock::math::Nanos;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The least time between starts.
    pub interval: Nanos,
    /// The refreshes that starts keep step with, if the interval is a whole number of them.
    pub refreshes: Option<Refreshes>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limiter {
    /// When the last frame was due. Counting from there, oversleeping does not add up.
    last_due: Option<Nanos>,
}

impl Limiter {
    pub fn next_start(&self, limit: Limit) -> Nanos {
        let Some(last_due) = self.last_due else { return 0.0 };
        let due = last_due + limit.interval;
        // Starting a little after the refresh, a frame comes after its stamp however that wobbles.
        limit.refreshes.map_or(due, |refreshes| {
            let after_refresh = refreshes.period / 8.0;
            refreshes.nearest(due - after_refresh) + after_refresh
        })
    }

    /// A frame may make up for one slow frame before it, and owes at most one for sleeps that were skipped.
    pub fn begin_frame(&mut self, now: Nanos, limit: Limit) {
        let due = if self.last_due.is_some() { self.next_start(limit) } else { now };
        self.last_due = Some(due.max(now - limit.interval).min(now + limit.interval));
    }
}
