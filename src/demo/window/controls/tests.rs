//! What the commands do, without a window.

use std::time::Duration;

use clap::{Args, FromArgMatches};

use super::*;
use crate::demo::window::controls::blind::ROUNDS;

pub fn controls(flags: &str) -> Controls {
    let command = WindowArgs::augment_args(clap::Command::new("framestamp")).no_binary_name(true);
    let matches = command.try_get_matches_from(flags.split_whitespace()).unwrap();
    Controls::new(&WindowArgs::from_arg_matches(&matches).unwrap(), 1.0, fastrand::Rng::with_seed(1))
}

#[test]
fn it_opens_on_three_lanes_while_six_run() {
    let mut opened = controls("");
    assert_eq!(opened.modes_on_screen(), Mode::FIRST_SHOWN);
    assert_eq!(opened.settings_to_run().modes, Mode::WINDOW_DEFAULT);
    opened.apply(Command::AllLanes);
    assert_eq!(opened.modes_on_screen(), Mode::ALL);
    opened.apply(Command::AllLanes);
    assert_eq!(opened.modes_on_screen(), Mode::FIRST_SHOWN);

    assert_eq!(controls("--no-hud").modes_on_screen(), Mode::WINDOW_DEFAULT);
    assert_eq!(controls("--mode fixed,naive").settings_to_run().modes, [Mode::Fixed, Mode::Naive]);
}

#[test]
fn reset_undoes_everything() {
    let mut controls = controls("--speed 100 --jitter 1");
    let settings = controls.settings.clone();
    for command in [Command::Tour, Command::Pace, Command::SnapPixels, Command::Step, Command::Panel(Panel::Help)] {
        controls.apply(command);
    }
    controls.speed = 900.0;
    controls.apply(Command::Overlay);
    controls.apply(Command::Reset);
    assert_eq!((&controls.settings, controls.speed, controls.panel), (&settings, 100.0, None));
    assert!(controls.show_overlay && !controls.snap_pixels && !controls.paused);
}

#[test]
fn escape_closes_then_leaves_then_quits() {
    let mut controls = controls("--tour load");
    controls.apply(Command::Panel(Panel::Help));
    for wanted in [Command::Panel(Panel::Help), Command::Leave, Command::Quit] {
        assert_eq!(controls.escape(), wanted);
        controls.apply(wanted);
    }
}

#[test]
fn a_blind_test_gives_nothing_away_and_can_be_taken_again() {
    let mut controls = controls("--tour end");
    for wanted in [Mode::Fixed, Mode::Interpolated] {
        controls.apply(Command::Next);
        for _ in 0..ROUNDS {
            let before = controls.modes_on_screen();
            [Command::Next, Command::AllLanes, Command::Pause].into_iter().for_each(|other| controls.apply(other));
            assert!(controls.modes_on_screen() == before && !controls.paused);
            show_round(&mut controls, &[0, 1000]);
            controls.apply(Command::Pick(usize::from(before[1] == wanted)));
        }
        assert_eq!(controls.blind_score.as_ref().unwrap().picked[wanted.name()], ROUNDS);
    }
    controls.apply(Command::Leave);
    assert_eq!(controls.blind_score.as_ref().unwrap().rounds, ROUNDS);
}

#[test]
fn escape_never_ends_a_page_and_leaves_no_empty_score() {
    for flags in ["", "--no-hud", "--tour load", "--blind naive,fixed"] {
        let mut controls = controls(flags);
        controls.is_in_page = true;
        for _ in 0..3 {
            assert_ne!(controls.escape(), Command::Quit, "{flags}");
            controls.apply(controls.escape());
        }
        assert!(matches!(controls.activity, Activity::Comparing) && controls.show_overlay, "{flags}");
        assert_eq!(controls.blind_score, None);
    }
}

/// Draws a frame at each of these moments.
fn show_round(controls: &mut Controls, moments_ms: &[u64]) {
    let Activity::Blind(test) = &mut controls.activity else { panic!("no blind test") };
    moments_ms.iter().for_each(|&ms| test.shown_at(Duration::from_millis(ms).into()));
}

#[test]
fn a_double_tap_answers_one_round() {
    let mut controls = controls("--blind naive,fixed");
    let mut rounds_after_tap = |moments_ms: &[u64]| {
        show_round(&mut controls, moments_ms);
        controls.apply(Command::Pick(0));
        controls.blind_score.as_ref().unwrap().rounds
    };
    assert_eq!(rounds_after_tap(&[0, 100]), 0, "the second tap on the button that began the test");
    assert_eq!(rounds_after_tap(&[1000]), 1);
    assert_eq!(rounds_after_tap(&[1020, 1300]), 1);
    assert_eq!(rounds_after_tap(&[2000]), 2);
    assert_eq!(rounds_after_tap(&[3000]), 2, "a slow machine hears the second tap late");
}
