//! The rate that is chosen, and how even it is.

use std::time::Duration;

use framestamp::{FrameClock, Pace, Pacer, Rate, Stamp};

use crate::rig::{Film, Rig, at};

#[track_caller]
pub fn assert_even(film: &Film, fps: f64) {
    assert!((film.fps() / fps - 1.0).abs() < 0.005 && film.judders() == 0, "{film}, not an even {fps} FPS");
}

fn steady(hz: f64) -> Rig {
    Rig::new(Pace::Steady, hz)
}

#[test]
fn with_pacing_off_it_is_a_frame_clock() {
    let mut pacer = Pacer::new(Pace::Off);
    let mut clock = FrameClock::new();
    for frame in 0..200 {
        let start = frame as f64 * 30.0;
        assert_eq!(pacer.wait_before_frame(at(start)), Duration::ZERO);
        assert_eq!(pacer.begin_frame(at(start)), clock.begin_frame(at(start)));
        assert_eq!(pacer.wait_before_present(frame, at(start + 25.0)), Duration::ZERO);
        pacer.presented(frame, at(start + 25.0));
        let stamp = Stamp::Shown { frame, at: at(start + 30.0) };
        pacer.observe(stamp);
        clock.observe(stamp);
    }
}

#[test]
fn steady_changes_nothing_while_frames_are_light() {
    for hz in [60.0, 144.0] {
        assert_eq!(steady(hz).run().frames, Rig::new(Pace::Off, hz).run().frames);
    }
}

#[test]
fn spikes_are_absorbed_at_the_full_rate() {
    for deadline in [0.0, 7.0, 40.0] {
        let rig = Rig { deadline, cost: |_, random| 7.0 + 11.0 * random, ..steady(60.0) };
        assert_even(&rig.run().after(2.0), 60.0);
        assert!(Rig { pace: Pace::Off, ..rig }.run().judders() > 100);
    }
}

#[test]
fn a_load_that_cannot_keep_the_rate_gets_the_next_slower_one() {
    for pace in [Pace::Steady, Pace::LowLag] {
        assert_even(&Rig { cost: |_, random| 14.0 + 10.0 * random, ..Rig::new(pace, 60.0) }.run().after(2.0), 30.0);
        assert_even(&Rig { cost: |_, random| 22.0 + 4.0 * random, ..Rig::new(pace, 144.0) }.run().after(2.0), 36.0);
    }
}

#[test]
fn a_cap_is_fitted_to_whole_refreshes() {
    for (hz, cap, fps) in [(144.0, 60, 48.0), (120.0, 60, 60.0), (60.05, 60, 60.05), (60.0, 200, 60.0), (60.0, 4, 4.0)]
    {
        assert_even(&Rig { max_fps: Some(cap), ..Rig::new(Pace::Off, hz) }.run().after(3.0), fps);
    }
}

#[test]
fn a_cap_is_met_exactly_with_variable_refresh() {
    assert_even(&Rig { max_fps: Some(60), is_variable: true, ..steady(144.0) }.run().after(2.0), 60.0);
}

#[test]
fn a_cap_holds_for_frames_that_are_never_presented() {
    for advertised in [None, Some(Rate::hz(100))] {
        let mut pacer = Pacer::new(Pace::Steady);
        pacer.set_max_fps(Some(Rate::hz(50)));
        pacer.set_advertised_rate(advertised);
        let mut now = at(0.0);
        let mut starts = Vec::new();
        for _ in 0..200 {
            now += pacer.wait_before_frame(now);
            starts.push(now);
            let frame = pacer.begin_frame(now);
            now += Duration::from_millis(1);
            pacer.cancel_frame(frame.id);
        }
        assert_eq!((starts[199] - starts[99]).as_secs_f64().mul_add(1e3, 0.5) as u64, 2000, "{advertised:?}");
    }
}

#[test]
fn variable_refresh_gets_a_steady_frame_time_near_the_dearest_frames() {
    for advertised_hz in [Some(144), None] {
        let rig = Rig { is_variable: true, advertised_hz, cost: |_, random| 7.0 + 11.0 * random, ..steady(144.0) };
        let film = rig.run().after(2.0);
        assert!(film.fps() > 54.0 && film.judders() == 0, "{film}");
    }
}

#[test]
fn a_lone_hitch_costs_one_judder_and_does_not_lower_the_rate() {
    let cost = |second: f64, _| if (5.0..5.0166).contains(&second) { 60.0 } else { 10.0 };
    let film = Rig { cost, ..steady(60.0) }.run().after(2.0);
    assert_eq!(film.judders(), 1);
    assert!(film.frames.iter().all(|frame| frame.choice.unwrap().refreshes == Some(1)));
    assert!((film.speed() - 1.0).abs() < 1e-4, "{film}");
}

#[test]
fn a_busy_machine_does_not_lower_the_rate() {
    let cost = |_, random: f64| 8.5 + 11.0 * random + if (random * 1e4).fract() < 0.04 { 30.0 * random } else { 0.0 };
    let film = Rig { cost, ..steady(60.0) }.run();
    assert!(film.fps() > 55.0, "{film}");
}

#[test]
fn the_full_rate_is_back_within_four_seconds_of_a_load() {
    let cost = |second, random: f64| if second < 8.0 { 20.0 + 10.0 * random } else { 2.0 };
    for pace in [Pace::Steady, Pace::LowLag] {
        for (hz, is_variable, advertised_hz) in
            [(144.0, false, Some(144)), (144.0, true, Some(144)), (60.0, false, None)]
        {
            let film = Rig { cost, is_variable, advertised_hz, ..Rig::new(pace, hz) }.run();
            assert!(film.between(5.0, 8.0).fps() < 40.0);
            assert_even(&film.after(12.0), hz);
        }
    }
}

#[test]
fn slow_first_frames_are_forgotten_within_a_second() {
    let film = Rig { cost: |second, _| if second < 0.15 { 14.0 } else { 2.0 }, ..steady(144.0) }.run();
    assert!(film.after(1.0).frames.iter().all(|frame| frame.choice.is_none()));
}

#[test]
fn a_slow_gpu_lowers_the_rate_although_the_costs_do_not_show_it() {
    let rig = Rig { gpu: |second, random| if second < 40.0 { 14.0 + 10.0 * random } else { 2.0 }, ..steady(60.0) };
    let rig = Rig { seconds: 70.0, ..rig };
    let film = rig.run();
    let unpaced = Rig { pace: Pace::Off, ..rig }.run();
    assert!(film.between(10.0, 40.0).judders() * 5 < unpaced.between(10.0, 40.0).judders(), "{film}");
    assert_even(&film.after(60.0), 60.0);
}

#[test]
fn two_threads_hold_the_rate_of_the_slower() {
    let pipelined = |pace| Rig { render_thread: Some(12.0), queue: |_| 2, ..Rig::new(pace, 60.0) };
    for pace in [Pace::Steady, Pace::LowLag] {
        assert_even(&Rig { cost: |_, random| 11.0 + 2.0 * random, ..pipelined(pace) }.run().after(2.0), 60.0);
        assert_even(&Rig { cost: |_, random| 18.0 + 6.0 * random, ..pipelined(pace) }.run().after(2.0), 30.0);
    }
}

#[test]
fn a_load_just_over_a_refresh_keeps_to_the_slower_rate() {
    let rig = Rig { seconds: 30.0, cost: |_, random| 12.0 + 10.0 * random, render_thread: Some(1.0), ..steady(60.0) };
    let judders: usize = (0..10).map(|seed| Rig { seed, ..rig }.run().after(3.0).judders()).sum();
    assert!(judders <= 16, "{judders} in ten runs");
}

#[test]
fn with_no_stamps_and_no_claim_the_display_is_still_found() {
    let blind = Rig { advertised_hz: None, report: |_, _, _| None, ..steady(144.0) };
    let on_two_threads = Rig { render_thread: Some(1.5), ..blind };
    let after_a_load = Rig { cost: |second, random| if second < 3.0 { 5.0 + 20.0 * random } else { 1.0 }, ..blind };
    for rig in [on_two_threads, after_a_load] {
        let film = rig.run().after(8.0);
        assert_even(&film, 144.0);
        assert!(film.frames.iter().all(|frame| frame.choice.is_none()), "light frames are left to vsync");
    }
}

#[test]
fn waiting_for_the_swap_chain_is_no_cost() {
    let refreshes = |is_reported: bool| {
        let mut pacer = Pacer::new(Pace::Steady);
        pacer.set_advertised_rate(Some(Rate::hz(100)));
        for frame in 0..100 {
            let start = frame as f64 * 10.0;
            pacer.begin_frame(at(start));
            if is_reported {
                pacer.waited(frame, Duration::from_millis(7));
            }
            pacer.wait_before_present(frame, at(start + 9.0));
            pacer.presented(frame, at(start + 9.0));
        }
        pacer.choice().and_then(|choice| choice.refreshes)
    };
    assert_eq!([refreshes(true), refreshes(false)], [None, Some(1)]);
}
