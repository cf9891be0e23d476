//! Bad stamps and a vsync that does not wait: the speed stays right, and no slow rate sticks.

use framestamp::demo::sources::sim::{Advertised, Presentation, START, StampKind, TroubleKind};
use framestamp::{Backstop, Pace, Stamp, Timestamp};

use crate::rig::{Case, hz, ms};

/// Changes the time of a shown frame, in milliseconds from the start.
fn retimed(stamp: Stamp, change: impl Fn(f64) -> f64) -> Option<Stamp> {
    let Stamp::Shown { frame, at } = stamp else { return Some(stamp) };
    let nanos = START.as_nanos() as f64 + 1e6 * change(at.since(START).as_secs_f64() * 1e3);
    Some(Stamp::Shown { frame, at: Timestamp::from_nanos(nanos as u64) })
}

type Liar = fn(Stamp, f64) -> Option<Stamp>;
const LIARS: [(&str, Liar); 9] = [
    ("stopping", |stamp, _| Some(stamp).filter(|stamp| matches!(stamp, Stamp::Shown { frame: ..200, .. }))),
    ("freezing", |stamp, _| retimed(stamp, |at| at.min(4000.0))),
    ("random", |stamp, random| retimed(stamp, |at| at + 30.0 * random)),
    ("often a refresh late", |stamp, random| retimed(stamp, |at| if random < 0.3 { at + 50.0 / 3.0 } else { at })),
    ("in the future", |stamp, _| retimed(stamp, |at| at + 100.0)),
    ("in the past", |stamp, _| retimed(stamp, |at| at - 10.0)),
    ("of the wrong frame", |stamp, _| match stamp {
        Stamp::Shown { frame, at } => Some(Stamp::Shown { frame: frame.saturating_sub(2), at }),
        other => Some(other),
    }),
    ("on a fast clock", |stamp, _| retimed(stamp, |at| at * 1.02)),
    ("of a slower monitor", |stamp, _| retimed(stamp, |at| (at / 40.0).ceil() * 40.0)),
];

#[test]
fn no_stamps_spoil_the_speed_or_hold_the_rate_down() {
    let mut faults = Vec::new();
    for (name, report) in LIARS {
        for (least, most, fps) in [(1.0, 2.0, 60.0), (7.0, 18.0, 60.0), (18.0, 28.0, 30.0)] {
            for pace in [Pace::Steady, Pace::LowLag] {
                let case = Case::new(pace, 60.0).cpu(least, most).seconds(60.0);
                let fps = case.clone().unpaced().run().fps().min(fps);
                let film = case.with(|machine| (machine.report, machine.oversleep) = (report, ms(2.0))).run();
                if (film.speed() - 1.0).abs() > 0.005 || film.after(10.0).fps() < 0.85 * fps {
                    faults.push(format!("{name}, {pace}, {least} ms: {}", film.after(10.0)));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn stamps_of_a_slower_monitor_do_not_set_the_rate() {
    for pace in [Pace::Steady, Pace::LowLag] {
        let case = Case::new(pace, 144.0).with(|machine| {
            machine.report = |stamp, _| retimed(stamp, |at| (at * 0.06).ceil() / 0.06);
        });
        let film = case.run().after(2.0);
        assert!(film.fps() > 143.0, "{film}");
    }
}

#[test]
fn the_pacers_own_rhythm_is_not_taken_for_a_variable_displays() {
    for seed in 0..5 {
        let case = Case::new(Pace::Steady, 144.0).variable(30.0).cpu(7.0, 18.0).with(|machine| {
            machine.seed = seed;
            machine.report = |stamp, random| retimed(stamp, |at| if random < 0.1 { at + 3.5 } else { at });
        });
        let film = case.run().after(1.0);
        assert!(film.frames.iter().all(|frame| frame.plan.is_none_or(|plan| plan.refreshes.is_none())));
        assert!(film.fps() > 45.0, "{film}");
    }
}

#[test]
fn a_wrong_advertised_rate_is_overruled() {
    for claim in [Some(hz(60.0)), Some(hz(165.0)), None] {
        let case = |pace| Case::new(pace, 144.0).with(|machine| machine.advertised = Advertised::Claim(claim));
        case(Pace::LowLag).run().after(5.0).assert_even(144.0);
        case(Pace::Steady).cpu(5.0, 12.0).run().after(5.0).assert_even(72.0);
    }
}

#[test]
fn a_loop_that_vsync_fails_to_hold_gets_the_best_known_rate() {
    let free = Case::new(Pace::Off, 144.0).seconds(4.0).with(|machine| {
        machine.presentation = Presentation::Mailbox;
        machine.claims_vsync = Some(true);
    });
    let sources = [
        (None, StampKind::Refresh, 144),
        (Some(hz(60.0)), StampKind::Refresh, 144),
        (None, StampKind::Shown, 144),
        (Some(hz(75.0)), StampKind::None, 75),
        (None, StampKind::None, 60),
    ];
    for backstop in [Backstop::IfOutrun, Backstop::Always] {
        for (claim, stamps, fps) in sources {
            let case = free.clone().with(|machine| {
                machine.backstop = backstop;
                machine.advertised =
                    Advertised::Claim(claim.or(Some(hz(144.0)).filter(|_| stamps == StampKind::Shown)));
                machine.stamps = stamps;
            });
            let frames = case.run().between(2.5, 3.5).begun.len();
            assert!(frames.abs_diff(fps) <= 1, "{backstop:?}, {claim:?}, {stamps:?}: {frames}, not {fps}");
        }
    }
    assert!(free.run().loop_fps() > 500.0);
}

#[test]
fn a_loop_that_vsync_holds_is_left_alone_even_after_a_burst() {
    // The swap chain stops waiting for as long as four quick frames take, or for a second.
    for (length, free_from) in [(0.02, 1.5), (1.0, 6.0)] {
        let case = Case::new(Pace::Off, 60.0).cpu(4.0, 4.0).pipelined().with(|machine| {
            machine.advertised = Advertised::Claim(Some(hz(59.0)));
            machine.stamps = StampKind::None;
            machine.backstop = Backstop::IfOutrun;
        });
        let film = case.trouble(1.0, length, TroubleKind::NoVsync).run().after(free_from);
        assert!((film.fps() - 60.0).abs() < 0.1, "{film}");
        // A held loop has one frame on its way, where vsync lets the queue fill.
        assert!(film.latency() > 33.0, "{film}");
    }
}
