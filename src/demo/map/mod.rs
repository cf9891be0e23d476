//! Tiled maps and plain pictures, read into one model that says what lies in any rectangle of an endless plane.

mod cell_grid;
mod cells;
mod colour;
mod document;
mod element;
mod files;
mod geometry;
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
mod tilesets;
mod xml;

pub use colour::Colour;
pub use files::{ReadFile, from_memory};
pub use geometry::{Placement, Point, Rect};
pub use image::{Image, Pixel};
pub use images::Sprite;
pub use model::Map;
pub use paint::{Painting, Quad};
