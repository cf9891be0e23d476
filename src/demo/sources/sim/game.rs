//! The simulated game: the order of work in a frame, on one thread or two, paced or not.

use std::collections::VecDeque;
use std::time::Duration;

use super::display::{Offer, SimulatedDisplay};
use super::spec::{Blocking, Presentation, START, Simulation, Trouble, TroubleKind};
use crate::demo::loops::event::Event;
use crate::demo::loops::origin::Origin;
use crate::demo::loops::pacing::Decision;
use crate::demo::loops::settings::Settings;
use crate::demo::session::interrupt;
use crate::demo::sources::workload::Work;
use crate::{FixedStep, Pacer, PacerCall, Timestamp};

/// A loop that runs free takes this long for a frame that has no work at all.
const LEAST_FREE_FRAME: Duration = Duration::from_micros(250);
const HIDDEN_TIMEOUT: Duration = Duration::from_millis(100);
/// A GPU's timestamps are read back this many frames later at the soonest.
const GPU_TIME_DELAY: u64 = 3;

impl Simulation {
    pub fn run(&self, settings: &Settings, mut emit: impl FnMut(&Event)) {
        emit(&Event::Source(Origin::Simulated));
        emit(&Event::Settings(settings.clone()));
        let mut game = SimulatedGame::new(self, settings, emit);
        // The first frame starts at a deadline, as the others do.
        let start = START - self.deadline;
        match self.render_thread {
            Some(cost) => game.run_on_two_threads(start, cost),
            None => game.run_on_one_thread(start),
        }
        let end = game.display.drain();
        game.poll(end + self.stamp_delay);
    }
}

/// A frame whose ticks and load have been run.
#[derive(Clone, Copy)]
struct Begun {
    id: u64,
    start: Timestamp,
    done: Timestamp,
    gpu: Duration,
}

/// What the main thread does while another draws.
#[derive(Clone, Copy)]
enum MainThread {
    Drawing,
    SleepingUntil(Timestamp),
    Working(Begun),
}

struct SimulatedGame<'a, Emit> {
    spec: &'a Simulation,
    settings: &'a Settings,
    display: SimulatedDisplay<'a>,
    pacer: Pacer,
    step: FixedStep,
    main_thread: MainThread,
    /// Each kind of chance has its own numbers, so that a frame costs the same whether it is paced or not.
    cpu_random: fastrand::Rng,
    gpu_random: fastrand::Rng,
    sleep_random: fastrand::Rng,
    stalls: Vec<Trouble>,
    gpu_done: Timestamp,
    /// The frames whose GPU time is not yet told, and when the GPU finished each.
    gpu_times: VecDeque<(Begun, Timestamp)>,
    emit: Emit,
}

impl<'a, Emit: FnMut(&Event)> SimulatedGame<'a, Emit> {
    fn new(spec: &'a Simulation, settings: &'a Settings, mut emit: Emit) -> Self {
        let mut pacer = Pacer::default();
        settings.pacing.apply_to(&mut pacer);
        pacer.set_exact_cap(spec.exact_cap);
        pacer.set_backstop(spec.backstop);
        pacer.set_vsync(spec.claims_vsync.unwrap_or(spec.presentation == Presentation::Fifo));
        pacer.set_variable_refresh(spec.tells_variable_refresh && spec.vrr.is_some());
        if settings.pacing.is_on() {
            emit(&Event::PacerSettings(pacer.settings));
        }
        let mut cpu_random = fastrand::Rng::with_seed(spec.seed);
        let mut others = fastrand::Rng::with_seed(!spec.seed);
        Self {
            spec,
            settings,
            display: SimulatedDisplay::new(spec, cpu_random.fork()),
            pacer,
            step: FixedStep::new(settings.tick_rate).with_phase(0.5),
            main_thread: MainThread::Drawing,
            cpu_random,
            gpu_random: others.fork(),
            sleep_random: others.fork(),
            stalls: spec.troubles.iter().copied().filter(|trouble| trouble.kind == TroubleKind::Stall).collect(),
            gpu_done: Timestamp::default(),
            gpu_times: VecDeque::new(),
            emit,
        }
    }

    fn run_on_one_thread(&mut self, mut now: Timestamp) {
        loop {
            now = self.wait_to_start(now);
            if self.spec.blocking == Blocking::Acquire {
                now = self.wait_for_room(now);
            }
            if self.is_over(now) {
                return;
            }
            let frame = self.begin(now);
            now = frame.done;
            if self.spec.blocking == Blocking::MidFrame {
                now = self.acquire(frame.id, now);
            }
            now = self.present(frame, now);
        }
    }

    fn run_on_two_threads(&mut self, mut presented: Timestamp, drawing: Duration) {
        let mut frame = self.begin(presented);
        while !self.is_over(presented) {
            self.call(PacerCall::HandOver { frame: frame.id, now: frame.done });
            let mut now = frame.done.max(presented);
            let wait = self.pacer.wait_before_frame(now);
            self.main_thread = MainThread::SleepingUntil(self.sleep(now, wait));
            if matches!(self.spec.blocking, Blocking::Acquire | Blocking::MidFrame) {
                now = self.acquire(frame.id, now);
            }
            presented = self.present(frame, now + drawing);
            self.run_main_thread_until(Timestamp::from_nanos(u64::MAX));
            if let MainThread::Working(next) = self.main_thread {
                frame = next;
            }
        }
    }

    /// The pacer hears from both threads in the order of time.
    fn run_main_thread_until(&mut self, now: Timestamp) {
        if let MainThread::SleepingUntil(start) = self.main_thread
            && start <= now
        {
            self.main_thread = MainThread::Working(self.begin(start));
        }
    }

    fn is_over(&self, now: Timestamp) -> bool {
        now.since(START - self.spec.deadline) > self.spec.length || interrupt::requested()
    }

    fn has_vsync(&self, now: Timestamp) -> bool {
        self.spec.presentation == Presentation::Fifo && !self.spec.has_trouble(TroubleKind::NoVsync, now)
    }

    fn sleep(&mut self, now: Timestamp, wait: Duration) -> Timestamp {
        if wait.is_zero() || self.spec.has_trouble(TroubleKind::SkippedSleeps, now) {
            return now;
        }
        now + wait + self.spec.oversleep.mul_f64(self.sleep_random.f64())
    }

    fn wait_to_start(&mut self, now: Timestamp) -> Timestamp {
        let wait = self.pacer.wait_before_frame(now);
        self.sleep(now, wait)
    }

    fn wait_for_room(&mut self, now: Timestamp) -> Timestamp {
        if self.has_vsync(now) { self.display.wait_for_room(self.spec.depth, now) } else { now }
    }

    fn acquire(&mut self, frame: u64, now: Timestamp) -> Timestamp {
        let acquired = self.wait_for_room(now);
        self.run_main_thread_until(acquired);
        self.call(PacerCall::Waited { frame, span: acquired.since(now) });
        acquired
    }

    /// Jitter, the clock, the ticks and the load.
    fn begin(&mut self, start: Timestamp) -> Begun {
        let disturbances = self.settings.disturbances;
        let reading = start + disturbances.pick_jitter(&mut self.cpu_random);
        self.poll(reading);
        let frame = self.pacer.begin_frame(reading);
        if let Some(plan) = Decision::of(frame, &self.pacer) {
            (self.emit)(&Event::Planned(plan));
        }
        (self.emit)(&Event::Frame(disturbances.coarsen(reading)));
        self.tell_gpu_times(frame.id, reading);

        let ticking = disturbances.tick_load * self.step.advance(frame.delta).ticks;
        if self.spec.tells_tick_time {
            self.call(PacerCall::Ticked { frame: frame.id, span: ticking });
        }
        let work = self.work_of(frame.id, start);
        Begun { id: frame.id, start, done: reading + ticking + work.cpu, gpu: work.gpu }
    }

    fn work_of(&mut self, frame: u64, start: Timestamp) -> Work {
        let mut work = self.spec.workload.work_of(frame);
        work.cpu += self.settings.disturbances.pick_load(&mut self.cpu_random);
        work.gpu += self.settings.disturbances.pick_gpu_load(&mut self.gpu_random);
        for trouble in self.spec.troubles_at(start) {
            if let TroubleKind::Load(more) = trouble {
                work.cpu += more.cpu;
                work.gpu += more.gpu;
            }
        }
        let elapsed = start.since(START - self.spec.deadline);
        work.cpu += self.stalls.extract_if(.., |stall| elapsed >= stall.at).map(|stall| stall.length).sum();
        work
    }

    /// Submits the frame to the GPU and presents it. Returns when the game can go on.
    fn present(&mut self, frame: Begun, mut now: Timestamp) -> Timestamp {
        let has_vsync = self.has_vsync(now);
        if !has_vsync {
            now = now.max(frame.start + LEAST_FREE_FRAME);
        }
        let gpu_free = self.gpu_done;
        self.gpu_done = gpu_free.max(now) + frame.gpu;
        if self.spec.tells_gpu_time {
            self.gpu_times.push_back((frame, self.gpu_done));
        }
        self.run_main_thread_until(now);
        let wait = self.call(PacerCall::Submitted { frame: frame.id, now });
        now = self.sleep(now, wait);
        let awaits_callback = self.spec.blocking == Blocking::Callback && has_vsync && !self.pacer.runs_ahead();

        if self.spec.has_trouble(TroubleKind::Hidden, now) {
            now += HIDDEN_TIMEOUT;
            self.display.wait_for_room(1, now);
            self.display.discard(frame.id, now);
        } else {
            now = match self.spec.blocking {
                Blocking::Software => self.wait_for_room(now.max(self.gpu_done)),
                // Even without vsync, a driver keeps the CPU within a frame or two of the GPU.
                _ if !has_vsync => now.max(gpu_free),
                Blocking::Callback | Blocking::Swap => self.wait_for_room(now),
                Blocking::Acquire | Blocking::MidFrame => now,
            };
            self.display.present(Offer { frame: frame.id, ready: now.max(self.gpu_done), overtakes: !has_vsync }, now);
        }
        self.run_main_thread_until(now);
        self.call(PacerCall::Presented { frame: frame.id, now });
        if awaits_callback { self.display.wait_for_room(1, now) } else { now }
    }

    fn tell_gpu_times(&mut self, newest: u64, now: Timestamp) {
        let is_read_back = |(frame, done): &mut (Begun, Timestamp)| frame.id + GPU_TIME_DELAY <= newest && *done <= now;
        while let Some((frame, _)) = self.gpu_times.pop_front_if(is_read_back) {
            self.call(PacerCall::GpuTime { frame: frame.id, busy: frame.gpu });
        }
    }

    fn poll(&mut self, now: Timestamp) {
        while let Some(event) = self.display.next_news(now) {
            match event {
                Event::Stamp(stamp) if self.settings.use_stamps => self.pacer.observe(stamp),
                Event::Advertised(rate) => self.pacer.set_advertised_rate(rate),
                _ => {}
            }
            (self.emit)(&event);
        }
    }

    fn call(&mut self, call: PacerCall) -> Duration {
        if self.settings.pacing.is_on() {
            (self.emit)(&Event::PacerCall(call));
        }
        self.pacer.apply(call)
    }
}
