//! The rate that the clock reports is the display's, or none.

use framestamp::{Placement, Rate, RefreshGrid, Stamp};

use crate::rig::{Run, at};

const COMMON: [u32; 10] = [30, 50, 60, 75, 90, 120, 144, 165, 240, 360];

fn next_refresh(hz: f64) -> impl Fn(f64) -> Option<f64> {
    move |end| Some((end * hz / 1e3).ceil() * 1e3 / hz)
}

#[test]
fn every_change_between_common_rates_costs_few_judders_and_ends_on_the_new_rate() {
    let changes = COMMON.into_iter().flat_map(|from| COMMON.map(|to| (from, to))).filter(|(from, to)| from != to);
    for (from, to) in changes {
        for claims in [false, true] {
            let mut run = Run::new();
            for hz in [from, to] {
                if claims {
                    run.claim(hz);
                }
                run.steady(hz.into(), 200);
            }
            let outcome = run.play();
            let case = format!("{from} to {to} Hz, claims {claims}");
            assert!(outcome.judders(..) <= 15, "{case}: {}", outcome.judders(..));
            // Without a claim, half the rate looks like every second refresh missed.
            let expected = if from % to == 0 && !claims { from } else { to };
            assert_eq!(outcome.hz.map(f64::round), Some(expected.into()), "{case}");
        }
    }
}

#[test]
fn a_claim_tells_half_rate_from_a_slower_display() {
    for (claim, expected) in [(120, 120.0), (240, 240.0), (60, 60.0), (144, 60.0), (30, 60.0)] {
        let outcome = Run { jitter: 1.5, ..Run::new() }.claim(claim).steady(60.0, 300).play();
        assert_eq!((outcome.hz.map(f64::round), outcome.judders(10..)), (Some(expected), 0), "claims {claim} Hz");
    }
}

#[test]
fn frames_of_about_the_same_cost_are_no_display() {
    for frame_ms in [(7.0, 18.0), (9.0, 10.0), (9.8, 10.2), (4.9, 5.1), (2.0, 2.5), (0.9, 1.1)] {
        let mut run = Run::new();
        run.unpaced(frame_ms, 5000, Some);
        for outcome in [run.play(), run.play_without_stamps()] {
            assert!(outcome.frames_with_a_rate < 500, "{frame_ms:?}: {}", outcome.frames_with_a_rate);
        }
    }
}

#[test]
fn a_frame_cap_is_not_taken_for_the_display() {
    let mut run = Run::new();
    run.unpaced((10.0, 10.0), 500, next_refresh(60.0));
    assert_eq!(run.play().hz.map(f64::round), Some(60.0));
    run.claims.push((0, Rate::hz(60)));
    assert_eq!(run.play_without_stamps().hz, None);
    let refreshes =
        run.play_with(|_, frame| Vec::from_iter(frame.shown.map(|shown| (shown, Stamp::Refresh { at: at(shown) }))));
    assert_eq!(refreshes.hz.map(f64::round), Some(60.0));
}

#[test]
fn a_slow_game_shows_the_rate_of_a_fast_display() {
    let outcome = Run::new().unpaced((25.0, 36.0), 300, next_refresh(240.0)).play();
    assert_eq!(outcome.hz.map(f64::round), Some(240.0));
}

#[test]
fn whole_milliseconds_confirm_a_rate_as_soon_as_exact_times_do() {
    for hz in [60.0, 143.86, 144.0, 165.0] {
        let mut grid = RefreshGrid::new();
        for refresh in 0..600 {
            grid.add(at((f64::from(refresh) * 1e3 / hz).floor()));
            assert!(refresh < 60 || grid.hz().is_some_and(|found| (found - hz).abs() < 0.5), "{hz} Hz at {refresh}");
        }
    }
}

/// A grid that has been given these instants, in milliseconds, and how many times it started anew.
fn grid_of(instants: impl Iterator<Item = f64>) -> (RefreshGrid, usize) {
    let mut grid = RefreshGrid::new();
    let placements: Vec<_> = instants.map(|ms| grid.add(at(ms))).collect();
    (grid, placements.into_iter().filter(|&placement| placement == Placement::OnNewGrid).count())
}

#[test]
fn noisy_stamps_across_a_change_do_not_give_a_common_multiple() {
    for seed in 0..40 {
        let mut noise = fastrand::Rng::with_seed(seed);
        let old = (0..50).map(|refresh| f64::from(refresh) * 1e3 / 90.0);
        let new = (0..100).map(|refresh| 50e3 / 90.0 + f64::from(refresh) * 1e3 / 60.0);
        let (grid, _) = grid_of(old.chain(new).map(|ms| ms + 0.3 * noise.f64()));
        assert_eq!(grid.hz().map(f64::round), Some(60.0), "seed {seed}");
    }
}

#[test]
fn eight_noisy_stamps_are_enough_to_predict_by() {
    let (grid, _) = grid_of([0.0, 10.5, 20.1, 30.4, 40.0, 50.5, 60.2, 70.4].into_iter());
    assert!(grid.next_after(at(75.0)).is_some_and(|next| at(79.5) < next && next < at(81.0)));
}

#[test]
fn a_burst_of_late_stamps_ends_on_the_same_grid() {
    let lateness =
        |refresh: u8| [3.0, 6.5, 2.5, 4.0, 7.0].get(usize::from(refresh.wrapping_sub(200))).copied().unwrap_or(0.0);
    let (grid, grids) = grid_of((0..215).map(|refresh| f64::from(refresh) * 10.0 + lateness(refresh)));
    assert_eq!((grid.hz().map(f64::round), grids), (Some(100.0), 1));
}

#[test]
fn a_display_whose_clock_is_being_slewed_keeps_its_rate() {
    let slew = |refresh: f64| 0.2 * (refresh / 100.0).sin();
    let (grid, _) = grid_of((0..2000).map(f64::from).map(|refresh| refresh * 10.0 + slew(refresh)));
    assert_eq!(grid.hz().map(f64::round), Some(100.0));
}

#[test]
fn the_steps_of_a_coarse_clock_are_not_taken_for_refreshes() {
    for seed in 0..30 {
        let mut wobble = fastrand::Rng::with_seed(seed);
        let (grid, _) =
            grid_of((0..600).map(|refresh| (f64::from(refresh) * 1e3 / 165.0 + 2.5 * wobble.f64()).floor()));
        assert_eq!(grid.hz().map(f64::round), Some(165.0), "seed {seed}");
    }
}
