//! A game that draws whole ticks, and resamples its sound by the reported speed.

use super::*;
use crate::{FrameClock, Stamp};

const GAME_BOY: Rate = Rate::new(4_194_304, 70_224).unwrap();
const NES: Rate = Rate::new(600_988, 10_000).unwrap();
const DISPLAYS: [f64; 5] = [59.94, 60.0, 60.05, 119.88, 120.0];

struct Emulator {
    step: FixedStep,
    /// Seconds of sound made, less seconds played.
    queued: f64,
    /// The furthest that this has been from nothing, just after a tick.
    worst_queued: f64,
    /// The ticks that each frame ran.
    ticks: Vec<u32>,
}

impl Emulator {
    fn new(rate: Rate, tolerance: f64) -> Self {
        let mut step = FixedStep::new(rate);
        step.set_lock_tolerance(tolerance);
        Self { step, queued: 0.0, worst_queued: 0.0, ticks: Vec::new() }
    }

    fn frame(&mut self, delta: Duration, played: f64) {
        let ticks = self.step.advance(delta).ticks;
        self.queued += f64::from(ticks) / (self.step.rate().as_hz() * self.step.speed()) - played;
        if ticks > 0 {
            self.worst_queued = self.worst_queued.max(self.queued.abs());
        }
        self.ticks.push(ticks);
    }

    /// Runs on a display, with deltas from a clock that is read up to `jitter` seconds late.
    fn run(&mut self, hz: f64, seconds: f64, jitter: f64) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut before = Duration::ZERO;
        self.ticks.clear();
        for frame in 1..=(seconds * hz) as u32 {
            let now = Duration::from_secs_f64(f64::from(frame) / hz + random.f64() * jitter);
            self.frame(now - before, 1.0 / hz);
            before = now;
        }
    }

    /// The runs of frames, each as long as a tick should be shown, that did not hold exactly one tick.
    fn uneven(&self, hz: f64) -> usize {
        let ticks = self.ticks.iter().copied().skip_while(|&ticks| ticks == 0).collect::<Vec<_>>();
        ticks.windows((hz / 60.0).round() as usize).filter(|frames| frames.iter().sum::<u32>() != 1).count()
    }
}

fn each_case() -> impl Iterator<Item = (Rate, f64)> {
    [GAME_BOY, NES].into_iter().flat_map(|rate| DISPLAYS.map(|hz| (rate, hz)))
}

#[test]
fn ten_minutes_have_no_uneven_frame_and_the_sound_keeps_its_level() {
    for (rate, hz) in each_case() {
        let mut emulator = Emulator::new(rate, 0.01);
        emulator.run(hz, 600.0, 0.0);
        assert!(emulator.step.is_locked(), "{rate} on {hz}");
        assert_eq!(emulator.uneven(hz), 0, "{rate} on {hz}");
        assert!(emulator.worst_queued < 0.02, "{rate} on {hz}: {}", emulator.worst_queued);
        let speed = hz / (hz / 60.0).round() / rate.as_hz();
        assert!((emulator.step.speed() - speed).abs() < 1e-6, "{rate} on {hz}: {}", emulator.step.speed());
    }
}

#[test]
fn without_the_lock_those_cases_are_uneven() {
    for (rate, hz) in each_case() {
        let mut emulator = Emulator::new(rate, 0.0);
        emulator.run(hz, 60.0, 0.0);
        assert!(emulator.uneven(hz) > 0, "{rate} on {hz}");
        assert_eq!((emulator.step.is_locked(), emulator.step.speed()), (false, 1.0));
    }
}

#[test]
fn the_lock_outlasts_a_raw_clock_with_two_milliseconds_of_jitter() {
    for (rate, hz) in each_case() {
        let mut emulator = Emulator::new(rate, 0.01);
        emulator.run(hz, 5.0, 0.002);
        emulator.run(hz, 600.0, 0.002);
        assert_eq!(emulator.uneven(hz), 0, "{rate} on {hz}");
        assert!(emulator.worst_queued < 0.025, "{rate} on {hz}: {}", emulator.worst_queued);
    }
}

#[test]
fn behind_the_clock_a_missed_refresh_costs_one_uneven_frame_and_no_sound() {
    for rate in [GAME_BOY, NES] {
        let mut emulator = Emulator::new(rate, 0.01);
        let mut clock = FrameClock::new();
        let at = |refresh: u32| Timestamp::from(Duration::from_secs_f64(f64::from(refresh) / 60.05));
        let mut before = 0;
        for refresh in (1..36_000).filter(|refresh| refresh % 1000 != 0) {
            let frame = clock.begin_frame(at(refresh) + ms(1));
            emulator.frame(frame.delta, f64::from(refresh - before) / 60.05);
            let shown = refresh + 1 + u32::from(refresh % 1000 == 999);
            clock.observe(Stamp::Shown { frame: frame.id, at: at(shown) });
            assert!(emulator.step.is_locked() || refresh < 120, "{rate} at {refresh}");
            before = refresh;
        }
        assert_eq!(emulator.uneven(60.05), 35, "{rate}");
        assert!(emulator.worst_queued < 0.05, "{rate}: {}", emulator.worst_queued);
    }
}

#[test]
fn a_display_out_of_reach_is_reported_and_the_sound_still_keeps_its_level() {
    let mut emulator = Emulator::new(GAME_BOY, 0.01);
    for (hz, locks) in [(60.0, true), (144.0, false), (120.0, true), (75.0, false), (61.0, false), (59.94, true)] {
        emulator.run(hz, 60.0, 0.0);
        assert_eq!(emulator.step.is_locked(), locks, "{hz}");
        assert_eq!((emulator.step.speed() - 1.0).abs() > 1e-6, locks, "{hz}");
        assert!(emulator.worst_queued < 0.025, "{hz}: {}", emulator.worst_queued);
    }
}

#[test]
fn the_held_blend_says_when_it_is_loose_and_takes_the_tolerance() {
    let mut emulator = Emulator::new(GAME_BOY, 0.0);
    emulator.step.set_hold_blend(true);
    emulator.run(60.05, 10.0, 0.0);
    assert!(!emulator.step.is_locked());

    emulator.step.set_lock_tolerance(0.01);
    emulator.run(60.05, 10.0, 0.0);
    assert!(emulator.step.is_locked() && emulator.step.blend() > 0.9);

    emulator.step.set_lock_tolerance(0.0);
    emulator.step.set_hold_blend(false);
    assert!(!emulator.step.is_locked());
}

#[test]
fn fast_forward_shows_in_the_speed_at_once() {
    let mut emulator = Emulator::new(NES, 0.01);
    emulator.run(60.0, 10.0, 0.0);
    let speed = emulator.step.speed();
    emulator.step.set_time_scale(2.0);
    assert_eq!(emulator.step.speed(), 2.0 * speed);
    emulator.run(60.0, 60.0, 0.0);
    assert!(emulator.ticks.iter().all(|&ticks| ticks == 2));
}

#[test]
fn the_tolerance_is_kept_in_range() {
    for (asked, kept) in [(f64::NAN, 0.0), (-1.0, 0.0), (0.02, 0.02), (f64::INFINITY, 0.1)] {
        assert_eq!(Emulator::new(NES, asked).step.lock_tolerance(), kept);
    }
}
