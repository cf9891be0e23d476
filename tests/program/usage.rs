//! Wrong flags, and a machine with no display.

use crate::{run, text};

#[test]
fn a_wrong_value_is_refused_with_what_is_allowed() {
    for (arguments, allowed) in [
        ("--mode smooth", "naive, compensated, locked, accumulator, frame-stamp, interpolated"),
        ("--mode fixed,fixed", "given twice"),
        ("--blind fixed", "two modes"),
        ("--tick-hz 0", "from 0.1 to 10000 Hz"),
        ("--speed -5", "from 0 to 10000"),
        ("--size 0x10", "from 1 to 16384"),
        ("--zoom inf", "from 0.25 to"),
        ("--present-mode fast", "fifo, fifo-relaxed, mailbox, immediate"),
        ("sim --hz NaN", "from 1 to 1000 Hz"),
        ("sim --hz -60", "from 1 to 1000 Hz"),
        ("sim --seconds 1e300", "from 0.001 to 2678400"),
        ("sim --jitter nan", "from 0 to 1000"),
        ("sim --phase 1", "from 0 to below 1"),
        ("sim --load 9:3", "MIN must not be above MAX"),
        ("sim --queue -1", "from 0 to 15"),
        ("sim --switch 5", "expected S:HZ"),
        ("sim --stall -1:5", "from 0 to"),
    ] {
        let output = run(arguments);
        let (message, flag) = (text(&output.stderr), arguments.split(' ').find(|word| word.starts_with("--")).unwrap());
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(message.contains(flag) && message.contains(allowed), "{arguments}: {message}");
    }
}

#[test]
fn the_extremes_of_each_range_run() {
    for arguments in [
        "--seconds 0.001",
        "--hz 1 --tick-hz 10000 --seconds 30",
        "--hz 1000 --tick-hz 0.1 --seconds 1 --queue 15",
        "--jitter 1000 --load 1000 --clock-res 1000 --stamp-noise 1000",
        "--vrr 1:1000 --stall 0:100000 --seconds 1",
    ] {
        let output = run(&format!("sim {arguments}"));
        assert!(output.status.success() && !text(&output.stdout).contains("NaN"), "{arguments}: {output:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_modes_are_simulated_and_labelled_so() {
    let output = run("--mode naive");
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    assert!(output.status.success() && stderr.lines().count() == 1 && stderr.contains("no display"), "{stderr}");
    assert!(stdout.contains("Simulated 60 Hz") && stdout.contains("Simulated 144 Hz") && !stdout.contains("fixed"));

    let output = run("--json");
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), ""));
}

#[test]
fn escape_codes_in_files_and_flags_are_shown_as_text() {
    const CODES: &str = "\x1b]0;title\x07\u{9b}31m\r";
    let folder = tempfile::tempdir().unwrap();
    let map = serde_json::json!({ "orientation": CODES });
    std::fs::write(folder.path().join("map.json"), map.to_string()).unwrap();
    let capture = "Application,ProcessID,MsBetweenPresents\n".to_owned() + &"game.exe,1,16.6\n".repeat(50);
    std::fs::write(folder.path().join("c.csv"), capture).unwrap();
    for arguments in [
        &["render", "--out", "o.png", "--map", "map.json"][..],
        &["replay", CODES],
        &["replay", "c.csv", "--process", CODES],
        &["sim", "--hz", CODES],
        &[CODES],
    ] {
        // clap then keeps its own escape codes, which only style its text.
        let output =
            crate::command("").args(arguments).env("CLICOLOR_FORCE", "1").current_dir(&folder).output().unwrap();
        let errors = crate::text(&output.stderr);
        assert!(errors.contains(r"\u{1b}]0;title") && !errors.contains(['\x07', '\u{9b}', '\r']), "{errors:?}");
    }
}
