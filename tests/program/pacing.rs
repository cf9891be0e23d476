//! `--pace` and the flags that go with it, in the simulator.

use std::fs;

use serde_json::Value;

use crate::{command, figure, json, run, sim, text};

fn fps(summary: &Value) -> f64 {
    summary["display"]["frames"].as_f64().unwrap() / summary["display"]["seconds"].as_f64().unwrap()
}

#[test]
fn a_load_or_a_cap_gets_an_even_rate_whose_repeats_are_not_missed() {
    for (arguments, expected_fps) in [
        ("--pace steady --load 7:18", 60.0),
        ("--pace steady --load 3:8 --hz 144", 144.0),
        ("--pace steady --load 14:24", 30.0),
        ("--pace steady --load 5:12 --hz 144", 72.0),
        ("--max-fps 60 --hz 144", 48.0),
    ] {
        let summary = sim(&format!("--mode fixed --jitter 0 --seconds 60 {arguments}"));
        assert!((fps(&summary) / expected_fps - 1.0).abs() < 0.01, "{arguments}: {summary}");
        assert!(figure(&summary, "fixed", "judders") <= 10.0, "{arguments}: {summary}");
        assert!(summary["display"]["missed"].as_u64().unwrap() <= 10, "{arguments}: {summary}");
        assert_eq!(summary["pacing"]["pace"], "steady");
    }
}

#[test]
fn frames_below_a_variable_displays_range_keep_clear_of_its_own_refreshes() {
    for arguments in ["--vrr 40:60 --load 24:27", "--vrr 48:75 --load 19:23", "--vrr 48:144 --load 19:23"] {
        let summary = sim(&format!("--mode fixed --jitter 0 --seconds 60 --pace steady {arguments}"));
        let share = figure(&summary, "fixed", "judders") / figure(&summary, "fixed", "judged_frames");
        assert!(share < 0.05 && fps(&summary) > 23.0, "{arguments}: {summary}");
    }
}

#[test]
fn pacing_does_no_harm_on_displays_that_once_misled_it() {
    for arguments in [
        "--vrr 48:60 --load 17",
        "--vrr 48:144 --load 19",
        "--vrr 48:144 --load 7 --stamps estimate",
        "--vrr 40:60 --load 17 --stamps estimate",
        "--hz 60 --switch 10:144 --stamps estimate --advertise none",
        "--hz 144 --load 6.6 --jitter 0.1 --advertise none",
        "--hz 360 --load 2 --stamp-noise 0.5",
    ] {
        let [off, steady] =
            ["off", "steady"].map(|pace| sim(&format!("--mode fixed --seconds 20 {arguments} --pace {pace}")));
        assert!(fps(&steady) >= 0.999 * fps(&off), "{arguments}: {steady}");
        assert!(figure(&steady, "fixed", "judders") <= figure(&off, "fixed", "judders"), "{arguments}: {steady}");
    }
    let capped = sim("--mode fixed --vrr 48:144 --max-fps 24");
    assert!((fps(&capped) - 24.0).abs() < 0.1 && figure(&capped, "fixed", "judders") <= 5.0, "{capped}");
}

#[test]
fn the_gpu_and_the_ticks_cost_time_and_the_flags_say_what_the_pacer_is_told() {
    let fps_of = |arguments: &str| fps(&sim(&format!("--mode fixed --jitter 0 --seconds 10 {arguments}"))).round();
    assert_eq!(fps_of("--load 10 --gpu-load 10"), 60.0);
    assert_eq!(fps_of("--load 10 --gpu-load 10 --blocking callback"), 30.0);
    assert_eq!(fps_of("--load 10 --gpu-load 10 --depth 1"), 30.0);
    assert_eq!(fps_of("--gpu-load 25"), 40.0);
    assert_eq!(fps_of("--tick-load 9 --load 3 --stall 0:100"), 30.0);
    assert!(fps_of("--tick-load 9 --load 3 --stall 0:100 --pace steady") > 55.0);
    assert_eq!(fps_of("--present-mode mailbox --max-fps 120"), 120.0);
    assert_eq!(fps_of("--max-fps 50 --exact-cap"), 50.0);
    let judders =
        |told: &str| figure(&sim(&format!("--mode fixed --gpu-load 18:24 --pace steady{told}")), "fixed", "judders");
    assert!(judders("") < judders(" --hide-gpu-time"));
}

#[test]
fn steady_changes_nothing_while_frames_are_light() {
    let [off, steady] = ["off", "steady"].map(|pace| sim(&format!("--seconds 5 --load 2:6 --pace {pace}")));
    assert_eq!([&off["display"], &off["modes"]], [&steady["display"], &steady["modes"]]);
}

#[test]
fn input_lag_is_the_wait_for_a_tick_and_for_the_picture_to_move() {
    // Half a frame until the input is read, a frame until it is shown, and what the blend lacks of a tick.
    let summary = sim("--jitter 0 --seconds 5 --phase 0.25 --deadline 3");
    assert!((figure(&summary, "locked", "input_lag_ms") - 28.0).abs() < 0.1, "{summary}");
    assert!((figure(&summary, "fixed", "input_lag_ms") - 40.5).abs() < 0.1, "{summary}");
}

#[test]
fn low_lag_starts_late_and_holds_the_blend() {
    for (display, most) in [("--hz 60", 13.0), ("--hz 59.94", 13.0), ("--deadline 7", 20.0)] {
        let summary = sim(&format!("--mode fixed --jitter 0 --load 1 --phase 0.4 --pace low-lag {display}"));
        assert!(figure(&summary, "fixed", "input_lag_ms") < most, "{display}: {summary}");
        assert!(summary["display"]["missed"].as_u64().unwrap() <= 6, "{display}: {summary}");
    }
}

#[test]
fn low_lag_leaves_room_for_spiky_costs() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let costs: Vec<_> = (0..8000).map(|_| format!("{:.3} ms", 3.0 - 2.0 * (1.0 - random.f64()).ln())).collect();
    fs::write(folder.path().join("costs.txt"), costs.join("\n")).unwrap();

    let arguments = "sim --json --mode fixed --jitter 0 --seconds 120 --pace low-lag --load-from costs.txt";
    let summary = json(&command(arguments).current_dir(&folder).output().unwrap());
    assert!(summary["display"]["missed"].as_u64().unwrap() < 7200 / 200, "{summary}");
    assert!(figure(&summary, "fixed", "input_lag_ms") < 27.0, "{summary}");
}

#[test]
fn a_paced_recording_replays_to_the_same_summary() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in
        ["--pace low-lag --deadline 5", "--max-fps 50 --load 5:25 --vrr 30:144", "--pace steady --load 14:24"]
    {
        let in_folder = |arguments: &str| json(&command(arguments).current_dir(&folder).output().unwrap());
        let recorded = in_folder(&format!("sim --json --seconds 5 --record run.csv {arguments}"));
        assert!(recorded["pacing"]["paced_frames"].as_u64().unwrap() > 100, "{arguments}");
        assert_eq!(in_folder("replay run.csv --json"), recorded, "{arguments}");
    }
}

#[test]
fn a_captures_frame_times_are_the_work_in_order_and_again() {
    let folder = tempfile::tempdir().unwrap();
    let capture = "5.5\n5.5\n25.5\n".repeat(10);
    fs::write(folder.path().join("costs.txt"), &capture).unwrap();
    let in_folder = |arguments: &str| command(arguments).current_dir(&folder).output().unwrap();

    let summary = json(&in_folder("sim --json --jitter 0 --seconds 10 --load-from costs.txt"));
    assert!((fps(&summary) - 45.0).abs() < 0.2, "{summary}");
    let paced = json(&in_folder("sim --json --jitter 0 --seconds 10 --load-from costs.txt --pace steady"));
    assert!(fps(&paced) > 59.5, "{paced}");

    assert!(!in_folder("sim --load-from costs.txt --record costs.txt").status.success());
    assert_eq!(fs::read_to_string(folder.path().join("costs.txt")).unwrap(), capture);
}

#[test]
fn bad_values_are_refused_by_name() {
    for (arguments, flag) in [
        ("--pace fast", "--pace"),
        ("--gpu-load 9:3", "--gpu-load"),
        ("--gpu-bound", "--load-from"),
        ("--burst 1:2", "--burst"),
        ("--max-fps 0", "--max-fps"),
        ("--deadline 17", "--deadline"),
        ("--deadline 3 --vrr 30:144", "--deadline"),
        ("--load-from no-such-file", "no-such-file"),
    ] {
        let output = run(&format!("sim {arguments}"));
        assert!(!output.status.success() && text(&output.stderr).contains(flag), "{arguments}");
    }
}
