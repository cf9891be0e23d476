//! What `Time` does.

use std::time::Duration;

use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::prelude::*;
use bevy::time::{TimeSystems, TimeUpdateStrategy};

use super::display::Driver;
use super::rig::{Renderer, Rig, SETUPS};
use crate::diagnostics::{JUDDERS, LATENCY, MISSED_REFRESHES, REFRESH_RATE, REFUSED_STAMPS, SHOWN_FRAMES};
use crate::timing::WallClock;
use crate::{Pace, Pacing, Rate};

fn diagnostic(rig: &Rig, path: &DiagnosticPath) -> Option<f64> {
    rig.app.world().resource::<DiagnosticsStore>().get(path).unwrap().value()
}

fn assert_keeps_time(rig: &Rig) {
    let off = rig.real_time().elapsed().abs_diff(rig.clock.now().as_duration());
    assert!(off < Duration::from_millis(120), "{off:?}");
}

#[test]
fn interpolated_motion_is_even_from_the_second_second_on() {
    for setup in SETUPS {
        for rate in [Rate::hz(60), Rate::new(60_000, 1001).unwrap(), Rate::hz(144)] {
            let mut rig = Rig::new(rate, setup);
            rig.run(1);
            let film = rig.film(3);
            assert!(film.error_rms_ms < 0.01, "{setup:?} {rate}: {film:?}");
            assert!((film.fps - rate.as_hz()).abs() < 0.01, "{setup:?} {rate}: {film:?}");
        }
    }
}

#[test]
fn without_stamps_the_rate_is_estimated_and_misses_are_not_counted() {
    let mut rig = Rig::new(Rate::hz(144), SETUPS[1]);
    rig.conditions().gives_stamps = false;
    rig.run(3);
    let film = rig.film(3);
    assert!(film.error_rms_ms < 0.05, "{film:?}");
    assert_eq!(diagnostic(&rig, &REFRESH_RATE).map(f64::round), Some(144.0));
    assert_eq!([LATENCY, MISSED_REFRESHES, JUDDERS].map(|path| diagnostic(&rig, &path)), [None; 3]);
}

#[test]
fn the_diagnostics_agree_with_the_display() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
    rig.set_pacing(Pacing::new(Pace::Off));
    rig.run(2);
    let film = rig.film(1);
    assert_eq!(diagnostic(&rig, &REFRESH_RATE).map(f64::round), Some(60.0));
    assert!((diagnostic(&rig, &LATENCY).unwrap() - film.latency_ms).abs() < 2.0, "{film:?}");
    assert!((170.0..=180.0).contains(&diagnostic(&rig, &SHOWN_FRAMES).unwrap()));
    assert_eq!([MISSED_REFRESHES, REFUSED_STAMPS].map(|path| diagnostic(&rig, &path)), [Some(0.0); 2]);

    let judders = diagnostic(&rig, &JUDDERS).unwrap();
    rig.clock.sleep(Duration::from_millis(70));
    rig.run(1);
    assert!(diagnostic(&rig, &MISSED_REFRESHES).unwrap() > 0.0);
    assert!(diagnostic(&rig, &JUDDERS).unwrap() > judders);
}

#[test]
fn real_time_counts_a_long_wait_in_full() {
    for pace in [Pace::Off, Pace::Steady, Pace::LowLag] {
        let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
        rig.set_pacing(Pacing::new(pace));
        rig.run(2);
        for _ in 0..3 {
            rig.clock.sleep(Duration::from_secs(5));
            rig.app.update();
        }
        rig.run(1);
        assert_keeps_time(&rig);
    }
}

#[test]
fn with_no_renderer_time_follows_the_wall_clock() {
    let mut rig = Rig::new(Rate::hz(60), (Renderer::Absent, Driver::WaitsInPresent));
    rig.conditions().main_cost = (1.0, 9.0);
    assert!(rig.run(3) > 500);
    assert_keeps_time(&rig);
}

#[test]
fn skipped_presents_neither_stop_time_nor_leave_a_trace() {
    for setup in SETUPS {
        for pace in [Pace::Steady, Pace::LowLag] {
            let mut rig = Rig::new(Rate::hz(60), setup);
            rig.set_pacing(Pacing { hold_overstep: false, ..Pacing::new(pace) });
            rig.run(2);
            rig.conditions().skips_presents = true;
            rig.run(1);
            assert_keeps_time(&rig);
            rig.conditions().skips_presents = false;
            rig.run(4);
            let film = rig.film(2);
            assert!(film.judder_share < 0.02 && film.fps > 59.0, "{setup:?} {pace}: {film:?}");
            assert_eq!(diagnostic(&rig, &REFUSED_STAMPS), Some(0.0));
            assert_keeps_time(&rig);
        }
    }
}

#[test]
fn a_games_own_strategy_is_left_alone_until_it_gives_that_up() {
    let own = Duration::from_micros(16_640);
    let mut rig = Rig::new(Rate::hz(144), SETUPS[0]);
    rig.set_pacing(Pacing::new(Pace::LowLag));
    rig.app.insert_resource(TimeUpdateStrategy::ManualDuration(own));
    let frames = rig.run(2);
    let fixed = rig.app.world().resource::<Time<Fixed>>();
    assert_eq!([rig.real_time().elapsed(), fixed.elapsed() + fixed.overstep()], [own * (frames - 1); 2]);

    rig.app.insert_resource(TimeUpdateStrategy::Automatic);
    rig.run(1);
    assert_eq!(rig.real_time().delta().as_micros(), 6944);
}

#[test]
fn systems_around_the_time_systems_see_and_set_only_the_games_strategy() {
    fn set_when_odd(mut strategy: ResMut<TimeUpdateStrategy>, mut frame: Local<u32>) {
        assert!(matches!(*strategy, TimeUpdateStrategy::Automatic));
        *frame += 1;
        if *frame % 2 == 1 {
            *strategy = TimeUpdateStrategy::FixedTimesteps(3);
        }
    }
    fn give_up(mut strategy: ResMut<TimeUpdateStrategy>) {
        assert!(!matches!(*strategy, TimeUpdateStrategy::ManualDuration(_)));
        *strategy = TimeUpdateStrategy::Automatic;
    }
    let mut rig = Rig::new(Rate::hz(100), SETUPS[0]);
    rig.app.add_systems(First, (set_when_odd.before(TimeSystems), give_up.after(TimeSystems)));
    rig.run(1);
    let mut deltas = [(); 2].map(|()| {
        rig.app.update();
        (rig.real_time().delta_secs_f64() * 1e3).round()
    });
    deltas.sort_by(f64::total_cmp);
    assert_eq!(deltas, [10.0, 50.0]);
}
