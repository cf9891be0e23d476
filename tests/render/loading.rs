//! What the loader makes of good maps.

use std::time::Duration;

use framestamp::demo::{
    map::{Image, Map, Rect},
    render::Headless,
};

use crate::{
    cases::{self, Case, LETTERS, json, layer, packed, packed_layer, tmx},
    pictures::{png, quads, rasterise, to_text, whole_view},
};

fn check_every_case(draw: impl Fn(Map, Duration) -> Image) {
    let wrong = cases::all().into_iter().filter_map(|case| {
        let drawn = case.load().map_or_else(|error| format!("{error:#}"), |map| to_text(&draw(map, case.time)));
        (drawn != case.expected).then(|| format!("{}: {drawn}, not {}", case.name, case.expected))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

pub fn draw_whole(gpu: &Headless, mut map: Map, time: Duration) -> Image {
    map.remove_parallax();
    let (size, view) = whole_view(&map, time);
    gpu.picture(&mut gpu.renderer(&map).unwrap().without_backdrop(), size, &[view]).unwrap()
}

fn text_of(map: &Map, corner: [f64; 2], size: [f64; 2]) -> String {
    to_text(&rasterise(map, Rect::new(corner, size), Duration::ZERO))
}

fn load(size: [u32; 2], attributes: &str, body: &str) -> Map {
    Case::new("", tmx(size, attributes, &format!("{LETTERS}{body}")), "").load().unwrap()
}

#[test]
fn every_feature_is_read() {
    check_every_case(|map, time| rasterise(&map, map.bounds(), time));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_feature_is_drawn() {
    let gpu = Headless::new().unwrap();
    check_every_case(|map, time| draw_whole(&gpu, map, time));
}

#[test]
fn an_infinite_map_spans_its_chunks_in_both_formats() {
    let chunks =
        r#"<chunk x="-17" y="-1" width="2" height="1">1,2</chunk><chunk x="16" y="0" width="1" height="1">3</chunk>"#;
    let xml = load([9, 9], r#"infinite="1""#, &layer("", chunks));
    let chunks = r#"{"x": -17, "y": -1, "width": 2, "height": 1, "data": [1, 2]}, {"x": 16, "y": 0, "width": 1, "height": 1, "data": [3]}"#;
    let map = json(
        [9, 9],
        r#"{"firstgid": 1, "source": "t.tsx"}"#,
        &format!(r#"{{"type": "tilelayer", "chunks": [{chunks}]}}"#),
    );
    let json = Case::new("", map.replacen('{', r#"{"infinite": true,"#, 1), "").file("t.tsx", LETTERS).load().unwrap();
    for map in [xml, json] {
        assert_eq!(map.bounds(), Rect { min: [-64.0, -32.0], max: [64.0, 32.0] });
        assert_eq!(text_of(&map, [-35.0, -2.0], [6.0, 2.0]), ".abef. .cdgh.");
        assert_eq!(text_of(&map, [32.0, 0.0], [2.0, 2.0]), "ij kl");
    }
}

#[test]
fn chunks_far_apart_cost_only_themselves() {
    let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let map = load([1, 1], r#"infinite="1""#, &layer("", &(chunk(-900_000_000) + &chunk(900_000_000))));
    assert_eq!(text_of(&map, [1.8e9; 2], [3.0, 2.0]), "ab. cd.");
}

#[test]
fn a_small_map_repeats_every_way() {
    let map = load([2, 1], "", &layer("", "1,2"));
    assert_eq!(text_of(&map, [-5.0, -1.0], [10.0, 3.0]), "hcdghcdghc fabefabefa hcdghcdghc");
}

#[test]
fn a_repeating_image_keeps_its_rhythm_where_the_map_repeats() {
    let map = tmx([2, 1], "", r#"<imagelayer repeatx="1" repeaty="1"><image source="t.png"/></imagelayer>"#);
    let map = Case::new("", map, "").image("t.png", "abc").load().unwrap();
    assert_eq!(text_of(&map, [-6.0, 5.0], [13.0, 1.0]), "abcabcabcabca");
}

#[test]
fn parallax_multiplies_through_groups_and_turns_about_the_origin() {
    let inner = layer(r#"parallaxx="0.5" parallaxy="0""#, "1");
    let body = format!(r#"{}<group parallaxx="0.5">{inner}{inner}</group>"#, layer("", "1"));
    let map = load([1, 1], r#"parallaxoriginx="100" parallaxoriginy="7""#, &body);
    assert_eq!(map.plane_count(), 2);
    assert_eq!(map.plane_centre(0, [140.0, 50.0]), [140.0, 50.0]);
    assert_eq!(map.plane_centre(1, [140.0, 50.0]), [110.0, 7.0]);
}

#[test]
fn a_painting_lasts_until_a_tile_in_it_changes() {
    let map = Case::new("", cases::animated(), "").load().unwrap();
    let lasts = |ms| map.paint(0, map.bounds(), Duration::from_millis(ms), &mut drop).lasts;
    assert_eq!(lasts(300), Duration::from_millis(300)..Duration::from_millis(330));
    assert_eq!(lasts(299), Duration::from_millis(200)..Duration::from_millis(300));
}

#[test]
fn the_camera_starts_at_a_spawn_point_or_in_the_middle() {
    let objects = r#"<objectgroup offsetx="1"><object name="hero" x="1" y="1"/><object type="PlayerSpawn" x="3.5" y="2"/></objectgroup>"#;
    assert_eq!(load([10, 6], "", objects).start(), [4.0, 2.0]);
    assert_eq!(load([10, 6], "", "").start(), [10.0, 6.0]);
}

#[test]
fn what_is_painted_does_not_grow_with_the_map() {
    let painted = |side: u32| {
        let objects = (0..side * side / 16)
            .map(|n| format!(r#"<object gid="2" x="{}" y="{}"/>"#, n % (side / 4) * 8, n / (side / 4) * 8));
        let cells = packed_layer("zlib", &packed("zlib", &vec![1; (side * side) as usize]));
        let map = load([side; 2], "", &format!("{cells}<objectgroup>{}</objectgroup>", objects.collect::<String>()));
        quads(&map, 0, Rect::new([10.0; 2], [32.0; 2]), Duration::ZERO)
    };
    let (small, large) = (painted(32), painted(320));
    assert_eq!(small.len(), 16 * 16 + 4 * 4);
    assert!(small.iter().map(|quad| quad.placement).eq(large.iter().map(|quad| quad.placement)));
}

#[test]
fn objects_of_any_size_are_found_from_anywhere_inside_them() {
    let map = load(
        [2000, 2000],
        "",
        r#"<objectgroup><object gid="1" x="255" y="3255" width="3000" height="3000"/></objectgroup>"#,
    );
    assert_eq!(text_of(&map, [254.0; 2], [2.0; 2]), ".. .a");
    assert_eq!(text_of(&map, [3254.0; 2], [2.0; 2]), "d. ..");
}

/// A picture in which no two pixels are alike.
fn numbered(width: u32, height: u32, blue: u8) -> Image {
    Image::from_fn([width, height], |[x, y]| {
        let [_, high, middle, low] = (y * width + x).to_be_bytes();
        [low, middle, high + blue, 255]
    })
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn big_and_many_tilesets_fit_the_limits_of_webgl2() {
    // 2,500 tiles in one sheet, 300 more sheets, and two images that are each larger than a page of the atlas.
    let sheet = |first: u32, name: &str| LETTERS.replace("\"1\"", &format!("\"{first}\"")).replace("letters.png", name);
    let sheets: String = (0..300).map(|n| sheet(2501 + n, &format!("{n}.png"))).collect();
    let cells: Vec<_> = (0..1100 * 3).map(|n| n % 2800 + 1).collect();
    let images = r#"<imagelayer offsety="3"><image source="wide.png"/></imagelayer><imagelayer offsety="-2045"><image source="tall.png"/></imagelayer>"#;
    let body = sheet(1, "big.png") + &sheets + &packed_layer("", &packed("", &cells)) + images;
    let case = Case::new("", tmx([1100, 3], "", &body), "").file("big.png", png(&numbered(100, 100, 0)));
    let case = case.file("wide.png", png(&numbered(2100, 1, 1))).file("tall.png", png(&numbered(3, 2100, 2)));
    let map = (0..300)
        .fold(case, |case, n| {
            case.file(&format!("{n}.png"), png(&Image::from_fn([2, 2], |_| [n as u8, (n >> 8) as u8, 9, 255])))
        })
        .load()
        .unwrap();

    let expected = rasterise(&map, map.bounds(), Duration::ZERO);
    assert!(draw_whole(&Headless::new().unwrap(), map, Duration::ZERO) == expected);
}
