//! When a loop is called fast or slow.

use super::*;

const SOUND: [&str; 5] = ["accumulator", "frame-stamp", "interpolated", "snapped", "fixed"];

#[track_caller]
fn assert_none_is_called_fast_or_slow(text: &str) {
    let is_called = |mode: &&str| text.contains(&format!("{mode} runs ")) && !text.contains(&format!("{mode} runs at"));
    assert!(
        !SOUND.iter().any(is_called) && !text.contains("it loses time") && !text.contains("it gains time"),
        "{text}"
    );
}

#[test]
fn a_slow_machine_is_no_evidence_of_a_wrong_speed() {
    let folder = Folder::new();
    for (seed, seconds) in [0.3, 0.6, 1.0, 1.5, 2.0, 3.0, 5.0].repeat(2).into_iter().enumerate() {
        for load in ["10:60", "40:200 --queue 2", "20:90 --stamps estimate"] {
            let arguments = format!("sim --mode {} --seconds {seconds} --seed {seed} --load {load}", SOUND.join(","));
            assert_none_is_called_fast_or_slow(&folder.succeed(&arguments).output);
        }
    }
    assert_says(&folder.succeed("sim --seconds 2 --load 10:60").output, &["naive runs"]);
}

#[test]
fn a_late_last_frame_makes_no_loop_slow() {
    let text = rows("CPUStartTime,DisplayLatency", |frame| {
        format!("{},{}", on_time(frame), if frame == 599 { 220 } else { 20 })
    });
    let folder = Folder::with("c.csv", text);
    assert_none_is_called_fast_or_slow(&folder.succeed("replay c.csv").output);
    let speed = folder.json("replay c.csv")["modes"]["interpolated"]["speed_percent"].as_f64().unwrap();
    assert!((speed - 100.0).abs() < 0.01, "{speed}");
}

#[test]
fn speed_and_drift_agree_in_a_log_with_freezes() {
    let folder =
        Folder::with("list.txt", rows("dt_ms", |frame| if frame % 100 == 50 { "600" } else { "16.667" }.into()));
    let summary = folder.json("replay list.txt");
    let running_ms = 594.0 * 16.667;
    for (mode, lane) in summary["modes"].as_object().unwrap() {
        let [speed, drift_ms] = ["speed_percent", "running_drift_ms"].map(|key| lane[key].as_f64().unwrap());
        assert!((speed - 100.0 - 100.0 * drift_ms / running_ms).abs() < 0.01, "{mode}: {lane}");
        assert!(mode == "naive" || speed < 100.5, "{mode}: {lane}");
    }
    let text = folder.succeed("replay list.txt").output;
    assert!(text.contains("stalls ms") && !text.contains("% fast"), "{text}");
}
