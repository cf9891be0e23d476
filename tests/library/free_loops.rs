//! Games whose frames cost what they cost, and reach the screen when they do.

use crate::rig::{Run, TrueFrame};

/// A compositor at 120 Hz that shows a frame two refreshes after the one that takes it.
fn composed(end: f64) -> Option<f64> {
    Some(((end * 0.12).ceil() + 2.0) / 0.12)
}

#[test]
fn a_game_between_two_divisors_of_the_rate_is_stepped_in_phase() {
    for frame_ms in [(12.8, 13.2), (10.0, 10.4), (20.0, 21.0), (6.4, 6.8)] {
        let outcome = Run::new().unpaced(frame_ms, 3000, composed).play();
        assert!(outcome.error_ratio(..) < 0.3, "{frame_ms:?}: {}", outcome.error_ratio(..));
    }
}

#[test]
fn a_game_just_faster_than_the_display_judders_about_once_for_each_dropped_frame() {
    let mut run = Run::new();
    let outcome = run.unpaced((8.15, 8.35), 6000, composed).play();
    let dropped = run.frames.iter().filter(|frame| frame.shown.is_none()).count();
    assert!(outcome.judders(..) < 2 * dropped, "{} for {dropped}", outcome.judders(..));
}

#[test]
fn a_pattern_in_the_frame_times_is_learnt() {
    for pattern in [&[3.9, 6.6][..], &[11.0, 13.5, 11.3]] {
        let mut run = Run::new();
        for &cost in pattern.iter().cycle().take(3000) {
            run.unpaced((cost - 0.1, cost + 0.1), 1, Some);
        }
        let outcome = run.play();
        assert!(outcome.error_ratio(..) < 0.2, "{pattern:?}: {}", outcome.error_ratio(..));
    }
}

#[test]
fn a_hitch_that_reaches_the_readings_late_is_not_shown_twice() {
    // The GPU hangs on frame 300. The loop, three frames ahead of it, is held up at frame 304.
    let mut run = Run::new();
    run.unpaced((9.0, 11.0), 900, |end| Some(end + 25.0));
    for (id, TrueFrame { reading, shown }) in run.frames.iter_mut().enumerate() {
        *shown = shown.map(|shown| if id >= 300 { shown + 60.0 } else { shown });
        *reading += if id >= 304 { 60.0 } else { 0.0 };
    }
    let outcome = run.play();
    assert!(outcome.delta(304) < 20.0, "{}", outcome.delta(304));
    assert!(outcome.drift(..).abs() < 15.0, "the time is made up: {}", outcome.drift(..));
}

#[test]
fn a_long_gap_is_handed_out_whole() {
    let mut run = Run::new();
    run.unpaced((7.0, 18.0), 500, Some).now += 5000.0;
    let outcome = run.unpaced((7.0, 18.0), 100, Some).play();
    assert!((outcome.delta(500) - 5012.5).abs() < 45.0, "{}", outcome.delta(500));
}

#[test]
fn a_paced_game_that_takes_one_and_two_refreshes_by_turns_is_stepped_in_phase() {
    let mut run = Run { jitter: 1.0, ..Run::new() };
    for _ in 0..1000 {
        run.steady(120.0, 1).frames_of(2, 120.0, 1);
    }
    assert!(run.play().error_ratio(..) < 0.2, "{}", run.play().error_ratio(..));
}
