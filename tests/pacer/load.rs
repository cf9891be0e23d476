//! The rate that is chosen for a CPU's load, and how even it is.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Advertised, Blocking, StampKind, TroubleKind};

use crate::rig::{Case, ms};

fn steady(hz: f64) -> Case {
    Case::new(Pace::Steady, hz)
}

fn two_threads(case: Case, drawing: f64) -> Case {
    case.pipelined().with(|machine| {
        machine.blocking = Blocking::MidFrame;
        machine.render_thread = Some(ms(drawing));
    })
}

#[test]
fn an_even_loop_is_left_alone_whatever_it_costs_and_whatever_the_monitor_claims() {
    let cases = [
        steady(60.0),
        steady(144.0).cpu(6.6, 6.8),
        steady(60.0).cpu(20.0, 28.0),
        steady(60.0).cpu(6.0, 6.0).gpu(9.0, 10.0).pipelined().with(|machine| machine.depth = 1),
        steady(60.0).variable(48.0).cpu(17.0, 18.0),
        steady(144.0).variable(48.0).cpu(7.0, 7.5),
    ];
    for case in cases {
        for stamps in [StampKind::Shown, StampKind::Refresh, StampKind::None] {
            for advertised in [Advertised::TrueRate, Advertised::Claim(None), Advertised::Claim("75".parse().ok())] {
                // A busy loop that is faster than the only known rate cannot be told from one without vsync.
                if case.machine.vrr.is_some()
                    && stamps == StampKind::None
                    && matches!(advertised, Advertised::Claim(Some(_)))
                {
                    continue;
                }
                let case = case.clone().with(|machine| (machine.stamps, machine.advertised) = (stamps, advertised));
                let [paced, unpaced] = [case.clone(), case.clone().unpaced()].map(|case| case.run().after(1.0));
                assert!((paced.fps() - unpaced.fps()).abs() < 0.1, "{paced} against {unpaced}: {case:?}");
                assert!(paced.judders() <= unpaced.judders(), "{paced} against {unpaced}: {case:?}");
            }
        }
    }
    assert_eq!(steady(60.0).run().frames, steady(60.0).unpaced().run().frames);
}

#[test]
fn spikes_are_absorbed_at_the_full_rate() {
    for (deadline, queue) in [(0.0, 0), (7.0, 0), (7.0, 2)] {
        let case =
            steady(60.0).cpu(7.0, 18.0).with(|machine| (machine.deadline, machine.queue) = (ms(deadline), queue));
        case.run().after(2.0).assert_even(60.0);
        assert!(case.unpaced().run().judders() > 100);
    }
}

#[test]
fn a_load_that_cannot_keep_the_rate_gets_the_next_slower_one() {
    for pace in [Pace::Steady, Pace::LowLag] {
        Case::new(pace, 60.0).cpu(14.0, 24.0).run().after(2.0).assert_even(30.0);
        Case::new(pace, 144.0).cpu(20.0, 26.0).run().after(2.0).assert_even(36.0);
    }
}

#[test]
fn variable_refresh_gets_a_steady_frame_time_near_the_dearest_frames() {
    for advertised in [Advertised::TrueRate, Advertised::Claim(None)] {
        let case = steady(144.0).variable(30.0).cpu(7.0, 18.0).with(|machine| machine.advertised = advertised);
        let film = case.run().after(2.0);
        assert!(film.fps() > 53.0 && film.judders() == 0, "{film}");
    }
}

#[test]
fn a_lone_hitch_costs_one_judder_and_does_not_lower_the_rate() {
    let film = steady(60.0).cpu(7.0, 18.0).trouble(5.0, 0.05, TroubleKind::Stall).run().after(2.0);
    assert_eq!(film.judders(), 1);
    assert!(film.frames.iter().all(|frame| frame.plan.unwrap().refreshes == Some(1)));
    assert!((film.speed() - 1.0).abs() < 1e-4, "{film}");
}

#[test]
fn a_busy_machine_does_not_lower_the_rate() {
    let mut random = fastrand::Rng::with_seed(1);
    let hitches = (0..2000).map(|_| ms(if random.f64() < 0.04 { 30.0 * random.f64() } else { 0.0 }));
    let film = steady(60.0).cpu(8.5, 19.5).with(|machine| machine.workload = Vec::from_iter(hitches).into()).run();
    assert!(film.fps() > 55.0, "{film}");
}

#[test]
fn two_threads_hold_the_rate_of_the_slower() {
    for pace in [Pace::Steady, Pace::LowLag] {
        two_threads(Case::new(pace, 60.0).cpu(11.0, 13.0), 12.0).run().after(2.0).assert_even(60.0);
        two_threads(Case::new(pace, 60.0).cpu(18.0, 24.0), 12.0).run().after(2.0).assert_even(30.0);
    }
}

#[test]
fn a_load_just_over_a_refresh_keeps_to_the_slower_rate() {
    let case = two_threads(steady(60.0).cpu(12.0, 23.0).seconds(30.0), 1.0);
    let judders: usize =
        (0..10).map(|seed| case.clone().with(|machine| machine.seed = seed).run().after(3.0).judders()).sum();
    assert!(judders <= 16, "{judders} in ten runs");
}

#[test]
fn late_stamps_coarse_sleep_and_no_stamps_still_give_even_frames() {
    for (least, most, fps) in [(1.0, 2.0, 60.0), (7.0, 18.0, 60.0), (14.0, 28.0, 30.0)] {
        let case = steady(60.0).cpu(least, most);
        case.clone().with(|machine| machine.stamp_delay = ms(34.0)).run().after(2.0).assert_even(fps);
        case.clone().with(|machine| machine.oversleep = ms(2.0)).run().after(2.0).assert_even(fps);
        for stamps in [StampKind::Refresh, StampKind::LastRefresh, StampKind::None] {
            case.clone().with(|machine| machine.stamps = stamps).run().after(2.0).assert_even(fps);
        }
    }
}
