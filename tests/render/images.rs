//! Every kind of PNG and JPEG becomes the same RGBA.

use framestamp::demo::map::Image;
use png::{BitDepth, ColorType};

use crate::pictures::to_text;

/// A PNG of one row of two pixels.
fn png_of(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 255, 255, 255][..]);
        encoder.set_trns(&[255, 128][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn every_colour_type_and_depth_is_read() {
    for (file, expected) in [
        (png_of(ColorType::Grayscale, BitDepth::One, &[0b0100_0000]), "KW"),
        (png_of(ColorType::Grayscale, BitDepth::Sixteen, &[128, 0, 64, 0]), "HQ"),
        (png_of(ColorType::GrayscaleAlpha, BitDepth::Eight, &[64, 255, 255, 128]), "QT"),
        (png_of(ColorType::Indexed, BitDepth::Four, &[0x10]), "TR"),
        (png_of(ColorType::Rgb, BitDepth::Eight, &[255, 0, 255, 128, 0, 0]), "MD"),
        (png_of(ColorType::Rgba, BitDepth::Sixteen, &[[255; 8], [0; 8]].concat()), "W."),
        (include_bytes!("../samples/grey.jpg").to_vec(), "HHH HHH"),
        (include_bytes!("../samples/red.jpg").to_vec(), "RRR RRR"),
    ] {
        assert_eq!(to_text(&Image::decode(&file).unwrap()), expected);
    }
}
