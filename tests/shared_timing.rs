//! Replays the recordings in `../shared/inputs/timing`, which model what each system's stamps do.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

fn replay(name: &str) -> Value {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/inputs/timing").join(name);
    let output = Command::new(env!("CARGO_BIN_EXE_framestamp")).args(["replay", "--json"]).arg(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn figure(summary: &Value, mode: &str, key: &str) -> f64 {
    summary["modes"][mode][key].as_f64().unwrap()
}

#[test]
fn game_time_stays_near_when_stamps_stop_and_the_loop_runs_free() {
    let summary = replay("stamps_stop_loop_runs_free.csv");
    assert!(figure(&summary, "fixed", "drift_ms").abs() <= 100.0, "{summary}");
}

#[test]
fn fixed_is_no_worse_where_only_shown_frames_are_stamped() {
    let summary = replay("vsync_off_no_discards.csv");
    let error = |mode| figure(&summary, mode, "error_rms_ms");
    assert!(error("fixed") <= 1.1 * error("interpolated"), "{summary}");
}

#[test]
fn a_drag_is_one_stall() {
    let summary = replay("window_dragged.csv");
    assert_eq!([&summary["display"]["stalls"], &summary["display"]["missed"]], [1, 0]);
    for mode in ["accumulator", "interpolated", "smoothed", "fixed"] {
        assert!((figure(&summary, mode, "speed_percent") - 100.0).abs() < 1.0, "{summary}");
    }
}

#[test]
fn frames_that_dxgi_did_not_sample_are_not_missed() {
    assert_eq!(replay("dxgi_sampled.csv")["display"]["missed"], 41);
}

#[test]
fn a_stamp_for_every_second_refresh_gives_the_whole_rate() {
    let summary = replay("every_second_refresh.csv");
    assert_eq!(summary["display"]["hz"].as_f64().unwrap().round(), 120.0);
    assert!(figure(&summary, "fixed", "judged_frames") > 1190.0, "{summary}");
}

#[test]
fn coarse_stamps_of_a_perfect_display_are_no_judder() {
    let summary = replay("coarse_refresh_stamps.csv");
    assert!(figure(&summary, "fixed", "judders") <= 10.0, "{summary}");
}

#[test]
fn stamps_rounded_to_a_millisecond_give_the_displays_rate() {
    let summary = replay("rounded_stamps_165.csv");
    assert_eq!(summary["display"]["hz"].as_f64().unwrap().round(), 165.0);
    assert!(figure(&summary, "fixed", "judders") <= 20.0, "{summary}");
}
