//! `framestamp replay` and `--report`, run as a user runs them.

mod captures;
mod load;
mod recordings;
mod released;
mod report;
mod speed;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// A folder of its own to run in.
struct Folder(tempfile::TempDir);

struct Run {
    status: Option<i32>,
    output: String,
    messages: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces, and a last ` < FILE` is standard input.
    fn run(&self, arguments: &str) -> Run {
        let (arguments, input) = match arguments.split_once(" < ") {
            Some((arguments, name)) => (arguments, fs::File::open(self.path(name)).unwrap().into()),
            None => (arguments, Stdio::null()),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
        command.current_dir(self.0.path()).env_remove("RUST_LOG").args(arguments.split(' ')).stdin(input);
        let result = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: result.status.code(), output: text(result.stdout), messages: text(result.stderr) }
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.messages);
        run
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&arguments.replacen(' ', " --json ", 1)).output).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, words: &[&str]) {
        let run = self.run(arguments);
        assert_eq!((run.status, run.output.as_str()), (Some(1), ""), "{arguments}");
        assert_says(&run.messages, words);
    }
}

#[track_caller]
fn assert_says(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "not all of {words:?} in:\n{text}");
}

const REFRESH_MS: f64 = 1000.0 / 60.0;

/// `header`, then ten seconds of rows at 60 Hz, each made from its frame's number.
fn rows(header: &str, row: impl FnMut(u32) -> String) -> String {
    let rows: Vec<String> = (0..600).map(row).collect();
    format!("{header}\n{}\n", rows.join("\n"))
}

/// Up to 4 ms, and the same on every run.
fn noise_ms(frame: u32) -> f64 {
    fastrand::Rng::with_seed(frame.into()).f64() * 4.0
}

/// A game that reads a noisy clock and is shown three refreshes later, in PresentMon's v2 columns.
fn capture(process: &str, shown_ms: impl Fn(u32) -> f64) -> String {
    rows("Application,ProcessID,CPUStartTime,DisplayLatency", |frame| {
        let start = f64::from(frame) * REFRESH_MS + noise_ms(frame);
        format!("{process},7,{start:.4},{:.4}", shown_ms(frame + 3) - start)
    })
}

fn on_time(frame: u32) -> f64 {
    f64::from(frame) * REFRESH_MS
}
