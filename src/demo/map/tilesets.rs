//! Tilesets, and the way from a global tile id to a tile. Only tiles that are used are kept.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::element::Element;
use super::files::{Files, resolve};
use super::geometry::Point;
use super::images::{Images, Sprite};
use super::limits::{Budget, IMAGE_SIDE, TILES};
use super::tile::{Cell, Frame, ID_BITS, Layout, Tile};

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
    /// Columns and rows. They follow from the image, since the file's own figures may be missing or stale.
    count: [u32; 2],
}

struct Tileset {
    name: String,
    layout: Layout,
    sheet: Option<Sheet>,
    collection: HashMap<u32, Sprite>,
    /// For each animated tile, the id and the milliseconds of each frame.
    animations: HashMap<u32, Vec<(u32, u32)>>,
}

impl Tileset {
    fn read(element: &Element, from: &Path, files: &mut Files, images: &mut Images) -> Result<Self> {
        let layout = Layout {
            offset: element.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.point(["x", "y"], 0.0))?,
            anchor: element.choice("objectalignment", &ANCHORS)?.unwrap_or(BOTTOM_LEFT),
            fit_grid: element.get("tilerendersize") == Some("grid"),
            keep_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
        };
        let sheet = images.read(element, from, files)?.map(|image| read_sheet(element, image, images)).transpose()?;
        let (mut collection, mut animations) = (HashMap::new(), HashMap::new());
        for tile in element.all("tile") {
            let id = tile.required("id", 0..=ID_BITS)?;
            if let Some(image) = images.read(tile, from, files)? {
                collection.insert(id, read_part(tile, image, images)?);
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

    fn sprite(&self, id: u32) -> Result<Sprite> {
        let from_sheet = || {
            let sheet = self.sheet.as_ref().filter(|sheet| id < sheet.count[0] * sheet.count[1])?;
            let place = [id % sheet.count[0], id / sheet.count[0]];
            let corner = [0, 1].map(|axis| sheet.margin + place[axis] * (sheet.tile_size[axis] + sheet.spacing));
            Some(Sprite { image: sheet.image, corner, size: sheet.tile_size })
        };
        let sprite = self.collection.get(&id).copied().or_else(from_sheet);
        sprite.with_context(|| format!("the tileset {:?} has no tile {id}", self.name))
    }

    fn tile(&self, id: u32, images: &mut Images) -> Result<Tile> {
        let size = self.sprite(id)?.size.map(f64::from);
        let (mut frames, mut end) = (Vec::new(), 0_u64);
        for &(shown, duration) in self.animations.get(&id).map_or(&[(id, 0)][..], Vec::as_slice) {
            // As in Tiled, a frame of no duration stays for good.
            end = if duration == 0 { u64::MAX } else { end.saturating_add(duration.into()) };
            frames.push(Frame { sprite: images.cut(self.sprite(shown)?)?, end });
        }
        Ok(Tile { frames, size, layout: self.layout })
    }
}

fn read_sheet(tileset: &Element, image: usize, images: &Images) -> Result<Sheet> {
    let tile_size = [tileset.required("tilewidth", 1..=IMAGE_SIDE)?, tileset.required("tileheight", 1..=IMAGE_SIDE)?];
    let gap = |key| tileset.integer(key, 0..=IMAGE_SIDE).map(Option::unwrap_or_default);
    let (margin, spacing) = (gap("margin")?, gap("spacing")?);
    let count =
        [0, 1].map(|axis| (images.size(image)[axis] + spacing).saturating_sub(margin) / (tile_size[axis] + spacing));
    Ok(Sheet { image, tile_size, margin, spacing, count })
}

/// A tile of an image collection may show only a part of its image.
fn read_part(tile: &Element, image: usize, images: &Images) -> Result<Sprite> {
    let mut sprite = Sprite { image, corner: [0; 2], size: images.size(image) };
    for (axis, (start, length)) in [("x", "width"), ("y", "height")].into_iter().enumerate() {
        sprite.corner[axis] = tile.integer(start, 0..=sprite.size[axis].saturating_sub(1))?.unwrap_or(0);
        let room = sprite.size[axis] - sprite.corner[axis];
        sprite.size[axis] = tile.integer(length, 0..=u32::MAX)?.filter(|&length| length > 0).unwrap_or(room).min(room);
    }
    Ok(sprite)
}

/// The tilesets of one map or template, by their first global id.
pub struct Numbering(BTreeMap<u32, usize>);

#[derive(Default)]
pub struct Tilesets {
    pub images: Images,
    pub tiles: Vec<Tile>,
    sets: Vec<Tileset>,
    external: HashMap<PathBuf, usize>,
    cells: HashMap<(usize, u32), Cell>,
    frames: Budget<TILES>,
}

impl Tilesets {
    /// Reads the tilesets that `owner`, the root of the file `from`, holds or names.
    pub fn read(&mut self, owner: &Element, from: &Path, files: &mut Files) -> Result<Numbering> {
        let mut numbering = BTreeMap::new();
        for element in owner.all("tileset") {
            let index = match element.get("source").map(|source| resolve(from, source)) {
                Some(path) => self.read_external(&path, files).with_context(|| {
                    format!("cannot read the tileset {}, which {} asks for", path.display(), from.display())
                })?,
                None => self.add(element, from, files)?,
            };
            numbering.insert(element.integer("firstgid", 1..=ID_BITS)?.unwrap_or(1), index);
        }
        Ok(Numbering(numbering))
    }

    fn read_external(&mut self, path: &Path, files: &mut Files) -> Result<usize> {
        if let Some(&known) = self.external.get(path) {
            return Ok(known);
        }
        let element = files.document(path, "tileset")?;
        ensure!(element.get("source").is_none(), "it only refers to a tileset, and must hold one");
        let index = self.add(&element, path, files)?;
        self.external.insert(path.to_owned(), index);
        Ok(index)
    }

    fn add(&mut self, element: &Element, from: &Path, files: &mut Files) -> Result<usize> {
        self.sets.push(Tileset::read(element, from, files, &mut self.images)?);
        Ok(self.sets.len() - 1)
    }

    pub fn cell(&mut self, numbering: &Numbering, gid: u32) -> Result<Cell> {
        let id = gid & ID_BITS;
        if id == 0 {
            return Ok(Cell::EMPTY);
        }
        let unknown = || format!("the tile id {id} is unknown");
        let (first, &set) =
            numbering.0.range(..=id).next_back().context("no tileset covers it").with_context(unknown)?;
        let key = (set, id - first);
        if let Some(known) = self.cells.get(&key) {
            return Ok(known.flipped_like(gid));
        }
        self.sets[set].sprite(key.1).with_context(unknown)?;
        let tile =
            self.sets[set].tile(key.1, &mut self.images).with_context(|| format!("cannot use the tile id {id}"))?;
        self.frames.spend(tile.frames.len() as u64, "tiles and animation frames")?;
        let cell = Cell::new(self.tiles.len());
        self.tiles.push(tile);
        self.cells.insert(key, cell);
        Ok(cell.flipped_like(gid))
    }
}
