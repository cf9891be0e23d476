//! `fixed` against the textbook loop, on every kind of simulated display.

use framestamp::{FrameLog, Rate, Stamp, Timestamp};
use serde_json::{Value, json};

use crate::{figure, sim};

fn both(arguments: &str) -> Value {
    sim(&format!("--mode interpolated,fixed {arguments}"))
}

#[test]
fn fixed_has_a_fraction_of_the_error_at_every_rate() {
    for hz in [50.0, 59.94, 60.0, 75.0, 120.0, 144.0, 165.0, 240.0, 360.0] {
        let cases = [("--queue 0", 0.1), ("--queue 2", 0.1), ("--stamps estimate", 0.2)];
        for (case, share) in cases.into_iter().take(if hz <= 240.0 { 3 } else { 2 }) {
            let summary = both(&format!("--hz {hz} --jitter 2 --stamp-noise 0.05 {case}"));
            let error = |mode| figure(&summary, mode, "error_rms_ms");
            assert!(error("fixed") <= share * error("interpolated"), "{case}: {summary}");
            assert!(figure(&summary, "fixed", "drift_ms").abs() < 1e3 / hz, "{case}: {summary}");
            assert!((summary["display"]["hz"].as_f64().unwrap() - hz).abs() < 0.001, "{case}: {summary}");
        }
    }
}

#[test]
fn frame_stamp_slips_only_when_a_slip_is_due() {
    for noise in [0.0, 0.05] {
        let ticks = |hz| {
            let summary = sim(&format!("--mode frame-stamp --hz {hz} --seconds 100 --jitter 2 --stamp-noise {noise}"));
            summary["modes"]["frame-stamp"]["ticks_per_frame"].clone()
        };
        assert_eq!([ticks("59.94"), ticks("60")], [json!({"1": 5988, "2": 6}), json!({"1": 6000})]);
    }
}

#[test]
fn fixed_is_no_worse_where_there_is_nothing_to_gain() {
    let quiet = ["60", "144"].map(|hz| ["0", "7:18"].map(|load| format!("--hz {hz} --jitter 0 --load {load}")));
    for case in quiet.as_flattened().iter().map(String::as_str).chain(["--vrr 48:144 --load 7:18 --jitter 2"]) {
        for stamps in ["auto", "estimate"] {
            let summary = both(&format!("{case} --stamps {stamps}"));
            let error = |mode| figure(&summary, mode, "error_mean_ms");
            assert!(error("fixed") <= 1.05 * error("interpolated") + 0.01, "{case} {stamps}: {summary}");
            assert_eq!(summary["display"]["steady"], !case.contains("vrr"), "{case}");
        }
    }
}

#[test]
fn a_switch_or_a_stall_costs_few_judders() {
    for case in ["--hz 60 --switch 20:144", "--hz 144 --switch 20:60", "--stall 20:100", "--hz 144 --stall 20:3000"] {
        for (queue, allowed) in [(0, 10.0), (2, 15.0)] {
            let summary = both(&format!("{case} --jitter 2 --queue {queue}"));
            assert!(figure(&summary, "fixed", "judders") <= allowed, "{case}: {summary}");
        }
    }
}

#[test]
fn a_change_of_rate_ends_on_the_new_one() {
    for (from, to) in [(240, 144), (360, 50), (120, 60), (30, 360), (30, 90), (165, 144)] {
        for queue in [0, 2] {
            let summary = both(&format!("--hz {from} --switch 5:{to} --jitter 2 --queue {queue} --seconds 10"));
            assert!(figure(&summary, "fixed", "judders") <= 15.0, "{summary}");
            assert!((summary["display"]["hz"].as_f64().unwrap() - f64::from(to)).abs() < 0.01, "{summary}");
        }
    }
}

#[test]
fn fixed_does_not_run_ahead() {
    for case in ["--vrr 48:144 --load 7:18 --seed 5 --seconds 2.4", "--hz 240 --clock-res 25 --seconds 10"] {
        let summary = both(case);
        assert!(figure(&summary, "fixed", "drift_ms").abs() < 30.0, "{case}: {summary}");
    }
}

#[test]
fn fixed_wins_where_the_loop_runs_free() {
    for load in ["2:3", "7:7.5", "12:13"] {
        let summary =
            both(&format!("--hz 120 --present-mode mailbox --queue 2 --jitter 0.2 --load {load} --seconds 20"));
        let error = |mode| figure(&summary, mode, "error_mean_ms");
        assert!(error("fixed") < 0.7 * error("interpolated"), "{load}: {summary}");
    }
}

#[test]
fn replay_judges_a_games_log_by_its_stamps() {
    let mut log = FrameLog::new();
    let mut text = log.advertised_rate(Some(Rate::hz(100))).to_string();
    for frame in 500..700 {
        let refresh = frame + u64::from(frame >= 600);
        text += &log.frame(frame, Timestamp::from_nanos(refresh * 10_000_000 - 8_000_000)).to_string();
        text += &log.stamp(Stamp::Shown { frame, at: Timestamp::from_nanos(refresh * 10_000_000) }).to_string();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let summary = crate::json(&crate::command("replay --json").arg(file.path()).output().unwrap());
    let display = ["source", "evidence", "frames", "missed"].map(|key| summary["display"][key].clone());
    assert_eq!(display, [json!("game"), json!("shown"), json!(200), json!(1)]);
}

#[test]
fn one_missed_refresh_is_counted_and_costs_two_judders() {
    for queue in 0..=3 {
        let summary = both(&format!("--stall 20:17 --jitter 2 --queue {queue}"));
        assert_eq!((&summary["display"]["missed"], figure(&summary, "fixed", "judders")), (&json!(1), 2.0));
    }
    let halved = both("--load 20 --seconds 10");
    assert_eq!((&halved["display"]["missed"], halved["display"]["hz"].as_f64().unwrap().round()), (&json!(300), 60.0));
}

#[test]
fn a_long_stall_is_dropped_and_not_caught_up() {
    let summary = both("--stall 20:1000 --jitter 2");
    assert_eq!(summary["display"]["stalls"], 1);
    let dropped = figure(&summary, "fixed", "dropped_ms");
    assert!(
        (dropped - 766.7).abs() < 1.0 && (figure(&summary, "fixed", "drift_ms") + dropped).abs() < 3.0,
        "{summary}"
    );
    let busy_frames = summary["modes"]["fixed"]["ticks_per_frame"].as_object().unwrap().iter();
    let busy_frames = busy_frames.filter(|(ticks, _)| ticks.parse::<u32>().unwrap() > 2);
    assert_eq!(Vec::from_iter(busy_frames), [(&"15".to_owned(), &json!(1))]);
}

#[test]
fn latency_is_the_wait_for_the_screen_and_the_lag_of_blending() {
    let summary = sim("--hz 100 --tick-hz 100 --jitter 0 --queue 1 --seconds 5");
    assert_eq!(["locked", "accumulator", "fixed"].map(|mode| figure(&summary, mode, "latency_ms")), [20.0, 20.0, 30.0]);
}
