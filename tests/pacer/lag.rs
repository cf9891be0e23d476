//! Starting late: the deadline is found, kept, and given up where it cannot be kept.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Blocking, StampKind};

use crate::rig::{Case, ms};

fn low_lag(hz: f64) -> Case {
    Case::new(Pace::LowLag, hz)
}

#[test]
fn a_light_frame_starts_just_before_its_refresh() {
    for hz in [60.0, 59.94, 144.0] {
        let film = low_lag(hz).run().after(2.0);
        film.assert_even(hz);
        assert!(film.latency() < 4.5, "{film}");
    }
}

#[test]
fn a_deadline_is_learnt_from_a_few_misses_and_remembered() {
    for (deadline, queue, stamp_delay) in [(3.0, 0, 0.0), (7.0, 0, 0.0), (7.0, 0, 34.0), (6.7, 2, 0.0)] {
        let case = low_lag(60.0).seconds(60.0).with(|machine| {
            machine.deadline = ms(deadline);
            machine.queue = queue;
            machine.stamp_delay = ms(stamp_delay);
        });
        let film = case.run().after(2.0);
        assert!(film.latency() < deadline + 16.7 * queue as f64 + 5.0 && film.judders() <= 4, "{deadline}: {film}");
    }
}

#[test]
fn a_full_queue_is_drained() {
    let case = low_lag(60.0).pipelined().with(|machine| {
        machine.blocking = Blocking::MidFrame;
        machine.render_thread = Some(ms(2.0));
    });
    let film = case.run().after(2.0);
    film.assert_even(60.0);
    assert!(film.latency() < 7.0, "{film}");
    assert!(case.unpaced().run().latency() > 45.0);
}

#[test]
fn oversleeping_and_the_gpu_are_allowed_for() {
    let gpu = low_lag(60.0).gpu(3.0, 8.0);
    let untold = gpu.clone().with(|machine| machine.tells_gpu_time = false);
    for case in [low_lag(60.0).with(|machine| machine.oversleep = ms(2.0)), gpu, untold] {
        let film = case.run().after(2.0);
        assert!(film.fps() > 59.6 && film.latency() < 14.0, "{film}");
    }
}

#[test]
fn without_stamps_frames_do_not_start_late() {
    assert!(low_lag(60.0).with(|machine| machine.stamps = StampKind::None).run().is_left_to_vsync());
}

#[test]
fn a_variable_display_with_a_queue_keeps_its_rate() {
    let film = low_lag(144.0).variable(48.0).with(|machine| machine.queue = 1).run();
    assert!(film.fps() > 143.5 && film.judders() <= 5, "{film}");
}
