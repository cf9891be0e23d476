//! How long before its refresh a frame must be presented. No system says so: it is learnt from what the frames did.
//!
//! The *notice* that a frame gives is the time from its present to a refresh. The display needs some, for the GPU and
//! the compositor, and takes the frame at the first refresh that had enough.

use super::backoff::Backoff;
use super::units::{MILLISECOND, Nanos, SECOND};

/// A present waits until this long after the refresh before its own has surely taken its frame.
const CLEARANCE: Nanos = 0.5 * MILLISECOND;
/// No frame is planned to give less notice. It covers a wake-up that is later than the recent ones were.
const LEAST_AIM: Nanos = 1.5 * MILLISECOND;
/// After a miss, frames aim at this much more notice than the missed one gave.
const GUARD: Nanos = 1.5 * MILLISECOND;
/// While frames are in time the aim falls by the larger of these, so that even a full queue drains in a second.
const DESCENT: Nanos = 0.25 * MILLISECOND;
const DESCENT_SHARE: f64 = 0.05;
/// A miss that gave more notice than has done before is an accident, unless another follows within this time.
const SECOND_MISS: Nanos = 0.5 * SECOND;

#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    /// The least notice that has been enough.
    enough: Option<Nanos>,
    /// The most that has been too little.
    too_little: Nanos,
    last_accident: Option<(Nanos, Nanos)>,
    /// The notice that a frame which starts late is planned to give.
    aim: Option<Nanos>,
    /// The aim stays where a miss put it, and is then tried lower again, more and more seldom.
    aim_rests: Backoff,
}

impl Default for Deadline {
    fn default() -> Self {
        let aim_rests = Backoff::new(SECOND, 256.0 * SECOND);
        Self { enough: None, too_little: 0.0, last_accident: None, aim: None, aim_rests }
    }
}

impl Deadline {
    /// A frame was shown `notice` after its present was called.
    pub fn was_enough(&mut self, notice: Nanos, period: Nanos) {
        self.enough = Some(self.enough.map_or(notice, |enough| enough.min(notice)));
        if self.too_little > notice {
            self.too_little = (notice - period).max(0.0);
        }
    }

    /// A refresh that was `notice` after a present had returned showed no new frame.
    pub fn was_too_little(&mut self, notice: Nanos, now: Nanos) {
        if self.enough.is_none_or(|enough| notice <= enough) {
            self.too_little = self.too_little.max(notice);
        } else if let Some((_, earlier)) = self.last_accident.filter(|&(then, _)| now - then < SECOND_MISS) {
            self.too_little = notice.min(earlier);
            self.enough = Some(self.too_little + GUARD);
            self.aim = self.aim.map(|aim| aim.max(self.too_little + GUARD));
            self.aim_rests.start(now);
            self.last_accident = None;
        } else {
            self.last_accident = Some((now, notice));
        }
    }

    /// A frame that started late was shown as planned.
    pub fn aim_was_met(&mut self, now: Nanos) {
        if !self.aim_rests.is_running(now) {
            let aim = self.aim();
            self.aim = Some((aim - DESCENT.max(aim * DESCENT_SHARE)).max(LEAST_AIM));
            // What was too little may have been an accident, and only trying it again can tell.
            if self.aim() < self.too_little + GUARD {
                self.too_little = 0.0;
            }
        }
    }

    /// A frame that started late missed its refresh, which was `notice` after its present.
    pub fn aim_was_missed(&mut self, notice: Nanos, now: Nanos) {
        let was_slow = notice < self.aim() - CLEARANCE;
        let was_accident = self.enough.is_some_and(|enough| notice > enough + CLEARANCE);
        if !was_slow && !was_accident {
            self.aim = Some(notice + GUARD);
            self.aim_rests.start(now);
        }
    }

    pub fn aim(&self) -> Nanos {
        self.aim.or(self.enough).unwrap_or(0.0).max(LEAST_AIM)
    }

    /// With less notice than this, a frame is sure to miss.
    pub fn least_notice(&self) -> Nanos {
        self.too_little
    }

    /// With variable refresh, the time from a present to the picture.
    pub fn delay(&self) -> Nanos {
        self.enough.unwrap_or(0.0)
    }

    /// The most notice that a frame can give without the risk that the refresh before its own takes it.
    pub fn most_notice(&self, period: Nanos) -> Nanos {
        match self.enough {
            Some(enough) => enough.max(self.too_little + period - CLEARANCE),
            // Without stamps the phase of the refreshes is a guess, so keep well clear of it.
            None => 0.75 * period,
        }
    }
}
