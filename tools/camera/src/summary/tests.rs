use serde_json::{Value, json};

use super::Summary;
use crate::clock::{self, MILLISECOND};
use crate::film::Film;
use crate::keys::Presses;
use crate::motion::Motion;
use crate::refusal::Refusal;
use crate::test_films::{WHOLE, film, scrolled_to};

/// Four pixels a refresh.
const SPEED: f64 = 240.0;

fn judge(film: &Film) -> Result<Summary, Refusal> {
    Summary::of(film, &Motion::of(film), Some(SPEED))
}

#[track_caller]
fn assert_has(summary: &Summary, expected: Value) {
    let figures = serde_json::to_value(summary).unwrap();
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(figures.get(key), Some(value), "{key} in {figures}");
    }
}

fn even(refresh: u32) -> f64 {
    4.0 * f64::from(refresh)
}

/// The picture of refresh 30 is two pixels ahead.
fn film_with_one_slip() -> Film {
    film(WHOLE, 60, |n| scrolled_to(even(n) + if n == 30 { 2.0 } else { 0.0 }))
}

/// A game that turns `delay_ms` after each press.
fn film_of_turns(delay_ms: f64) -> Film {
    let mut presses = Presses::starting_at(0);
    for ms in 0..3000 {
        presses.poll(ms * MILLISECOND);
    }
    let position = |now_ms: f64| {
        let turns = presses.times.iter().map(|&time| (now_ms - clock::to_ms(time) - delay_ms).max(0.0));
        let turned: f64 = turns.zip([-2.0, 2.0].into_iter().cycle()).map(|(ms, change)| ms * change).sum();
        (now_ms + turned) * SPEED / 1e3
    };
    let mut film = film(WHOLE, 180, |n| scrolled_to(position(f64::from(n) * 1e3 / 60.0)));
    film.presses = Some(presses.times);
    film
}

#[test]
fn even_motion_has_no_error_either_way() {
    for way in [1.0, -1.0] {
        let summary = judge(&film(WHOLE, 60, |n| scrolled_to(way * even(n)))).unwrap();
        assert_has(&summary, json!({"refreshes": 60, "repeated": 0, "late": 0, "fps": 60.0, "speed": 240.0}));
        assert_has(&summary, json!({"steady": 55, "judders": 0, "error_max_ms": 0.0, "all_judders": 0}));
        assert_eq!(summary.excess(Some(0), None), None);
    }
}

#[test]
fn a_picture_out_of_place_makes_two_judders() {
    let summary = judge(&film_with_one_slip()).unwrap();
    assert_has(&summary, json!({"judders": 2, "error_max_ms": 8.333, "error_rms_ms": 1.589}));
    assert_eq!(summary.excess(Some(2), None), None);
    assert_eq!(summary.excess(Some(1), None).unwrap(), "judders in steady refreshes: 2, over --max-judders 1");
    assert!(summary.to_string().starts_with("Judders     2 in 55 steady refreshes; 2 in all 59 pictures\n"));
}

#[test]
fn a_wrong_speed_judders_only_against_the_one_expected() {
    let film = film(WHOLE, 60, |n| scrolled_to(0.75 * even(n)));
    assert_has(&judge(&film).unwrap(), json!({"judders": 55, "speed": 180.0}));
    assert_has(&Summary::of(&film, &Motion::of(&film), None).unwrap(), json!({"judders": 0, "speed": 180.0}));
}

#[test]
fn a_missed_refresh_counts_only_among_all_pictures() {
    let film = film(WHOLE, 60, |n| scrolled_to(even(n - u32::from(n > 30))).filter(|_| n != 30));
    assert_has(&judge(&film).unwrap(), json!({"repeated": 1, "steady": 49, "judders": 0, "all_judders": 1}));
}

#[test]
fn a_program_that_is_never_steady_is_held_to_all_its_judders() {
    let uneven = judge(&film(WHOLE, 60, |n| scrolled_to(even(n) + f64::from(n % 3) * 2.0).filter(|_| n % 3 != 2)));
    let uneven = uneven.unwrap();
    assert_has(&uneven, json!({"steady": 0, "judders": 0, "error_rms_ms": null}));
    assert_eq!(uneven.excess(Some(5), None).unwrap(), "judders in all pictures: 39, over --max-judders 5");

    let half_rate = judge(&film(WHOLE, 60, |n| scrolled_to(even(n)).filter(|_| n % 2 == 0))).unwrap();
    assert_eq!(half_rate.excess(Some(0), None), None);
}

#[test]
fn the_program_is_not_blamed_when_the_camera_was_late() {
    let mut film = film_with_one_slip();
    film.exposures[29].late = true;
    assert_has(&judge(&film).unwrap(), json!({"late": 1, "steady": 49, "judders": 0}));
}

#[test]
fn a_camera_that_is_often_late_refuses() {
    let mut film = film_with_one_slip();
    film.exposures.iter_mut().step_by(6).for_each(|exposure| exposure.late = true);
    assert_eq!(judge(&film).unwrap_err(), Refusal::Busy { late: 10, refreshes: 60 });
}

#[test]
fn a_picture_that_stands_freezes_or_seldom_changes_is_refused() {
    let refusal = |show: fn(u32) -> Option<f64>| judge(&film(WHOLE, 60, |n| scrolled_to(show(n)?))).unwrap_err();
    assert_eq!(refusal(|_| Some(0.0)), Refusal::Still);
    assert_eq!(refusal(|n| (n < 20).then(|| even(n))), Refusal::Frozen { ms: 666 });
    assert_eq!(refusal(|n| (n % 10 == 0).then(|| even(n))), Refusal::TooFewPictures);
    assert_eq!(refusal(|n| (n == 59).then_some(0.0)), Refusal::TooFewPictures);
    assert_eq!(refusal(|_| None), Refusal::TooFewPictures);
}

#[test]
fn lag_is_the_delay_and_one_tick() {
    for delay_ms in [0.0, 23.0, 100.0] {
        let summary = judge(&film_of_turns(delay_ms)).unwrap();
        let lag_ms = delay_ms + 1e3 / 60.0;
        assert_eq!(summary.excess(None, Some(lag_ms + 0.1)), None);
        assert!(summary.excess(None, Some(lag_ms - 0.1)).unwrap().contains("over --max-lag"));
    }
}

#[test]
fn the_jump_of_a_turn_is_measured() {
    // It turns every 16 refreshes, with a first step of 10 px in place of 4.
    let step = |n: u32| if n.is_multiple_of(16) { 10.0 } else { 4.0 } * if n % 32 < 16 { 1.0 } else { -1.0 };
    let mut film = film(WHOLE, 160, |n| scrolled_to((0..=n).map(step).sum()));
    film.presses = Some((1..10).map(|turn| (turn * 16 - 2) * clock::period_of(60.0)).collect());
    assert_has(&judge(&film).unwrap(), json!({"turns": 7, "turn_px": 10.0, "turn_max_px": 10.0}));
}

#[test]
fn a_game_that_ignores_the_keys_or_turns_too_late_is_refused() {
    for delay_ms in [200.0, f64::INFINITY] {
        assert_eq!(judge(&film_of_turns(delay_ms)).unwrap_err(), Refusal::NoTurns, "{delay_ms}");
    }
}
