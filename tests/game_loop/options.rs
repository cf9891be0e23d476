//! The options menu.

use framestamp::{GameLoop, Rate};

use crate::rig::{Rig, Swap, fps};

#[track_caller]
fn assert_rate(hz: u32, swap: Swap, cap: u32, expected: f64, choose: fn(&mut GameLoop)) {
    let mut rig = Rig::new(hz, swap);
    rig.game.set_max_fps(Some(Rate::hz(cap)));
    choose(&mut rig.game);
    rig.run(2);
    let fps = fps(&rig.run(30));
    assert!((fps / expected - 1.0).abs() < 1e-3, "{fps}");
}

#[test]
fn a_cap_is_rounded_down_to_whole_refreshes() {
    assert_rate(144, Swap::Vsync, 60, 48.0, |_| ());
}

#[test]
fn an_exact_cap_is_met_with_vsync() {
    assert_rate(60, Swap::Vsync, 59, 59.0, |game| game.set_exact_cap(true));
}

#[test]
fn a_cap_is_met_with_vsync_off() {
    assert_rate(60, Swap::Immediate, 120, 120.0, |game| game.set_vsync(false));
    assert_rate(60, Swap::Immediate, 59, 59.0, |game| game.set_vsync(false));
}

#[test]
fn a_cap_is_met_with_variable_refresh() {
    assert_rate(144, Swap::Variable, 141, 141.0, |game| game.set_variable_refresh(true));
}

#[test]
fn a_hidden_window_whose_swap_never_waits_does_not_spin() {
    let mut rig = Rig::new(60, Swap::Vsync);
    rig.run(2);
    rig.swap = Swap::Immediate;
    rig.game.set_hidden(true);
    assert!(fps(&rig.run(10)) < 60.1);
}
