//! The mapping between window pixels and texels.

use crate::demo::map::{Point, Rect};

/// Relates the pixels of the window to the texels of a texture.
#[derive(Clone, Copy)]
pub struct Lens {
    /// A whole pixel, and the texel that lies on it.
    pub pixel: Point,
    pub texel: Point,
    pub zoom: f64,
}

impl Lens {
    pub fn texel_at(&self, pixel: Point) -> Point {
        [0, 1].map(|axis| self.texel[axis] + (pixel[axis] - self.pixel[axis]) / self.zoom)
    }

    /// The whole pixels that show any part of `texels`.
    pub fn pixels_touched(&self, texels: &Rect) -> Rect {
        let pixel_at =
            |texel: Point| [0, 1].map(|axis| self.pixel[axis] + (texel[axis] - self.texel[axis]) * self.zoom);
        Rect { min: pixel_at(texels.min).map(f64::floor), max: pixel_at(texels.max).map(f64::ceil) }
    }

    /// True if rows of texels begin and end on whole pixels.
    pub fn rows_align(&self) -> bool {
        self.zoom.fract() == 0.0 && (self.texel[1] * self.zoom).fract() == 0.0
    }
}
