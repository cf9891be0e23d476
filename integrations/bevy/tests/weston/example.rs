//! The example, as a user starts it.

use std::process::Command;

use crate::compositor::Weston;

fn scroller(arguments: &str) -> Command {
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join("scroller");
    assert!(path.exists(), "run `cargo build --example scroller` first");
    let mut command = Command::new(path);
    command.args(arguments.split_whitespace());
    command
}

/// The frame and the time of each row of this kind.
fn rows(log: &str, event: &str) -> Vec<(Option<usize>, u64)> {
    let fields = log.lines().map(|row| row.split(',').collect::<Vec<_>>());
    fields.filter(|row| row[0] == event).map(|row| (row[1].parse().ok(), row[2].parse().unwrap())).collect()
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn it_gets_stamps_and_logs_every_frame() {
    let weston = Weston::start();
    for flags in
        ["", "--pace low-lag --max-fps 20 --load 1:3", "--no-pipelining", "--no-vsync --max-fps 25 --exact-cap"]
    {
        weston.run(&mut scroller(&format!("--frames 60 --log run.csv {flags}")));
        let log = std::fs::read_to_string(weston.folder.path().join("run.csv")).unwrap();
        let frames = rows(&log, "frame");
        let shown = rows(&log, "shown");
        assert_eq!(frames.len(), 60, "{flags}");
        assert!(shown.len() >= 10, "{flags}: {log}");
        assert!(shown.iter().all(|&(frame, at)| frames[frame.unwrap()].1 < at), "{flags}: {log}");
    }
}

#[test]
#[ignore = "needs weston and lavapipe"]
fn the_others_in_the_comparison_run() {
    let weston = Weston::start();
    weston.run(&mut scroller("--frames 10 --plain --max-fps 60"));
    weston.run(&mut scroller("--frames 10 --framepace"));
}

#[test]
#[ignore = "needs the example built"]
fn a_bad_flag_is_named() {
    for flags in [
        "--pace fast",
        "--max-fps 0",
        "--load 9:3",
        "--load nan",
        "--pace off --plain",
        "--exact-cap --plain",
        "--unknown",
    ] {
        let output = scroller(flags).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags}");
        assert!(message.lines().next().unwrap().contains(flags.split(' ').next().unwrap()), "{message}");
    }
}
