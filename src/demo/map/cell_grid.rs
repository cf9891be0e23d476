//! The cells of a tile layer, in blocks, so that the empty parts of an infinite map cost nothing.

use std::collections::HashMap;

use super::geometry::Rect;
use super::tile::Cell;

/// The side of a block. Tiled uses the same, and rounds the bounds of an infinite map to it.
const SIDE: i64 = 16;
const AREA: usize = (SIDE * SIDE) as usize;

#[derive(Default)]
pub struct CellGrid {
    blocks: HashMap<[i64; 2], Box<[Cell; AREA]>>,
}

impl CellGrid {
    /// The cells in all the blocks that a rectangle of cells touches.
    pub fn cells_needed(corner: [i64; 2], size: [u32; 2]) -> u64 {
        let span =
            |axis: usize| (corner[axis].rem_euclid(SIDE) as u64 + u64::from(size[axis])).next_multiple_of(SIDE as u64);
        span(0).saturating_mul(span(1))
    }

    /// Writes `cells` rightwards from column `x` of row `y`.
    pub fn set_row(&mut self, [mut x, y]: [i64; 2], mut cells: &[Cell]) {
        while !cells.is_empty() {
            let (run, rest) = cells.split_at(cells.len().min((SIDE - x.rem_euclid(SIDE)) as usize));
            if run.iter().any(|cell| *cell != Cell::EMPTY) {
                let (key, index) = locate([x, y]);
                let block = self.blocks.entry(key).or_insert_with(|| Box::new([Cell::EMPTY; AREA]));
                block[index..][..run.len()].copy_from_slice(run);
            }
            x += run.len() as i64;
            cells = rest;
        }
    }

    /// A look-up that is fast for neighbouring cells.
    pub fn reader(&self) -> impl FnMut([i64; 2]) -> Cell {
        let mut last = None;
        move |position| {
            let (key, index) = locate(position);
            let (_, block) =
                *last.insert(last.filter(|(known, _)| *known == key).unwrap_or_else(|| (key, self.blocks.get(&key))));
            block.map_or(Cell::EMPTY, |block| block[index])
        }
    }

    /// The block that a cell lies in, in cells.
    pub fn block_around(position: [i64; 2]) -> Rect {
        Rect::new(position.map(|n| (n.div_euclid(SIDE) * SIDE) as f64), [SIDE as f64; 2])
    }
}

fn locate([x, y]: [i64; 2]) -> ([i64; 2], usize) {
    ([x.div_euclid(SIDE), y.div_euclid(SIDE)], (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize)
}
