//! Paces the frame costs of the uncapped games in `../shared/captures/games`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn uncapped_games() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/captures/games");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.file_name().unwrap().to_string_lossy().contains("_uncapped_")).collect()
}

/// The judders and the frames of all games together.
fn totals(display: &str, mode: &str, pace: &str) -> [f64; 2] {
    let mut judders = 0.0;
    let mut frames = 0.0;
    for game in uncapped_games() {
        let arguments = format!("sim --json --seconds 30 --jitter 0 {display} --mode {mode} --pace {pace} --load-from");
        let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
        let output = command.args(arguments.split(' ')).arg(game).output().unwrap();
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        judders += summary["modes"][mode]["judders"].as_f64().unwrap();
        frames += summary["display"]["frames"].as_f64().unwrap();
    }
    [judders, frames]
}

#[test]
fn pacing_leaves_a_tenth_of_the_judders_at_nearly_the_same_rate() {
    for (display, least_frames) in [("--hz 60", 0.85), ("--hz 144", 0.85), ("--vrr 30:144", 0.8)] {
        let [unpaced_judders, unpaced_frames] = totals(display, "interpolated", "off");
        let [judders, frames] = totals(display, "fixed", "steady");
        assert!(unpaced_judders > 500.0, "{display}");
        assert!(judders <= 0.1 * unpaced_judders, "{display}: {judders} judders of {unpaced_judders}");
        assert!(frames >= least_frames * unpaced_frames, "{display}: {frames} frames of {unpaced_frames}");
    }
}
