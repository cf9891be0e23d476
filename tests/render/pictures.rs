//! Pictures as text, one letter a pixel, and a plain rasteriser for checking a map with no GPU.

use std::{fs, path::Path, time::Duration};

use framestamp::demo::{
    map::{Colour, Image, Map, Pixel, Quad, Rect},
    render::View,
};

fn colour(letter: char) -> Pixel {
    match letter {
        '.' => [0; 4],
        'W' => [255; 4],
        'K' => [0, 0, 0, 255],
        'R' => [255, 0, 0, 255],
        'M' => [255, 0, 255, 255],
        // Half and quarter grey, dark red, and half-transparent white.
        'H' => [128, 128, 128, 255],
        'Q' => [64, 64, 64, 255],
        'D' => [128, 0, 0, 255],
        'T' => [255, 255, 255, 128],
        _ => [37, 91, 53]
            .map(|step| (letter as u8).wrapping_mul(step))
            .into_iter()
            .chain([255])
            .collect::<Vec<_>>()
            .try_into()
            .unwrap(),
    }
}

/// Rows are parted by spaces.
pub fn from_text(text: &str) -> Image {
    let rows: Vec<Vec<_>> = text.split_whitespace().map(|row| row.chars().collect()).collect();
    Image::from_fn([rows[0].len() as u32, rows.len() as u32], |[x, y]| colour(rows[y as usize][x as usize]))
}

/// A pixel that is not within 2 of 255 of any letter's colour becomes `?`.
pub fn to_text(picture: &Image) -> String {
    let letter = |pixel| {
        ".WKRMHQDT".chars().chain('a'..='z').find(|&letter| distance(&colour(letter), pixel) <= 2).unwrap_or('?')
    };
    picture.rows().map(|row| row.iter().map(letter).collect::<String>()).collect::<Vec<_>>().join(" ")
}

/// The largest difference in any channel. The colour of a transparent pixel does not count.
pub fn distance(a: &Pixel, b: &Pixel) -> u8 {
    if a[3] == 0 && b[3] == 0 { 0 } else { (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap() }
}

pub fn png(picture: &Image) -> Vec<u8> {
    picture.to_png(png::Compression::Fast).unwrap()
}

pub fn open(path: &Path) -> Image {
    Image::decode(&fs::read(path).unwrap()).unwrap()
}

/// One straight colour over another.
pub fn over(top: Colour, under: Colour) -> Colour {
    if top[3] == 0.0 {
        return under;
    }
    let through = under[3] * (1.0 - top[3]);
    let alpha = top[3] + through;
    let [red, green, blue] = [0, 1, 2].map(|channel| (top[channel] * top[3] + under[channel] * through) / alpha);
    [red, green, blue, alpha]
}

pub fn to_pixel(colour: Colour) -> Pixel {
    colour.map(|channel| (channel * 255.0).round() as u8)
}

pub fn quads(map: &Map, plane: usize, region: Rect, time: Duration) -> Vec<Quad> {
    let mut quads = Vec::new();
    map.paint(plane, region, time, &mut |quad| quads.push(quad));
    quads
}

pub fn view([width, height]: [u32; 2], centre: [f64; 2], zoom: f64) -> View {
    View { viewport: [0, 0, width, height], centre, zoom, time: Duration::ZERO, snap_pixels: false, walker: None }
}

/// The size and the view that show a map exactly once.
pub fn whole_view(map: &Map, time: Duration) -> ([u32; 2], View) {
    let size = map.bounds().size().map(|side| side as u32);
    (size, View { time, ..view(size, map.bounds().centre().map(f64::floor), 1.0) })
}

/// What the map says lies in `region`, with no parallax.
pub fn rasterise(map: &Map, region: Rect, time: Duration) -> Image {
    let [width, height] = region.size().map(|side| side as u32);
    let mut canvas = vec![vec![map.background().unwrap_or_default(); width as usize]; height as usize];
    for quad in (0..map.plane_count()).flat_map(|plane| quads(map, plane, region, time)) {
        let (sprite, placement) = (&map.sprites()[quad.sprite], quad.placement);
        let area = placement.bounds().intersection(&quad.clip).intersection(&Rect::new([0.0; 2], region.size()));
        let span = |axis: usize| area.min[axis] as u32..area.max[axis].ceil() as u32;
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let from_origin = [f64::from(x) + 0.5 - placement.origin[0], f64::from(y) + 0.5 - placement.origin[1]];
            let share = [placement.across, placement.down]
                .map(|[a, b]| (from_origin[0] * a + from_origin[1] * b) / (a * a + b * b));
            if share.iter().all(|share| (0.0..1.0).contains(share)) {
                let [u, v] =
                    [0, 1].map(|axis| sprite.corner[axis] + (share[axis] * f64::from(sprite.size[axis])) as u32);
                let texel = map.image_of(sprite)[[u, v]];
                let tinted = [0, 1, 2, 3].map(|channel| f32::from(texel[channel]) / 255.0 * quad.tint[channel]);
                let under = &mut canvas[y as usize][x as usize];
                *under = over(tinted, *under);
            }
        }
    }
    Image::from_fn([width, height], |[x, y]| to_pixel(canvas[y as usize][x as usize]))
}
