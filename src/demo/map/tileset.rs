//! One tileset: where in its images each tile is.

use std::{collections::HashMap, path::Path};

use anyhow::Result;

use super::geometry::Point;
use super::images::{Images, Sprite};
use super::limits::IMAGE_SIDE;
use super::tile::{ID_BITS, Tile, TileFrame, TileLayout};
use super::tree::Element;

const BOTTOM_LEFT: Point = [0.0, 1.0];
const ANCHORS: [(&str, Point); 10] = [
    ("unspecified", BOTTOM_LEFT),
    ("topleft", [0.0, 0.0]),
    ("top", [0.5, 0.0]),
    ("topright", [1.0, 0.0]),
    ("left", [0.0, 0.5]),
    ("center", [0.5, 0.5]),
    ("right", [1.0, 0.5]),
    ("bottomleft", BOTTOM_LEFT),
    ("bottom", [0.5, 1.0]),
    ("bottomright", [1.0, 1.0]),
];

/// One image, cut into equal tiles.
struct Sheet {
    image: usize,
    tile_size: [u32; 2],
    margin: u32,
    spacing: u32,
}

/// A tile of an image collection, which may show only a part of its image.
struct Part {
    image: usize,
    corner: [u32; 2],
    /// Zero stands for the rest of the image.
    size: [u32; 2],
}

pub struct Tileset {
    pub name: String,
    layout: TileLayout,
    sheet: Option<Sheet>,
    collection: HashMap<u32, Part>,
    /// For each animated tile, the id and the milliseconds of each frame.
    animations: HashMap<u32, Vec<(u32, u32)>>,
}

impl Tileset {
    pub fn read(element: Element, from: &Path, images: &mut Images) -> Result<Self> {
        let layout = TileLayout {
            offset: element.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.point(["x", "y"], 0.0))?,
            anchor: element.choice("objectalignment", &ANCHORS)?.unwrap_or(BOTTOM_LEFT),
            fit_grid: element.get("tilerendersize") == Some("grid"),
            keep_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
        };
        let sheet = images.declare(element, from)?.map(|image| Sheet::read(element, image)).transpose()?;
        let mut collection = HashMap::new();
        let mut animations = HashMap::new();
        for tile in element.all("tile") {
            let id = tile.required("id", 0..=ID_BITS)?;
            if let Some(image) = images.declare(tile, from)? {
                collection.insert(id, Part::read(tile, image)?);
            }
            let frames = tile.all("animation").flat_map(|animation| animation.all("frame"));
            let frames = frames
                .map(|frame| Ok((frame.required("tileid", 0..=ID_BITS)?, frame.required("duration", 0..=u32::MAX)?)));
            let frames: Vec<_> = frames.collect::<Result<_>>()?;
            if !frames.is_empty() {
                animations.insert(id, frames);
            }
        }
        Ok(Self { name: element.get("name").unwrap_or_default().to_owned(), layout, sheet, collection, animations })
    }

    /// Opens the image that the tile is in. Gives nothing if there is no such tile.
    pub fn sprite(&self, id: u32, images: &mut Images) -> Result<Option<Sprite>> {
        Ok(match (self.collection.get(&id), &self.sheet) {
            (Some(part), _) => part.sprite(images.size(part.image)?),
            (None, Some(sheet)) => sheet.sprite(id, images.size(sheet.image)?),
            (None, None) => None,
        })
    }

    pub fn tile(&self, id: u32, images: &mut Images) -> Result<Option<Tile>> {
        let Some(Sprite { size, .. }) = self.sprite(id, images)? else { return Ok(None) };
        let mut frames = Vec::new();
        let mut end = 0_u64;
        for &(shown, duration) in self.animations.get(&id).map_or(&[(id, 0)][..], Vec::as_slice) {
            // As in Tiled, a frame of no duration stays for good.
            end = if duration == 0 { u64::MAX } else { end.saturating_add(duration.into()) };
            let sprite = self.sprite(shown, images)?.map(|sprite| images.cut(sprite)).transpose()?;
            frames.push(TileFrame { sprite, end });
        }
        Ok(Some(Tile { frames, size: size.map(f64::from), layout: self.layout }))
    }
}

impl Sheet {
    fn read(tileset: Element, image: usize) -> Result<Self> {
        let side = |key| tileset.required(key, 1..=IMAGE_SIDE);
        let gap = |key| tileset.integer(key, 0..=IMAGE_SIDE).map(Option::unwrap_or_default);
        let tile_size = [side("tilewidth")?, side("tileheight")?];
        Ok(Self { image, tile_size, margin: gap("margin")?, spacing: gap("spacing")? })
    }

    fn sprite(&self, id: u32, image_size: [u32; 2]) -> Option<Sprite> {
        let stride = self.tile_size.map(|side| side + self.spacing);
        // These follow from the image, since the file's own figures may be missing or stale.
        let [columns, rows] =
            [0, 1].map(|axis| (image_size[axis] + self.spacing).saturating_sub(self.margin) / stride[axis]);
        let place = (id < columns * rows).then(|| [id % columns, id / columns])?;
        let corner = [0, 1].map(|axis| self.margin + place[axis] * stride[axis]);
        Some(Sprite { image: self.image, corner, size: self.tile_size })
    }
}

impl Part {
    fn read(tile: Element, image: usize) -> Result<Self> {
        let number = |key| tile.integer(key, 0..=u32::MAX).map(Option::unwrap_or_default);
        Ok(Self { image, corner: [number("x")?, number("y")?], size: [number("width")?, number("height")?] })
    }

    /// Gives nothing if the part lies outside its image.
    fn sprite(&self, image_size: [u32; 2]) -> Option<Sprite> {
        let size = [0, 1].map(|axis| {
            let room = image_size[axis].saturating_sub(self.corner[axis]);
            if self.size[axis] == 0 { room } else { room.min(self.size[axis]) }
        });
        (!size.contains(&0)).then_some(Sprite { image: self.image, corner: self.corner, size })
    }
}
