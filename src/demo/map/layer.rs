//! One layer of a loaded map.

use super::cell_grid::CellGrid;
use super::colour::Colour;
use super::geometry::{Parallelogram, Point, Rect};
use super::object_index::ObjectIndex;

pub struct Layer {
    pub style: Style,
    pub content: Content,
}

pub enum Content {
    /// `reach` covers every tile of the layer, from the top left corner of its cell.
    Tiles {
        grid: CellGrid,
        reach: Rect,
    },
    Objects {
        objects: Vec<TileObject>,
        index: ObjectIndex,
    },
    Image {
        sprite: usize,
        repeat: [bool; 2],
    },
}

pub struct TileObject {
    pub tile: usize,
    pub placement: Parallelogram,
    pub opacity: f32,
}

/// What a layer has after its groups have had their say.
#[derive(Clone, Copy)]
pub struct Style {
    pub offset: Point,
    /// The opacity is part of it.
    pub tint: Colour,
    pub parallax: Point,
    pub visible: bool,
}

impl Style {
    pub const PLAIN: Self = Self { offset: [0.0; 2], tint: [1.0; 4], parallax: [1.0; 2], visible: true };
}
