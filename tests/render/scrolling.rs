//! The renderer against an exact box filter in linear light. A seam, a bleed or a shimmer is a difference from it.

use std::time::Duration;

use framestamp::demo::{
    map::{Image, Map, Pixel},
    render::{Facing, Headless, Renderer, View, Walker},
};

use crate::{
    cases::{self, Case, LETTERS, layer, tmx},
    loading::draw_whole,
    pictures::{distance, rasterise, to_text, view},
};

const SIZE: [u32; 2] = [48, 21];

pub fn linear(value: u8) -> f64 {
    let value = f64::from(value) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn srgb(light: f64) -> u8 {
    (255.0 * if light <= 0.0031308 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }).round() as u8
}

/// What a view of the opaque, repeating picture `art` must show.
fn box_filter(art: &Image, view: &View) -> Image {
    let [_, _, width, height] = view.viewport;
    let covered = |pixel: u32, side: u32, centre: f64, period: u32| {
        let start = centre.rem_euclid(period.into()) + (f64::from(pixel) - f64::from(side / 2)) / view.zoom;
        let end = start + 1.0 / view.zoom;
        let share = move |texel: f64| (end.min(texel + 1.0) - start.max(texel)) * view.zoom;
        (start.floor() as i64..end.ceil() as i64)
            .map(move |texel| (texel.rem_euclid(period.into()) as u32, share(texel as f64)))
    };
    Image::from_fn([width, height], |[x, y]| {
        let mean = |channel: usize| {
            let row = |v| {
                covered(x, width, view.centre[0], art.size()[0])
                    .map(|(u, share)| share * linear(art[[u, v]][channel]))
                    .sum::<f64>()
            };
            srgb(covered(y, height, view.centre[1], art.size()[1]).map(|(v, share)| share * row(v)).sum())
        };
        [mean(0), mean(1), mean(2), 255]
    })
}

struct Rig {
    gpu: Headless,
    renderer: Renderer,
    art: Image,
}

impl Rig {
    fn on(gpu: Headless, map: &Map) -> Self {
        // Translucent art may round otherwise on the GPU, so the filter is judged on the GPU's own still picture.
        let art = draw_whole(&gpu, map.clone(), Duration::ZERO);
        let on_the_cpu = rasterise(map, map.bounds(), Duration::ZERO);
        assert!(art.pixels().iter().zip(on_the_cpu.pixels()).all(|(a, b)| distance(a, b) <= 2));
        Self { renderer: gpu.renderer(map).unwrap(), gpu, art }
    }

    fn new(map: &Map) -> Self {
        Self::on(Headless::new().unwrap(), map)
    }

    fn draw(&mut self, size: [u32; 2], views: &[View]) -> Image {
        self.gpu.picture(&mut self.renderer, size, views).unwrap()
    }

    /// Moves the camera far enough to leave a canvas several times, both along a row and across rows.
    fn sweep(&mut self, start: [f64; 2]) {
        for zoom in [1.0, 2.0, 2.5, 4.0, 0.4] {
            for (step, fall) in (0..24).map(f64::from).flat_map(|step| [(step, 0.0), (step, 1.113)]) {
                let view = view(SIZE, [start[0] + step * 9.371, start[1] + step * fall], zoom);
                assert_alike(&self.draw(SIZE, &[view]), &box_filter(&self.art, &view), &view);
            }
        }
    }
}

fn placed_pixels(picture: &Image) -> impl Iterator<Item = (u32, u32, &Pixel)> {
    picture.rows().zip(0..).flat_map(|(row, y)| row.iter().zip(0..).map(move |(pixel, x)| (x, y, pixel)))
}

#[track_caller]
fn assert_alike(drawn: &Image, expected: &Image, view: &View) {
    for ((x, y, drawn), expected) in placed_pixels(drawn).zip(expected.pixels()) {
        assert!(distance(drawn, expected) <= 1, "pixel {x},{y} is {drawn:?}, not {expected:?}, in {view:?}");
    }
}

/// Black, white and coloured tiles, with magenta between them in the sheet.
fn harsh_map(layer_attributes: &str) -> Map {
    let tileset = LETTERS.replace("name=", r#"margin="1" spacing="1" name="#).replace("letters.png", "t.png");
    let map = tmx([3, 2], "", &(tileset + &layer(layer_attributes, "1,2,3,2,2684354563,1")));
    Case::new("", map, "").image("t.png", "MMMMMMMMMM MKKMWWMabM MKKMWWMcdM MMMMMMMMMM").load().unwrap()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn no_seam_bleed_or_shimmer_near_the_origin_or_far_from_it() {
    for map in [harsh_map(""), Map::built_in().unwrap()] {
        let mut rig = Rig::new(&map);
        for start in [[-40.0, -12.0], [1e7, -1e7], [-1e10, 1e10]] {
            rig.sweep(start);
        }
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
#[cfg(target_os = "linux")]
fn gl_draws_the_same() {
    Rig::on(Headless::with_backends(&[wgpu::Backends::GL]).unwrap(), &harsh_map("")).sweep([1e7, -12.0]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_view_wider_than_a_canvas_has_no_seam() {
    let mut rig = Rig::new(&Map::built_in().unwrap());
    for (size, zoom) in [([2100, 5], 1.0), ([5, 2600], 1.3)] {
        let view = view(size, [700.37, 250.81], zoom);
        assert_alike(&rig.draw(size, &[view]), &box_filter(&rig.art, &view), &view);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_level_of_a_flat_colour_comes_out_unchanged() {
    let ramp = Image::from_fn([256, 1], |[x, _]| [x as u8, 255 - x as u8, x as u8, 255]);
    let mut rig = Rig::new(&Case::new("", crate::pictures::png(&ramp), "").load().unwrap());
    for y in [0.0, 0.3] {
        assert!(rig.draw([256, 1], &[view([256, 1], [128.0, y], 1.0)]) == ramp);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_parallax_plane_moves_at_its_own_pace() {
    let map = harsh_map(r#"parallaxx="0.25" parallaxy="0.5""#);
    let mut rig = Rig::new(&map);
    // With no backdrop, the plane takes the path that those in front of others take.
    rig.renderer = rig.gpu.renderer(&map).unwrap().without_backdrop();
    let (camera, plane) = (view(SIZE, [41.2, 7.4], 2.5), view(SIZE, [10.3, 3.7], 2.5));
    assert_alike(&rig.draw(SIZE, &[camera]), &box_filter(&rig.art, &plane), &camera);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lone_tile_keeps_its_whole_area_at_any_fraction() {
    let object = r#"<objectgroup><object gid="1" x="200" y="202"/></objectgroup>"#;
    let map = Case::new("", tmx([200, 200], "", &format!("{LETTERS}{object}")), "").load().unwrap();
    let gpu = Headless::new().unwrap();
    let mut renderer = gpu.renderer(&map).unwrap().without_backdrop();
    for (centre, zoom) in [([200.3, 200.0], 2.0), ([199.1, 201.7], 2.5), ([203.6, 200.5], 0.5)] {
        let picture = gpu.picture(&mut renderer, SIZE, &[view(SIZE, centre, zoom)]).unwrap();
        let area: f64 = picture.pixels().iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
        assert!((area - 4.0 * zoom * zoom).abs() < 0.05, "{area} at {centre:?}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn snapping_moves_by_whole_window_pixels() {
    let mut rig = Rig::new(&harsh_map(""));
    let snapped = View { snap_pixels: true, ..view(SIZE, [3.3, 0.1], 4.0) };
    assert_alike(&rig.draw(SIZE, &[snapped]), &box_filter(&rig.art, &view(SIZE, [3.25, 0.0], 4.0)), &snapped);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_lane_has_its_own_camera_and_time() {
    let mut rig = Rig::new(&Case::new("", cases::animated(), "").load().unwrap());
    let lane =
        |top, x, ms| View { viewport: [0, top, 2, 2], time: Duration::from_millis(ms), ..view([2, 2], [x, 1.0], 1.0) };
    assert_eq!(to_text(&rig.draw([2, 4], &[lane(0, 1.0, 0), lane(2, 2.0, 110)])), "ef gh ji lk");
    assert_eq!(to_text(&rig.draw([2, 4], &[lane(0, 1.0, 150), lane(2, 2.0, 99)])), "mn op fe hg");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn odd_views_are_survived() {
    let mut rig = Rig::new(&harsh_map(""));
    let backdrop = rig.draw([4, 4], &[]);
    assert!(backdrop.pixels().iter().all(|pixel| pixel[3] == 255));
    for viewport in [[0, 0, 0, 0], [0, 0, 4, 0], [9, 9, 5, 5]] {
        assert!(rig.draw([4, 4], &[View { viewport, ..view([4, 4], [0.0; 2], 2.0) }]) == backdrop);
    }
    for (centre, zoom) in [(f64::NAN, 1.0), (f64::INFINITY, 1.0), (1e300, 1.0), (0.0, 0.0), (0.0, f64::NAN)] {
        assert!(rig.draw([4, 4], &[view([4, 4], [centre; 2], zoom)]).pixels().iter().all(|pixel| pixel[3] == 255));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_walker_moves_below_a_pixel_and_stays_in_its_lane() {
    let mut rig =
        Rig::new(&Case::new("", crate::pictures::png(&crate::pictures::from_text("WW WW")), "").load().unwrap());
    let mut draw = |position| {
        let walker = Some(Walker { position, facing: Facing::Left, stride: 5 });
        rig.draw([80, 90], &[View { walker, ..view([80, 60], [1e7, 0.0], 2.0) }])
    };
    let darkened = |picture: &Image| -> Vec<(f64, f64)> {
        let lane = placed_pixels(picture).filter(|(_, y, pixel)| *y < 60 && pixel[1] < 255);
        lane.map(|(x, _, pixel)| (f64::from(x), f64::from(255 - pixel[1]))).collect()
    };
    let middle = |pixels: &[(f64, f64)]| {
        pixels.iter().map(|(x, ink)| x * ink).sum::<f64>() / pixels.iter().map(|(_, ink)| ink).sum::<f64>()
    };

    let centred = darkened(&draw([1e7, 0.0]));
    assert!(centred.len() > 400 && centred.iter().all(|(x, _)| (24.0..56.0).contains(x)));
    let moved = middle(&darkened(&draw([1e7 + 0.2, 0.0]))) - middle(&centred);
    assert!((moved - 0.4).abs() < 0.1, "it moved by {moved}");

    let below_the_lane = |picture: &Image| picture.part([0, 60], [80, 30]);
    let (at_the_edge, gone) = (draw([1e7, 15.0]), draw([0.0, 0.0]));
    assert!(!darkened(&at_the_edge).is_empty() && darkened(&gone).is_empty());
    assert!(below_the_lane(&at_the_edge) == below_the_lane(&gone));
}
