//! `framestamp render`: one picture of a map.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};

use crate::demo::loops::values;
use crate::demo::loops::values::Parsed;
use crate::demo::map::{Map, Point};
use crate::demo::render::Headless;
use crate::demo::render::View;
use crate::demo::session::file::Claims;

const MAX_SIDE: u32 = 1 << 14;
const MAX_PIXELS: u64 = 1 << 27;
/// Up to here an `f64` resolves a ten-thousandth of a map pixel.
const MAX_COORDINATE: f64 = 1e12;
/// About thirty years.
const MAX_TIME_MS: f64 = 1e12;

#[derive(clap::Args, Clone, Debug)]
pub struct RenderArgs {
    /// The PNG file to write
    #[arg(long, value_name = "F.png")]
    pub out: PathBuf,
    /// A Tiled map (TMX or JSON) or a plain picture [default: the built-in world]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The picture's size in pixels; the map repeats to fill it [default: the whole map]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<(u32, u32)>,
    /// The point of the map, in its pixels, to put in the middle [default: the map's middle, with no parallax]
    #[arg(long, value_name = "X,Y", value_parser = point)]
    pub at: Option<Point>,
    /// Picture pixels to a map pixel
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::zoom)]
    pub zoom: f64,
    /// The moment to show, for animated tiles
    #[arg(long, value_name = "MS", default_value = "0", value_parser = time)]
    pub time: Duration,
}

pub fn run(args: &RenderArgs) -> Result<()> {
    let mut map = args.map.as_deref().map_or_else(Map::built_in, Map::load)?;
    let mut destination = Claims::of_inputs(map.sources()).output("--out", &args.out)?;

    let bounds = map.bounds();
    let whole = bounds.size().map(|side| (side * args.zoom).ceil());
    let size @ [width, height] = args.size.map_or(whole.map(|side| side as u32), Into::into);
    ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "the picture would be {width}×{height} pixels, and the limit is {MAX_SIDE} a side and {MAX_PIXELS} in all: \
         choose a part with --size and --at"
    );
    let centre = args.at.unwrap_or_else(|| {
        map.remove_parallax();
        [0, 1].map(|axis| bounds.min[axis] + (whole[axis] / 2.0).floor() / args.zoom)
    });
    let view = View {
        viewport: [0, 0, width, height],
        centre,
        zoom: args.zoom,
        time: args.time,
        snap_pixels: false,
        walker: None,
    };

    let gpu = Headless::new()?;
    let picture = gpu.picture(&mut gpu.renderer(&map)?.without_backdrop(), size, &[view])?;
    destination.write_all(&picture.to_png(png::Compression::Fast)?)
}

fn time(text: &str) -> Parsed<Duration> {
    values::millis(text, 0.0..=MAX_TIME_MS)
}

fn point(text: &str) -> Parsed<Point> {
    let coordinate = |text: &str| values::number(text, -MAX_COORDINATE..=MAX_COORDINATE);
    values::pair(text, (',', "X,Y"), coordinate, coordinate).map(Point::from)
}
