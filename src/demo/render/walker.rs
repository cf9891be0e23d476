//! The figure whom the camera follows.

use anyhow::{Context, Result};

use super::lens::Lens;
use crate::demo::map::{Image, Point, Rect};

/// One pose in assets/walker.png, which has a row for each facing and a column for each stride.
const POSE: Point = [20.0, 26.0];
/// Transparent texels around a pose, which the filter may read.
const PADDING: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    Down,
    Up,
    Left,
    #[default]
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The middle of the figure, in map pixels.
    pub position: [f64; 2],
    pub facing: Facing,
    /// A frame of the walk cycle, taken modulo [`Self::STRIDES`]. Even frames stand.
    pub stride: u32,
}

impl Walker {
    pub const STRIDES: u32 = 4;
    /// In map pixels.
    pub const HEIGHT: f64 = POSE[1] - 2.0 * PADDING;

    /// The whole pixels that the figure touches when its middle is at `middle` in the window, and the lens on its sheet.
    pub(super) fn place(&self, middle: Point, zoom: f64) -> (Rect, Lens) {
        // On a map that is zoomed out, it stays large enough to see.
        let zoom = zoom.max(1.0);
        let reach = POSE.map(|side| (side / 2.0 - PADDING) * zoom);
        let pixels = Rect {
            min: [0, 1].map(|axis| (middle[axis] - reach[axis]).floor()),
            max: [0, 1].map(|axis| (middle[axis] + reach[axis]).ceil()),
        };
        let pose = [self.stride % Self::STRIDES, self.facing as u32].map(f64::from);
        let texel = [0, 1].map(|axis| (pose[axis] + 0.5) * POSE[axis] + (pixels.min[axis] - middle[axis]) / zoom);
        (pixels, Lens { pixel: pixels.min, texel, zoom })
    }
}

/// Premultiplied, like a canvas.
pub fn sheet() -> Result<Image> {
    let sheet = Image::decode(include_bytes!("../../../assets/walker.png"));
    let mut sheet = sheet.context("cannot read the built-in walker")?;
    for [colour @ .., alpha] in sheet.pixels_mut() {
        *colour = colour.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
    }
    Ok(sheet)
}
