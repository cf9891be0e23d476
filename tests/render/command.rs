//! `framestamp render`, as a user runs it.

use std::{fs, path::Path, process::Command};

use crate::{
    cases::{self, Case, LETTERS, layer, tmx},
    pictures::{open, to_text},
};

fn folder_with(map: String) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Case::new("", map, "").write_to(folder.path());
    folder
}

fn small_map() -> String {
    tmx([2, 1], "", &format!("{LETTERS}{}", layer(r#"parallaxx="0.5""#, "1,0")))
}

/// The exit status and standard error.
fn render(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    let output =
        command.current_dir(folder).args(["render", "--map", "map.tmx"]).args(arguments.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_flags_choose_the_picture() {
    for (map, flags, expected) in [
        (small_map(), "", "ab.. cd.."),
        (small_map(), " --zoom 2", "aabb.... aabb.... ccdd.... ccdd...."),
        (small_map(), " --size 5x1 --at -2,1", "d..cd"),
        (cases::animated(), " --time 100", "ij kl"),
    ] {
        let folder = folder_with(map);
        let (status, errors) = render(folder.path(), &format!("--out out.png{flags}"));
        assert_eq!(status, Some(0), "{errors}");
        assert_eq!(to_text(&open(&folder.path().join("out.png"))), expected, "{flags}");
    }
}

#[test]
fn no_file_of_the_map_is_overwritten() {
    let folder = folder_with(small_map());
    for name in ["map.tmx", "./letters.png"] {
        let before = fs::read(folder.path().join(name)).unwrap();
        let (status, errors) = render(folder.path(), &format!("--out {name}"));
        assert!(status == Some(1) && errors.contains("would overwrite"), "{errors}");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), before);
    }
}

#[test]
fn bad_flags_and_huge_pictures_leave_no_file() {
    let folder = folder_with(tmx([10_000, 10], "", ""));
    for (flags, status, word) in [
        ("--zoom 0", 2, "from 0.25"),
        ("--size 0x5", 2, "from 1"),
        ("--at 1", 2, "X,Y"),
        ("--at nan,1", 2, "X,Y"),
        ("--time -1", 2, "from 0"),
        ("--zoom 1", 1, "--size"),
    ] {
        let (code, errors) = render(folder.path(), &format!("--out out.png {flags}"));
        assert!(code == Some(status) && errors.contains(word), "{flags}: {errors}");
        assert!(!folder.path().join("out.png").exists());
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
#[cfg(unix)]
fn a_picture_that_cannot_be_written_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out.png"), "precious").unwrap();
    let script = ["-c", r#"ulimit -f 8; exec "$0" render --out out.png"#, env!("CARGO_BIN_EXE_framestamp")];
    let output = Command::new("sh").args(script).current_dir(&folder).output().unwrap();
    assert!(!output.status.success());
    assert_eq!(fs::read_to_string(folder.path().join("out.png")).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a GPU or lavapipe"]
fn an_interrupted_picture_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    command.args(["render", "--out", "out.png", "--size", "8000x8000", "--zoom", "0.25"]);
    let mut child = command.current_dir(&folder).spawn().unwrap();
    // A driver's threads show that the output has been checked and drawing is near.
    let threads = format!("/proc/{}/task", child.id());
    while fs::read_dir(&threads).unwrap().count() == 1 {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
