//! The files that a run writes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::{TempDir, tempdir};

use crate::{command, figure, json, text};

fn run_in(folder: &TempDir, arguments: &str) -> Output {
    command(arguments).current_dir(folder).output().unwrap()
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// Kills `child` and fails if that takes a minute.
fn wait_until(child: &mut Child, what: &str, is_done: impl Fn(&mut Child) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done(child) {
        if Instant::now() > deadline {
            child.kill().unwrap();
            panic!("waited in vain for {what}");
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn has_ended(child: &mut Child) -> bool {
    child.try_wait().unwrap().is_some()
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let folder = tempdir().unwrap();
    let [first, again, other] = [5, 5, 6].map(|seed| {
        let output = run_in(&folder, &format!("sim --seconds 3 --seed {seed} --stamp-noise 0.1 --record r.csv"));
        (output.stdout, read(&folder, "r.csv"))
    });
    assert!(first == again && first.0 != other.0 && first.1 != other.1);
}

#[test]
fn the_rows_of_frames_add_up_to_the_summary() {
    let folder = tempdir().unwrap();
    let summary = json(&run_in(&folder, "sim --json --hz 144 --seconds 2 --mode naive,fixed --frames f.csv"));
    let file = read(&folder, "f.csv");
    let rows: Vec<Vec<_>> = file.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["frame", "mode", "ticks", "animation_ms", "displayed_ms", "error_ms"]);
    assert_eq!(rows[1], ["0", "naive", "0", "0.000000", "1007.444445", ""]);
    assert_eq!(rows.len() as u64, 1 + 2 * summary["display"]["frames"].as_u64().unwrap());
    let naive = |column: usize| rows[3..].iter().step_by(2).map(move |row| row[column].parse::<f64>().unwrap());
    assert_eq!(naive(2).sum::<f64>(), figure(&summary, "naive", "ticks"));
    assert!((naive(5).sum::<f64>() - figure(&summary, "naive", "drift_ms")).abs() < 0.001);
}

#[test]
fn a_recording_of_each_format_version_opens_whole() {
    opens_whole(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recording-v1.csv"));
    opens_whole(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recording-v2.csv"));
    opens_whole(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recording-v3.csv"));
}

fn opens_whole(sample: &str) {
    let output = command("replay --json").arg(sample).output().unwrap();
    let summary = json(&output);
    assert!(!text(&output.stderr).contains("warn"), "{}", text(&output.stderr));
    assert_eq!((&summary["display"]["source"], &summary["display"]["frames"]), (&"wayland".into(), &6.into()));
    assert_eq!(["ticks", "error_max_ms"].map(|key| figure(&summary, "interpolated", key)), [4.0, 1.0]);
}

#[test]
fn a_bad_output_is_refused_before_any_other_is_touched() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("kept.csv"), "precious").unwrap();
    for (arguments, cause) in [
        ("--record kept.csv --frames new.csv --report no/such.html", "--report no/such.html"),
        ("--record kept.csv --frames ./kept.csv", "would overwrite --record kept.csv"),
        ("--frames .", "--frames ."),
    ] {
        let output = run_in(&folder, &format!("sim {arguments}"));
        assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), ""));
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
        assert_eq!((read(&folder, "kept.csv"), fs::read_dir(&folder).unwrap().count()), ("precious".into(), 1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported_and_the_run_goes_on() {
    let output = crate::run("sim --record /dev/full");
    assert!(text(&output.stderr).contains("cannot write --record /dev/full: No space left"));
    assert!(text(&output.stdout).contains("3601 frames"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
#[cfg(unix)]
fn a_signal_completes_the_recording_and_a_kill_leaves_one_that_opens() {
    use std::process::Command;
    for signal in ["-INT", "-TERM", "-KILL"] {
        let folder = tempdir().unwrap();
        let mut endless = command("sim --json --seconds 2000000 --record r.csv");
        let mut child = endless.current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
        let has_grown = |_: &mut Child| fs::metadata(folder.path().join("r.csv")).is_ok_and(|file| file.len() > 10_000);
        wait_until(&mut child, "the recording to grow", has_grown);
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        wait_until(&mut child, "the run to end", has_ended);
        let (output, replayed) = (child.wait_with_output().unwrap(), json(&run_in(&folder, "replay r.csv --json")));
        assert!(replayed["display"]["frames"].as_u64().unwrap() > 50);
        if signal != "-KILL" {
            assert_eq!(json(&output), replayed);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_old_file() {
    for flag in ["--report", "--frames"] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("old"), "precious").unwrap();
        let script =
            ["-c", r#"ulimit -f 8; exec "$0" sim --seconds 9 "$1" old"#, env!("CARGO_BIN_EXE_framestamp"), flag];
        let output = std::process::Command::new("sh").args(script).current_dir(&folder).output().unwrap();
        assert_eq!((read(&folder, "old"), fs::read_dir(&folder).unwrap().count()), ("precious".into(), 1));
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains(&format!("cannot write {flag} old")), "{}", text(&output.stderr));
    }
}

#[test]
fn a_replay_that_fails_midway_leaves_the_old_files() {
    let folder = tempdir().unwrap();
    run_in(&folder, "sim --seconds 30 --record r.csv");
    // Its last line is beyond the limit.
    fs::write(folder.path().join("r.csv"), read(&folder, "r.csv") + &"x".repeat(2 << 20)).unwrap();
    fs::write(folder.path().join("f.csv"), "precious").unwrap();
    let output = run_in(&folder, "replay r.csv --frames f.csv --report new.html");
    assert_eq!(output.status.code(), Some(1), "{}", text(&output.stderr));
    assert_eq!((read(&folder, "f.csv"), fs::read_dir(&folder).unwrap().count()), ("precious".into(), 2));
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let real = folder.path().join("real.csv");
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", folder.path().join("link.csv")).unwrap();
    assert!(run_in(&folder, "sim --seconds 1 --frames link.csv").status.success());
    assert!(read(&folder, "real.csv").starts_with("frame,mode") && folder.path().join("link.csv").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_run_ends_when_the_reader_of_its_ticks_has_gone() {
    let folder = tempdir().unwrap();
    run_in(&folder, "sim --seconds 60 --record r.csv");
    for (arguments, status) in [("sim --seconds 2000000", 0), ("replay r.csv", 141)] {
        let mut command = command(&format!("{arguments} --log-ticks"));
        let mut child = command.current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
        wait_until(&mut child, "the run to end", has_ended);
        assert_eq!(child.wait().unwrap().code(), Some(status), "{arguments}");
    }
}
