//! The built-in world must give a camera that watches the screen something to follow, in any strip.

use std::time::Duration;

use framestamp::demo::map::{Image, Map};

use crate::{pictures::rasterise, scrolling::linear};

/// The width of a 320-pixel window at the default zoom.
const NARROW_VIEW: usize = 160;

fn world() -> Image {
    let map = Map::built_in().unwrap();
    rasterise(&map, map.bounds(), Duration::ZERO)
}

#[test]
fn it_moves_as_one_still_opaque_piece() {
    let map = Map::built_in().unwrap();
    assert_eq!((map.plane_count(), map.plane_centre(0, [5.0, 7.0])), (1, [5.0, 7.0]));
    assert!(map.paint(0, map.bounds(), Duration::ZERO, &mut drop).lasts.contains(&Duration::from_secs(1 << 30)));
    assert!(world().pixels().iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn every_row_has_clear_edges_in_any_narrow_view() {
    for (y, row) in world().rows().enumerate() {
        let light: Vec<_> = row
            .iter()
            .map(|pixel| 0.21 * linear(pixel[0]) + 0.72 * linear(pixel[1]) + 0.07 * linear(pixel[2]))
            .collect();
        let twice = light.repeat(2);
        let edges: Vec<_> = twice.windows(2).map(|pair| (pair[0] - pair[1]).abs() > 0.1).collect();
        let flat = edges.split(|&edge| edge).map(<[_]>::len).max().unwrap();
        assert!(flat < NARROW_VIEW, "row {y} has {flat} pixels with no clear edge");
    }
}

#[test]
fn no_thin_strip_repeats_at_short_range_across_a_narrow_view() {
    let world = world();
    let [width, height] = world.size();
    for (top, period) in (0..height).step_by(4).flat_map(|top| [8, 16, 32].map(|period| (top, period))) {
        let same = |x: u32| (top..top + 4).all(|y| world[[x % width, y]] == world[[(x + period) % width, y]]);
        let repeats: Vec<_> = (0..width + NARROW_VIEW as u32).map(same).collect();
        let run = repeats.split(|&same| !same).map(<[_]>::len).max().unwrap();
        assert!(run < NARROW_VIEW, "the rows from {top} repeat every {period} pixels for {run}");
    }
}
