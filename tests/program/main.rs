//! The program without a window, as a user runs it.

mod ahead;
mod bugs;
mod clock;
mod outputs;
mod pacing;
mod systems;
mod timing;
mod usage;

use std::process::{Command, Output};

use serde_json::Value;

/// `arguments` are split at spaces.
fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    command.args(arguments.split_whitespace());
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG"] {
        command.env_remove(variable);
    }
    command
}

fn run(arguments: &str) -> Output {
    command(arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{}", text(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn sim(arguments: &str) -> Value {
    json(&run(&format!("sim --json {arguments}")))
}

fn figure(summary: &Value, mode: &str, key: &str) -> f64 {
    summary["modes"][mode][key].as_f64().unwrap_or_else(|| panic!("no {key} for {mode} in {summary}"))
}
