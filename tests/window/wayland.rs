//! The window on headless weston, which stamps on a clock of its own, and need not present at the rate that it claims.

use std::fs;
use std::process::{Command, Stdio};

use framestamp::demo::map::Image;
use tempfile::TempDir;

use crate::program::{Process, Program, assert_keeps_time, assert_keeps_time_and_cap, eventually};

struct Weston {
    _server: Process,
    runtime: TempDir,
}

impl Weston {
    fn start() -> Self {
        let runtime = tempfile::tempdir().unwrap();
        // `--debug` allows screenshots.
        let arguments = "--backend=headless-backend.so --use-pixman --socket=test --width=400 --height=300 --debug";
        let mut command = Command::new("weston");
        command.args(arguments.split(' ')).env("XDG_RUNTIME_DIR", runtime.path()).stderr(Stdio::null());
        let server = Process(command.spawn().unwrap());
        eventually("weston", || runtime.path().join("test").exists().then_some(()));
        Self { _server: server, runtime }
    }

    fn environment(&self) -> [(&str, &str); 2] {
        [("XDG_RUNTIME_DIR", self.runtime.path().to_str().unwrap()), ("WAYLAND_DISPLAY", "test")]
    }
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn it_draws_keeps_time_and_reports_the_rate_that_it_really_sees() {
    let weston = Weston::start();
    let environment = weston.environment();
    let map = weston.runtime.path().join("magenta.png");
    crate::picture::save_plain(&map, [255, 0, 255, 255]);
    let mut program =
        Program::start(&environment, &format!("--mode fixed --no-hud --fullscreen --map {}", map.display()));
    eventually("the map on screen", || {
        let folder = tempfile::tempdir().unwrap();
        Command::new("weston-screenshooter").envs(environment).current_dir(&folder).status().unwrap();
        let picture =
            Image::decode(&fs::read(fs::read_dir(&folder).unwrap().next()?.unwrap().path()).unwrap()).unwrap();
        (picture[[20, 280]] == [255, 0, 255, 255] && picture[[200, 150]] != [255, 0, 255, 255]).then_some(())
    });
    program.wait_for_frames(150);
    program.terminate();

    program.wait();
    let time = |row: &String| row.split(',').nth(2).unwrap().parse::<f64>().unwrap();
    let shown: Vec<_> = program.rows("shown").iter().map(time).collect();
    let mut gaps: Vec<_> = shown.array_windows().map(|[earlier, later]| later - earlier).collect();
    gaps.sort_by(f64::total_cmp);
    let mean_hz = 1e9 * gaps.len() as f64 / gaps.iter().sum::<f64>();
    let fastest_hz = 1e9 / gaps[gaps.len() / 20];

    let summary = program.summary();
    assert_keeps_time(&summary);
    assert_eq!([&summary["display"]["source"], &summary["display"]["evidence"]], ["wayland", "shown"]);
    // A busy machine makes frames uneven, or every one of them last several refreshes.
    let hz = summary["display"]["hz"].as_f64().unwrap();
    let refreshes_per_frame = if summary["display"]["missed"] == 0 { 1.0 } else { 3.0 };
    let seen = 0.95 * mean_hz..=1.05 * fastest_hz * refreshes_per_frame;
    assert!(seen.contains(&hz), "not within {seen:?}: {summary}");
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn a_paced_window_keeps_time_and_its_cap() {
    let weston = Weston::start();
    assert_keeps_time_and_cap(&weston.environment(), 15);
}
