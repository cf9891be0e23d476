//! A simulated display, and a game whose frames cost nothing but their jitter and load.

use std::collections::VecDeque;
use std::time::Duration;

use crate::demo::loops::event::Event;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::settings::Settings;
use crate::demo::session::interrupt;
use crate::{Rate, Stamp, Timestamp};

/// Not zero, so that noise can put a stamp before it. Not a whole millisecond either: no real display refreshes
/// exactly on a coarse clock's steps, and one that did would hide the jitter.
const START: Timestamp = Timestamp::from_nanos(1_000_500_000);
/// Enough repeated refreshes in a row for the metrics to see the rate. A night of them would only fill a recording.
const MAX_REPEATS_TOLD: u32 = 16;
/// A loop that runs free takes this long for a frame that has no work at all.
const LEAST_FREE_FRAME: Duration = Duration::from_micros(250);

#[derive(Clone, Debug)]
pub struct Simulation {
    pub rate: Rate,
    pub advertised: Advertised,
    pub presentation: Presentation,
    pub length: Duration,
    pub seed: u64,
    /// Extra refreshes from present to screen.
    pub queue: usize,
    pub stamp_noise: Duration,
    /// The slowest and fastest rate of a variable display.
    pub vrr: Option<(Rate, Rate)>,
    pub switch: Option<(Duration, Rate)>,
    /// When one frame hangs, and for how long.
    pub stall: Option<(Duration, Duration)>,
}

/// The rate that a simulated display claims.
#[derive(Clone, Copy, Debug)]
pub enum Advertised {
    /// With variable refresh, the fastest.
    TrueRate,
    Claim(Option<Rate>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Presentation {
    /// Each frame waits for a refresh of its own, and the next starts then
    Fifo,
    /// The loop runs free, and each refresh takes the newest frame
    Mailbox,
}

impl Simulation {
    pub fn new(rate: Rate, length: Duration) -> Self {
        Self {
            rate,
            advertised: Advertised::TrueRate,
            presentation: Presentation::Fifo,
            length,
            seed: 1,
            queue: 0,
            stamp_noise: Duration::ZERO,
            vrr: None,
            switch: None,
            stall: None,
        }
    }

    pub fn run(&self, settings: &Settings, mut emit: impl FnMut(&Event)) {
        emit(&Event::Source(Origin::Simulated));
        emit(&Event::Settings(settings.clone()));
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut display = SimulatedDisplay::new(self, random.fork());
        display.advertise(&mut emit);
        let mut stall = self.stall;
        let mut start = START;
        for frame in 0.. {
            let elapsed = start.since(START);
            if elapsed > self.length || interrupt::requested() {
                break;
            }
            let reading = start + settings.disturbances.pick_jitter(&mut random);
            if self.presentation == Presentation::Mailbox {
                display.run_until(reading, &mut emit);
            }
            emit(&Event::Frame(settings.disturbances.coarsen(reading)));
            let hang = stall.take_if(|(at, _)| elapsed >= *at).map_or(Duration::ZERO, |(_, length)| length);
            let presented = reading + settings.disturbances.pick_load(&mut random) + hang;
            start = match self.presentation {
                Presentation::Fifo => display.present_and_wait(frame, presented, &mut emit),
                Presentation::Mailbox => display.post(frame, presented.max(start + LEAST_FREE_FRAME), &mut emit),
            };
        }
        while display.offered.is_some() || display.in_flight.iter().any(Option::is_some) {
            display.refresh(&mut emit);
        }
    }
}

struct SimulatedDisplay {
    /// Its `rate` and `switch` change as it runs.
    spec: Simulation,
    noise: fastrand::Rng,
    /// The time of the last refresh.
    now: Timestamp,
    /// Refresh times are multiplied out from here, so that rounding does not add up.
    origin: Timestamp,
    count: u128,
    /// The frame that waits for a refresh, and when it is presented.
    offered: Option<(u64, Timestamp)>,
    /// A slot for each extra refresh between present and screen.
    in_flight: VecDeque<Option<u64>>,
    repeats: u32,
}

impl SimulatedDisplay {
    fn new(spec: &Simulation, noise: fastrand::Rng) -> Self {
        let in_flight = vec![None; spec.queue].into();
        Self { spec: spec.clone(), noise, now: START, origin: START, count: 0, offered: None, in_flight, repeats: 0 }
    }

    fn advertise(&self, emit: &mut impl FnMut(&Event)) {
        emit(&Event::Advertised(match self.spec.advertised {
            Advertised::TrueRate => Some(self.spec.vrr.map_or(self.spec.rate, |(_, fastest)| fastest)),
            Advertised::Claim(rate) => rate,
        }));
    }

    /// Returns the time of the refresh that takes the frame.
    fn present_and_wait(&mut self, frame: u64, presented: Timestamp, emit: &mut impl FnMut(&Event)) -> Timestamp {
        self.offered = Some((frame, presented));
        while self.offered.is_some() {
            self.refresh(emit);
        }
        self.now
    }

    /// Puts the frame in the place of any that is still waiting, and returns at once.
    fn post(&mut self, frame: u64, presented: Timestamp, emit: &mut impl FnMut(&Event)) -> Timestamp {
        self.run_until(presented, emit);
        if let Some((frame, _)) = self.offered.replace((frame, presented)) {
            emit(&Event::Truth(Stamp::Discarded { frame }));
            emit(&Event::Stamp(Stamp::Discarded { frame }));
        }
        presented
    }

    fn run_until(&mut self, end: Timestamp, emit: &mut impl FnMut(&Event)) {
        self.switch_if_due(emit);
        while self.next_refresh() < end {
            self.refresh(emit);
            self.switch_if_due(emit);
        }
    }

    /// Runs to the next refresh, which takes the offered frame if that was presented in time.
    fn refresh(&mut self, emit: &mut impl FnMut(&Event)) {
        self.switch_if_due(emit);
        self.now = self.next_refresh();
        self.count += 1;
        let taken = self.offered.take_if(|(_, presented)| *presented <= self.now).map(|(frame, _)| frame);
        self.in_flight.push_back(taken);
        if let Some(frame) = self.in_flight.pop_front().flatten() {
            let noise = self.spec.stamp_noise.as_nanos() as i64;
            let noisy = self.now.as_nanos().saturating_add_signed(self.noise.i64(-noise..=noise));
            emit(&Event::Truth(Stamp::Shown { frame, at: self.now }));
            emit(&Event::Stamp(Stamp::Shown { frame, at: Timestamp::from_nanos(noisy) }));
            self.repeats = 0;
        } else if self.repeats < MAX_REPEATS_TOLD {
            emit(&Event::Truth(Stamp::Refresh { at: self.now }));
            self.repeats += 1;
        }
    }

    fn switch_if_due(&mut self, emit: &mut impl FnMut(&Event)) {
        if let Some((_, rate)) = self.spec.switch.take_if(|(at, _)| self.now.since(START) >= *at) {
            self.spec.rate = rate;
            self.origin = self.now;
            self.count = 0;
            self.advertise(emit);
        }
    }

    fn next_refresh(&self) -> Timestamp {
        let Some((slowest, fastest)) = self.spec.vrr else {
            return self.origin + self.spec.rate.to_span((self.count + 1) * self.spec.rate.units_per_tick());
        };
        let latest = self.now + slowest.period();
        self.offered.map_or(latest, |(_, presented)| presented.clamp(self.now + fastest.period(), latest))
    }
}
