//! Reading screenshots.

use std::{collections::HashSet, fs, path::Path};

use framestamp::demo::map::{Image, Pixel};

pub fn colours(picture: &Image) -> usize {
    picture.pixels().iter().collect::<HashSet<_>>().len()
}

/// Lane `index` of `count`.
pub fn lane(picture: &Image, index: u32, count: u32) -> Image {
    let [width, whole_height] = picture.size();
    let height = whole_height / count;
    picture.part([0, index * height], [width, height])
}

/// By how many whole pixels the camera has moved, judged from a patch that the walker is not in.
pub fn camera_move(before: &Image, after: &Image) -> Option<[i32; 2]> {
    const REACH: i32 = 24;
    let patch = |picture: &Image, [x, y]: [i32; 2]| {
        picture.part([(REACH + x) as u32, (REACH + y) as u32], [64, picture.size()[1] - 2 * REACH as u32])
    };
    let wanted = patch(after, [0, 0]);
    let moves = (-REACH..=REACH).flat_map(|distance| [[distance, 0], [0, distance]]);
    moves.into_iter().find(|&moved| patch(before, moved) == wanted)
}

/// Whether the ground of a panel is at the top right, where each of them opens.
pub fn shows_panel(picture: &Image) -> bool {
    picture[[picture.size()[0] - 8, 8]] == [22, 24, 32, 255]
}

/// Writes a map of one colour.
pub fn save_plain(path: &Path, colour: Pixel) {
    fs::write(path, Image::from_fn([16, 16], |_| colour).to_png(png::Compression::Fast).unwrap()).unwrap();
}
