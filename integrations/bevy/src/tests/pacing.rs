//! What `Pacing` does.

use std::time::Duration;

use bevy::prelude::*;

use super::display::Driver;
use super::rig::{Renderer, Rig, SETUPS};
use crate::timing::WallClock;
use crate::{Pace, Pacing, Rate};

#[test]
fn steady_is_the_default_and_evens_out_a_load() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(60), setup);
        rig.conditions().main_cost = (12.0, 22.0);
        rig.run(2);
        let steady = rig.film(8);
        assert!(steady.judder_share <= 0.03 && steady.fps > 29.0, "{setup:?}: {steady:?}");

        let off = rig.settle_and_film(Pacing::new(Pace::Off));
        assert!(off.judder_share > 0.03 && off.fps > 40.0, "{setup:?}: {off:?}");
    }
}

#[test]
fn a_load_on_the_gpu_is_evened_out_too() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(60), setup);
        rig.conditions().gpu_cost = (14.0, 24.0);
        let steady = rig.settle_and_film(Pacing::default());
        assert!(steady.judder_share <= 0.03 && steady.fps > 29.0, "{setup:?}: {steady:?}");

        let off = rig.settle_and_film(Pacing::new(Pace::Off));
        assert!(off.judder_share > 0.03, "{setup:?}: {off:?}");

        rig.conditions().gpu_cost = (6.0, 8.0);
        let light = rig.settle_and_film(Pacing::default());
        assert!(light.judder_share == 0.0 && light.fps > 59.9, "{setup:?}: {light:?}");
    }
}

#[test]
fn the_full_rate_returns_although_slow_frames_run_more_ticks() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(60), setup);
        rig.conditions().tick_cost = (8.0, 9.0);
        // Costs that vary little would be predicted by the clock, and the loop left alone.
        rig.conditions().main_cost = (5.0, 15.0);
        let heavy = rig.settle_and_film(Pacing::default());
        assert!(heavy.fps.round() == 30.0, "{setup:?}: {heavy:?}");

        rig.conditions().main_cost = (0.5, 1.5);
        let light = rig.settle_and_film(Pacing::default());
        assert!(light.fps > 59.9, "{setup:?}: {light:?}");
    }
}

#[test]
fn stages_that_overlap_keep_the_full_rate() {
    for setup in &SETUPS[..2] {
        for pace in [Pace::Steady, Pace::LowLag] {
            let mut rig = Rig::new(Rate::hz(60), *setup);
            rig.conditions().main_cost = (11.0, 13.0);
            rig.conditions().render_cost = (11.0, 13.0);
            let film = rig.settle_and_film(Pacing::new(pace));
            assert!(film.fps > 59.0, "{setup:?} {pace}: {film:?}");
        }
    }
}

#[test]
fn a_cap_fits_whole_refreshes_and_can_be_lifted() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::hz(144), setup);
        let capped = rig.settle_and_film(Pacing::default().with_max_fps(Rate::hz(60)));
        assert!(capped.judder_share == 0.0 && capped.fps.round() == 48.0, "{setup:?}: {capped:?}");

        let lifted = rig.settle_and_film(Pacing::default());
        assert!(lifted.judder_share == 0.0 && lifted.fps.round() == 144.0, "{setup:?}: {lifted:?}");
    }
}

#[test]
fn a_cap_holds_while_nothing_is_presented() {
    for renderer in [Renderer::Pipelined, Renderer::OnMainThread, Renderer::Absent] {
        let mut rig = Rig::new(Rate::hz(60), (renderer, Driver::WaitsInPresent));
        rig.conditions().skips_presents = true;
        rig.set_pacing(Pacing::default().with_max_fps(Rate::hz(50)));
        rig.run(2);
        let frames = rig.run(4);
        assert!(frames.abs_diff(200) <= 2, "{renderer:?}: {frames}");
    }
}

#[test]
fn low_lag_drains_the_queue_and_draws_the_newest_tick() {
    for setup in SETUPS {
        let mut rig = Rig::new(Rate::new(60_000, 1001).unwrap(), setup);
        let steady = rig.settle_and_film(Pacing::default());
        assert!(steady.latency_ms > 30.0, "{setup:?}: {steady:?}");

        let low = rig.settle_and_film(Pacing::new(Pace::LowLag));
        assert!(low.latency_ms < 12.0 && low.behind_tick_ms < 1.0 && low.fps > 59.4, "{setup:?}: {low:?}");
    }
}

#[test]
fn fixed_time_is_bent_only_where_that_is_allowed_and_can_help() {
    for (tick_hz, hold_overstep, is_bent) in [(60.0, true, true), (60.0, false, false), (64.0, true, false)] {
        let mut rig = Rig::new(Rate::new(60_000, 1001).unwrap(), SETUPS[0]);
        rig.app.insert_resource(Time::<Fixed>::from_hz(tick_hz));
        rig.settle_and_film(Pacing { hold_overstep, ..Pacing::new(Pace::LowLag) });

        let game = rig.app.world().resource::<Time<Virtual>>().elapsed();
        let fixed = rig.app.world().resource::<Time<Fixed>>();
        let bend = game.abs_diff(fixed.elapsed() + fixed.overstep());
        assert_eq!(bend > Duration::from_millis(1), is_bent, "{tick_hz} Hz: {bend:?}");
        assert!(bend < game / 200);
    }
}

#[test]
fn a_paused_game_stands_still_under_low_lag() {
    let mut rig = Rig::new(Rate::hz(60), SETUPS[0]);
    rig.set_pacing(Pacing::new(Pace::LowLag));
    rig.run(1);
    rig.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let before = *rig.app.world().resource::<Time<Fixed>>();
    rig.run(1);
    let after = rig.app.world().resource::<Time<Fixed>>();
    assert_eq!((after.elapsed(), after.overstep()), (before.elapsed(), before.overstep()));
}

#[test]
fn without_focus_time_keeps_its_speed_and_the_full_rate_returns() {
    for pace in [Pace::Steady, Pace::LowLag] {
        let mut rig = Rig::new(Rate::hz(144), SETUPS[0]);
        rig.set_pacing(Pacing::new(pace));
        rig.run(2);

        // Without focus, Bevy starts frames from a 60 Hz timer.
        let start = rig.clock.now();
        let elapsed_at_start = rig.real_time().elapsed();
        for frame in 1..=300 {
            rig.clock.sleep_until(start + Rate::hz(60).span_of(frame));
            rig.app.update();
        }
        for passed in [rig.clock.now().since(start), rig.real_time().elapsed() - elapsed_at_start] {
            assert!(passed.abs_diff(Duration::from_secs(5)) < Duration::from_millis(100), "{pace}: {passed:?}");
        }

        let film = rig.settle_and_film(Pacing::new(pace));
        assert!(film.fps > 143.0, "{pace}: {film:?}");
    }
}
