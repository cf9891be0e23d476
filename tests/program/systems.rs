//! What differs from system to system. `scripts/check-wine` runs these for Windows.

use std::fs;

use tempfile::tempdir;

use crate::{command, text};

#[test]
fn outputs_can_be_thrown_away() {
    let names: &[&str] = if cfg!(windows) { &["NUL", "nul", r"\\.\NUL"] } else { &["/dev/null"] };
    for name in names {
        let folder = tempdir().unwrap();
        let arguments = format!("sim --seconds 1 --record {name} --frames {name} --report {name}");
        let output = command(&arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{name}: {}", text(&output.stderr));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

fn render_fails_with(backend: &str) -> String {
    let folder = tempdir().unwrap();
    let output = command("render --out o.png").env("WGPU_BACKEND", backend).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    text(&output.stderr).to_owned()
}

#[test]
fn a_mistyped_back_end_is_named_beside_the_right_ones() {
    let errors = render_fails_with("vulcan");
    assert!(errors.contains("WGPU_BACKEND=vulcan") && errors.contains("vulkan, dx12"), "{errors}");
}

#[test]
fn another_systems_back_end_is_blamed_and_not_the_driver() {
    let backend = if cfg!(windows) { "metal" } else { "dx12" };
    let errors = render_fails_with(backend);
    assert!(errors.contains(&format!("without WGPU_BACKEND={backend}")) && !errors.contains("install"), "{errors}");
}

#[test]
fn the_advice_on_temporary_files_names_the_variable_that_moves_them() {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("long.txt"), "4\n".repeat(150_000)).unwrap();
    let mut replay = command("replay long.txt --mode locked");
    let output = replay.env(variable, folder.path().join("missing")).current_dir(&folder).output().unwrap();
    let errors = text(&output.stderr);
    assert!(errors.contains("missing") && errors.contains(&format!("where {variable} says")), "{errors}");
}
