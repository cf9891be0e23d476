//! Mistakes end with status 2, and a message that names the cause.

use std::process::Command;

#[track_caller]
fn assert_error(arguments: &str, expected: &str) {
    let camera = env!("CARGO_BIN_EXE_framestamp-camera");
    let output = Command::new(camera).args(arguments.split_whitespace()).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
    let cause = message.split("Usage:").next().unwrap();
    assert!(cause.contains(expected), "{arguments}: {message}");
    assert!(output.stdout.is_empty());
}

#[test]
fn a_wrong_value_names_its_flag() {
    for flag in [
        "--hz 0",
        "--hz nan",
        "--hz 59,94",
        "--claim-hz -1",
        "--switch 4",
        "--switch 9:144",
        "--hide 1:-1",
        "--delay 1000",
        "--deadline 17",
        "--vrr-from 60",
        "--size 64x64",
        "--band 0.9:0.1",
        "--warmup inf",
        "--seconds 0",
        "--speed 0",
        "--max-judders -1",
        "--csv no/such/folder.csv",
        "--shot .",
    ] {
        assert_error(&format!("{flag} -- true"), flag.split(' ').next().unwrap());
    }
}

#[test]
fn a_limit_that_would_not_be_checked_is_an_error() {
    assert_error("--max-lag 30 -- true", "--keys");
    assert_error("--keys --speed 240 --max-judders 0 -- true", "--max-judders");
    assert_error("--keys -- true", "--speed");
}

#[test]
fn a_program_that_shows_nothing_is_an_error() {
    assert_error("-- ./no-such-game", "cannot start ./no-such-game");
    assert_error("--json -- echo hello", "ended before it showed a frame");
}
