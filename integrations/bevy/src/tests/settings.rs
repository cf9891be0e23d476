//! What a game's options menu changes, in `Pacing` and in its window.

use bevy::prelude::*;
use bevy::window::{Monitor, OnMonitor, PresentMode, PrimaryWindow, WindowOccluded};

use super::display::{Film, Refresh};
use super::rig::{Rig, SETUPS};
use super::windows::new_handle;
use crate::timing::Timing;
use crate::{Pace, Pacing, Rate};

/// Opens a window on a monitor that advertises the display's rate.
fn open_window(rig: &mut Rig) -> Entity {
    let monitor = Monitor {
        name: None,
        physical_height: 1080,
        physical_width: 1920,
        physical_position: IVec2::ZERO,
        refresh_rate_millihertz: Some((rig.conditions().display.rate.as_hz() * 1e3) as u32),
        scale_factor: 1.0,
        video_modes: Vec::new(),
    };
    let world = rig.app.world_mut();
    let monitor = world.spawn(monitor).id();
    world.spawn((Window::default(), new_handle().0, PrimaryWindow, OnMonitor(monitor))).id()
}

fn window(rig: &mut Rig, window: Entity) -> Mut<'_, Window> {
    rig.app.world_mut().get_mut(window).unwrap()
}

fn meets(film: &Film, cap: u32) -> bool {
    (film.fps / f64::from(cap) - 1.0).abs() < 0.001
}

fn film_cap(rig: &mut Rig, pacing: Pacing, cap: u32) -> Film {
    rig.set_pacing(pacing.with_max_fps(Rate::hz(cap)));
    rig.run(2);
    rig.film(20)
}

#[test]
fn with_vsync_off_only_a_cap_holds_the_game() {
    let modes = [PresentMode::AutoNoVsync, PresentMode::Immediate, PresentMode::Mailbox];
    for (setup, mode) in SETUPS.into_iter().zip(modes.into_iter().cycle()) {
        let mut rig = Rig::new(Rate::hz(60), setup);
        let entity = open_window(&mut rig);
        rig.run(2);
        rig.conditions().display.refresh = Refresh::VsyncOff;
        window(&mut rig, entity).present_mode = mode;
        for pace in [Pace::Steady, Pace::LowLag] {
            rig.set_pacing(Pacing::new(pace));
            let free = rig.film(2);
            assert!(free.fps > 350.0, "{setup:?} {mode:?} {pace}: {free:?}");
        }
        for cap in [120, 59] {
            let capped = film_cap(&mut rig, Pacing::default(), cap);
            assert!(meets(&capped, cap), "{setup:?} {mode:?} {cap}: {capped:?}");
        }

        rig.conditions().display.refresh = Refresh::Fixed;
        window(&mut rig, entity).present_mode = PresentMode::AutoVsync;
        let synced = rig.settle_and_film(Pacing::default());
        assert!(meets(&synced, 60) && synced.judder_share == 0.0, "{setup:?}: {synced:?}");
    }
}

#[test]
fn an_exact_cap_is_not_fitted_to_the_display() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(60), setup);
        open_window(&mut rig);
        let exact = film_cap(&mut rig, Pacing { exact_cap: true, ..default() }, 59);
        assert!(meets(&exact, 59), "{setup:?}: {exact:?}");
        let fitted = film_cap(&mut rig, Pacing::default(), 59);
        assert!(meets(&fitted, 30), "{setup:?}: {fitted:?}");
    }
}

#[test]
fn a_variable_display_takes_any_cap_although_no_stamp_shows_it() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(144), setup);
        open_window(&mut rig);
        rig.conditions().display.refresh = Refresh::Variable;
        rig.conditions().gives_stamps = false;
        let film = film_cap(&mut rig, Pacing { variable_refresh: true, ..default() }, 141);
        assert!(meets(&film, 141) && film.judder_share < 0.01, "{setup:?}: {film:?}");
    }
}

#[test]
fn each_way_of_hiding_holds_a_game_that_presents_nothing_and_can_be_undone() {
    let ways: [fn(&mut Rig, Entity, bool); 4] = [
        |rig, entity, hidden| window(rig, entity).visible = !hidden,
        |rig, entity, hidden| window(rig, entity).resolution = if hidden { (0, 0) } else { (640, 480) }.into(),
        |rig, window, occluded| _ = rig.app.world_mut().write_message(WindowOccluded { window, occluded }),
        |rig, _, hidden| rig.set_pacing(Pacing { hidden, ..default() }),
    ];
    for (setup, hide) in SETUPS.into_iter().zip(ways) {
        let mut rig = Rig::new(Rate::hz(60), setup);
        let entity = open_window(&mut rig);
        // With vsync off, nothing else would hold it.
        rig.conditions().display.refresh = Refresh::VsyncOff;
        window(&mut rig, entity).present_mode = PresentMode::AutoNoVsync;
        rig.run(1);
        for (hidden, frames) in [(true, 110..=125), (false, 700..=2000)] {
            hide(&mut rig, entity, hidden);
            rig.conditions().skips_presents = hidden;
            let ran = rig.run(2);
            assert!(frames.contains(&ran), "{setup:?} {hidden}: {ran}");
        }
    }
}

#[test]
fn with_pacing_off_an_invisible_window_does_not_slow_the_game() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[2]);
    let entity = open_window(&mut rig);
    window(&mut rig, entity).visible = false;
    rig.conditions().skips_presents = true;
    rig.set_pacing(Pacing::new(Pace::Off));
    assert!(rig.run(1) > 350);
}

#[test]
fn another_windows_state_does_not_count() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
    open_window(&mut rig);
    let other = Window { visible: false, present_mode: PresentMode::Immediate, ..default() };
    let window = rig.app.world_mut().spawn((other, new_handle().0)).id();
    rig.app.world_mut().write_message(WindowOccluded { window, occluded: true });
    rig.app.update();
    let pacer = rig.app.world().resource::<Timing>().pacer();
    assert_eq!((pacer.hidden(), pacer.vsync(), pacer.advertised_rate()), (false, true, Some(Rate::hz(60))));
}
