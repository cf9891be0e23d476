//! What a game can ask of the clock, and tell it.

use std::time::Duration;

use framestamp::{Basis, Frame, FrameClock, FrameLog, Stamp};

use crate::rig::{Run, at, honest};

/// A frame at 100 Hz that begins in the given refresh, and is shown at the next.
fn show(clock: &mut FrameClock, refresh: u32) -> Frame {
    let frame = clock.begin_frame(at(f64::from(refresh) * 10.0 + 1.0));
    clock.observe(Stamp::Shown { frame: frame.id, at: at(f64::from(refresh + 1) * 10.0) });
    frame
}

fn after_100_frames() -> FrameClock {
    let mut clock = FrameClock::new();
    (0..100).for_each(|refresh| _ = show(&mut clock, refresh));
    clock
}

#[test]
fn statistics_count_a_miss_and_its_two_judders_but_not_a_stall() {
    let mut run = Run { jitter: 0.5, ..Run::new() };
    run.steady(60.0, 200).frames_of(2, 60.0, 1).steady(60.0, 200).now += 3000.0;
    let stats = run.steady(60.0, 200).play().stats;
    assert_eq!((stats.basis, stats.frames, stats.shown), (Basis::Shown, 601, 599));
    assert_eq!((stats.missed_refreshes, stats.judders), (1, 2));
}

#[test]
fn a_frame_whose_stamp_never_came_is_not_a_miss() {
    let every_third_lost = |frame, truth| Vec::from_iter((frame % 3 != 0).then(|| honest(frame, truth)));
    assert_eq!(Run::new().steady(60.0, 300).play_with(every_third_lost).stats.missed_refreshes, 0);
}

#[test]
fn refused_stamps_are_counted_by_reason() {
    let mut clock = after_100_frames();
    let frame = clock.begin_frame(at(1001.0)).id;
    let stamps = [
        Stamp::Shown { frame: 5000, at: at(1010.0) },
        Stamp::Shown { frame: frame - 1, at: at(1010.0) },
        Stamp::Shown { frame, at: at(1000.5) },
        Stamp::Shown { frame, at: at(9000.0) },
        Stamp::Refresh { at: at(10.0) },
    ];
    stamps.into_iter().for_each(|stamp| clock.observe(stamp));
    clock.begin_frame(at(1011.0));
    let refused = clock.stats().refused;
    assert_eq!(
        [refused.unknown_frame, refused.out_of_order, refused.before_frame, refused.future, refused.stale],
        [1; 5]
    );
}

#[test]
fn a_reset_forgets_the_gap_and_the_counts_and_keeps_the_ids_going() {
    let mut clock = after_100_frames();
    clock.reset();
    let frame = show(&mut clock, 500);
    assert_eq!((frame.id, frame.delta, clock.stats().frames, clock.refresh_period()), (100, Duration::ZERO, 1, None));
    (501..550).for_each(|refresh| _ = show(&mut clock, refresh));
    assert_eq!((clock.stats().basis, clock.stats().shown), (Basis::Shown, 49));
}

#[test]
fn a_cancelled_frame_takes_no_refresh() {
    let mut clock = after_100_frames();
    let cancelled = clock.begin_frame(at(1000.9));
    clock.cancel_frame(cancelled.id);
    let retried = show(&mut clock, 100);
    assert_eq!(((cancelled.delta + retried.delta).as_secs_f64() * 1e3).round(), 10.0);
    (101..110).for_each(|refresh| _ = show(&mut clock, refresh));
    assert_eq!((clock.stats().judders, clock.stats().missed_refreshes), (0, 0));
}

#[test]
fn planned_frames_step_by_the_plan_and_repeat_refreshes_on_purpose() {
    let mut clock = after_100_frames();
    for number in 0..100 {
        let seen_at = at(1010.0 + 30.0 * f64::from(number));
        let frame = clock.begin_planned_frame(at(1001.0 + 30.0 * f64::from(number) + f64::from(number % 7)), seen_at);
        clock.observe(Stamp::Shown { frame: frame.id, at: seen_at });
        assert_eq!((frame.basis, frame.time), (Basis::Planned, seen_at));
        assert!(number == 0 || frame.delta == Duration::from_millis(30), "{frame:?}");
    }
    assert_eq!((clock.stats().judders, clock.stats().missed_refreshes), (0, 0));
}

#[test]
fn a_plan_cannot_take_game_time_away_from_the_readings() {
    let mut clock = FrameClock::new();
    let twice_as_fast =
        |number| clock.begin_planned_frame(at(10.0 * f64::from(number)), at(20.0 * f64::from(number))).delta;
    let game_time: Duration = (0..=100).map(twice_as_fast).sum();
    assert!(game_time < Duration::from_millis(1100), "{game_time:?}");
}

#[test]
fn a_log_that_starts_in_mid_game_numbers_its_frames_from_zero() {
    let mut log = FrameLog::new();
    let rows = [
        log.stamp(Stamp::Discarded { frame: 6 }).to_string(),
        log.frame(8, at(1.0)).to_string(),
        log.stamp(Stamp::Shown { frame: 7, at: at(2.0) }).to_string(),
        log.stamp(Stamp::Shown { frame: 8, at: at(3.0) }).to_string(),
    ];
    let header = "event,frame,time_ns,detail\nframestamp-recording,,,3\nsource,,,game\n";
    assert_eq!(rows, [header, "frame,,1000000,\n", "", "shown,0,3000000,\n"]);
}
