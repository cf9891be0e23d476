//! The mode that draws a predicted tick.

use crate::{command, figure, json, sim};

#[test]
fn it_is_as_smooth_as_fixed_and_a_tick_sooner() {
    for (display, tick_ms) in [("--hz 144", 1e3 / 60.0), ("--hz 60", 1e3 / 60.0), ("--hz 75 --tick-hz 20", 50.0)] {
        let summary = sim(&format!("--mode fixed,ahead --seconds 10 {display}"));
        let gain = |key| figure(&summary, "fixed", key) - figure(&summary, "ahead", key);
        for key in ["ticks", "judders", "error_rms_ms", "drift_ms"] {
            assert!(gain(key).abs() < 1e-6, "{display}, {key}: {summary}");
        }
        assert!((gain("latency_ms") - tick_ms).abs() < 1e-6, "{display}: {summary}");
    }
}

#[test]
fn on_a_fast_display_it_has_at_most_seven_tenths_of_the_lag() {
    let summary = sim("--mode fixed,ahead --seconds 10 --hz 144 --pace low-lag");
    let [fixed, ahead] = ["fixed", "ahead"].map(|mode| figure(&summary, mode, "input_lag_ms"));
    assert!(0.0 < ahead && ahead <= 0.7 * fixed, "{summary}");
}

#[test]
fn a_released_recording_can_be_replayed_with_it() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recording-v1.csv");
    let summary = json(&command("replay --json --mode fixed,ahead").arg(sample).output().unwrap());
    // Its ticks are 10 ms long.
    assert_eq!(figure(&summary, "fixed", "latency_ms") - figure(&summary, "ahead", "latency_ms"), 10.0, "{summary}");
}
