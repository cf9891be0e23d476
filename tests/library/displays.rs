//! Displays and games that misbehave, with stamps that tell the truth or none at all.

use framestamp::{Basis, Stamp};

use crate::rig::{Outcome, Run, TrueFrame, at};

const RATES: [f64; 11] = [23.976, 24.0, 30.0, 50.0, 59.94, 60.0, 75.0, 143.9, 240.0, 360.0, 500.0];

#[test]
fn every_rate_and_queue_is_found_and_followed() {
    for (hz, queue) in RATES.into_iter().flat_map(|hz| (0..=3).map(move |queue| (hz, queue))) {
        let mut run = Run { queue, jitter: 2.0_f64.min(900.0 / hz), ..Run::new() };
        let outcome = run.steady(hz, 2000).play();
        assert!(outcome.error_ratio(..) < 0.02, "{hz} Hz, queue {queue}: {}", outcome.error_ratio(..));
        assert!(outcome.drift(..).abs() < 1e3 / hz, "{hz} Hz, queue {queue}");
        assert!((outcome.hz.unwrap() - hz).abs() < 0.001, "{hz} Hz");
        let shown = at(run.frames[1999].shown.unwrap());
        assert!(outcome.frames[1999].time.as_nanos().abs_diff(shown.as_nanos()) < 1000, "{hz} Hz, queue {queue}");
    }
}

#[test]
fn the_rate_is_found_in_the_readings_alone() {
    for hz in RATES {
        let outcome = Run { jitter: 2.0_f64.min(480.0 / hz), ..Run::new() }.steady(hz, 2000).play_without_stamps();
        assert!(outcome.error_ratio(..) < 0.05, "{hz} Hz: {}", outcome.error_ratio(..));
        assert_eq!((outcome.basis(1999), outcome.judders(100..)), (Basis::Estimated, 0), "{hz} Hz");
    }
}

#[test]
fn refresh_stamps_that_wobble_are_enough() {
    let mut wobble = fastrand::Rng::with_seed(1);
    let outcome = Run::new().steady(144.0, 2000).play_with(|_, TrueFrame { shown, .. }| {
        vec![(shown.unwrap(), Stamp::Refresh { at: at(shown.unwrap() + wobble.f64() - 0.5) })]
    });
    assert_eq!((outcome.basis(1999), outcome.judders(100..)), (Basis::Refresh, 0));
    assert!(outcome.error_ratio(100..) < 0.02);
}

#[test]
fn a_missed_refresh_is_one_late_frame_and_then_the_right_place() {
    for queue in 0..=3 {
        let mut run = Run { queue, ..Run::new() };
        run.steady(60.0, 200).frames_of(2, 60.0, 1).steady(60.0, 200);
        for outcome in [run.play(), run.play_without_stamps()] {
            assert_eq!(outcome.judders(100..), 2, "queue {queue}");
            assert!(outcome.drift(200..=201).abs() < 0.1, "queue {queue}");
        }
    }
}

#[test]
fn a_queue_that_changes_depth_costs_two_judders_each_time() {
    let mut run = Run::new();
    run.steady(60.0, 200).queue = 2;
    run.steady(60.0, 200).queue = 1;
    // A queue gets shallower when a frame starts late and is still shown in time.
    run.now += 1e3 / 60.0;
    let outcome = run.steady(60.0, 200).play();
    assert!(outcome.judders(100..400) <= 2 && outcome.judders(400..) <= 2);
}

#[test]
fn a_queue_that_has_absorbed_one_slow_frame_is_trusted_with_the_next() {
    let mut run = Run { queue: 3, ..Run::new() };
    run.steady(60.0, 600);
    for late in [200, 400] {
        run.frames[late].reading += 22.0;
        run.frames[late + 1].reading += 7.0;
    }
    let outcome = run.play();
    assert_eq!((outcome.judders(100..300), outcome.judders(300..)), (1, 0));
}

#[test]
fn load_that_halves_the_frame_rate_comes_and_goes() {
    for queue in [0, 2] {
        let mut run = Run { queue, ..Run::new() };
        run.steady(60.0, 200).frames_of(2, 60.0, 200).steady(60.0, 200);
        assert_eq!([run.play().judders(100..), run.play_without_stamps().judders(100..)], [2, 2], "queue {queue}");
    }
    let outcome = Run::new().frames_of(2, 60.0, 200).steady(60.0, 200).play();
    assert!(outcome.judders(100..) <= 5 && (outcome.hz.unwrap() - 60.0).abs() < 0.01);
}

#[test]
fn frames_that_are_never_shown_do_not_disturb_those_that_are() {
    let next_refresh = |end: f64| Some(((end + 5.0) * 0.06).ceil() / 0.06);
    for frame_ms in [(2.0, 3.0), (7.5, 9.0), (10.5, 11.5)] {
        let outcome = Run::new().unpaced(frame_ms, 5000, next_refresh).play();
        assert!(outcome.error_ratio(..) < 0.05, "{frame_ms:?}: {}", outcome.error_ratio(..));
    }
}

#[test]
fn a_move_to_another_monitor_is_followed_within_a_few_frames() {
    for (from, to) in [(60.0, 144.0), (144.0, 60.0), (60.0, 120.0), (60.0, 59.94), (75.0, 60.0)] {
        let mut run = Run::new();
        run.steady(from, 600).steady(to, 3000);
        for (outcome, allowed) in [(run.play(), 10), (run.play_without_stamps(), 25)] {
            assert!(outcome.judders(100..) <= allowed, "{from} to {to}: {}", outcome.judders(100..));
            assert!((outcome.hz.unwrap() - to).abs() < 0.02, "{from} to {to}: {:?}", outcome.hz);
        }
    }
}

#[test]
fn with_no_grid_it_is_no_worse_than_the_wall_clock() {
    for frame_ms in [(7.0, 18.0), (9.0, 10.0), (1.0, 3.0), (0.2, 0.4), (20.0, 60.0)] {
        let mut run = Run::new();
        run.unpaced(frame_ms, 5000, Some);
        for outcome in [run.play(), run.play_without_stamps()] {
            assert!(outcome.error_ratio(..) < 1.05, "{frame_ms:?}: {}", outcome.error_ratio(..));
            assert!(outcome.drift(..).abs() < 0.003 * (run.now - 1000.0), "{frame_ms:?}: {}", outcome.drift(..));
        }
    }
}

#[test]
fn vsync_forced_off_does_not_speed_the_game_up() {
    let mut run = Run::new();
    run.steady(60.0, 300).unpaced((1.5, 2.5), 2000, Some);
    for outcome in [run.play(), run.play_without_stamps()] {
        assert!(outcome.drift(300..).abs() < 70.0, "{}", outcome.drift(300..));
    }
}

#[test]
fn it_picks_up_again_after_hiding_a_stall_or_a_night_asleep() {
    for gap_ms in [300.0, 5003.0, 8.0 * 3600e3 + 1.7] {
        let mut run = Run::new();
        run.steady(144.0, 500).unpaced((7.0, 7.0), 3, |_| None).now += gap_ms;
        run.steady(144.0, 500);
        for outcome in [run.play(), run.play_without_stamps()] {
            assert!(outcome.judders(504..) <= 12, "{gap_ms}: {}", outcome.judders(504..));
            assert!(outcome.error_ratio(700..) < 0.05, "{gap_ms}: {}", outcome.error_ratio(700..));
            assert!(outcome.ticks(60)[504..].iter().all(|&ticks| ticks <= 1), "{gap_ms}: a burst of catching up");
        }
    }
}

#[test]
fn a_month_of_uptime_costs_no_precision() {
    let outcome = Run { now: 31.0 * 86_400e3, ..Run::new() }.steady(144.0, 2000).play();
    assert!(outcome.error_ratio(100..) < 0.001);
}

#[test]
fn the_slip_between_60_ticks_and_a_slower_panel_is_one_frame_each_time() {
    for (hz, slips) in [(59.94, 6), (59.95, 5)] {
        let mut run = Run::new();
        run.steady(hz, 6000);
        for ticks in [run.play(), run.play_without_stamps()].map(|outcome| outcome.ticks(60)) {
            let count = |wanted| ticks.iter().filter(|&&ticks| ticks == wanted).count();
            assert_eq!((count(0), count(2)), (0, slips), "{hz} Hz");
        }
    }
}

#[test]
fn a_lone_short_delta_skips_no_tick() {
    let mut run = Run { jitter: 0.1, ..Run::new() };
    run.steady(60.0, 600);
    // Once a late reading, and once a queue that grows so that all later readings are early.
    run.frames[200].reading += 14.1;
    run.frames[400..].iter_mut().for_each(|frame| frame.reading -= 14.1);
    for outcome in [run.play(), run.play_without_stamps()] {
        assert_eq!(outcome.ticks(60)[..420], [1; 420]);
    }
}

#[test]
fn ticks_come_evenly_at_any_ratio_of_rates() {
    for (hz, tick_hz, frames, ticks) in [(240.0, 60, 4, 1), (120.0, 100, 6, 5), (60.0, 240, 1, 4), (60.0, 60, 1, 1)] {
        let mut run = Run { jitter: 1.0, ..Run::new() };
        let outcome = run.steady(hz, 1200).play();
        let uneven =
            outcome.ticks(tick_hz)[100..].windows(frames).filter(|run| run.iter().sum::<u32>() != ticks).count();
        assert_eq!((uneven, outcome.judders(100..)), (0, 0), "{tick_hz} ticks at {hz} Hz");
    }
}

#[test]
fn a_burst_at_start_up_does_not_spoil_the_fit() {
    let mut run = Run::new();
    run.unpaced((0.2, 0.2), 8, |_| None).steady(60.0, 600);
    for outcome in [run.play(), run.play_without_stamps()] {
        assert_eq!(outcome.judders(30..), 0);
        assert!((outcome.hz.unwrap() - 60.0).abs() < 0.01);
    }
}

#[test]
fn a_clock_with_millisecond_steps_is_smoothed_out() {
    for hz in [60.0, 144.0, 240.0] {
        let mut run = Run { jitter: 0.5, ..Run::new() };
        run.steady(hz, 2000).frames.iter_mut().for_each(|frame| frame.reading = frame.reading.floor());
        let coarse_refresh = |_, frame: TrueFrame| vec![(frame.reading, Stamp::Refresh { at: at(frame.reading) })];
        for outcome in [run.play(), run.play_without_stamps(), run.play_with(coarse_refresh)] {
            assert!(outcome.error_ratio(100..) < 0.03, "{hz} Hz: {}", outcome.error_ratio(100..));
        }
    }
}

#[test]
fn a_busy_browser_is_followed_by_the_stamps_of_its_callbacks() {
    let mut run = Run { jitter: 20.0, ..Run::new() };
    let mut callbacks = Vec::new();
    for _ in 0..500 {
        callbacks.push(run.now);
        let refreshes = run.random.u32(4..9);
        run.frames_of(refreshes, 60.0, 1);
    }
    let outcome = run.play_with(|id, _| {
        Vec::from_iter(callbacks.get(id as usize + 1).map(|&next| (next, Stamp::Refresh { at: at(next) })))
    });
    // The readings are up to 20 ms late, and a delta is still the step from callback to callback.
    let is_right = |&id: &usize| (outcome.delta(id) / (callbacks[id] - callbacks[id - 1]) - 1.0).abs() < 0.01;
    let wrong: Vec<_> = (20..500).filter(|id| outcome.basis(*id) != Basis::Refresh || !is_right(id)).collect();
    assert!(wrong.len() <= 5, "{wrong:?}");
}

/// Only every `nth` refresh is reported.
fn play_refreshes(run: &Run, nth: u64) -> Outcome {
    run.play_with(|id, frame| {
        let shown = frame.shown.filter(|_| id % nth == 0);
        Vec::from_iter(shown.map(|shown| (shown, Stamp::Refresh { at: at(shown) })))
    })
}

#[test]
fn three_drawables_absorb_a_late_reading() {
    let mut run = Run { queue: 2, jitter: 0.5, ..Run::new() };
    run.steady(120.0, 1000);
    for (late, by) in [(200, 5.0), (400, 7.7), (600, 7.7), (800, 7.0)] {
        run.frames[late].reading += by;
    }
    // The first reading that is a whole refresh late looks like a miss, until the next comes early.
    let outcome = play_refreshes(&run, 1);
    assert_eq!([100..400, 400..500, 500..1000].map(|frames| outcome.judders(frames)), [0, 1, 0]);
}

#[test]
fn stamps_for_every_second_refresh_do_not_halve_the_rate() {
    for claim in [None, Some(120)] {
        let mut run = Run { jitter: 1.0, ..Run::new() };
        claim.map(|hz| run.claim(hz));
        let outcome = play_refreshes(run.steady(120.0, 1000), 2);
        assert_eq!((outcome.judders(40..), outcome.hz.map(f64::round)), (0, Some(120.0)), "{claim:?}");
    }
}

#[test]
fn coarse_stamps_that_wobble_are_evened_out() {
    let mut run = Run { jitter: 0.0, ..Run::new() };
    run.steady(144.0, 2000);
    let mut wobble = fastrand::Rng::with_seed(3);
    run.frames.iter_mut().for_each(|frame| frame.reading = (frame.reading + 2.0 * wobble.f64()).round());
    let outcome = run.play_with(|_, frame| vec![(frame.reading, Stamp::Refresh { at: at(frame.reading) })]);
    assert_eq!((outcome.judders(40..), outcome.hz.map(f64::round)), (0, Some(144.0)));
}

#[test]
fn a_queue_that_fills_at_start_up_does_not_slow_the_game_afterwards() {
    let mut run = Run { jitter: 0.5, ..Run::new() };
    run.steady(60.0, 330);
    // From here on the loop runs two frames ahead of the display.
    for id in 30..330 {
        run.frames[id].reading = (run.frames[id].reading - 2e3 / 60.0).max(run.frames[id - 1].reading + 0.1);
    }
    let outcome = run.play();
    assert!(outcome.drift(60..).abs() < 0.0002 * 4500.0, "{}", outcome.drift(60..));
    assert_eq!(outcome.judders(60..), 0);
}

#[test]
fn refreshes_missed_at_random_are_not_smeared_over_the_frames_between() {
    for one_in in [3, 6, 20] {
        let mut run = Run { jitter: 1.0, ..Run::new() };
        for _ in 0..3000 {
            let refreshes = 1 + u32::from(run.random.u32(..one_in) == 0);
            run.frames_of(refreshes, 60.0, 1);
        }
        let outcome = run.play();
        let unavoidable = 2.0 * 3000.0 / f64::from(one_in) * (1.0 - 1.0 / f64::from(one_in));
        assert!((outcome.judders(..) as f64) < 1.2 * unavoidable, "one in {one_in}: {}", outcome.judders(..));
    }
}
