//! What the system tells the game about the display: less than the truth, later, and less exactly.

use std::collections::VecDeque;

use super::spec::{START, Simulation, StampKind};
use crate::{Rate, Stamp, Timestamp};

/// After a long gap, a system has kept no more refreshes than this.
const MAX_REFRESHES_KEPT: u64 = 16;

pub struct StampFeed<'a> {
    spec: &'a Simulation,
    noise: fastrand::Rng,
    lies: fastrand::Rng,
    /// Each with the time of its arrival.
    on_the_way: VecDeque<(Timestamp, Stamp)>,
    last_refresh_told: Timestamp,
}

impl<'a> StampFeed<'a> {
    pub fn new(spec: &'a Simulation, noise: fastrand::Rng) -> Self {
        let lies = noise.clone().fork();
        Self { spec, noise, lies, on_the_way: VecDeque::new(), last_refresh_told: START }
    }

    /// A frame was shown or discarded at `now`.
    pub fn frame_ended(&mut self, truth: Stamp, now: Timestamp) {
        if self.spec.stamps == StampKind::Shown {
            self.send(truth, now);
        }
    }

    /// Sends the refreshes up to `now` of a display that has run at `rate` since `origin`.
    ///
    /// A variable display reports its fastest rate here, whatever it does.
    pub fn refreshed(&mut self, origin: Timestamp, rate: Rate, now: Timestamp) {
        let kept = match self.spec.stamps {
            StampKind::Refresh => MAX_REFRESHES_KEPT,
            StampKind::LastRefresh => 1,
            StampKind::Shown | StampKind::None => return,
        };
        let newest = rate.ticks_in(now.since(origin));
        for number in (newest + 1).saturating_sub(kept)..=newest {
            let at = origin + rate.span_of(number);
            if at > self.last_refresh_told && at <= now {
                self.last_refresh_told = at;
                self.send(Stamp::Refresh { at }, at);
            }
        }
    }

    pub fn next_arrived(&mut self, now: Timestamp) -> Option<Stamp> {
        self.on_the_way.pop_front_if(|(arrival, _)| *arrival <= now).map(|(_, stamp)| stamp)
    }

    fn send(&mut self, truth: Stamp, now: Timestamp) {
        let measured = match truth {
            Stamp::Shown { frame, at } => Stamp::Shown { frame, at: self.measure(at) },
            Stamp::Refresh { at } => Stamp::Refresh { at: self.measure(at) },
            Stamp::Discarded { .. } => truth,
        };
        let reported = (self.spec.report)(measured, self.lies.f64());
        self.on_the_way.extend(reported.map(|stamp| (now + self.spec.stamp_delay, stamp)));
    }

    fn measure(&mut self, at: Timestamp) -> Timestamp {
        let noise = self.spec.stamp_noise.as_nanos() as i64;
        let noisy = at.as_nanos().saturating_add_signed(self.noise.i64(-noise..=noise));
        let step = (self.spec.stamp_resolution.as_nanos() as u64).max(1);
        Timestamp::from_nanos(noisy / step * step)
    }
}
