//! Game time keeps to the readings, and nothing that went wrong once sticks.

use std::time::Duration;

use framestamp::{FrameClock, Stamp};

use crate::rig::{Run, TrueFrame, at, honest};

/// A run of random stretches: paced, queued, free, in bursts and with variable refresh.
fn wild_run(seed: u64) -> Run {
    let mut run = Run { random: fastrand::Rng::with_seed(seed), jitter: 0.5, ..Run::new() };
    for _ in 0..12 {
        let hz = [24, 30, 60, 144, 240, 360][run.random.usize(..6)];
        let count = run.random.usize(1..200);
        let period = 1e3 / f64::from(hz);
        run.queue = run.random.u32(..4);
        match run.random.u8(..6) {
            0 => run.steady(hz.into(), count),
            1 => run.claim(hz).frames_of(2, hz.into(), count),
            2 => run.unpaced((0.05, 0.3), count, |_| None),
            3 => run.unpaced((7.0, 18.0), count, Some),
            4 => run.unpaced((1.0, 9.0), count, |end| Some((end / period).ceil() * period + period)),
            _ => run.unpaced((20.0, 200.0), count / 20, Some),
        };
    }
    let step = [0.001, 0.001, 1.0, 16.0, 25.0, 100.0][run.random.usize(..6)];
    run.frames.iter_mut().for_each(|frame| frame.reading = (frame.reading / step).floor() * step);
    run
}

#[test]
fn game_time_stays_within_100_ms_of_the_readings_whatever_the_stamps() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut kind = 0;
        let outcome = wild_run(seed).play_with(|frame, truth| {
            if random.u8(..100) == 0 {
                kind = random.u8(..6);
            }
            let shown = truth.shown.unwrap_or(truth.reading);
            match kind {
                0 | 1 => vec![honest(frame, truth)],
                2 => Vec::new(),
                3 => vec![(shown, Stamp::Refresh { at: at(shown) })],
                4 => vec![(shown, Stamp::Shown { frame, at: at(shown + 60.0 * random.f64()) })],
                _ => vec![(shown, Stamp::Shown { frame, at: at(1000.0 + frame as f64 * 8.0) })],
            }
        });
        assert!(outcome.furthest() < 100.0, "seed {seed}: {} ms", outcome.furthest());
    }
}

#[test]
fn a_clock_much_coarser_than_the_frames_is_evened_out_by_the_stamps() {
    for (hz, step) in [(144.0, 16.67), (144.0, 25.0), (240.0, 25.0)] {
        let mut run = Run { jitter: 1.0, ..Run::new() };
        let true_readings: Vec<_> = run.steady(hz, 3000).frames.iter().map(|frame| frame.reading).collect();
        run.frames.iter_mut().for_each(|frame| frame.reading = (frame.reading / step).floor() * step);
        // A stamp still arrives before the next frame, though that frame's reading lags behind it.
        let outcome =
            run.play_with(|frame, truth| vec![(true_readings[frame as usize] - step, honest(frame, truth).1)]);
        assert!(outcome.drift(..).abs() < 30.0, "{hz} Hz: {}", outcome.drift(..));
        assert!(outcome.judders(..) < 20, "{hz} Hz, {step} ms: {}", outcome.judders(..));
    }
}

#[test]
fn vsync_going_off_unannounced_costs_one_jolt() {
    let mut run = Run::new();
    run.steady(60.0, 300).unpaced((1.5, 2.5), 1500, |end| Some((end * 0.06).ceil() / 0.06));
    let outcome = run.play_with(|frame, truth| Vec::from_iter(truth.shown.map(|_| honest(frame, truth))));
    assert!(
        outcome.furthest() < 35.0 && outcome.error_ratio(..) < 0.5,
        "{} {}",
        outcome.furthest(),
        outcome.error_ratio(..)
    );
}

#[test]
fn one_reading_far_in_the_future_does_not_freeze_time() {
    let mut clock = FrameClock::new();
    for id in 0..300 {
        let now = 1000.0 + 10.0 * f64::from(id);
        let frame = clock.begin_frame(at(if id == 100 { 3600e3 } else { now }));
        if id > 101 {
            assert!(frame.delta.abs_diff(Duration::from_millis(10)).as_micros() < 10, "{frame:?}");
            assert!(frame.time.since(at(now)).as_millis() < 20, "{frame:?}");
        }
    }
}

#[test]
fn one_stray_discard_does_not_turn_the_queue_off() {
    let mut run = Run { queue: 2, ..Run::new() };
    run.steady(60.0, 600);
    run.frames[310..].iter_mut().for_each(|frame| frame.reading -= 14.1);
    let outcome = run.play_with(|frame, truth: TrueFrame| {
        let stray = (frame == 300).then_some((truth.reading, Stamp::Discarded { frame }));
        stray.into_iter().chain([honest(frame, truth)]).collect()
    });
    assert_eq!(outcome.judders(100..), 0);
}

#[test]
fn a_slow_first_frame_is_forgotten() {
    let mut run = Run { now: 1200.0, ..Run::new() };
    run.steady(60.0, 600).frames[0].reading -= 200.0;
    let outcome = run.play();
    assert!(outcome.drift(10..).abs() < 1.0, "{}", outcome.drift(10..));
    assert_eq!(outcome.stats.latency.map(|latency| latency.as_millis()), Some(15));
}

#[test]
fn a_lead_of_one_refresh_fades_too_slowly_to_see() {
    let mut run = Run { jitter: 0.5, ..Run::new() };
    run.steady(240.0, 12_000).frames[200..].iter_mut().for_each(|frame| frame.reading -= 3.5);
    let drift = run.play().drift(300..);
    assert!((-4.0..-2.0).contains(&drift), "{drift}");
}

#[test]
fn a_frames_time_stays_near_when_the_loop_slides_against_the_refreshes() {
    let mut run = Run::new();
    run.unpaced((9.98, 9.98), 20_000, |end| Some((end / 10.0).ceil() * 10.0));
    let outcome =
        run.play_with(|_, frame| Vec::from_iter(frame.shown.map(|shown| (shown, Stamp::Refresh { at: at(shown) }))));
    let lead = outcome.frames[19_999].time.since(at(run.frames[19_999].reading));
    assert!(lead.as_millis() <= 20, "{lead:?}");
}

#[test]
fn a_grid_found_by_chance_does_not_speed_the_game_up() {
    for seed in 0..200 {
        let mut run = Run { random: fastrand::Rng::with_seed(seed), ..Run::new() };
        let outcome = run.claim(144).unpaced((7.0, 18.0), 200, Some).play();
        assert!(outcome.furthest() < 45.0, "seed {seed}: {}", outcome.furthest());
    }
}
