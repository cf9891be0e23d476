//! The sprites that a map uses, packed into textures that WebGL2 is sure to allow.

use std::cmp::Reverse;

use crate::demo::map::{Image, Map};

/// The largest texture that every WebGL2 device takes.
const PAGE_SIDE: u32 = 2048;

/// A sprite, or a part of one that is larger than a page.
#[derive(Clone, Copy)]
pub struct Piece {
    pub page: usize,
    pub on_page: [u32; 2],
    pub in_sprite: [u32; 2],
    pub size: [u32; 2],
}

pub struct Atlas {
    pub pages: Vec<wgpu::BindGroup>,
    /// For each of the map's sprites.
    pub pieces: Vec<Vec<Piece>>,
}

impl Atlas {
    pub fn new(map: &Map, upload: impl Fn(&Image) -> wgpu::BindGroup) -> Self {
        let packed = pack(map);
        let pages =
            packed.chunk_by(|a, b| a.1.page == b.1.page).map(|pieces| upload(&draw_page(map, pieces))).collect();
        let mut pieces = vec![Vec::new(); map.sprites().len()];
        for (sprite, piece) in packed {
            pieces[sprite].push(piece);
        }
        Self { pages, pieces }
    }
}

/// Lays the pieces out on shelves, tallest first. Each comes with the index of its sprite.
fn pack(map: &Map) -> Vec<(usize, Piece)> {
    let mut pieces = Vec::new();
    for (index, sprite) in map.sprites().iter().enumerate() {
        let starts = |axis: usize| (0..sprite.size[axis]).step_by(PAGE_SIDE as usize);
        for in_sprite in starts(1).flat_map(|y| starts(0).map(move |x| [x, y])) {
            let size = [0, 1].map(|axis| PAGE_SIDE.min(sprite.size[axis] - in_sprite[axis]));
            pieces.push((index, Piece { page: 0, on_page: [0; 2], in_sprite, size }));
        }
    }
    pieces.sort_by_key(|(_, piece)| Reverse(piece.size[1]));

    let mut page = 0;
    let mut next = [0; 2];
    let mut shelf_end = 0;
    for (_, piece) in &mut pieces {
        let [width, height] = piece.size;
        if next[0] + width > PAGE_SIDE {
            next = [0, shelf_end];
        }
        if next[1] + height > PAGE_SIDE {
            page += 1;
            next = [0; 2];
            shelf_end = 0;
        }
        piece.page = page;
        piece.on_page = next;
        next[0] += width;
        shelf_end = shelf_end.max(next[1] + height);
    }
    pieces
}

fn draw_page(map: &Map, pieces: &[(usize, Piece)]) -> Image {
    let side = |axis: usize| pieces.iter().map(|(_, piece)| piece.on_page[axis] + piece.size[axis]).fold(1, u32::max);
    let mut page = Image::new([0, 1].map(side));
    for (sprite, piece) in pieces {
        let sprite = &map.sprites()[*sprite];
        let corner = [0, 1].map(|axis| sprite.corner[axis] + piece.in_sprite[axis]);
        page.copy(piece.on_page, map.image_of(sprite), corner, piece.size);
    }
    page
}
