//! What a map may ask for. Each limit is checked before cells are stored or images decoded.

use anyhow::{Result, ensure};

/// Bytes in all the files of one map.
pub const FILE_BYTES: u64 = 1 << 29;
/// Cells in all layers: eight layers of 4096×4096. A cell is four bytes, so this also bounds what is decompressed.
pub const CELLS: u64 = 1 << 27;
/// The width or height of an image, a tile or a cell, in pixels.
pub const IMAGE_SIDE: u32 = 1 << 14;
/// Pixels in all images, and again in all the tiles that are cut from them.
pub const PIXELS: u64 = 1 << 27;
/// Different tiles and animation frames in use.
pub const TILES: u64 = 1 << 20;
/// XML nodes or JSON values in one file, not counting cells that are written as numbers.
pub const NODES: u32 = 1 << 23;
/// Elements inside elements, and templates of templates.
pub const NESTING: usize = 100;
/// Changes of parallax factor from one layer to the next. Each costs a pass over the window.
pub const PLANES: usize = 128;
/// The size of any coordinate, offset or factor. Products of two of them still fit an `i64`.
pub const COORDINATE: f64 = 1e9;

/// A running total that may not pass `LIMIT`.
#[derive(Default)]
pub(super) struct Budget<const LIMIT: u64> {
    spent: u64,
}

impl<const LIMIT: u64> Budget<LIMIT> {
    pub fn spend(&mut self, amount: u64, what: &str) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        ensure!(self.spent <= LIMIT, "the map needs {} {what} or more, and the limit is {LIMIT}", self.spent);
        Ok(())
    }
}
