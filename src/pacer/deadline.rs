//! How long before its refresh a frame must be ready. No system says so: it is learnt from what the frames did.
//!
//! The *notice* that a frame gives is the time from its being ready to a refresh. A compositor needs some, and takes
//! the frame at the first refresh that had enough.

use super::backoff::Backoff;
use crate::clock::math::{MILLISECOND, Nanos, SECOND, ceil};

/// A present waits until this long after the refresh before its own has surely taken its frame. Stamps that are
/// rounded down to a millisecond put every refresh half of one too early.
pub const CLEARANCE: Nanos = 0.75 * MILLISECOND;
/// How late a thread may wake on a quiet machine. A plan keeps this much in hand, and a longer gap is a wait.
pub const MARGIN: Nanos = 1.5 * MILLISECOND;
/// While late starts are in time, each takes this share off the notice, so that even a full queue drains in a second.
const DESCENT: f64 = 0.06;
/// What an accident added fades by this share in each frame: slowly enough that under one frame in a hundred misses.
const FADE: f64 = 0.004;

#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline {
    /// The least notice that has been enough.
    enough: Option<Nanos>,
    /// The most that has been too little.
    too_little: Nanos,
    /// The notice that a late start is planned to give, and more for misses that the deadline does not explain.
    aim: Option<Nanos>,
    reserve: Nanos,
    /// The aim stays where a miss put it, and is then tried lower again, more and more seldom.
    rest: Backoff,
}

impl Deadline {
    /// A frame was shown after this `notice`, and one refresh sooner would have `missed`, if that is known.
    pub fn learn(&mut self, notice: Nanos, missed: Option<Nanos>) {
        let enough = self.enough.map_or(notice, |enough| enough.min(notice));
        self.enough = Some(enough);
        if self.too_little > notice {
            self.too_little = 0.0;
        }
        // A miss that gave as much notice as has done before is an accident.
        self.too_little = self.too_little.max(missed.filter(|&missed| missed < enough - CLEARANCE).unwrap_or(0.0));
    }

    /// A frame that started late was shown as planned.
    pub fn aim_was_met(&mut self, now: Nanos) {
        self.reserve *= 1.0 - FADE;
        if !self.rest.is_running(now) {
            let aim = self.aim() - self.reserve;
            self.aim = Some(aim * (1.0 - DESCENT));
            // What was too little may have been an accident, and only trying it again can tell.
            if aim < self.too_little + MARGIN {
                self.too_little = 0.0;
            }
        }
    }

    /// A frame that started late missed its refresh, which was `notice` after it was ready.
    pub fn aim_was_missed(&mut self, notice: Nanos, now: Nanos) {
        if notice < self.aim() - CLEARANCE {
            return;
        }
        let is_descending = !self.rest.is_running(now) && self.aim > Some(MARGIN);
        if !is_descending && notice > self.delay() + CLEARANCE {
            self.reserve += MARGIN / 2.0;
        } else {
            let aim = notice + MARGIN;
            self.aim = Some(aim);
            // The less lag is left to gain, the less another miss is worth.
            self.rest.start(now, 4.0 * SECOND * (16.0 * MILLISECOND / aim).max(1.0));
        }
    }

    pub fn aim(&self) -> Nanos {
        self.aim.unwrap_or(self.delay() + 2.0 * MARGIN).max(MARGIN) + self.reserve
    }

    /// With less notice than this, a frame is sure to miss.
    pub fn least_notice(&self) -> Nanos {
        self.too_little
    }

    /// With variable refresh, the time from a frame's being ready to its picture.
    pub fn delay(&self) -> Nanos {
        self.enough.unwrap_or(0.0)
    }

    /// The most notice that a frame can give without the risk that the refresh before its own takes it.
    pub fn most_notice(&self, period: Nanos) -> Nanos {
        let least = self.too_little + period - CLEARANCE;
        // What that lacks are whole refreshes in a queue.
        least + ceil((self.delay() - least - CLEARANCE) / period).max(0.0) * period
    }
}
