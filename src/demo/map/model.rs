//! A loaded map.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::colour::Colour;
use super::geometry::{Point, Rect};
use super::image::Image;
use super::images::Sprite;
use super::layer::Layer;
use super::tile::Tile;

/// A picture made of layers, cut off at its bounds and repeated without end. Clones share their cells and images.
#[derive(Clone)]
pub struct Map {
    pub(super) bounds: Rect,
    pub(super) start: Point,
    pub(super) background: Option<Colour>,
    pub(super) parallax_origin: Point,
    pub(super) cell_size: Point,
    /// Whether the cells of a layer are drawn from the right, and from the bottom.
    pub(super) reversed: [bool; 2],
    pub(super) planes: Vec<Plane>,
    pub(super) tiles: Arc<[Tile]>,
    pub(super) images: Arc<[Image]>,
    pub(super) sprites: Arc<[Sprite]>,
    pub(super) sources: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// Consecutive layers with one parallax factor, which therefore move as one picture.
#[derive(Clone)]
pub(super) struct Plane {
    pub(super) parallax: Point,
    pub(super) layers: Vec<Arc<Layer>>,
}

impl Map {
    /// Where the camera starts, in map pixels: at an object named like a spawn point, or else in the middle.
    pub fn start(&self) -> Point {
        self.start
    }

    /// The rectangle that repeats, in whole map pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Every file on disk that the map was read from, so that no output overwrites one.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(PathBuf::as_path)
    }

    /// What was wrong with the files, but did not keep the map from opening.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn background(&self) -> Option<Colour> {
        self.background
    }

    /// Puts every layer where it is stored, wherever the camera is.
    pub fn remove_parallax(&mut self) {
        let layers = self.planes.drain(..).flat_map(|plane| plane.layers).collect();
        self.planes = vec![Plane { parallax: [1.0; 2], layers }];
    }

    /// How many pictures slide over one another: at least one, and one more for each change of parallax factor.
    pub fn plane_count(&self) -> usize {
        self.planes.len()
    }

    /// The point of a plane that is in the middle of the view when the camera is at `camera`.
    pub fn plane_centre(&self, plane: usize, camera: Point) -> Point {
        let factor = self.planes[plane].parallax;
        [0, 1].map(|axis| camera[axis] * factor[axis] + self.parallax_origin[axis] * (1.0 - factor[axis]))
    }

    /// The parts of the images that the map shows. A [`Quad`] names one by its index.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    pub fn image_of(&self, sprite: &Sprite) -> &Image {
        &self.images[sprite.image]
    }
}
