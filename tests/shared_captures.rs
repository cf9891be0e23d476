//! Replays the captures from real hardware in `../shared/captures`.

mod shared_logs;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/captures")
}

fn files(extension: &str) -> Vec<String> {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(extension)).collect::<BTreeSet<_>>().into_iter().collect()
}

fn replay(file: &str, flags: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    let output = command.arg("replay").arg(folder().join(file)).arg("--json").args(flags).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("left out"), "{file} {flags:?}: {messages}");
    serde_json::from_slice(&output.stdout).unwrap()
}

type Row = BTreeMap<String, String>;

/// Reads a clean CSV file without the readers that are under test.
fn rows(path: &Path) -> Vec<Row> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.starts_with("//"));
    let header: Vec<&str> = lines.next().unwrap().split(',').collect();
    let row = |line: &str| header.iter().zip(line.split(',')).map(|(k, v)| (k.to_string(), v.to_owned())).collect();
    lines.map(row).collect()
}

/// Each stream's rows, by what `--process` calls it.
fn streams(file: &str) -> BTreeMap<String, Vec<Row>> {
    let mut streams = BTreeMap::<_, Vec<_>>::new();
    for row in rows(&folder().join(file)) {
        streams.entry(format!("{}:{}", row["ProcessID"], row["SwapChainAddress"])).or_default().push(row);
    }
    streams
}

fn mean_error(summary: &Value, mode: &str) -> f64 {
    summary["modes"][mode]["error_mean_ms"].as_f64().unwrap()
}

fn over_interpolated(summary: &Value, mode: &str) -> f64 {
    mean_error(summary, mode) / mean_error(summary, "interpolated")
}

#[test]
fn interpolated_has_presentmons_own_animation_error() {
    let frames_file = tempfile::NamedTempFile::new().unwrap();
    let frames_path = frames_file.path().to_str().unwrap();
    for file in ["pm_gold0_current.csv", "pm_gold0_v2.csv", "pm_gold5_current.csv", "pm_gold5_v2.csv"] {
        let (mut compared, mut stalls, mut given) = (0, 0, 0);
        for (process, captured) in streams(file) {
            let summary = replay(file, &["--process", &process, "--mode", "interpolated", "--frames", frames_path]);
            stalls += summary["display"]["stalls"].as_u64().unwrap();
            let replayed = rows(frames_file.path());
            assert_eq!(replayed.len(), captured.len(), "{file} {process}");
            // The first frame's error is against one from before the capture.
            for (theirs, ours) in captured.iter().zip(&replayed).skip(1) {
                let theirs = theirs.get("AnimationError").or(theirs.get("MsAnimationError")).unwrap();
                let Ok(theirs) = theirs.parse::<f64>() else { continue };
                given += 1;
                let Ok(error) = ours["error_ms"].parse::<f64>() else { continue };
                assert!((error - theirs).abs() <= 0.001, "{file} {process}: {theirs} against {ours:?}");
                compared += 1;
            }
        }
        // A stall can take two frames' errors: one is shown late, and the next is read late.
        assert!(
            compared > 300 && compared + 2 * stalls >= given,
            "{file}: {compared} of {given}, with {stalls} stalls"
        );
    }
}

#[test]
fn fixed_removes_most_of_the_error_where_there_is_a_grid() {
    let targets = [
        ("pm_v1_csgo_composed60_drops.csv", 0.05),
        ("capframex_re2_header.csv", 0.05),
        ("pm_gold5_v1.csv", 0.15),
        ("pm_gold5_v2.csv", 0.15),
        ("pm_gold5_current.csv", 0.15),
        ("pm_v1_trivflip_vsync59.95.csv", 0.6),
        ("ocat_metro.csv", 0.6),
    ];
    let ratios = targets.map(|(file, most)| (file, over_interpolated(&replay(file, &[]), "fixed"), most));
    assert!(ratios.iter().all(|(_, ratio, most)| ratio <= most), "{ratios:#?}");
}

#[test]
fn fixed_loses_on_no_long_stream_and_beats_both_filters_overall() {
    let mut summaries = Vec::new();
    for file in files(".csv") {
        for (process, _) in streams(&file).into_iter().filter(|(_, rows)| rows.len() >= 150) {
            summaries.push((format!("{file} {process}"), replay(&file, &["--process", &process])));
        }
    }
    assert!(summaries.len() >= 19, "only {} streams", summaries.len());
    let ratios = |mode| summaries.iter().map(move |(stream, summary)| (stream, over_interpolated(summary, mode)));
    let losses: Vec<_> = ratios("fixed").filter(|(_, ratio)| *ratio > 1.05).collect();
    assert!(losses.is_empty(), "{losses:#?}");

    let geometric_mean = |mode| (ratios(mode).map(|(_, ratio)| ratio.ln()).sum::<f64>() / summaries.len() as f64).exp();
    let [fixed, snapped, smoothed] = ["fixed", "snapped", "smoothed"].map(geometric_mean);
    assert!(fixed < snapped.min(smoothed), "fixed {fixed}, snapped {snapped}, smoothed {smoothed}");
}

#[test]
fn fixed_wins_on_real_games() {
    let games = fs::read_dir(folder().join("games")).unwrap().map(|entry| entry.unwrap().path());
    let replay_game =
        |path: PathBuf| (replay(path.to_str().unwrap(), &["--mode", "interpolated,snapped,smoothed,fixed"]), path);
    let games: Vec<_> = games.map(replay_game).collect();
    assert!(games.len() >= 27, "only {} games", games.len());
    let ratio = |summary: &Value, mode: &str, key: &str| {
        summary["modes"][mode][key].as_f64().unwrap() / summary["modes"]["interpolated"][key].as_f64().unwrap()
    };
    for (summary, path) in &games {
        let [mean, rms] = ["error_mean_ms", "error_rms_ms"].map(|key| ratio(summary, "fixed", key));
        assert!(mean <= 1.05 && rms <= 1.15, "{path:?}: mean {mean}, rms {rms}");
    }

    let geometric_mean = |mode, key| {
        (games.iter().map(|(summary, _)| ratio(summary, mode, key).ln()).sum::<f64>() / games.len() as f64).exp()
    };
    let [fixed, snapped, smoothed] = ["fixed", "snapped", "smoothed"].map(|mode| geometric_mean(mode, "error_mean_ms"));
    assert!(fixed <= 0.65 && fixed < snapped.min(smoothed), "fixed {fixed}, snapped {snapped}, smoothed {smoothed}");
    let rms = geometric_mean("fixed", "error_rms_ms");
    assert!(rms <= 0.92, "{rms}");
}

#[test]
fn a_tearing_game_has_no_refresh_rate() {
    assert_eq!(replay("games/talos_tearing.csv", &[])["display"]["steady"], false);
}

#[test]
fn the_three_column_sets_of_one_recording_agree() {
    for recording in ["pm_gold0", "pm_gold5"] {
        let [v1, v2, current] = ["v1", "v2", "current"].map(|columns| {
            let summary = replay(&format!("{recording}_{columns}.csv"), &["--process", "dwm"]);
            mean_error(&summary, "interpolated")
        });
        assert!((v2 - current).abs() < 1e-4, "{recording}: {v2} and {current}");
        // The first set has a few more rows.
        assert!((v1 / v2 - 1.0).abs() < 0.05, "{recording}: {v1} and {v2}");
    }
}

#[test]
fn json_without_display_times_has_no_errors() {
    let summary = replay("capframex_1.8.6_amd.json", &[]);
    assert_eq!(summary["display"]["evidence"], "none");
    assert_eq!(summary["display"]["frames"], 120);
    assert!(summary["modes"]["fixed"]["error_mean_ms"].is_null());
}

#[test]
fn the_quoted_figures_agree_with_the_captures_own_frame_times() {
    let games = fs::read_dir(folder().join("games")).unwrap().map(|entry| entry.unwrap().path());
    for path in games.chain(["ocat_metro.csv", "pm_v1_csgo_composed60_drops.csv"].map(|file| folder().join(file))) {
        let rows = rows(&path);
        // The first row's time is since a present from before the capture. In the first column set it is no frame.
        let skipped = if rows[0].contains_key("TimeInSeconds") { 2 } else { 1 };
        let mut times: Vec<f64> = rows[skipped..].iter().map(|row| row["MsBetweenPresents"].parse().unwrap()).collect();
        times.sort_by(|a, b| b.total_cmp(a));
        let fps_of = |frames: usize| 1e3 * frames as f64 / times[..frames].iter().sum::<f64>();
        let expected = [
            ("mean_fps", fps_of(times.len())),
            ("low_1_percent_fps", fps_of(times.len().div_ceil(100))),
            ("low_0_1_percent_fps", fps_of(times.len().div_ceil(1000))),
            ("p50_ms", times[times.len() / 2]),
            ("p95_ms", times[times.len() / 20]),
            ("p99_ms", times[times.len() / 100]),
            ("p99_9_ms", times[times.len() / 1000]),
        ];
        let figures = &replay(path.to_str().unwrap(), &["--mode", "accumulator"])["frame_times"];
        for (key, value) in expected.into_iter().filter(|(key, _)| times.len() >= 1000 || *key != "low_0_1_percent_fps")
        {
            assert!(
                (figures[key].as_f64().unwrap() / value - 1.0).abs() < 5e-4,
                "{path:?}: {key} is {value}: {figures}"
            );
        }
    }
}
