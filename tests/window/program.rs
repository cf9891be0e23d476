//! Running the program, and watching it through its recording.

use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Waits until `probe` finds something, for as long as a very busy machine could need.
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// Ends the process when the test does, however that ends.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            // Unlike `Child::kill`, this lets a server remove its socket.
            Command::new("kill").arg(self.0.id().to_string()).status().unwrap();
            self.0.wait().unwrap();
        }
    }
}

pub fn framestamp(environment: &[(&str, &str)], arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
    command.envs(environment.iter().copied()).args(arguments.split_whitespace());
    command
}

pub struct Program {
    process: Process,
    pub folder: TempDir,
}

impl Program {
    pub fn start(environment: &[(&str, &str)], arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = |name| Stdio::from(fs::File::create(folder.path().join(name)).unwrap());
        let mut command = framestamp(environment, &format!("--json --record run.csv {arguments}"));
        let child = command.current_dir(&folder).stdout(file("summary.json")).stderr(file("log")).spawn().unwrap();
        let program = Self { process: Process(child), folder };
        program.wait_for_frames(1);
        program
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    pub fn rows(&self, event: &str) -> Vec<String> {
        self.read("run.csv").lines().filter(|row| row.split(',').next() == Some(event)).map(String::from).collect()
    }

    pub fn wait_for_frames(&self, more: usize) {
        let wanted = self.rows("frame").len() + more;
        eventually("frames", || {
            assert!(!self.read("log").contains("panicked"), "{}", self.read("log"));
            (self.rows("frame").len() >= wanted).then_some(())
        });
    }

    pub fn terminate(&self) {
        Command::new("kill").arg(self.process.0.id().to_string()).status().unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually("the program to end", || self.process.0.try_wait().unwrap())
    }

    /// Waits for the end, and checks that the recording replays to the same summary.
    pub fn summary(mut self) -> Value {
        let status = self.wait();
        assert!(status.success(), "{}", self.read("log"));
        let summary: Value = serde_json::from_str(&self.read("summary.json")).unwrap();
        let replay = framestamp(&[], "replay run.csv --json").current_dir(&self.folder).output().unwrap();
        let replayed: Value = serde_json::from_slice(&replay.stdout).unwrap();
        assert_eq!([&replayed["display"], &replayed["modes"]], [&summary["display"], &summary["modes"]]);
        summary
    }
}

/// `fixed` ran the ticks that were due, less those of any time that it dropped.
/// Run it with `--no-hud`: unoptimised, the overlay draws too slowly to keep time.
pub fn assert_keeps_time(summary: &Value) {
    let figure = |key: &str| summary["modes"]["fixed"][key].as_f64().unwrap();
    let off = figure("ticks") + figure("dropped_ms") * 0.06 - figure("expected_ticks");
    assert!(figure("ticks") > 30.0 && off.abs() <= 10.0, "{summary}");
}

/// Runs a paced window for four seconds, with a cap below the display's rate.
pub fn assert_keeps_time_and_cap(environment: &[(&str, &str)], max_fps: u64) {
    let arguments = format!("--mode fixed --no-hud --size 200x120 --seconds 4 --pace low-lag --max-fps {max_fps}");
    let summary = Program::start(environment, &arguments).summary();
    assert_keeps_time(&summary);
    assert!(summary["pacing"]["paced_frames"].as_u64().unwrap() > 0, "{summary}");
    assert!(summary["display"]["frames"].as_u64().unwrap() <= 4 * max_fps + 5, "{summary}");
}
