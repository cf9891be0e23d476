//! A tile layer that is still as its file has it.
//!
//! A few kilobytes of compressed cells can fill hundreds of megabytes, so a layer is read in three steps, and the whole
//! map takes each before the next: its size, a survey of the tiles that it uses, and only then its grid.

use anyhow::{Result, ensure};

use super::cell_grid::CellGrid;
use super::cells::Encoding;
use super::geometry::{Point, Rect};
use super::id_set::IdSet;
use super::layer::Content;
use super::limits::{Budget, CELLS};
use super::tile::{Cell, ID_BITS};
use super::tilesets::{Numbering, Tilesets};
use super::tree::{Element, GIDS, TEXT};

/// Slots in a memo of recent tile ids. A prime, so that the flips of one tile get different slots.
const MEMO_SLOTS: usize = 4093;

pub struct TileLayer<'a> {
    encoding: Encoding<'a>,
    chunks: Vec<Chunk<'a>>,
}

/// A rectangle of cells. A finite map's layer is one.
struct Chunk<'a> {
    corner: [i64; 2],
    size: [u32; 2],
    holder: Element<'a>,
}

impl<'a> TileLayer<'a> {
    pub fn new(layer: Element<'a>, map_size: [u32; 2], infinite: bool, budget: &mut Budget<CELLS>) -> Result<Self> {
        // JSON has no element for it.
        let data = layer.child("data").unwrap_or(layer);
        let mut chunks = Vec::new();
        let mut add = |frame: Element, holder| -> Result<()> {
            let corner = frame.point(["x", "y"], 0.0)?.map(|start| start as i64);
            let side = |key, default| frame.integer(key, 1..=u32::MAX).map(|side| side.unwrap_or(default));
            let size = [side("width", map_size[0])?, side("height", map_size[1])?];
            budget.spend(CellGrid::cells_needed(corner, size), "cells")?;
            chunks.push(Chunk { corner, size, holder });
            Ok(())
        };
        if data.child("chunk").is_some() {
            data.all("chunk").try_for_each(|chunk| add(chunk, chunk))?;
        } else if data.get(GIDS).or(data.get(TEXT)).is_some() {
            add(layer, data)?;
        } else {
            ensure!(infinite, "it has no data");
        }
        Ok(Self { encoding: Encoding::of(data), chunks })
    }

    /// Adds the ids that it uses to `used`, and gives the blocks that hold them, in cells.
    pub fn survey(&self, used: &mut IdSet) -> Result<Option<Rect>> {
        let mut memo = vec![0; MEMO_SLOTS];
        let mut filled: Option<Rect> = None;
        self.for_each_row(|[left, y], row| {
            for id in row.iter().map(|gid| gid & ID_BITS).filter(|&id| id != 0) {
                let slot = &mut memo[id as usize % MEMO_SLOTS];
                if *slot != id {
                    *slot = id;
                    used.insert(id);
                }
            }
            let has_tile = |gid: &u32| gid & ID_BITS != 0;
            for index in [row.iter().position(has_tile), row.iter().rposition(has_tile)].into_iter().flatten() {
                let block = CellGrid::block_around([left + index as i64, y]);
                filled = Some(block.joined_to(filled));
            }
            Ok(())
        })?;
        Ok(filled)
    }

    /// Gives nothing if no cell holds a tile that exists.
    pub fn load(&self, tilesets: &mut Tilesets, numbering: &Numbering, cell_size: Point) -> Result<Option<Content>> {
        let mut grid = CellGrid::default();
        let mut reach = None;
        let mut memo = vec![(0, Cell::EMPTY); MEMO_SLOTS];
        let mut cells = Vec::new();
        self.for_each_row(|start, row| {
            cells.clear();
            for &gid in row {
                let slot = &mut memo[gid as usize % MEMO_SLOTS];
                if slot.0 != gid {
                    let cell = tilesets.cell(numbering.find(gid))?;
                    if let Some(tile) = cell.tile() {
                        reach = Some(tilesets.tiles[tile].place_in_cell(cell, cell_size).bounds().joined_to(reach));
                    }
                    *slot = (gid, cell);
                }
                cells.push(slot.1);
            }
            grid.set_row(start, &cells);
            Ok(())
        })?;
        Ok(reach.map(|reach| Content::Tiles { grid, reach }))
    }

    /// Gives `take` each row of global tile ids, and the cell at which it starts.
    fn for_each_row(&self, mut take: impl FnMut([i64; 2], &[u32]) -> Result<()>) -> Result<()> {
        self.chunks.iter().try_for_each(|&Chunk { corner: [left, top], size, holder }| {
            let size = size.map(|side| side as usize);
            self.encoding.for_each_row(holder, size, |index, row| take([left, top + index as i64], row))
        })
    }
}
