//! `framestamp render` against Tiled's own renderer, on other people's maps in ../shared and on the tests' own.
//! It needs `tmxrasterizer`, from Debian's `tiled`, and a GPU or lavapipe.

#[allow(dead_code)]
#[path = "render/cases.rs"]
mod cases;
#[allow(dead_code)]
#[path = "render/pictures.rs"]
mod pictures;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use framestamp::demo::map::{Image, Map, Pixel};

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/maps").join(name)
}

/// Runs a command whose last argument is the picture that it writes.
fn picture_from(command: &mut Command) -> Image {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    let output = command.arg(&out).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    pictures::open(&out)
}

fn by_tiled(map: &Path, time: Duration, hidden_layer: Option<&str>) -> Image {
    let mut command = Command::new("tmxrasterizer");
    command.env("QT_QPA_PLATFORM", "offscreen").args([
        "--no-smoothing",
        "--advance-animations",
        &time.as_millis().to_string(),
    ]);
    picture_from(command.args(hidden_layer.into_iter().flat_map(|name| ["--hide-layer", name])).arg(map))
}

fn by_framestamp(map: &Path, time: Duration) -> Image {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framestamp"));
    picture_from(command.args(["render", "--time", &time.as_millis().to_string(), "--map"]).arg(map).arg("--out"))
}

/// `shapes` names the layer of shape objects, which only Tiled draws.
fn assert_matches_tiled(name: &Path, ms: u64, shapes: Option<&str>) {
    let time = Duration::from_millis(ms);
    let (ours, theirs) = (by_framestamp(name, time), by_tiled(name, time, shapes));
    assert_eq!(ours.size(), theirs.size(), "{name:?}");
    // Tiled leaves the background colour out.
    let background = Map::load(name).unwrap().background().unwrap_or_default();
    let difference = |(ours, theirs): (&Pixel, &Pixel)| {
        let on_background = pictures::over(theirs.map(|channel| f32::from(channel) / 255.0), background);
        pictures::distance(ours, &pictures::to_pixel(on_background))
    };
    let worst = ours.pixels().iter().zip(theirs.pixels()).map(difference).max().unwrap();
    println!("{} at {ms} ms: off by at most {worst} of 255", name.display());
    assert!(worst <= 2, "{name:?} is off by {worst}");
}

#[test]
fn every_encoding_matches() {
    let files = fs::read_dir(shared("encodings")).unwrap().map(|entry| entry.unwrap().path());
    let maps: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "tmx")).collect();
    assert!(maps.len() >= 6);
    for map in maps {
        assert_matches_tiled(&map, 0, Some("Object group"));
    }
}

#[test]
fn other_maps_match() {
    for (name, shapes) in [
        ("infinite/tiled_base64_zlib_infinite.tmx", Some("Object group")),
        ("flipped/tiled_flipped.tmx", None),
        ("industrial/tilemaps/platformer.tmx", Some("Objects")),
        ("industrial/tilemaps/platformer.json", Some("Objects")),
        ("image-layers/tiled_image_layers.tmx", None),
    ] {
        assert_matches_tiled(&shared(name), 0, shapes);
    }
    assert_matches_tiled(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/world.tmx"), 0, None);
}

#[test]
fn animations_match_through_time() {
    for ms in [0, 185, 355, 777, 5003] {
        assert_matches_tiled(&shared("dungeon-animation/dungeon_animation_orthogonal.tmx"), ms, None);
    }
}

#[test]
fn maps_that_tiled_draws_otherwise_are_drawn() {
    for name in ["kenney-level/tilemaps/level.json", "kenney-platformer/demo.tmx", "sticker-knight/sandbox.tmx"] {
        let colours: std::collections::HashSet<_> =
            by_framestamp(&shared(name), Duration::ZERO).pixels().iter().step_by(7).copied().collect();
        assert!(colours.len() > 100, "{name} has {} colours", colours.len());
    }
}

#[test]
fn tiled_draws_what_the_tests_own_maps_expect() {
    let wrong = cases::all().into_iter().filter(|case| case.tiled_agrees).filter_map(|case| {
        let folder = tempfile::tempdir().unwrap();
        let drawn = pictures::to_text(&by_tiled(&case.write_to(folder.path()), case.time, None));
        (drawn != case.expected).then(|| format!("{}: {drawn}, not {}", case.name, case.expected))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
