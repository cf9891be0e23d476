//! Tiled maps and plain images, read into one model that says what lies in any rectangle of an endless plane.

mod attributes;
mod cell_grid;
mod cells;
mod colour;
mod document;
mod files;
mod geometry;
mod id_set;
mod image;
mod images;
mod json;
mod layer;
mod layers;
pub mod limits;
mod load;
mod model;
mod object_index;
mod objects;
mod paint;
mod tile;
mod tile_layer;
mod tileset;
mod tilesets;
mod tree;
mod warnings;
mod xml;

pub use colour::Colour;
pub use files::{ReadFile, from_memory};
pub use geometry::{Parallelogram, Point, Rect};
pub use image::{Image, Pixel};
pub use images::Sprite;
pub use model::Map;
pub use paint::{Painting, Quad};
