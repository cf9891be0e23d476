//! Bad stamps, coarse sleep and a vsync that does not wait: the speed stays right, and no slow rate sticks.

use framestamp::{Backstop, Pace, Stamp};

use crate::load::assert_even;
use crate::rig::{Reporter, Rig, at, second};

fn shown(frame: u64, ms: f64) -> Option<Stamp> {
    Some(Stamp::Shown { frame, at: at(ms) })
}

const LIARS: [(&str, Reporter); 11] = [
    ("none", |_, _, _| None),
    ("refreshes only", |_, ms, _| Some(Stamp::Refresh { at: at(ms) })),
    ("stopping", |frame, ms, _| shown(frame, ms).filter(|_| second(ms) < 4.0)),
    ("freezing", |frame, ms, _| shown(frame, ms.min(5000.0))),
    ("random", |frame, ms, random| shown(frame, ms + 30.0 * random)),
    ("often a refresh late", |frame, ms, random| shown(frame, if random < 0.3 { ms + 50.0 / 3.0 } else { ms })),
    ("in the future", |frame, ms, _| shown(frame, ms + 100.0)),
    ("in the past", |frame, ms, _| shown(frame, ms - 10.0)),
    ("of the wrong frame", |frame, ms, _| shown(frame.saturating_sub(2), ms)),
    ("on a fast clock", |frame, ms, _| shown(frame, ms * 1.02 - 20.0)),
    ("of a slower monitor", |frame, ms, _| shown(frame, (ms / 40.0).ceil() * 40.0)),
];

/// Costs, and the rate that each allows at 60 Hz.
type Load = (fn(f64, f64) -> f64, f64);
const LOADS: [Load; 3] = [
    (|_, random| 1.0 + random, 60.0),
    (|_, random| 7.0 + 11.0 * random, 60.0),
    (|_, random| 18.0 + 10.0 * random, 30.0),
];

#[test]
fn no_stamps_spoil_the_speed_or_hold_the_rate_down() {
    for (name, report) in LIARS {
        for (cost, fps) in LOADS {
            for pace in [Pace::Steady, Pace::LowLag] {
                let film = Rig { report, cost, oversleep: 2.0, seconds: 60.0, ..Rig::new(pace, 60.0) }.run();
                assert!((film.speed() - 1.0).abs() < 0.005, "{name}, {pace}: {film}");
                assert!(film.after(10.0).fps() > 0.85 * fps, "{name}, {pace}: {}", film.after(10.0));
            }
        }
    }
}

#[test]
fn stamps_of_a_slower_monitor_do_not_set_the_rate() {
    let report: Reporter = |frame, ms, _| shown(frame, (ms * 0.06).ceil() / 0.06);
    for pace in [Pace::Steady, Pace::LowLag] {
        let film = Rig { report, ..Rig::new(pace, 144.0) }.run().after(2.0);
        assert!(film.fps() > 143.0, "{film}");
    }
}

#[test]
fn late_stamps_coarse_sleep_and_no_stamps_still_give_even_frames() {
    for (cost, fps) in LOADS {
        let rig = Rig { cost, ..Rig::new(Pace::Steady, 60.0) };
        assert_even(&Rig { stamp_delay: 34.0, ..rig }.run().after(2.0), fps);
        assert_even(&Rig { oversleep: 2.0, ..rig }.run().after(2.0), fps);
        for (_, report) in &LIARS[..3] {
            assert_even(&Rig { report: *report, ..rig }.run().after(2.0), fps);
        }
    }
}

#[test]
fn the_pacers_own_rhythm_is_not_taken_for_a_variable_displays() {
    let often_held_up: Reporter = |frame, ms, random| shown(frame, if random < 0.1 { ms + 3.5 } else { ms });
    let rig = Rig { is_variable: true, cost: |_, random| 7.0 + 11.0 * random, ..Rig::new(Pace::Steady, 144.0) };
    for seed in 0..5 {
        let film = Rig { report: often_held_up, seed, ..rig }.run().after(1.0);
        assert!(film.frames.iter().all(|frame| frame.choice.is_some_and(|choice| choice.refreshes.is_none())));
        assert!(film.fps() > 45.0, "{film}");
    }
}

#[test]
fn a_wrong_advertised_rate_is_overruled() {
    for advertised_hz in [Some(60), Some(165), None] {
        let rig = Rig { advertised_hz, ..Rig::new(Pace::LowLag, 144.0) };
        assert_even(&rig.run().after(5.0), 144.0);
        assert_even(&Rig { pace: Pace::Steady, cost: |_, random| 5.0 + 7.0 * random, ..rig }.run().after(5.0), 72.0);
    }
}

fn frames_a_second(rig: Rig, from_second: f64) -> usize {
    rig.run().between(from_second, from_second + 1.0).frames.len()
}

#[test]
fn a_loop_that_vsync_fails_to_hold_gets_the_best_known_rate() {
    let refreshes: Reporter = |_, ms, _| Some(Stamp::Refresh { at: at(ms) });
    let none: Reporter = |_, _, _| None;
    let free = Rig { queue: |_| 0, seconds: 4.0, ..Rig::new(Pace::Off, 144.0) };
    for backstop in [Backstop::IfOutrun, Backstop::Always] {
        for (advertised_hz, report, fps) in
            [(None, refreshes, 144), (Some(60), refreshes, 144), (Some(75), none, 75), (None, none, 60)]
        {
            let frames = frames_a_second(Rig { backstop, advertised_hz, report, ..free }, 2.5);
            assert!(frames.abs_diff(fps) <= 1, "{backstop:?}, {advertised_hz:?}: {frames}, not {fps}");
        }
    }
    assert!(frames_a_second(free, 2.5) > 500);
}

#[test]
fn a_loop_that_vsync_holds_is_left_alone_even_after_a_burst() {
    // The swap chain stops waiting for as long as four quick frames take, or for a second.
    type Queue = fn(f64) -> usize;
    let bursts: [(Queue, f64); 2] = [
        (|second| usize::from(!(1.0..1.02).contains(&second)) * 2, 1.5),
        (|second| usize::from(!(1.0..2.0).contains(&second)) * 2, 6.0),
    ];
    for (queue, free_from) in bursts {
        let rig =
            Rig { advertised_hz: Some(59), report: |_, _, _| None, cost: |_, _| 4.0, ..Rig::new(Pace::Off, 60.0) };
        let film = Rig { queue, backstop: Backstop::IfOutrun, ..rig }.run().after(free_from);
        assert!((film.fps() - 60.0).abs() < 0.1, "{film}");
        // A held loop has one frame on its way, where vsync lets the queue fill.
        assert!(film.latency() > 33.0, "{film}");
    }
}
