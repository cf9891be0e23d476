//! Caps on the frame rate.

use framestamp::Pace;
use framestamp::demo::sources::sim::{Presentation, StampKind};

use crate::rig::Case;

fn capped(hz: f64, cap: f64) -> Case {
    Case::new(Pace::Off, hz).cap(cap)
}

#[test]
fn a_cap_is_fitted_to_whole_refreshes() {
    for (hz, cap, fps) in
        [(144.0, 60.0, 48.0), (120.0, 60.0, 60.0), (60.05, 60.0, 60.05), (60.0, 200.0, 60.0), (60.0, 4.0, 4.0)]
    {
        capped(hz, cap).run().after(3.0).assert_even(fps);
    }
}

#[test]
fn a_cap_is_met_exactly_with_variable_refresh() {
    capped(144.0, 60.0).variable(48.0).run().after(2.0).assert_even(60.0);
    let told = capped(144.0, 141.0).variable(48.0).with(|machine| machine.tells_variable_refresh = true);
    told.with(|machine| machine.stamps = StampKind::Refresh).run().after(1.0).assert_even(141.0);
}

#[test]
fn an_exact_cap_and_one_without_vsync_are_met_within_a_thousandth() {
    for (hz, cap) in [(60.0, 59.0), (144.0, 60.0), (60.0, 120.0), (144.0, 141.0)] {
        let without_vsync = capped(hz, cap).with(|machine| machine.presentation = Presentation::Mailbox);
        let exact = capped(hz.max(cap + 1.0), cap).with(|machine| machine.exact_cap = true);
        for case in [without_vsync, exact] {
            let fps = case.run().loop_fps();
            assert!((fps / cap - 1.0).abs() < 0.001, "{fps}, not {cap}: {case:?}");
        }
    }
}

#[test]
fn a_cap_holds_from_the_first_frame_whatever_is_known() {
    for stamps in [StampKind::Shown, StampKind::Refresh, StampKind::None] {
        for presentation in [Presentation::Fifo, Presentation::Mailbox] {
            let film = capped(144.0, 60.0).with(|machine| {
                machine.stamps = stamps;
                machine.presentation = presentation;
                machine.claims_vsync = Some(true);
            });
            let film = film.run();
            assert!(film.between(0.0, 0.5).begun.len() <= 31 && film.loop_fps() <= 60.01, "{stamps:?}: {film}");
        }
    }
}

#[test]
fn a_capped_loop_leaves_time_for_a_gpu_that_it_cannot_see() {
    for tells_gpu_time in [true, false] {
        let case = capped(120.0, 60.0).gpu(5.0, 9.0).pipelined();
        let case = case.with(|machine| (machine.stamps, machine.tells_gpu_time) = (StampKind::Refresh, tells_gpu_time));
        case.run().after(1.0).assert_even(60.0);
    }
}

#[test]
fn a_light_capped_frame_starts_no_earlier_than_it_must() {
    let film = capped(60.0, 30.0).run().after(1.0);
    assert!(film.latency() < 21.0, "{film}");
}
