//! Loads on the GPU, told and untold.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Blocking, StampKind};

use crate::rig::Case;

/// The CPU takes 0.3 of the GPU's time.
fn gpu_bound(pace: Pace, hz: f64, least: f64, most: f64) -> Case {
    Case::new(pace, hz).cpu(0.3 * least, 0.3 * most).gpu(least, most).pipelined().seconds(30.0)
}

#[test]
fn a_gpu_whose_time_is_told_gets_the_fastest_even_rate() {
    for stamps in [StampKind::Shown, StampKind::Refresh] {
        for (hz, least, most, fps) in [(60.0, 18.0, 24.0, 30.0), (144.0, 9.0, 12.0, 72.0), (144.0, 15.0, 18.0, 48.0)] {
            let case = gpu_bound(Pace::Steady, hz, least, most).with(|machine| machine.stamps = stamps);
            case.run().after(2.0).assert_even(fps);
            assert!(case.unpaced().run().judder_share() > 0.2);
        }
    }
}

#[test]
fn an_untold_gpu_is_seen_in_the_waits_and_the_late_frames() {
    for stamps in [StampKind::Shown, StampKind::Refresh] {
        for (hz, least, most) in [(60.0, 18.0, 24.0), (144.0, 9.0, 12.0), (144.0, 15.0, 18.0)] {
            let case = gpu_bound(Pace::Steady, hz, least, most);
            let case = case.with(|machine| (machine.stamps, machine.tells_gpu_time) = (stamps, false));
            let [paced, unpaced] = [case.run(), case.unpaced().run().by_wall_clock()];
            assert!(paced.judders() * 5 < unpaced.judders(), "{stamps:?}, {hz} Hz: {paced} against {unpaced}");
            assert!(paced.fps() > 0.6 * unpaced.fps(), "{stamps:?}, {hz} Hz: {paced} against {unpaced}");
        }
    }
}

#[test]
fn with_variable_refresh_the_cpu_and_the_gpu_take_turns() {
    let film = gpu_bound(Pace::Steady, 144.0, 8.0, 14.0).variable(30.0).run().after(2.0);
    assert!(film.fps() > 52.0 && film.judder_share() < 0.01, "{film}");
}

#[test]
fn a_frame_callback_does_not_keep_the_cpu_and_the_gpu_from_overlapping() {
    Case::new(Pace::LowLag, 60.0).cpu(6.0, 6.0).gpu(11.0, 11.0).run().after(3.0).assert_even(60.0);
    Case::new(Pace::Steady, 60.0).cpu(5.0, 7.0).gpu(9.0, 12.0).run().after(2.0).assert_even(60.0);
}

#[test]
fn a_software_drivers_time_does_not_count_twice() {
    let case = Case::new(Pace::LowLag, 60.0).cpu(2.0, 2.0).gpu(2.5, 2.5);
    let film = case.with(|machine| machine.blocking = Blocking::Software).run().after(2.0);
    film.assert_even(60.0);
    assert!(film.latency() < 7.0, "{film}");
}
