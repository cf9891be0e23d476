//! Starting late: the deadline is found, kept, and given up where it cannot be kept.

use framestamp::Pace;

use crate::load::assert_even;
use crate::rig::Rig;

fn low_lag(hz: f64) -> Rig {
    Rig::new(Pace::LowLag, hz)
}

#[test]
fn a_light_frame_starts_just_before_its_refresh() {
    for hz in [60.0, 59.94, 144.0] {
        let film = low_lag(hz).run().after(2.0);
        assert_even(&film, hz);
        assert!(film.latency() < 4.5, "{film}");
    }
}

#[test]
fn a_deadline_is_learnt_from_a_few_misses_and_remembered() {
    for (deadline, stamp_delay) in [(3.0, 0.0), (7.0, 0.0), (7.0, 34.0), (40.0, 0.0)] {
        let film = Rig { deadline, stamp_delay, seconds: 60.0, ..low_lag(60.0) }.run().after(2.0);
        assert!(film.latency() < deadline + 5.0 && film.judders() <= 4, "{deadline}: {film}");
    }
}

#[test]
fn a_full_queue_is_drained() {
    let rig = Rig { render_thread: Some(2.0), queue: |_| 2, ..low_lag(60.0) };
    let film = rig.run().after(2.0);
    assert_even(&film, 60.0);
    assert!(film.latency() < 7.0, "{film}");
    assert!(Rig { pace: Pace::Off, ..rig }.run().latency() > 50.0);
}

#[test]
fn oversleeping_and_the_gpu_are_allowed_for() {
    for rig in [Rig { oversleep: 2.0, ..low_lag(60.0) }, Rig { gpu: |_, random| 3.0 + 5.0 * random, ..low_lag(60.0) }] {
        let film = rig.run().after(2.0);
        assert!(film.fps() > 59.6 && film.latency() < 14.0, "{film}");
    }
}

#[test]
fn without_stamps_frames_do_not_start_late() {
    let film = Rig { report: |_, _, _| None, deadline: 7.0, ..low_lag(60.0) }.run();
    assert!(film.frames.iter().all(|frame| frame.choice.is_none()));
}
