//! A game and a display on virtual time, with the ways in which real ones differ. Times are milliseconds.

use std::collections::VecDeque;
use std::time::Duration;

use framestamp::{Backstop, Pace, PaceChoice, Pacer, Rate, Stamp, Timestamp};

const START: f64 = 1000.5;

/// What the display reports of a frame that it showed at a time, given a random number from 0 to 1.
pub type Reporter = fn(u64, f64, f64) -> Option<Stamp>;

#[derive(Clone, Copy)]
pub struct Rig {
    pub pace: Pace,
    pub max_fps: Option<u32>,
    pub backstop: Backstop,
    pub seconds: f64,
    pub seed: u64,
    pub hz: f64,
    pub advertised_hz: Option<u32>,
    /// Whether a frame is shown when it comes, at up to `hz`.
    pub is_variable: bool,
    /// How long before its refresh a frame is taken. It may be more than a refresh.
    pub deadline: f64,
    /// How many frames the swap chain holds before it makes the game wait, by the second of the run.
    pub queue: fn(f64) -> usize,
    /// The CPU's work, by the second of the run and a random number from 0 to 1.
    pub cost: fn(f64, f64) -> f64,
    /// The GPU's work, which the game cannot see.
    pub gpu: fn(f64, f64) -> f64,
    /// With a cost, a second thread draws each frame while the first starts the next.
    pub render_thread: Option<f64>,
    pub oversleep: f64,
    pub report: Reporter,
    pub stamp_delay: f64,
}

pub fn at(ms: f64) -> Timestamp {
    Timestamp::from_nanos((ms * 1e6).round() as u64)
}

fn ms(span: Duration) -> f64 {
    span.as_secs_f64() * 1e3
}

impl Rig {
    pub fn new(pace: Pace, hz: f64) -> Self {
        Self {
            pace,
            max_fps: None,
            backstop: Backstop::default(),
            seconds: 20.0,
            seed: 1,
            hz,
            advertised_hz: Some(hz.round() as u32),
            is_variable: false,
            deadline: 0.0,
            queue: |_| 1,
            cost: |_, random| 1.0 + random / 2.0,
            gpu: |_, _| 0.0,
            render_thread: None,
            oversleep: 0.1,
            report: |frame, shown, _| Some(Stamp::Shown { frame, at: at(shown) }),
            stamp_delay: 0.1,
        }
    }

    pub fn run(&self) -> Film {
        let mut pacer = Pacer::new(self.pace);
        pacer.set_max_fps(self.max_fps.map(Rate::hz));
        pacer.set_advertised_rate(self.advertised_hz.map(Rate::hz));
        pacer.set_backstop(self.backstop);
        let random = fastrand::Rng::with_seed(self.seed);
        let mut run = Run { rig: *self, pacer, random, stamps: VecDeque::new(), gpu_free: 0.0, frames: Vec::new() };
        match self.render_thread {
            Some(render_cost) => run.on_two_threads(render_cost),
            None => run.on_one_thread(),
        }
        run.frames.retain(|frame| frame.shown > 0.0);
        Film { frames: run.frames }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmedFrame {
    pub begun: f64,
    pub game_time: f64,
    pub shown: f64,
    pub choice: Option<PaceChoice>,
}

struct Run {
    rig: Rig,
    pacer: Pacer,
    random: fastrand::Rng,
    stamps: VecDeque<(f64, Stamp)>,
    gpu_free: f64,
    frames: Vec<FilmedFrame>,
}

impl Run {
    fn on_one_thread(&mut self) {
        let mut now = START;
        while second(now) < self.rig.seconds {
            now = self.wait_to_start(now);
            let id = self.begin(now);
            now += (self.rig.cost)(second(now), self.random.f64());
            let presented = self.present(id, now);
            self.pacer.presented(id, at(presented));
            // The frame callback, which a game leaves out while it runs ahead.
            let has_callback = (self.rig.queue)(second(now)) == 1 && !self.pacer.runs_ahead();
            now = if has_callback { presented.max(self.taken(id)) } else { presented };
        }
    }

    /// The pacer hears of both threads in the order of time.
    fn on_two_threads(&mut self, render_cost: f64) {
        let mut drawing = self.begin(START);
        let mut handed = START;
        while second(handed) < self.rig.seconds {
            let begun = self.wait_to_start(handed);
            let done = begun + (self.rig.cost)(second(begun), self.random.f64());
            let ready = handed + render_cost;
            let mut next = (begun < ready).then(|| self.begin(begun));
            let presented = self.present(drawing, ready);
            if next.is_none() && begun < presented {
                next = Some(self.begin(begun));
            }
            self.pacer.presented(drawing, at(presented));
            drawing = next.unwrap_or_else(|| self.begin(begun));
            self.pacer.hand_over(drawing, at(done));
            handed = done.max(presented);
        }
    }

    fn deliver_stamps(&mut self, now: f64) {
        while let Some((_, stamp)) = self.stamps.pop_front_if(|(arrival, _)| *arrival <= now) {
            self.pacer.observe(stamp);
        }
    }

    fn sleep(&mut self, now: f64, wait: Duration) -> f64 {
        if wait.is_zero() { now } else { now + ms(wait) + self.rig.oversleep * self.random.f64() }
    }

    fn wait_to_start(&mut self, now: f64) -> f64 {
        self.deliver_stamps(now);
        self.sleep(now, self.pacer.wait_before_frame(at(now)))
    }

    fn begin(&mut self, now: f64) -> u64 {
        self.deliver_stamps(now);
        let frame = self.pacer.begin_frame(at(now));
        let game_time = self.frames.last().map_or(0.0, |last| last.game_time) + ms(frame.delta);
        self.frames.push(FilmedFrame { begun: now, game_time, shown: 0.0, choice: self.pacer.choice() });
        frame.id
    }

    fn taken(&self, id: u64) -> f64 {
        self.frames[id as usize].shown - self.rig.deadline
    }

    /// Returns when the present does.
    fn present(&mut self, id: u64, ready: f64) -> f64 {
        let Rig { deadline, hz, .. } = self.rig;
        let period = 1e3 / hz;
        self.gpu_free = self.gpu_free.max(ready) + (self.rig.gpu)(second(ready), self.random.f64());
        let wait = self.pacer.wait_before_present(id, at(ready));
        let called = self.sleep(ready, wait);
        let queue = (self.rig.queue)(second(ready)) as u64;
        let has_room = id.checked_sub(queue).filter(|_| queue > 0).map_or(0.0, |oldest| self.taken(oldest));
        let presented = called.max(has_room);

        let before = id.checked_sub(1).filter(|_| queue > 0).map(|before| self.frames[before as usize].shown);
        let soonest = (presented.max(self.gpu_free) + deadline).max(before.map_or(0.0, |shown| shown + period));
        let shown = if self.rig.is_variable { soonest } else { (soonest / period - 1e-6).ceil() * period };
        self.frames[id as usize].shown = shown;
        if let Some(stamp) = (self.rig.report)(id, shown, self.random.f64()) {
            self.stamps.push_back((shown + self.rig.stamp_delay, stamp));
        }
        presented
    }
}

pub fn second(ms: f64) -> f64 {
    (ms - START) / 1e3
}

pub struct Film {
    pub frames: Vec<FilmedFrame>,
}

impl Film {
    pub fn between(&self, from_second: f64, to_second: f64) -> Self {
        let is_within = |frame: &&FilmedFrame| (from_second..to_second).contains(&second(frame.begun));
        Self { frames: self.frames.iter().filter(is_within).copied().collect() }
    }

    pub fn after(&self, from_second: f64) -> Self {
        self.between(from_second, f64::MAX)
    }

    pub fn fps(&self) -> f64 {
        (self.frames.len() - 1) as f64 / self.span(|frame| frame.shown) * 1e3
    }

    /// Game time as a share of the display's.
    pub fn speed(&self) -> f64 {
        self.span(|frame| frame.game_time) / self.span(|frame| frame.shown)
    }

    pub fn judders(&self) -> usize {
        let is_judder = |[before, frame]: &&[FilmedFrame; 2]| {
            let interval = frame.shown - before.shown;
            (frame.game_time - before.game_time - interval).abs() > 0.1 * interval
        };
        self.frames.array_windows().filter(is_judder).count()
    }

    /// The mean time from a frame's start to its picture.
    pub fn latency(&self) -> f64 {
        self.frames.iter().map(|frame| frame.shown - frame.begun).sum::<f64>() / self.frames.len() as f64
    }

    fn span(&self, time: impl Fn(&FilmedFrame) -> f64) -> f64 {
        time(&self.frames[self.frames.len() - 1]) - time(&self.frames[0])
    }
}

impl std::fmt::Display for Film {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (fps, judders, latency, speed) = (self.fps(), self.judders(), self.latency(), self.speed());
        write!(f, "{fps:.1} FPS, {judders} judders, {latency:.1} ms of latency, speed {speed:.4}")
    }
}
