//! Writes the built-in world and its walker to assets/: `cargo run --example make_world`.
//!
//! The world is painted as two pictures, which are then cut into tiles. Only exact arithmetic is used, so every
//! platform makes the same pixels.

mod brush;
mod buildings;
mod plants;
mod scenery;
mod small_things;
mod terrain;
mod tiling;
mod walker;

use std::{fs, path::PathBuf};

use anyhow::Result;
use framestamp::demo::map::Image;

fn asset(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "assets", name].iter().collect()
}

/// The map's TMX, and the images by name.
fn make() -> (String, [(&'static str, Image); 2]) {
    let terrain = terrain::Terrain::new();
    let (map, tileset) = tiling::cut(&[("Ground", terrain.paint()), ("Scenery", scenery::paint(&terrain))]);
    (map, [("world.png", tileset), ("walker.png", walker::sheet())])
}

fn main() -> Result<()> {
    let (map, images) = make();
    fs::write(asset("world.tmx"), map)?;
    for (name, image) in images {
        fs::write(asset(name), image.to_png(png::Compression::High)?)?;
    }
    Ok(())
}

#[test]
fn the_assets_are_what_the_generator_makes() -> Result<()> {
    let advice = "is stale: run `cargo run --example make_world`";
    let (map, images) = make();
    assert!(fs::read_to_string(asset("world.tmx"))?.lines().eq(map.lines()), "world.tmx {advice}");
    for (name, image) in images {
        assert!(Image::decode(&fs::read(asset(name))?)? == image, "{name} {advice}");
    }
    Ok(())
}
