//! The palette, and simple ways to put it on a picture.

use framestamp::demo::map::{Image, Pixel};

pub type Colour = Pixel;
/// Four shades of one material, darkest first.
pub type Ramp = [Colour; 4];

pub const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, 255]
}

pub const fn ramp([a, b, c, d]: [u32; 4]) -> Ramp {
    [rgb(a), rgb(b), rgb(c), rgb(d)]
}

pub const INK: Colour = rgb(0x2b2033);
pub const WHITE: Colour = rgb(0xfffaf0);
pub const SHADOW: Colour = [24, 40, 56, 80];
pub const GRASS: Ramp = ramp([0x3a7d44, 0x559e48, 0x74bb50, 0xb8e274]);
pub const LEAF: Ramp = ramp([0x1f5240, 0x2e7545, 0x4c9e48, 0x8ccb58]);
pub const WOOD: Ramp = ramp([0x54332b, 0x815134, 0xb07a45, 0xdba968]);
pub const STONE: Ramp = ramp([0x5d5b72, 0x8b8a9b, 0xb8b5b8, 0xe2ddd2]);
pub const RED: Ramp = ramp([0x732a38, 0xa93c3c, 0xd6573f, 0xf08a5b]);
pub const BLUE: Ramp = ramp([0x2b3a6e, 0x3a5a9e, 0x4f80c6, 0x86b4e8]);
pub const STRAW: Ramp = ramp([0x8f6030, 0xc48f38, 0xebbd4c, 0xffe68c]);

/// A number below `range` that looks random, and depends only on the seeds.
pub fn roll(seeds: [i32; 3], range: i32) -> i32 {
    let mix = |hash: u32, seed: &i32| {
        let hash = (hash ^ *seed as u32).wrapping_mul(0x9E37_79B1);
        (hash ^ hash >> 15).wrapping_mul(0x85EB_CA77).rotate_left(13)
    };
    (seeds.iter().fold(0x2545_F491, mix) % range as u32) as i32
}

/// A picture whose edges wrap around, as the world's do.
pub struct Art(pub Image);

impl Art {
    pub fn new(width: i32, height: i32) -> Self {
        Self(Image::new([width as u32, height as u32]))
    }

    /// One character a pixel, from lines that may be indented. A dot is transparent.
    pub fn from_text(text: &str) -> Self {
        let rows: Vec<_> = text.split_whitespace().collect();
        let mut art = Self::new(rows[0].len() as i32, rows.len() as i32);
        for (row, y) in rows.iter().zip(0..) {
            assert_eq!(row.len(), rows[0].len(), "row {y} of {text}");
            for (letter, x) in row.chars().zip(0..).filter(|(letter, _)| *letter != '.') {
                art.dot(x, y, colour_of(letter));
            }
        }
        art
    }

    pub fn size(&self) -> [i32; 2] {
        self.0.size().map(|side| side as i32)
    }

    pub fn dot(&mut self, x: i32, y: i32, colour: Colour) {
        let [width, height] = self.size();
        let pixel = &mut self.0[[x.rem_euclid(width) as u32, y.rem_euclid(height) as u32]];
        // A shadow falls only on the ground, which is in another layer.
        if colour[3] == 255 || pixel[3] == 0 {
            *pixel = colour;
        }
    }

    /// Asks `colour` about each pixel of a rectangle, counted from its corner.
    pub fn shade(&mut self, [left, top, width, height]: [i32; 4], colour: impl Fn(i32, i32) -> Option<Colour>) {
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            if let Some(colour) = colour(x, y) {
                self.dot(left + x, top + y, colour);
            }
        }
    }

    pub fn fill(&mut self, rect: [i32; 4], colour: Colour) {
        self.shade(rect, |_, _| Some(colour));
    }

    pub fn oval(&mut self, rect @ [_, _, width, height]: [i32; 4], colour: Colour) {
        let square = |n: i32| n * n;
        let distance = |x: i32, y: i32| square((2 * x + 1 - width) * height) + square((2 * y + 1 - height) * width);
        self.shade(rect, |x, y| (distance(x, y) <= square(width * height)).then_some(colour));
    }

    pub fn stamp(&mut self, left: i32, top: i32, art: &Self) {
        let [width, height] = art.size();
        self.shade([left, top, width, height], |x, y| Some(art.0[[x as u32, y as u32]]));
    }

    /// Draws a line around everything opaque.
    pub fn outlined(mut self, colour: Colour) -> Self {
        let before = self.0.clone();
        let [width, height] = self.size();
        let solid =
            |x, y| (0..width).contains(&x) && (0..height).contains(&y) && before[[x as u32, y as u32]][3] == 255;
        let beside = |x, y| solid(x - 1, y) || solid(x + 1, y) || solid(x, y - 1) || solid(x, y + 1);
        self.shade([0, 0, width, height], |x, y| (!solid(x, y) && beside(x, y)).then_some(colour));
        self
    }

    pub fn mirrored(&self) -> Self {
        let size @ [width, _] = self.0.size();
        Self(Image::from_fn(size, |[x, y]| self.0[[width - 1 - x, y]]))
    }
}

fn colour_of(letter: char) -> Colour {
    let ramps = [("1234", WOOD), ("5678", STONE), ("abcd", LEAF), ("pqrs", RED), ("efgh", BLUE), ("vxyz", STRAW)];
    match letter {
        '#' => INK,
        '~' => SHADOW,
        'W' => WHITE,
        'S' => rgb(0xffd2a6),
        'P' => rgb(0xf590b4),
        _ => {
            let shade = ramps.iter().find_map(|(letters, ramp)| Some(ramp[letters.find(letter)?]));
            shade.unwrap_or_else(|| panic!("{letter} is not in the palette"))
        }
    }
}
