//! The most memory that `framestamp render` holds, as Linux counts it.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use framestamp::demo::map::Image;
use tempfile::TempDir;

use crate::cases::{Case, LETTERS, json, packed, packed_layer, tmx};
use crate::pictures::{from_text, open, png};

const MB: usize = 1_000_000;
/// What the program takes before it opens a GPU, with room for a debug build.
const OWN_BYTES: usize = 40 * MB;

struct Run {
    folder: TempDir,
    errors: String,
    peak_bytes: usize,
}

fn render(case: &Case, flags: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    command.current_dir(&folder).args(["render", "--out", "out.png", "--map"]).arg(case.write_to(folder.path()));
    let mut child = command.args(flags.split_whitespace()).stderr(Stdio::piped()).spawn().unwrap();
    let mut peak_bytes = 0;
    while child.try_wait().unwrap().is_none() {
        // The figure is the peak so far, so a late look can miss only the very end.
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        peak_bytes = kib.map_or(peak_bytes, |kib: usize| kib * 1024);
        std::thread::sleep(Duration::from_millis(2));
    }
    let errors = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    Run { folder, errors, peak_bytes }
}

#[track_caller]
fn refused_cheaply(case: &Case, limit: &str) {
    let Run { errors, peak_bytes, .. } = render(case, "");
    assert!(errors.contains(limit) && errors.contains("limit"), "{errors}");
    let file_bytes = case.files[0].1.len();
    assert!(peak_bytes < OWN_BYTES + 10 * file_bytes, "{peak_bytes} bytes for a file of {file_bytes}");
}

fn full_layer(side: usize) -> String {
    packed_layer("zlib", &packed("zlib", &vec![1; side * side]))
}

#[test]
fn a_file_of_many_small_things_takes_a_few_times_its_size() {
    let too_many_cells = [100_000; 2];
    for object in ["{},", r#"{"x":1},"#] {
        let layer = format!(r#"{{"type": "objectgroup", "objects": [{}{{}}]}}"#, object.repeat(500_000));
        refused_cheaply(&Case::new("", json(too_many_cells, "", &layer), ""), "cells");
    }
    refused_cheaply(&Case::new("", tmx(too_many_cells, "", &"<a/>".repeat(500_000)), ""), "cells");
}

#[test]
fn no_cells_are_stored_for_a_map_beyond_a_limit() {
    let layers = full_layer(512).repeat(513);
    refused_cheaply(&Case::new("", tmx([512; 2], "", &format!("{LETTERS}{layers}")), ""), "cells");
}

#[test]
fn no_image_is_decoded_for_a_map_beyond_a_limit() {
    let layer = |key| format!(r#"<imagelayer><image source="t.png" trans="{key:06}"/></imagelayer>"#);
    let map = tmx([1, 1], "", &(0..129).map(layer).collect::<String>());
    refused_cheaply(&Case::new("", map, "").file("t.png", png(&Image::new([1024; 2]))), "pixels of images");
}

#[test]
fn too_many_tiles_are_counted_before_they_are_made() {
    let size @ [width, height] = [1025, 1024];
    let cells = packed_layer("", &packed("", &(1..=width * height).collect::<Vec<_>>()));
    let tileset = LETTERS.replace("\"2\"", "\"1\"").replace("letters.png", "t.png");
    let case = Case::new("", tmx(size, "", &(tileset + &cells)), "").file("t.png", png(&Image::new(size)));
    refused_cheaply(&case, "different tiles");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn memory_does_not_follow_the_tiles_in_the_picture() {
    let red = from_text("R");
    let tileset = LETTERS.replace("letters.png", "t.png");
    let layers = tmx([256; 2], "", &(tileset + &full_layer(256).repeat(8))).replace("\"2\"", "\"32\"");
    let layers = Case::new("", layers, "").file("t.png", png(&Image::from_fn([32; 2], |_| red[[0, 0]])));
    for (case, flags) in [(Case::new("", png(&red), ""), "--size 900x900"), (layers, "--zoom 0.25")] {
        let Run { folder, errors, peak_bytes } = render(&case, flags);
        assert!((1..400 * MB).contains(&peak_bytes), "{flags}: {peak_bytes} bytes; {errors}");
        assert!(open(&folder.path().join("out.png")).pixels().iter().all(|&pixel| pixel == red[[0, 0]]), "{flags}");
    }
}
