//! A tile: which sprite it shows when, and where that goes.

use std::ops::Range;

use super::geometry::{Parallelogram, Point};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// What is left of a global tile id without its flags. The fourth flag only turns hexagons.
pub const ID_BITS: u32 = (1 << 28) - 1;

/// Tiled's flip flags, over one more than an index into the map's tiles.
#[derive(Clone, Copy, PartialEq)]
pub struct Cell(u32);

impl Cell {
    pub const EMPTY: Self = Self(0);

    pub fn new(tile: usize) -> Self {
        Self(tile as u32 + 1)
    }

    pub fn flipped_like(self, gid: u32) -> Self {
        Self(self.0 & ID_BITS | gid & !ID_BITS)
    }

    pub fn tile(self) -> Option<usize> {
        ((self.0 & ID_BITS) as usize).checked_sub(1)
    }
}

pub struct TileFrame {
    /// None if the animation names a tile that does not exist.
    pub sprite: Option<usize>,
    /// When it gives way to the next, in milliseconds from the start of the loop. `u64::MAX` is never.
    pub end: u64,
}

pub struct Tile {
    /// At least one.
    pub frames: Vec<TileFrame>,
    pub size: Point,
    pub layout: TileLayout,
}

/// How a tileset places its tiles.
#[derive(Clone, Copy)]
pub struct TileLayout {
    pub offset: Point,
    /// The point of a tile object that lies at its position, as shares of its size.
    pub anchor: Point,
    /// In a tile layer, take the size of a cell.
    pub fit_grid: bool,
    pub keep_aspect: bool,
}

impl Tile {
    /// The sprite at a time in milliseconds, and the times around it that have the same.
    pub fn frame_at(&self, time: u64) -> (Option<usize>, Range<u64>) {
        let into_loop = time % self.frames[self.frames.len() - 1].end;
        let index = self.frames.partition_point(|frame| frame.end <= into_loop);
        let start = index.checked_sub(1).map_or(0, |before| self.frames[before].end);
        let (frame, loop_start) = (&self.frames[index], time - into_loop);
        (frame.sprite, loop_start + start..loop_start.saturating_add(frame.end))
    }

    /// Where the tile goes in a layer, from the top left corner of its cell.
    pub fn place_in_cell(&self, cell: Cell, cell_size: Point) -> Parallelogram {
        self.place(cell, if self.layout.fit_grid { cell_size } else { self.size }).moved([0.0, cell_size[1]])
    }

    /// Where the tile goes when it is drawn at `size` with its bottom left corner at (0, 0).
    pub fn place(&self, Cell(flags): Cell, size: Point) -> Parallelogram {
        let mut scale = [size[0] / self.size[0], size[1] / self.size[1]];
        if self.layout.keep_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        let diagonal = flags & FLIP_DIAGONAL != 0;
        let turn = |[x, y]: Point| if diagonal { [y, x] } else { [x, y] };
        let sign = [FLIP_X, FLIP_Y].map(|flip| if flags & flip == 0 { 1.0 } else { -1.0 });
        let orient = |edge: Point| [0, 1].map(|axis| turn(edge)[axis] * sign[axis]);
        let (across, down) = (orient([self.size[0] * scale[0], 0.0]), orient([0.0, self.size[1] * scale[1]]));
        let centre = [turn(size)[0] / 2.0, -turn(size)[1] / 2.0];
        let origin = [0, 1].map(|i| centre[i] + self.layout.offset[i] * scale[i] - (across[i] + down[i]) / 2.0);
        Parallelogram { origin, across, down }
    }
}
