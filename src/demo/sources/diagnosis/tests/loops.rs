//! Small games with one fault planted in each, judged with and without their display times.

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

            let displayed = knows_display.then(|| at(coarse(start_ms)));
            let own = Some(OwnLoop { ticks, animation_ms, camera_x });
            diagnosis.add(&CapturedFrame {
                now: at(now_ms),
                presented: at(now_ms),
                displayed,
                own,
                ..CapturedFrame::default()
            });
        }
        diagnosis.finish(Contents::OwnLoop).findings.iter().map(|finding| finding.fault).collect()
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

/// A frame's reading, the game time that it drew, and its display time, in milliseconds.
type Times = (f64, f64, f64);
/// The game time that a frame adds for a delta.
type Advance = fn(f64) -> f64;

/// Diagnoses a loop with no fixed step, or with ticks of `tick_ms` that it draws between.
fn examine(frames: &[Times], tick_ms: Option<f64>, contents: Contents, knows_display: bool) -> Outcome {
    let mut diagnosis = Diagnosis::default();
    let mut last_ms = 0.0;
    for &(now_ms, animation_ms, displayed_ms) in frames {
        let ticks = tick_ms
            .map_or(f64::from(animation_ms > last_ms), |ms| (animation_ms / ms).floor() - (last_ms / ms).floor());
        last_ms = animation_ms;
        let own =
            (contents == Contents::OwnLoop).then_some(OwnLoop { ticks: ticks as u32, animation_ms, camera_x: None });
        let displayed = knows_display.then(|| at(displayed_ms));
        diagnosis.add(&CapturedFrame {
            now: at(now_ms),
            presented: at(now_ms),
            displayed,
            own,
            ..CapturedFrame::default()
        });
    }
    diagnosis.finish(contents)
}

/// 20 s on a display of `hz`. `frame` gives each frame's refreshes, and the game time for that many milliseconds.
fn run(hz: f64, seed: u64, frame: impl Fn(usize, f64) -> (f64, Advance)) -> Vec<Times> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut start_ms, mut last_ms, mut animation_ms) = (0.0, 0.0, 0.0);
    let mut frames = Vec::new();
    let mut advance: Advance = |ms| ms;
    while start_ms < 20e3 {
        let now_ms = start_ms + random.f64() * 40.0 / hz;
        animation_ms += advance(now_ms - last_ms);
        last_ms = now_ms;
        let refreshes;
        (refreshes, advance) = frame(frames.len(), start_ms / 1e3);
        start_ms += refreshes * 1e3 / hz;
        frames.push((now_ms, animation_ms, start_ms));
    }
    frames
}

const REAL_TIME: Advance = |ms| ms;
const CLAMPED: Advance = |ms| ms.min(50.0);

/// Checks the faults with and without a fixed step and display times, and returns the last outcome.
#[track_caller]
fn assert_faults(frames: &[Times], contents: Contents, expected: &[Fault]) -> Outcome {
    let outcomes =
        [(None, true), (Some(20.0), true), (Some(20.0), false), (None, false)].map(|(tick_ms, knows_display)| {
            let outcome = examine(frames, tick_ms, contents, knows_display);
            let faults: Vec<_> = outcome.findings.iter().map(|finding| finding.fault).collect();
            assert_eq!(faults, expected, "{tick_ms:?} {knows_display} {:?} {:?}", outcome.rate, outcome.findings);
            outcome
        });
    outcomes.into_iter().next_back().unwrap()
}

#[test]
fn healthy_games_have_no_fault_at_any_rate_whatever_their_pauses() {
    for (seed, hz) in (0..).zip([48.0, 50.0, 59.94, 60.0, 75.0, 90.0, 100.0, 120.0, 144.0, 165.0, 240.0, 360.0]) {
        let steady = run(hz, seed, |_, _| (1.0, REAL_TIME));
        for contents in [Contents::OwnLoop, Contents::Readings] {
            let outcome = assert_faults(&steady, contents, &[]);
            assert!((outcome.rate.unwrap().hz / hz - 1.0).abs() < 1e-3 && outcome.remarks.is_empty(), "{hz} Hz");
        }
        let changes: [(Advance, f64, &str); 4] = [
            (|_| 0.0, 3.0, "a pause of 3.0 s"),
            (|_| 0.0, 0.2, "a pause of 0.2 s"),
            (|ms| ms / 2.0, 8.0, "slow motion"),
            (|ms| ms * 2.0, 2.0, "fast motion"),
        ];
        for (advance, seconds, words) in changes {
            let frames =
                run(hz, seed, |_, at_s| (1.0, if (5.2..5.2 + seconds).contains(&at_s) { advance } else { REAL_TIME }));
            let remarks = assert_faults(&frames, Contents::OwnLoop, &[]).remarks;
            assert!(remarks.concat().contains(words), "{hz} Hz: {remarks:?}");
        }
        let hidden = run(hz, seed, |n, _| (if n == 200 { (6.0 * hz).round() } else { 1.0 }, CLAMPED));
        assert!(assert_faults(&hidden, Contents::OwnLoop, &[]).remarks[0].contains("a pause of 6.0 s"));
    }
}

#[test]
fn a_pause_is_no_drift_however_short_the_log() {
    let frames = run(240.0, 1, |n, _| (1.0, if n >= 80 { |_| 0.0 } else { REAL_TIME }));
    assert_faults(&frames[..120], Contents::OwnLoop, &[]);
}

#[test]
fn hitches_are_counted_measured_and_timed() {
    for (refreshes, advance) in [(3.0, REAL_TIME), (9.0, CLAMPED), (36.0, CLAMPED)] {
        let frames = run(60.0, 1, |n, _| (if n % 240 == 120 { refreshes } else { 1.0 }, advance));
        for contents in [Contents::OwnLoop, Contents::Readings] {
            let finding = assert_faults(&frames, contents, &[Fault::Hitches]).findings.remove(0);
            let hitches = finding.hitches.unwrap();
            assert_eq!(hitches.count, (frames.len() as u64 + 119) / 240);
            assert!((hitches.longest_ms - refreshes * 1e3 / 60.0).abs() < 1.0 && (finding.at_s - 2.0).abs() < 0.02);
            assert!((hitches.apart_s.unwrap() - (239.0 + refreshes) / 60.0).abs() < 0.01);
        }
    }
}

#[test]
fn spikes_without_vsync_are_hitches_and_give_no_rate() {
    let frames = run(90.0, 1, |n, _| {
        (if n % 20 == 19 { 4.0 } else { 0.7 + 0.6 * fastrand::Rng::with_seed(n as u64).f64() }, REAL_TIME)
    });
    let outcome = assert_faults(&frames, Contents::OwnLoop, &[Fault::Hitches]);
    assert!(outcome.rate.is_none() && (outcome.mean_fps().unwrap() - frames.len() as f64 / 20.0).abs() < 0.5);
}

#[test]
fn a_slow_first_frame_is_no_fault() {
    assert_faults(&run(240.0, 1, |n, _| (if n == 0 { 13.0 } else { 1.0 }, REAL_TIME)), Contents::Readings, &[]);
}

#[test]
fn a_delta_that_is_not_clamped_is_a_jump() {
    let frames = run(60.0, 1, |n, _| (if n == 300 { 400.0 } else { 1.0 }, REAL_TIME));
    assert!((assert_faults(&frames, Contents::OwnLoop, &[Jump]).findings[0].at_s - 5.0).abs() < 0.02);
    assert_faults(&frames, Contents::Readings, &[]);
}

#[test]
fn a_cap_is_a_fault_unless_it_fits_the_display() {
    for (fps, hz) in [(60.0, 144.0), (60.0, 165.0), (60.0, 75.0), (60.0, 100.0), (120.0, 144.0), (45.0, 60.0)] {
        let refresh_of = |frame: usize| (frame as f64 * hz / fps - 1e-6).ceil();
        let frames = run(hz, 1, |n, _| (refresh_of(n + 1) - refresh_of(n), REAL_TIME));
        for contents in [Contents::OwnLoop, Contents::Readings] {
            let symptom = assert_faults(&frames, contents, &[FrameCap]).findings.remove(0).symptom;
            assert!(symptom.contains(&format!("{fps:.1} FPS on {hz:.1} Hz")), "{symptom}");
        }
    }
    let even = run(120.0, 1, |_, _| (2.0, REAL_TIME));
    assert_eq!(assert_faults(&even, Contents::Readings, &[]).rate.unwrap().missed, 0);
}

#[test]
fn a_sleep_that_does_not_fit_the_display_is_a_cap() {
    for (sleep_ms, hz) in [(17.0, 60.0), (16.0, 60.0), (16.667, 144.0), (7.1, 144.0)] {
        let mut random = fastrand::Rng::with_seed(1);
        let mut diagnosis = Diagnosis::default();
        let refresh_after = |ms: f64| (ms * hz / 1e3).ceil() * 1e3 / hz;
        let mut now_ms = 1.0;
        for _ in 0..1500 {
            let next_ms = now_ms + sleep_ms + 0.2 * random.f64();
            let displayed = Some(refresh_after(now_ms)).filter(|ms| *ms < refresh_after(next_ms)).map(at);
            diagnosis.add(&CapturedFrame {
                now: at(now_ms),
                presented: at(now_ms),
                displayed,
                ..CapturedFrame::default()
            });
            now_ms = next_ms;
        }
        let faults: Vec<_> =
            diagnosis.finish(Contents::Readings).findings.iter().map(|finding| finding.fault).collect();
        assert_eq!(faults, [FrameCap], "{sleep_ms} ms on {hz} Hz");
    }
}

#[test]
fn a_list_of_deltas_shows_missed_refreshes_and_clock_noise() {
    let doubled =
        run(144.0, 1, |n, _| (if fastrand::Rng::with_seed(n as u64).f64() < 0.35 { 2.0 } else { 1.0 }, REAL_TIME));
    assert_eq!(assert_faults(&doubled, Contents::Readings, &[MissedRefreshes]).rate.unwrap().hz.round(), 144.0);
    let mut noisy = run(120.0, 1, |_, _| (1.0, REAL_TIME));
    noisy.iter_mut().step_by(2).for_each(|(now_ms, ..)| *now_ms += 5.5);
    assert_eq!(assert_faults(&noisy, Contents::Readings, &[ClockNoise]).rate.unwrap().hz.round(), 120.0);
    assert_faults(&noisy, Contents::FramesOnly, &[]);
}

#[test]
fn ten_deltas_show_missed_refreshes_if_they_are_exact_and_else_ask_for_more() {
    let examine_list = |deltas: [f64; 10]| {
        let readings = (0..=deltas.len()).map(|count| deltas[..count].iter().sum::<f64>());
        let frames: Vec<Times> = readings.map(|ms| (ms, ms, ms)).collect();
        examine(&frames, None, Contents::Readings, false)
    };
    let exact = examine_list([16.7, 16.6, 16.7, 33.3, 16.7, 16.6, 16.7, 16.7, 33.4, 16.6]);
    assert_eq!((exact.findings[0].fault, exact.rate.unwrap().hz.round()), (MissedRefreshes, 60.0));
    let noisy = examine_list([16.7, 14.1, 19.0, 16.2, 13.5, 20.1, 15.0, 18.4, 14.4, 19.2]);
    assert!(noisy.findings.is_empty() && noisy.remarks[0].contains("too few"), "{:?}", noisy.remarks);
}

#[test]
fn a_capped_game_with_a_tick_for_each_refresh_is_not_told_to_blend() {
    let refresh_ms = 1e3 / 60.0;
    let start_ms = |frame: u32| (f64::from(frame) * 60.0 / 45.0).ceil() * refresh_ms + 0.1;
    let frames: Vec<Times> = (0..900).map(|n| (start_ms(n), start_ms(n), start_ms(n + 1))).collect();
    let findings = examine(&frames, Some(refresh_ms), Contents::OwnLoop, true).findings;
    assert_eq!(findings.iter().map(|finding| finding.fault).collect::<Vec<_>>(), [FrameCap]);
}

#[test]
fn a_camera_that_is_not_blended_is_named() {
    for (hz, tick_hz) in [(144.0, 60.0), (60.0, 50.0), (90.0, 120.0)] {
        let mut diagnosis = Diagnosis::default();
        let ticks_by = |frame: u32| (f64::from(frame) * tick_hz / hz) as u32;
        for frame in 1..600 {
            let animation_ms = f64::from(frame) * 1e3 / hz;
            let now = Timestamp::from_nanos((animation_ms * 1e6) as u64);
            let camera_x = Some(4.0 * f64::from(ticks_by(frame)));
            let own = Some(OwnLoop { ticks: ticks_by(frame) - ticks_by(frame - 1), animation_ms, camera_x });
            diagnosis.add(&CapturedFrame { now, presented: now, own, ..CapturedFrame::default() });
        }
        let findings = diagnosis.finish(Contents::OwnLoop).findings;
        assert!(
            matches!(&findings[..], [only] if only.fault == TickRate && only.symptom.contains("camera")),
            "{findings:?}"
        );
    }
}
