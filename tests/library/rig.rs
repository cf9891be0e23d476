//! Frames whose true display times are known, and a way to play them to a clock.

use std::ops::RangeBounds;

use framestamp::{Basis, ClockStats, FixedStep, Frame, FrameClock, Rate, Stamp, Timestamp};

/// Times are in milliseconds.
#[derive(Clone, Copy)]
pub struct TrueFrame {
    pub reading: f64,
    pub shown: Option<f64>,
}

/// Builds a run, one stretch after another.
pub struct Run {
    pub frames: Vec<TrueFrame>,
    pub random: fastrand::Rng,
    /// When the next frame starts.
    pub now: f64,
    pub jitter: f64,
    pub queue: u32,
    /// The rates that the monitor claims, each with the frame from which it does.
    pub claims: Vec<(usize, Rate)>,
}

impl Run {
    pub fn new() -> Self {
        Self {
            frames: Vec::new(),
            random: fastrand::Rng::with_seed(7),
            now: 1000.0,
            jitter: 2.0,
            queue: 0,
            claims: Vec::new(),
        }
    }

    /// Frames that each take this many refreshes at `hz`.
    pub fn frames_of(&mut self, refreshes: u32, hz: f64, count: usize) -> &mut Self {
        for _ in 0..count {
            let reading = self.now + self.random.f64() * self.jitter;
            self.now += f64::from(refreshes) * 1e3 / hz;
            self.frames.push(TrueFrame { reading, shown: Some(self.now + f64::from(self.queue) * 1e3 / hz) });
        }
        self
    }

    /// From the next frame on.
    pub fn claim(&mut self, hz: u32) -> &mut Self {
        self.claims.push((self.frames.len(), Rate::hz(hz)));
        self
    }

    pub fn steady(&mut self, hz: f64, count: usize) -> &mut Self {
        self.frames_of(1, hz, count)
    }

    /// Frames that start as soon as the last has ended, and are shown as `show` says, given when they end.
    pub fn unpaced(&mut self, (least, most): (f64, f64), count: usize, show: impl Fn(f64) -> Option<f64>) -> &mut Self {
        for _ in 0..count {
            let reading = self.now;
            self.now += least + self.random.f64() * (most - least);
            let shown = show(self.now);
            if let Some(overtaken) = self.frames.last_mut().filter(|last| last.shown == shown) {
                overtaken.shown = None;
            }
            self.frames.push(TrueFrame { reading, shown });
        }
        self
    }

    /// Every frame's stamp arrives once it has been shown.
    pub fn play(&self) -> Outcome {
        self.play_with(|id, frame| vec![honest(id, frame)])
    }

    pub fn play_without_stamps(&self) -> Outcome {
        self.play_with(|_, _| Vec::new())
    }

    /// `stamps` gives what is reported about a frame, and when that arrives.
    pub fn play_with(&self, mut stamps: impl FnMut(u64, TrueFrame) -> Vec<(f64, Stamp)>) -> Outcome {
        let (mut clock, mut on_the_way, mut frames) = (FrameClock::new(), Vec::new(), Vec::<Frame>::new());
        let mut frames_with_a_rate = 0;
        for &truth in &self.frames {
            if let Some(&(_, rate)) = self.claims.iter().find(|(from, _)| *from == frames.len()) {
                clock.set_advertised_rate(Some(rate));
            }
            on_the_way
                .extract_if(.., |(arrives, _)| *arrives <= truth.reading)
                .for_each(|(_, stamp)| clock.observe(stamp));
            let frame = clock.begin_frame(at(truth.reading));
            assert!(frames.last().is_none_or(|last| frame.time >= last.time), "time went backwards");
            on_the_way.extend(stamps(frame.id, truth));
            frames.push(frame);
            frames_with_a_rate += usize::from(clock.refresh_period().is_some());
        }
        let hz = clock.refresh_period().map(|span| 1.0 / span.as_secs_f64());
        Outcome { truth: self.frames.clone(), frames, hz, frames_with_a_rate, stats: clock.stats() }
    }
}

pub fn at(ms: f64) -> Timestamp {
    Timestamp::from_nanos((ms * 1e6).round() as u64)
}

pub fn honest(frame: u64, truth: TrueFrame) -> (f64, Stamp) {
    truth
        .shown
        .map_or((truth.reading, Stamp::Discarded { frame }), |shown| (shown, Stamp::Shown { frame, at: at(shown) }))
}

pub struct Outcome {
    truth: Vec<TrueFrame>,
    pub frames: Vec<Frame>,
    pub hz: Option<f64>,
    pub frames_with_a_rate: usize,
    pub stats: ClockStats,
}

impl Outcome {
    /// The error and the display interval of each shown frame in `range`, if animation time follows `times`.
    fn errors(&self, range: impl RangeBounds<usize>, times: impl Iterator<Item = f64>) -> Vec<(f64, f64)> {
        let shown =
            self.truth.iter().zip(times).enumerate().filter_map(|(id, (truth, time))| Some((id, time, truth.shown?)));
        let shown: Vec<_> = shown.collect();
        let pairs = shown.array_windows().filter(|[_, (id, ..)]| range.contains(id));
        pairs.map(|[before, now]| (now.1 - before.1 - (now.2 - before.2), now.2 - before.2)).collect()
    }

    fn animation(&self) -> impl Iterator<Item = f64> {
        self.frames.iter().scan(0.0, |sum, frame| {
            *sum += frame.delta.as_secs_f64() * 1e3;
            Some(*sum)
        })
    }

    pub fn judders(&self, range: impl RangeBounds<usize>) -> usize {
        self.errors(range, self.animation()).iter().filter(|(error, interval)| error.abs() > 0.1 * interval).count()
    }

    /// The mean error, over that of a loop which follows the wall clock.
    pub fn error_ratio(&self, range: impl RangeBounds<usize> + Clone) -> f64 {
        let sum = |errors: Vec<(f64, f64)>| errors.iter().map(|(error, _)| error.abs()).sum::<f64>();
        let wall = self.errors(range.clone(), self.truth.iter().map(|truth| truth.reading));
        sum(self.errors(range, self.animation())) / sum(wall)
    }

    pub fn drift(&self, range: impl RangeBounds<usize>) -> f64 {
        self.errors(range, self.animation()).iter().map(|(error, _)| error).sum()
    }

    /// The furthest that game time got from the readings.
    pub fn furthest(&self) -> f64 {
        let distance = |(time, truth): (f64, &TrueFrame)| (time - (truth.reading - self.truth[0].reading)).abs();
        self.animation().zip(&self.truth).map(distance).fold(0.0, f64::max)
    }

    pub fn delta(&self, frame: usize) -> f64 {
        self.frames[frame].delta.as_secs_f64() * 1e3
    }

    pub fn basis(&self, frame: usize) -> Basis {
        self.frames[frame].basis
    }

    /// The ticks that each frame after the first runs at `tick_hz`, starting half a tick in.
    pub fn ticks(&self, tick_hz: u32) -> Vec<u32> {
        let mut step = FixedStep::new(Rate::hz(tick_hz)).with_phase(0.5);
        self.frames[1..].iter().map(|frame| step.advance(frame.delta).ticks).collect()
    }
}
