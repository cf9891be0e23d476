//! Runs the simulated machine, and keeps what a viewer would have seen. Times are milliseconds.

use std::fmt;
use std::time::Duration;

use framestamp::demo::loops::event::Event;
use framestamp::demo::loops::pacing::{Decision, Pacing};
use framestamp::demo::loops::settings::Settings;
use framestamp::demo::sources::sim::{START, Simulation, Trouble, TroubleKind};
use framestamp::demo::sources::workload::Work;
use framestamp::{FrameClock, Pace, Rate, Stamp, Timestamp};

pub fn ms(count: f64) -> Duration {
    Duration::from_secs_f64(count / 1e3)
}

pub fn hz(rate: f64) -> Rate {
    Rate::new((rate * 1e3).round() as u32, 1000).unwrap()
}

pub fn more_work(cpu: f64, gpu: f64) -> TroubleKind {
    TroubleKind::Load(Work { cpu: ms(cpu), gpu: ms(gpu) })
}

/// A machine, and how its game is set.
#[derive(Clone, Debug)]
pub struct Case {
    pub machine: Simulation,
    pub settings: Settings,
}

impl Case {
    /// Twenty seconds of light frames.
    pub fn new(pace: Pace, refresh_hz: f64) -> Self {
        let machine = Simulation { oversleep: ms(0.1), ..Simulation::new(hz(refresh_hz), Duration::from_secs(20)) };
        Self { machine, settings: Settings { pacing: Pacing::new(pace, None), ..Settings::default() } }.cpu(1.0, 1.5)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Simulation)) -> Self {
        change(&mut self.machine);
        self
    }

    pub fn cpu(mut self, least: f64, most: f64) -> Self {
        self.settings.disturbances.load = (ms(least), ms(most));
        self
    }

    pub fn gpu(mut self, least: f64, most: f64) -> Self {
        self.settings.disturbances.gpu_load = (ms(least), ms(most));
        self
    }

    pub fn tick(mut self, cost: f64) -> Self {
        self.settings.disturbances.tick_load = ms(cost);
        self
    }

    pub fn cap(mut self, fps: f64) -> Self {
        self.settings.pacing = Pacing::new(self.settings.pacing.pace, Some(hz(fps)));
        self
    }

    pub fn pipelined(self) -> Self {
        Self { machine: self.machine.pipelined(), ..self }
    }

    pub fn variable(self, slowest_hz: f64) -> Self {
        self.with(|machine| machine.vrr = Some((hz(slowest_hz), machine.rate)))
    }

    pub fn seconds(self, length: f64) -> Self {
        self.with(|machine| machine.length = Duration::from_secs_f64(length))
    }

    pub fn trouble(self, second: f64, seconds: f64, kind: TroubleKind) -> Self {
        self.with(|machine| machine.troubles.push(Trouble { at: ms(second * 1e3), length: ms(seconds * 1e3), kind }))
    }

    /// The same game left to vsync. With a cap it only sleeps between frames, which is all that a pacer does without vsync.
    pub fn unpaced(mut self) -> Self {
        self.settings.pacing = Pacing::new(Pace::Off, self.settings.pacing.max_fps);
        self.with(|machine| machine.claims_vsync = Some(false))
    }

    pub fn run(&self) -> Film {
        let mut clock = FrameClock::new();
        let mut plan = None::<Decision>;
        let mut frames = Vec::<FilmedFrame>::new();
        self.machine.run(&self.settings, |event| match *event {
            Event::Advertised(rate) => clock.set_advertised_rate(rate),
            Event::Stamp(stamp) if self.settings.use_stamps => clock.observe(stamp),
            Event::Planned(decision) => plan = Some(decision),
            Event::Frame(now) => {
                let plan = plan.take();
                let frame = match plan {
                    Some(plan) => clock.begin_planned_frame(now, plan.seen_at),
                    None => clock.begin_frame(now),
                };
                let game_time = frames.last().map_or(0.0, |last| last.game_time) + frame.delta.as_secs_f64() * 1e3;
                frames.push(FilmedFrame { begun: elapsed(now), game_time, shown: f64::NAN, plan });
            }
            Event::Truth(Stamp::Shown { frame, at }) => frames[frame as usize].shown = elapsed(at),
            _ => {}
        });
        let begun = frames.iter().map(|frame| frame.begun).collect();
        frames.retain(|frame| !frame.shown.is_nan());
        Film { frames, begun }
    }
}

fn elapsed(at: Timestamp) -> f64 {
    (at.as_nanos() as f64 - START.as_nanos() as f64) / 1e6
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmedFrame {
    pub begun: f64,
    pub game_time: f64,
    pub shown: f64,
    pub plan: Option<Decision>,
}

pub struct Film {
    /// Those that were shown.
    pub frames: Vec<FilmedFrame>,
    /// The start of every frame.
    pub begun: Vec<f64>,
}

impl Film {
    pub fn between(&self, from_second: f64, to_second: f64) -> Self {
        let is_within = |begun: f64| (from_second..to_second).contains(&(begun / 1e3));
        Self {
            frames: self.frames.iter().copied().filter(|frame| is_within(frame.begun)).collect(),
            begun: self.begun.iter().copied().filter(|&begun| is_within(begun)).collect(),
        }
    }

    pub fn after(&self, from_second: f64) -> Self {
        self.between(from_second, f64::MAX)
    }

    /// The same frames as the textbook loop would have drawn them: by the wall clock.
    pub fn by_wall_clock(mut self) -> Self {
        self.frames.iter_mut().for_each(|frame| frame.game_time = frame.begun);
        self
    }

    pub fn fps(&self) -> f64 {
        (self.frames.len() - 1) as f64 / self.span(|frame| frame.shown) * 1e3
    }

    /// Frames begun a second, shown or not.
    pub fn loop_fps(&self) -> f64 {
        (self.begun.len() - 1) as f64 / (self.begun[self.begun.len() - 1] - self.begun[0]) * 1e3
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

    pub fn judder_share(&self) -> f64 {
        self.judders() as f64 / self.frames.len() as f64
    }

    /// The mean time from a frame's start to its picture.
    pub fn latency(&self) -> f64 {
        self.frames.iter().map(|frame| frame.shown - frame.begun).sum::<f64>() / self.frames.len() as f64
    }

    pub fn is_left_to_vsync(&self) -> bool {
        self.frames.iter().all(|frame| frame.plan.is_none())
    }

    #[track_caller]
    pub fn assert_even(&self, fps: f64) {
        assert!((self.fps() / fps - 1.0).abs() < 0.005 && self.judders() == 0, "{self}, not an even {fps} FPS");
    }

    fn span(&self, time: impl Fn(&FilmedFrame) -> f64) -> f64 {
        time(&self.frames[self.frames.len() - 1]) - time(&self.frames[0])
    }
}

impl fmt::Display for Film {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (fps, judders, latency, speed) = (self.fps(), self.judders(), self.latency(), self.speed());
        write!(f, "{fps:.1} FPS, {judders} judders, {latency:.1} ms of latency, speed {speed:.4}")
    }
}
