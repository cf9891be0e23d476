//! The simulated game: the order of work in a frame, paced or not.

use std::time::Duration;

use super::display::{START, SimulatedDisplay};
use super::spec::{Presentation, Simulation};
use crate::demo::loops::event::Event;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::pacing::Decision;
use crate::demo::loops::settings::Settings;
use crate::demo::session::interrupt;
use crate::{Pacer, Timestamp};

/// A loop that runs free takes this long for a frame that has no work at all.
const LEAST_FREE_FRAME: Duration = Duration::from_micros(250);

impl Simulation {
    pub fn run(&self, settings: &Settings, mut emit: impl FnMut(&Event)) {
        emit(&Event::Source(Origin::Simulated));
        emit(&Event::Settings(settings.clone()));
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut display = SimulatedDisplay::new(self, random.fork());
        let mut game = SimulatedGame::new(settings, emit);
        display.advertise(&mut |event| game.tell(event));
        let mut stall = self.stall;
        // The first frame starts at a deadline, as the others do.
        let first_start = START - self.deadline;
        let mut now = first_start;
        for frame in 0.. {
            let start = game.wait_to_start(now, &mut display);
            let elapsed = start.since(first_start);
            if elapsed > self.length || interrupt::requested() {
                break;
            }
            let reading = start + settings.disturbances.pick_jitter(&mut random);
            display.run_until(reading, &mut |event| game.tell(event));
            game.begin_frame(reading);

            let hang = stall.take_if(|(at, _)| elapsed >= *at).map_or(Duration::ZERO, |(_, length)| length);
            let work = settings.disturbances.pick_load(&mut random) + self.workload.work_of(frame).cpu + hang;
            let ready = match self.presentation {
                Presentation::Fifo => reading + work,
                Presentation::Mailbox => (reading + work).max(start + LEAST_FREE_FRAME),
            };
            now = game.present(frame, ready, &mut display);
            if self.presentation == Presentation::Fifo && !game.pacer.as_ref().is_some_and(Pacer::runs_ahead) {
                now = display.wait_until_taken(now, &mut |event| game.tell(event));
            }
        }
        display.drain(&mut |event| game.tell(event));
    }
}

struct SimulatedGame<'a, Emit> {
    settings: &'a Settings,
    /// `None` with pacing off, which spares a long run the work.
    pacer: Option<Pacer>,
    emit: Emit,
}

impl<'a, Emit: FnMut(&Event)> SimulatedGame<'a, Emit> {
    fn new(settings: &'a Settings, emit: Emit) -> Self {
        let mut pacer = Pacer::default();
        settings.pacing.apply_to(&mut pacer);
        Self { settings, pacer: settings.pacing.is_on().then_some(pacer), emit }
    }

    fn tell(&mut self, event: &Event) {
        match (&mut self.pacer, event) {
            (Some(pacer), &Event::Stamp(stamp)) if self.settings.use_stamps => pacer.observe(stamp),
            (Some(pacer), &Event::Advertised(rate)) => pacer.set_advertised_rate(rate),
            _ => {}
        }
        (self.emit)(event);
    }

    /// Asks again on waking, as the window does, since a stamp may have come meanwhile.
    fn wait_to_start(&mut self, mut now: Timestamp, display: &mut SimulatedDisplay) -> Timestamp {
        loop {
            let wait = self.pacer.as_ref().map_or(Duration::ZERO, |pacer| pacer.wait_before_frame(now));
            if wait.is_zero() {
                return now;
            }
            now += wait;
            display.run_until(now, &mut |event| self.tell(event));
        }
    }

    fn begin_frame(&mut self, reading: Timestamp) {
        if let Some(plan) = self.pacer.as_mut().and_then(|pacer| Decision::of(pacer.begin_frame(reading), pacer)) {
            self.tell(&Event::Planned(plan));
        }
        self.tell(&Event::Frame(self.settings.disturbances.coarsen(reading)));
    }

    fn present(&mut self, frame: u64, ready: Timestamp, display: &mut SimulatedDisplay) -> Timestamp {
        let wait = self.pacer.as_mut().map_or(Duration::ZERO, |pacer| pacer.wait_before_present(frame, ready));
        let presented = display.present(frame, ready + wait, &mut |event| self.tell(event));
        if let Some(pacer) = &mut self.pacer {
            pacer.presented(frame, presented);
        }
        presented
    }
}
