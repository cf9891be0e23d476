//! Paces the frame costs of the uncapped games in `../shared/captures/games`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn uncapped_games() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/captures/games");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.file_name().unwrap().to_string_lossy().contains("_uncapped_")).collect()
}

fn sim(flags: &str, load: &Path) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    let output = command.args(["sim", "--json"]).args(flags.split(' ')).arg("--load-from").arg(load).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The judders and the frames of all games together.
fn totals(machine: &str, mode: &str, pace: &str) -> [f64; 2] {
    let mut judders = 0.0;
    let mut frames = 0.0;
    for game in uncapped_games() {
        let summary = sim(&format!("--seconds 30 --jitter 0 {machine} --mode {mode} --pace {pace}"), &game);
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

#[test]
fn with_the_same_costs_on_a_gpu_it_leaves_a_twentieth_if_told_and_a_fifth_if_not() {
    let displays =
        ["--hz 60", "--hz 144", "--hz 60 --stamp-kind refresh", "--hz 144 --stamp-kind refresh", "--vrr 30:144"];
    for display in displays {
        let [unpaced_judders, unpaced_frames] = totals(&format!("{display} --gpu-bound"), "interpolated", "off");
        let told_frames = if display.contains("vrr") { 0.66 } else { 0.77 };
        for (telling, most_judders, least_frames) in [("", 0.05, told_frames), (" --hide-gpu-time", 0.2, 0.72)] {
            let machine = format!("{display} --gpu-bound{telling}");
            let [judders, frames] = totals(&machine, "fixed", "steady");
            assert!(judders <= most_judders * unpaced_judders, "{machine}: {judders} judders of {unpaced_judders}");
            assert!(frames >= least_frames * unpaced_frames, "{machine}: {frames} frames of {unpaced_frames}");
        }
    }
}

#[test]
fn a_heavy_start_and_a_level_that_loads_leave_no_slow_rate_behind() {
    let loads = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/inputs/loads");
    for (flags, file) in
        [("--hz 120 --advertise none --seconds 60", "heavy_start.txt"), ("--seconds 25", "level_load.txt")]
    {
        let frames = |pace: &str| {
            sim(&format!("{flags} --mode fixed --pace {pace}"), &loads.join(file))["display"]["frames"]
                .as_f64()
                .unwrap()
        };
        assert!(frames("steady") > 0.98 * frames("off"), "{file}");
    }
}
