//! The logs and captures in `../shared/inputs`, each of which stands for a kind of misreading.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The summary, which is null after a refusal, and the messages.
fn replay(file: &str, flags: &[&str]) -> (Value, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/inputs").join(file);
    assert!(path.exists(), "{file}");
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    let output = command.arg("replay").arg(path).arg("--json").args(flags).output().unwrap();
    (serde_json::from_slice(&output.stdout).unwrap_or_default(), String::from_utf8(output.stderr).unwrap())
}

fn is_near(value: &Value, expected: f64) -> bool {
    value.as_f64().is_some_and(|value| (value / expected - 1.0).abs() < 0.005)
}

#[test]
fn each_log_gives_its_rate_and_its_faults() {
    let logs: [(&str, f64, &[&str]); 16] = [
        ("logs/dated_lines.txt", 60.0, &[]),
        ("logs/console_line_number.txt", 165.0, &["clock-noise"]),
        ("logs/own_log_from_console.txt", 60.0, &[]),
        ("logs/labelled_array.txt", 100.0, &["hitches"]),
        ("logs/rounded_time_column.csv", 60.0, &["clock-noise"]),
        ("logs/delta_ms_rising.csv", 50.0, &[]),
        ("logs/doubled_frames.txt", 144.0, &["missed-refreshes"]),
        ("logs/noisy_deltas.txt", 120.0, &["clock-noise"]),
        ("logs/hitch_every_5s.csv", 60.0, &["hitches"]),
        ("logs/spikes_no_vsync.csv", 77.8, &["hitches"]),
        ("logs/jump_on_resume.csv", 60.0, &["jump"]),
        ("logs/cap_60_on_144.csv", 60.0, &["frame-cap"]),
        ("logs/sleep_limiter.csv", 60.0, &["frame-cap"]),
        ("logs/camera_not_blended.csv", 144.0, &["tick-rate"]),
        ("logs/paused.csv", 60.0, &[]),
        ("../captures/games/gaiden_60_on_120.csv", 60.0, &[]),
    ];
    for (file, hz, expected) in logs {
        let (summary, messages) = replay(file, &[]);
        let faults: Vec<_> =
            summary["faults"].as_array().expect(&messages).iter().map(|found| &found["fault"]).collect();
        assert_eq!(faults, expected, "{file}");
        assert!(is_near(&summary["display"]["hz"], hz), "{file}: {}", summary["display"]);
    }
    assert!(replay("logs/own_log_from_console.txt", &[]).0["modes"]["yours"].is_object());
    assert!(replay("logs/paused.csv", &[]).0["remarks"].to_string().contains("a pause of 3.0 s"));
    assert!(is_near(&replay("logs/three_numbers.txt", &["--column", "raw"]).0["display"]["hz"], 22.5));
}

#[test]
fn logs_that_cannot_be_believed_are_refused_with_the_cause() {
    for (file, cause) in [
        ("logs/three_numbers.txt", "3 (raw)"),
        ("logs/once_a_second.txt", "sampled"),
        ("logs/newest_first.csv", "order"),
        ("reports/averaged_rows.csv", "mean of 10 frames"),
        ("reports/nvidia_app.csv", "sampled"),
        ("reports/clamped_delta.txt", "1 (delta), 2 (real_delta)"),
        ("reports/delta_in_frames.txt", "--unit frames"),
        ("reports/chrome_trace.json", "browser's trace"),
    ] {
        let (summary, messages) = replay(file, &[]);
        assert!(summary.is_null() && messages.contains(cause), "{file}: {messages}");
    }
}

#[test]
fn captures_are_read_as_their_tools_write_them() {
    for file in ["captures/capframex_cpu_starts.json", "captures/four_digit_times.csv"] {
        let (summary, _) = replay(file, &[]);
        assert!(
            is_near(&summary["display"]["hz"], 144.0) && summary["modes"]["fixed"]["judders"].as_u64().unwrap() <= 5,
            "{file}"
        );
    }
    let fixed = &replay("captures/generated_frames.csv", &[]).0["modes"]["fixed"];
    assert!(is_near(&fixed["speed_percent"], 100.0) && is_near(&fixed["latency_ms"], 50.0), "{fixed}");
    assert!(replay("captures/frame_gen_multiplier.csv", &[]).1.contains("half of its presents are generated"));
}

#[test]
fn each_report_gives_its_rate_its_faults_and_its_words() {
    let reports: [(&str, f64, &[&str], &[&str]); 16] = [
        ("gpu_bound.csv", 165.0, &["gpu-bound"], &["14.5 ms", "4.0 ms", "32 ms from start to screen"]),
        ("compositor_drops.csv", 130.0, &["never-shown"], &["351 of", "from 2.0 s to 7.0 s", "Composed: Flip"]),
        ("vsync_on_load.csv", 60.0, &["hitches"], &[]),
        ("vsync_stops.txt", 120.0, &["no-vsync"], &["From 1.7 s"]),
        ("rate_change.txt", 60.0, &[], &["60.0 Hz for 4.0 s, then 119.8 Hz for 4.0 s, then 60.0 Hz for 4.0 s"]),
        ("cap_just_below.txt", 60.0, &["frame-cap"], &["exactly every 1.05 s"]),
        ("short_misses.txt", 60.0, &["missed-refreshes"], &[]),
        ("coarse_timer.txt", 60.0, &["frame-cap"], &["15.625 ms", "Windows' timer"]),
        ("frames_in_pairs.txt", 100.0, &["clock-noise"], &["50 pairs a second", "\"missed\":0"]),
        ("steady_wrong_rate.txt", 12.0, &[], &["a steady 12.0 FPS, which is slow", "\"steady\":false"]),
        ("negative_delta.txt", 60.0, &[], &["backwards 5 times", "\"missed\":0"]),
        ("timespan.txt", 60.0, &["missed-refreshes"], &[]),
        ("frame_time_and_mean.txt", 60.0, &[], &["(frame time)"]),
        ("two_callbacks.txt", 60.0, &[], &["(120 rows)"]),
        ("compound_units.txt", 60.0, &[], &[]),
        ("../../captures/games/cyberpunk_uncapped_2.csv", 120.0, &["missed-refreshes", "hitches"], &["(67.9%)"]),
    ];
    for (file, hz, expected, words) in reports {
        let (summary, messages) = replay(&format!("reports/{file}"), &[]);
        let faults: Vec<_> =
            summary["faults"].as_array().expect(&messages).iter().map(|found| &found["fault"]).collect();
        let text = format!("{summary}{messages}");
        assert!(faults == expected && is_near(&summary["display"]["hz"], hz), "{file}: {text}");
        assert!(words.iter().all(|word| text.contains(word)), "{file}: {text}");
    }
    assert!(is_near(&replay("reports/delta_in_frames.txt", &["--unit", "frames"]).0["display"]["hz"], 60.0));
}
