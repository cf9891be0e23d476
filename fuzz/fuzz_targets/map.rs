//! Loads any bytes as a map, and paints what loads. Lines of `====` part the map from the files a, b and c.

#![no_main]

use std::{path::Path, time::Duration};

use framestamp::demo::map::{self, Map, Rect};

const SEPARATOR: &[u8] = b"\n====\n";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut files = vec![("t.png", &include_bytes!("../../assets/walker.png")[..])];
    let mut rest = input;
    for name in ["map", "a", "b", "c"] {
        let end = rest.windows(SEPARATOR.len()).position(|window| window == SEPARATOR).unwrap_or(rest.len());
        files.push((name, &rest[..end]));
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
    }
    let Ok(map) = Map::load_with(Path::new("map"), &map::from_memory(&files)) else { return };

    assert!(!map.bounds().is_empty());
    for sprite in map.sprites() {
        let image = map.image_of(sprite).size();
        assert!((0..2).all(|axis| sprite.size[axis] > 0 && sprite.corner[axis] + sprite.size[axis] <= image[axis]));
    }
    for plane in 0..map.plane_count() {
        for (camera, time) in [(map.start(), Duration::ZERO), ([-1e7, 1e12], Duration::from_secs(1 << 30))] {
            let region = Rect::new(map.plane_centre(plane, camera).map(f64::floor), [24.0; 2]);
            let painting = map.paint(plane, region, time, &mut |quad| {
                assert!(quad.sprite < map.sprites().len());
                assert!(quad.placement.at([1.0; 2]).iter().all(|coordinate| coordinate.is_finite()));
            });
            assert!(painting.lasts.contains(&time));
        }
    }
});
