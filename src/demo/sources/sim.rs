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

#[derive(Clone, Debug)]
pub struct Simulation {
    pub rate: Rate,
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

impl Simulation {
    pub fn new(rate: Rate, length: Duration) -> Self {
        Self { rate, length, seed: 1, queue: 0, stamp_noise: Duration::ZERO, vrr: None, switch: None, stall: None }
    }

    pub fn run(&self, settings: &Settings, mut emit: impl FnMut(&Event)) {
        emit(&Event::Source(Origin::Simulated));
        emit(&Event::Settings(settings.clone()));
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut display = SimulatedDisplay::new(self, random.fork());
        let mut stall = self.stall;
        for frame in 0.. {
            let elapsed = display.now.since(START);
            if elapsed > self.length || interrupt::requested() {
                break;
            }
            let reading = display.now + settings.disturbances.pick_jitter(&mut random);
            emit(&Event::Frame(settings.disturbances.coarsen(reading)));
            let hang = stall.take_if(|(at, _)| elapsed >= *at).map_or(Duration::ZERO, |(_, length)| length);
            let presented = reading + settings.disturbances.pick_load(&mut random) + hang;
            while !display.refresh(Some((frame, presented)), &mut emit) {}
        }
        for _ in 0..self.queue {
            display.refresh(None, &mut emit);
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
    /// A slot for each extra refresh between present and screen.
    in_flight: VecDeque<Option<u64>>,
    repeats: u32,
}

impl SimulatedDisplay {
    fn new(spec: &Simulation, noise: fastrand::Rng) -> Self {
        let in_flight = vec![None; spec.queue].into();
        Self { spec: spec.clone(), noise, now: START, origin: START, count: 0, in_flight, repeats: 0 }
    }

    /// Runs to the next refresh, and says whether the `offered` frame was presented in time for it.
    fn refresh(&mut self, offered: Option<(u64, Timestamp)>, emit: &mut impl FnMut(&Event)) -> bool {
        self.now = self.next_refresh(offered.map(|(_, presented)| presented));
        let taken = offered.filter(|&(_, presented)| presented <= self.now).map(|(frame, _)| frame);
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
        taken.is_some()
    }

    fn next_refresh(&mut self, presented: Option<Timestamp>) -> Timestamp {
        if let Some((slowest, fastest)) = self.spec.vrr {
            return presented.unwrap_or(self.now).clamp(self.now + fastest.period(), self.now + slowest.period());
        }
        if let Some((_, rate)) = self.spec.switch.take_if(|(at, _)| self.now.since(START) >= *at) {
            (self.spec.rate, self.origin, self.count) = (rate, self.now, 0);
        }
        self.count += 1;
        self.origin + self.spec.rate.to_span(self.count * self.spec.rate.units_per_tick())
    }
}
