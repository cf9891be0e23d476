//! The way from a global tile id to a tile. Only tiles that are drawn are made, and only their tilesets must be sound.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};

use super::files::Files;
use super::id_set::IdSet;
use super::images::Images;
use super::limits::{Budget, TILES};
use super::tile::{Cell, ID_BITS, Tile, TileFrame};
use super::tileset::Tileset;
use super::tree::Element;

/// How many unknown tile ids a warning lists.
const LISTED_IDS: usize = 5;

/// The tilesets of one map or template, by their first global id. One that is part of Tiled has no index.
pub struct Numbering(BTreeMap<u32, Option<usize>>);

/// A global tile id, and what it means in its file.
#[derive(Clone, Copy)]
pub struct TileId {
    gid: u32,
    /// The index of the tileset, and the id within that.
    local: Option<(usize, u32)>,
}

impl Numbering {
    pub fn find(&self, gid: u32) -> TileId {
        let id = gid & ID_BITS;
        TileId { gid, local: self.0.range(..=id).next_back().and_then(|(first, &set)| Some((set?, id - first))) }
    }
}

pub struct Tilesets<'a> {
    pub images: Images<'a>,
    pub tiles: Vec<Tile>,
    files: &'a Files<'a>,
    /// An error waits here until one of its tiles is drawn.
    sets: Vec<Result<Tileset>>,
    external: HashMap<PathBuf, usize>,
    cells: HashMap<(usize, u32), Cell>,
    frames: Budget<TILES>,
    unknown: IdSet,
}

impl<'a> Tilesets<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        Self {
            images: Images::new(files),
            tiles: Vec::new(),
            files,
            sets: Vec::new(),
            external: HashMap::new(),
            cells: HashMap::new(),
            frames: Budget::default(),
            unknown: IdSet::default(),
        }
    }

    /// Reads the tilesets that `owner`, the root of the file `from`, holds or names.
    pub fn read(&mut self, owner: Element, from: &Path) -> Result<Numbering> {
        let mut numbering = BTreeMap::new();
        for element in owner.all("tileset") {
            let index = match element.get("source") {
                Some(source) => self.files.locate(from, source).map(|path| self.read_external(path, from)),
                None => {
                    self.sets.push(Tileset::read(element, from, &mut self.images));
                    Some(self.sets.len() - 1)
                }
            };
            numbering.insert(element.integer("firstgid", 1..=ID_BITS)?.unwrap_or(1), index);
        }
        Ok(Numbering(numbering))
    }

    fn read_external(&mut self, path: PathBuf, from: &Path) -> usize {
        *self.external.entry(path).or_insert_with_key(|path| {
            let tileset = self.files.document(path, "tileset").and_then(|tree| {
                ensure!(tree.root().get("source").is_none(), "it only refers to a tileset, and must hold one");
                Tileset::read(tree.root(), path, &mut self.images)
            });
            let failure = || format!("cannot read the tileset {}, which {} asks for", path.display(), from.display());
            self.sets.push(tileset.with_context(failure));
            self.sets.len() - 1
        })
    }

    /// Makes the tiles of all `ids`, after counting them.
    pub fn prepare(&mut self, ids: &IdSet, numbering: &Numbering) -> Result<()> {
        let mut count = Budget::<TILES>::default();
        for (set, id) in ids.iter().filter_map(|id| numbering.find(id).local) {
            if sound(&self.sets[set])?.sprite(id, &mut self.images)?.is_some() {
                count.spend(1, "different tiles")?;
            }
        }
        ids.iter().try_for_each(|id| self.cell(numbering.find(id)).map(drop))
    }

    /// The cell is empty if there is no such tile.
    pub fn cell(&mut self, TileId { gid, local }: TileId) -> Result<Cell> {
        let known = local.map(|local| self.unflipped_cell(local)).transpose()?.flatten();
        if known.is_none() && gid & ID_BITS != 0 {
            self.unknown.insert(gid & ID_BITS);
        }
        Ok(known.map_or(Cell::EMPTY, |cell| cell.flipped_like(gid)))
    }

    fn unflipped_cell(&mut self, local @ (set, id): (usize, u32)) -> Result<Option<Cell>> {
        if let Some(&known) = self.cells.get(&local) {
            return Ok(Some(known));
        }
        let tileset = sound(&self.sets[set])?;
        let Some(tile) = tileset.tile(id, &mut self.images)? else { return Ok(None) };
        if tile.frames.iter().any(|TileFrame { sprite, .. }| sprite.is_none()) {
            let name = &tileset.name;
            self.files
                .warnings
                .add(format_args!("tile {id} of {name:?} has frames that are no tile, and show nothing"));
        }
        self.frames.spend(tile.frames.len() as u64, "tiles and animation frames")?;
        let cell = Cell::new(self.tiles.len());
        self.tiles.push(tile);
        self.cells.insert(local, cell);
        Ok(Some(cell))
    }

    /// Warns of what the map could do without. Call it when all tiles are made.
    pub fn warn(&self) {
        let listed: Vec<_> = self.unknown.iter().take(LISTED_IDS).map(|id| id.to_string()).collect();
        let listed = listed.join(", ");
        let warnings = &self.files.warnings;
        match self.unknown.iter().count() {
            0 => {}
            1 => warnings.add(format_args!("the tile id {listed} is unknown: no tileset has it, so it is not drawn")),
            count => warnings.add(format_args!("{count} tile ids are unknown, such as {listed}, and are not drawn")),
        }
        self.sets.iter().filter_map(|set| set.as_ref().err()).for_each(|error| warnings.about_unused(error));
    }
}

fn sound(set: &Result<Tileset>) -> Result<&Tileset> {
    set.as_ref().map_err(|error| anyhow!("{error:#}"))
}
