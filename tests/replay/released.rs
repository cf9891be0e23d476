//! A file that a release has read stays readable. tests/samples/captures has one of each shape, and only ever grows.

use std::path::Path;

use super::*;

#[test]
fn each_shape_that_a_release_read_gives_the_same_frames() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/captures");
    let samples: Vec<_> = fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(samples.len() >= 30);
    for path in samples {
        let summary = Folder::with("sample", fs::read(&path).unwrap()).json("replay sample --mode fixed");
        let [min_ms, max_ms] = ["min_ms", "max_ms"].map(|key| summary["deltas"][key].as_f64().unwrap());
        let is_right =
            summary["display"]["frames"] == 7 && (min_ms - 16.25).abs() < 0.01 && (max_ms - 33.25).abs() < 0.01;
        assert!(is_right, "{path:?}: {summary}");
    }
}
