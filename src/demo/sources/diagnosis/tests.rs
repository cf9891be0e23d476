//! Small games with one fault planted in each, judged with and without their display times.

use super::Fault::*;
use super::*;
use crate::demo::sources::capture::OwnLoop;

#[derive(Clone, Copy, Debug)]
enum Loop {
    /// One tick if a period has passed, and the overshoot is thrown away.
    Resetting,
    Locked,
    /// An accumulator that starts this far into a tick, and draws the last one.
    Stepped(f64),
    Interpolated,
    /// Interpolates by the display time.
    Stamped,
}

#[derive(Clone, Copy, Debug)]
struct Game {
    rule: Loop,
    tick_hz: f64,
    refresh_hz: f64,
    /// The clock is read up to this long after a refresh.
    jitter_ms: f64,
    clock_step_ms: f64,
    miss_chance: f64,
    /// Variable refresh: each frame takes up to this share longer.
    stretch: f64,
    pixels_a_second: f64,
    pixel: f64,
}

const HEALTHY: Game = Game {
    rule: Loop::Interpolated,
    tick_hz: 60.0,
    refresh_hz: 60.0,
    jitter_ms: 0.3,
    clock_step_ms: 0.001,
    miss_chance: 0.0,
    stretch: 0.0,
    pixels_a_second: 100.0,
    pixel: 0.0001,
};

impl Game {
    fn faults(self, frames: usize, seed: u64, knows_display: bool) -> Vec<Fault> {
        let (tick_ms, refresh_ms) = (1e3 / self.tick_hz, 1e3 / self.refresh_hz);
        let (mut random, mut diagnosis) = (fastrand::Rng::with_seed(seed), Diagnosis::default());
        let (mut start_ms, mut then_ms, mut total) = (0.0, 0.0, 0.0);
        let coarse = |ms: f64| (ms / self.clock_step_ms).floor() * self.clock_step_ms;
        for _ in 0..frames {
            let now_ms = coarse(start_ms + random.f64() * self.jitter_ms);
            let position = match self.rule {
                Loop::Resetting if now_ms - then_ms < tick_ms => total,
                Loop::Resetting | Loop::Locked => {
                    then_ms = now_ms;
                    total + 1.0
                }
                Loop::Stepped(phase) => ((now_ms - self.jitter_ms / 2.0) / tick_ms + phase + 1.0).floor(),
                Loop::Interpolated => now_ms / tick_ms,
                Loop::Stamped => start_ms / tick_ms,
            };
            let ticks = (position.floor() - std::mem::replace(&mut total, position.floor())) as u32;
            let animation_ms = position * tick_ms;
            let camera_x = Some((animation_ms / 1e3 * self.pixels_a_second / self.pixel).round() * self.pixel);
            let refreshes = if random.f64() < self.miss_chance { 2.0 } else { 1.0 };
            start_ms += refresh_ms * refreshes * (1.0 + random.f64() * self.stretch);

            let at = |ms: f64| Timestamp::from_nanos((ms * 1e6) as u64);
            let displayed = knows_display.then(|| at(coarse(start_ms)));
            let own = Some(OwnLoop { ticks, animation_ms, camera_x });
            diagnosis.add(&CapturedFrame { now: at(now_ms), presented: at(now_ms), displayed, own });
        }
        diagnosis.finish().findings.iter().map(|finding| finding.fault).collect()
    }

    #[track_caller]
    fn has(self, expected: &[Fault]) {
        for (seed, frames) in (0..).zip([400, 600, 1500, 4000].repeat(3)) {
            for knows_display in [true, false] {
                let found = self.faults(frames, seed, knows_display);
                assert_eq!(found, expected, "{self:?}, {frames} frames, seed {seed}, display times: {knows_display}");
            }
        }
    }
}

#[test]
fn healthy_loops_have_no_fault() {
    HEALTHY.has(&[]);
    Game { refresh_hz: 144.0, ..HEALTHY }.has(&[]);
    Game { tick_hz: 10.0, ..HEALTHY }.has(&[]);
    Game { rule: Loop::Stamped, jitter_ms: 6.0, clock_step_ms: 1.0, ..HEALTHY }.has(&[]);
    Game { rule: Loop::Stamped, refresh_hz: 144.0, jitter_ms: 2.0, clock_step_ms: 1.0, ..HEALTHY }.has(&[]);
    Game { rule: Loop::Stepped(0.5), jitter_ms: 3.0, ..HEALTHY }.has(&[]);
    Game { rule: Loop::Stepped(0.5), tick_hz: 120.0, ..HEALTHY }.has(&[]);
    Game { rule: Loop::Locked, refresh_hz: 59.94, ..HEALTHY }.has(&[]);
}

#[test]
fn whole_pixels_are_no_fault_where_steps_are_even_or_large() {
    Game { rule: Loop::Stamped, pixel: 1.0, pixels_a_second: 120.0, ..HEALTHY }.has(&[]);
    Game { pixel: 1.0, pixels_a_second: 1000.0, ..HEALTHY }.has(&[]);
    Game { pixel: 1.0, pixels_a_second: 0.0, ..HEALTHY }.has(&[]);
}

#[test]
fn variable_refresh_is_not_taken_for_missed_refreshes() {
    let game = Game { refresh_hz: 144.0, stretch: 1.0, ..HEALTHY };
    assert!(!game.faults(2000, 1, true).contains(&MissedRefreshes));
    assert_eq!(game.faults(2000, 1, false), []);
}

#[test]
fn drift_is_named() {
    Game { rule: Loop::Resetting, ..HEALTHY }.has(&[Drift]);
    Game { rule: Loop::Resetting, clock_step_ms: 1.0, jitter_ms: 1.0, ..HEALTHY }.has(&[Drift]);
    Game { rule: Loop::Locked, refresh_hz: 144.0, ..HEALTHY }.has(&[Drift]);
    Game { rule: Loop::Locked, tick_hz: 62.5, ..HEALTHY }.has(&[Drift]);
}

#[test]
fn drift_hides_no_other_fault() {
    Game { rule: Loop::Resetting, refresh_hz: 144.0, ..HEALTHY }.has(&[Drift, TickRate]);
    Game { rule: Loop::Locked, miss_chance: 0.1, ..HEALTHY }.has(&[Drift, MissedRefreshes]);
}

#[test]
fn clock_noise_is_named() {
    Game { jitter_ms: 4.0, ..HEALTHY }.has(&[ClockNoise]);
    Game { jitter_ms: 10.0, ..HEALTHY }.has(&[ClockNoise]);
    Game { refresh_hz: 144.0, jitter_ms: 1.0, clock_step_ms: 1.0, ..HEALTHY }.has(&[ClockNoise]);
    Game { rule: Loop::Stepped(0.03), jitter_ms: 2.0, clock_step_ms: 1.0, ..HEALTHY }.has(&[ClockNoise]);
    Game { rule: Loop::Stepped(0.0), pixel: 1.0, pixels_a_second: 240.0, ..HEALTHY }.has(&[ClockNoise]);
}

#[test]
fn a_tick_rate_that_does_not_fit_is_named() {
    for (tick_hz, refresh_hz) in [(60.0, 144.0), (60.0, 120.0), (50.0, 60.0), (62.5, 60.0), (100.0, 60.0)] {
        Game { rule: Loop::Stepped(0.5), tick_hz, refresh_hz, ..HEALTHY }.has(&[TickRate]);
    }
}

#[test]
fn missed_refreshes_are_named() {
    for miss_chance in [0.03, 0.15, 0.4] {
        Game { miss_chance, ..HEALTHY }.has(&[MissedRefreshes]);
        Game { miss_chance, rule: Loop::Stepped(0.5), jitter_ms: 2.0, ..HEALTHY }.has(&[MissedRefreshes]);
    }
}

#[test]
fn pixel_rounding_is_named() {
    for (pixels_a_second, pixel) in [(100.0, 1.0), (-250.0, 1.0), (20.0, 1.0), (400.0, 4.0)] {
        Game { pixels_a_second, pixel, ..HEALTHY }.has(&[PixelRounding]);
    }
}
