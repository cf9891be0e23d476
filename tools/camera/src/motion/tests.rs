use super::Motion;
use crate::film::Film;
use crate::picture::Picture;
use crate::refusal::Refusal;
use crate::test_films::{WHOLE, WIDTH, animation, blocks, film, scrolled_to};

#[track_caller]
fn assert_moves(film: &Film, pixels: f64, tolerance: f64) {
    let motion = Motion::of(film);
    assert_eq!(motion.coherence.check(), Ok(()));
    let steps: Vec<_> = motion.pictures().skip(1).map(|(_, step)| step.pixels).collect();
    assert!(!steps.is_empty() && steps.iter().all(|step| (step - pixels).abs() < tolerance), "{pixels}: {steps:?}");
}

#[track_caller]
fn assert_not_one_piece(film: &Film) {
    let verdict = Motion::of(film).coherence.check();
    assert!(matches!(verdict, Err(Refusal::NotOnePiece { .. })), "{verdict:?}");
}

#[test]
fn a_shift_is_read_to_a_fiftieth_of_a_pixel() {
    for pixels in [0.1, 0.5, 1.0, 1.667, 4.167, -2.5, -10.3, 39.75] {
        assert_moves(&animation(WHOLE, |x, y, n| blocks(x + pixels * n, y)), pixels, 0.02);
    }
}

#[test]
fn faint_art_is_read() {
    assert_moves(&animation(WHOLE, |x, y, n| 0.2 + 0.03 * blocks(x + 2.3 * n, y)), 2.3, 0.05);
}

#[test]
fn tiles_that_repeat_are_followed() {
    let tiles = |x: f64, y| 0.5 + 0.2 * blocks(0.0, y) * (x / 18.0 * std::f64::consts::TAU + y as f64).sin();
    assert_moves(&animation(WHOLE, |x, y, n| tiles(x + 6.4 * n, y)), 6.4, 0.02);
}

#[test]
fn a_sprite_in_the_middle_and_a_small_overlay_do_no_harm() {
    let stands_still = |x: f64, y: usize| (x / WIDTH as f64 - 0.5).abs() < 0.09 || y < 2;
    assert_moves(&animation(WHOLE, |x, y, n| blocks(if stands_still(x, y) { x } else { x + 3.3 * n }, y)), 3.3, 0.02);
}

#[test]
fn layers_are_refused_together_and_read_apart() {
    for (near, far) in [(8.0, 4.0), (4.0, 3.0), (0.6, 0.3), (3.0, -3.0), (3.0, 0.0)] {
        let layers = |x, y, n| blocks(x + n * if y < 12 { far } else { near }, y);
        assert_not_one_piece(&animation(WHOLE, layers));
        assert_moves(&animation((0.5, 1.0), layers), near, 0.02);
    }
}

#[test]
fn layers_seen_through_each_other_are_refused() {
    assert_not_one_piece(&animation(WHOLE, |x, y, n| (blocks(x + 6.0 * n, y) + blocks(x + 2.0 * n, y + 99)) / 2.0));
}

#[test]
fn layers_are_refused_though_most_pictures_are_drawn_twice() {
    assert_not_one_piece(&animation(WHOLE, |x, y, n| {
        blocks(x + (n / 4.0).floor() * if y < 12 { 2.0 } else { 5.0 }, y)
    }));
}

#[test]
fn a_zoom_a_climb_noise_and_too_high_a_speed_are_refused() {
    assert_not_one_piece(&animation(WHOLE, |x, y, n| blocks((x - 100.0) * (1.0 - 0.01 * n), y)));
    assert_not_one_piece(&animation(WHOLE, |x, y, n| blocks(x + 2.0 * n, y + n as usize)));
    assert_not_one_piece(&animation(WHOLE, |x, y, n| blocks(x, y + 30 * n as usize)));
    assert_not_one_piece(&animation(WHOLE, |x, y, n| blocks(x + 90.0 * n, y)));
}

#[test]
fn a_flat_picture_is_refused() {
    let dot = || Some(Picture { width: 1, height: 1, stride: 4, bgra: vec![9; 4] });
    let blank = animation(WHOLE, |_, _, _| 0.3);
    let blinking = animation(WHOLE, |_, _, n| n % 2.0);
    let striped = animation(WHOLE, |_, y, n| blocks(n, y));
    for film in [blank, blinking, striped, film(WHOLE, 30, |_| dot())] {
        assert_eq!(Motion::of(&film).coherence.check(), Err(Refusal::Flat));
    }
}

#[test]
fn the_table_has_a_row_for_each_refresh_from_the_first_picture() {
    let film = film(WHOLE, 4, |n| scrolled_to(f64::from(n)).filter(|_| n % 2 == 1));
    let rows = "time_ns,fresh,shift_px\n16666667,1,0.0000\n33333334,0,0.0000\n50000001,1,2.0000\n";
    assert_eq!(Motion::of(&film).to_csv(), rows);
}
