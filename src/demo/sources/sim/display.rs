//! The simulated display: takes a frame at each deadline, and shows it at a refresh.

use std::collections::VecDeque;

use super::spec::{Advertised, Presentation, Simulation};
use crate::demo::loops::event::Event;
use crate::{Rate, Stamp, Timestamp};

/// Not zero, so that noise can put a stamp before it. Not a whole millisecond either: no real display refreshes
/// exactly on a coarse clock's steps, and one that did would hide the jitter.
pub const START: Timestamp = Timestamp::from_nanos(1_000_500_000);
/// Enough repeated refreshes in a row for the metrics to see the rate. A night of them would only fill a recording.
const MAX_REPEATS_TOLD: u32 = 16;

pub struct SimulatedDisplay<'a> {
    spec: &'a Simulation,
    rate: Rate,
    has_switched: bool,
    noise: fastrand::Rng,
    last_refresh: Timestamp,
    /// The refresh whose deadline has passed, until it has happened.
    closed_refresh: Option<Timestamp>,
    /// Refresh times are multiplied out from here, so that rounding does not add up.
    origin: Timestamp,
    count: u64,
    /// The frame that waits for a deadline, and when it is presented.
    offered: Option<(u64, Timestamp)>,
    /// A slot for each refresh between a frame being taken and being shown.
    in_flight: VecDeque<Option<u64>>,
    repeats: u32,
}

impl<'a> SimulatedDisplay<'a> {
    pub fn new(spec: &'a Simulation, noise: fastrand::Rng) -> Self {
        Self {
            spec,
            rate: spec.rate,
            has_switched: false,
            noise,
            last_refresh: START,
            closed_refresh: None,
            origin: START,
            count: 0,
            offered: None,
            in_flight: vec![None; spec.queue].into(),
            repeats: 0,
        }
    }

    pub fn advertise(&self, emit: &mut impl FnMut(&Event)) {
        emit(&Event::Advertised(match self.spec.advertised {
            Advertised::TrueRate => Some(self.spec.vrr.map_or(self.rate, |(_, fastest)| fastest)),
            Advertised::Claim(rate) => rate,
        }));
    }

    /// Returns when the present does. With a frame still waiting, a queue blocks and a mailbox drops that frame.
    pub fn present(&mut self, frame: u64, at: Timestamp, emit: &mut impl FnMut(&Event)) -> Timestamp {
        self.run_until(at, emit);
        let presented = match self.spec.presentation {
            Presentation::Fifo => self.wait_until_taken(at, emit),
            Presentation::Mailbox => at,
        };
        if let Some((frame, _)) = self.offered.replace((frame, presented)) {
            emit(&Event::Truth(Stamp::Discarded { frame }));
            emit(&Event::Stamp(Stamp::Discarded { frame }));
        }
        presented
    }

    /// Returns the deadline that takes the waiting frame, or `now` if there is none.
    pub fn wait_until_taken(&mut self, mut now: Timestamp, emit: &mut impl FnMut(&Event)) -> Timestamp {
        while self.offered.is_some() {
            now = self.step(emit);
        }
        now
    }

    pub fn run_until(&mut self, end: Timestamp, emit: &mut impl FnMut(&Event)) {
        while self.next_step(emit) < end {
            self.step(emit);
        }
    }

    pub fn drain(&mut self, emit: &mut impl FnMut(&Event)) {
        while self.offered.is_some() || self.in_flight.iter().any(Option::is_some) {
            self.step(emit);
        }
    }

    /// The time of the next deadline or refresh.
    fn next_step(&mut self, emit: &mut impl FnMut(&Event)) -> Timestamp {
        self.switch_if_due(emit);
        self.closed_refresh.unwrap_or_else(|| self.next_refresh() - self.spec.deadline)
    }

    fn step(&mut self, emit: &mut impl FnMut(&Event)) -> Timestamp {
        let now = self.next_step(emit);
        if self.closed_refresh.is_none() {
            self.closed_refresh = Some(now + self.spec.deadline);
            let taken = self.offered.take_if(|(_, presented)| *presented <= now);
            self.in_flight.push_back(taken.map(|(frame, _)| frame));
        }
        if self.closed_refresh == Some(now) {
            self.refresh(now, emit);
        }
        now
    }

    fn refresh(&mut self, now: Timestamp, emit: &mut impl FnMut(&Event)) {
        self.closed_refresh = None;
        self.last_refresh = now;
        self.count += 1;
        if let Some(frame) = self.in_flight.pop_front().flatten() {
            let noise = self.spec.stamp_noise.as_nanos() as i64;
            let noisy = now.as_nanos().saturating_add_signed(self.noise.i64(-noise..=noise));
            emit(&Event::Truth(Stamp::Shown { frame, at: now }));
            emit(&Event::Stamp(Stamp::Shown { frame, at: Timestamp::from_nanos(noisy) }));
            self.repeats = 0;
        } else if self.repeats < MAX_REPEATS_TOLD {
            emit(&Event::Truth(Stamp::Refresh { at: now }));
            self.repeats += 1;
        }
    }

    fn switch_if_due(&mut self, emit: &mut impl FnMut(&Event)) {
        let Some((after, rate)) = self.spec.switch.filter(|_| !self.has_switched) else { return };
        if self.last_refresh.since(START) >= after {
            self.has_switched = true;
            self.rate = rate;
            self.origin = self.last_refresh;
            self.count = 0;
            self.advertise(emit);
        }
    }

    fn next_refresh(&self) -> Timestamp {
        let Some((slowest, fastest)) = self.spec.vrr else {
            return self.origin + self.rate.span_of(self.count + 1);
        };
        let latest = self.last_refresh + slowest.period();
        self.offered.map_or(latest, |(_, presented)| presented.clamp(self.last_refresh + fastest.period(), latest))
    }
}
