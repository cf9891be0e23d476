//! The two published bugs and the four surprises, on the simulated display.

use serde_json::json;

use crate::{figure, run, sim, text};

#[test]
fn a_timer_that_forgets_its_overshoot_fires_late_every_time() {
    let arguments = "--tick-hz 10 --hz 62.5 --jitter 0 --seconds 15.9";
    let output = run(&format!("sim {arguments} --mode naive --log-ticks"));
    let lines: Vec<_> = text(&output.stderr).lines().collect();
    assert_eq!(lines.len(), 141);
    assert!(lines.iter().all(|line| line.contains("elapsed 112.000 ms")));
    assert_eq!(lines[9], "naive: elapsed 112.000 ms, total drift -120.000 ms, count 10");
    assert_eq!(figure(&sim(arguments), "compensated", "ticks"), 158.0);
}

#[test]
fn the_cocos2d_timer_drifts_and_its_cure_does_not() {
    for load in [0, 30] {
        let summary = sim(&format!("--scenario cocos2d --load {load}"));
        assert!(figure(&summary, "naive", "ticks") < 155.0, "{summary}");
        assert!((figure(&summary, "compensated", "ticks") - 159.0).abs() <= 1.0, "{summary}");
    }
}

#[test]
fn the_rpg_maker_loop_judders_and_its_cure_does_not() {
    let summary = sim("--scenario rpg-maker");
    let frames_with = |ticks: &str| summary["modes"]["accumulator"]["ticks_per_frame"][ticks].as_u64().unwrap();
    assert!(frames_with("0") > 100 && frames_with("2") > 100, "{summary}");
    assert_eq!(summary["modes"]["frame-stamp"]["ticks_per_frame"], json!({"1": 3600}));

    let output = run("sim --scenario rpg-maker --log-irregular");
    let lines: Vec<_> = text(&output.stderr).lines().collect();
    assert_eq!(lines.len() as u64, frames_with("0") + frames_with("2"));
    assert!(lines.iter().all(|line| line.starts_with("accumulator: frame ")));
}

#[test]
fn the_phase_decides_whether_the_accumulator_judders() {
    let judders =
        |phase| figure(&sim(&format!("--mode accumulator --jitter 2 --phase {phase}")), "accumulator", "judders");
    assert!(judders(0.0) > 100.0);
    assert_eq!(judders(0.5), 0.0);
}

#[test]
fn what_looks_like_a_bug_is_explained() {
    let summary = sim("--hz 144");
    assert!(figure(&summary, "naive", "error_rms_ms") < figure(&summary, "frame-stamp", "error_rms_ms"));
    let (at_60, at_144) = (run("sim --tick-hz 62"), run("sim --hz 144"));
    assert!(
        text(&at_60.stdout).contains("compensated   slow: it ticks once a frame at most"),
        "{}",
        text(&at_60.stdout)
    );
    for words in ["naive runs 20.0% slow", "frame-stamp   judders: ticks do not fit", "right speed: fixed"] {
        assert!(text(&at_144.stdout).contains(words), "{words}");
    }
}
