//! Pixels in memory, and the PNG and JPEG files that hold them.

use std::io::Cursor;
use std::ops::{Index, IndexMut};

use anyhow::{Context, Result, bail};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

/// How the files of each format begin. Only the first two can be read.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\x89PNG\r\n\x1a\n", "PNG"),
    (b"\xff\xd8\xff", "JPEG"),
    (b"GIF8", "GIF"),
    (b"BM", "BMP"),
    (b"RIFF", "WEBP"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
    (b"DDS ", "DDS"),
    (b"qoif", "QOI"),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Image {
    size: [u32; 2],
    /// Row by row, from the top.
    pixels: Vec<Pixel>,
}

impl Image {
    /// A transparent image.
    pub fn new(size @ [width, height]: [u32; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    pub fn from_fn(size @ [width, height]: [u32; 2], pixel: impl FnMut([u32; 2]) -> Pixel) -> Self {
        let positions = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        Self { size, pixels: positions.map(pixel).collect() }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Pixel]> {
        self.pixels.chunks(self.size[0].max(1) as usize)
    }

    /// `length` pixels, rightwards from `start`.
    pub fn run_mut(&mut self, start: [u32; 2], length: u32) -> &mut [Pixel] {
        let start = self.offset(start);
        &mut self.pixels[start..][..length as usize]
    }

    pub fn part(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let mut part = Self::new(size);
        part.copy([0; 2], self, corner, size);
        part
    }

    /// Puts the rectangle of `source` that has `corner` and `size` at `to`.
    pub fn copy(&mut self, to: [u32; 2], source: &Self, corner: [u32; 2], [width, height]: [u32; 2]) {
        for row in 0..height {
            let start = source.offset([corner[0], corner[1] + row]);
            self.run_mut([to[0], to[1] + row], width).copy_from_slice(&source.pixels[start..][..width as usize]);
        }
    }

    fn offset(&self, [x, y]: [u32; 2]) -> usize {
        y as usize * self.size[0] as usize + x as usize
    }

    /// The name of the image format that `file` is in, if it is an image.
    pub fn format_of(file: &[u8]) -> Option<&'static str> {
        SIGNATURES.iter().find(|(signature, _)| file.starts_with(signature)).map(|(_, name)| *name)
    }

    /// Reads only the header, so that a limit can be checked before the memory is taken.
    pub fn size_of(file: &[u8]) -> Result<[u32; 2]> {
        Decoder::new(file).map(|(size, _)| size)
    }

    pub fn decode(file: &[u8]) -> Result<Self> {
        let (size, decoder) = Decoder::new(file)?;
        let mut image = Self::new(size);
        let bytes = image.pixels.as_flattened_mut();
        match decoder {
            Decoder::Png(png) => read_png(*png, bytes).context("the PNG is damaged")?,
            Decoder::Jpeg(mut jpeg) => {
                jpeg.decode_into(bytes).context("the JPEG is damaged")?;
                widen(bytes, 3);
            }
        }
        Ok(image)
    }

    pub fn to_png(&self, compression: png::Compression) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(compression);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }
}

impl Index<[u32; 2]> for Image {
    type Output = Pixel;

    fn index(&self, position: [u32; 2]) -> &Pixel {
        &self.pixels[self.offset(position)]
    }
}

impl IndexMut<[u32; 2]> for Image {
    fn index_mut(&mut self, position: [u32; 2]) -> &mut Pixel {
        &mut self.run_mut(position, 1)[0]
    }
}

enum Decoder<'a> {
    Png(Box<png::Decoder<Cursor<&'a [u8]>>>),
    Jpeg(Box<JpegDecoder<ZCursor<&'a [u8]>>>),
}

impl<'a> Decoder<'a> {
    /// Also gives the size of the image.
    fn new(file: &'a [u8]) -> Result<([u32; 2], Self)> {
        match Image::format_of(file) {
            Some("PNG") => {
                let mut png = png::Decoder::new(Cursor::new(file));
                let size = png.read_header_info().context("the PNG is damaged")?.size();
                Ok((size.into(), Self::Png(Box::new(png))))
            }
            Some("JPEG") => {
                let options = DecoderOptions::default()
                    .set_strict_mode(false)
                    .set_max_width(usize::MAX)
                    .set_max_height(usize::MAX)
                    .jpeg_set_out_colorspace(ColorSpace::RGB);
                let mut jpeg = JpegDecoder::new_with_options(ZCursor::new(file), options);
                jpeg.decode_headers().context("the JPEG is damaged")?;
                let (width, height) = jpeg.dimensions().context("the JPEG has no size")?;
                Ok(([width as u32, height as u32], Self::Jpeg(Box::new(jpeg))))
            }
            Some(other) => bail!("it is a {other} image: save it as PNG"),
            None => bail!("it is not a PNG or JPEG image"),
        }
    }
}

fn read_png(mut png: png::Decoder<Cursor<&[u8]>>, bytes: &mut [u8]) -> Result<()> {
    png.set_transformations(png::Transformations::normalize_to_color8());
    let frame = png.read_info()?.next_frame(bytes)?;
    widen(bytes, frame.color_type.samples());
    Ok(())
}

/// Turns the pixels of so many channels at the start of `bytes` into the RGBA that fills it.
fn widen(bytes: &mut [u8], channels: usize) {
    // From the end, so that no pixel is overwritten before it is read.
    for index in (0..bytes.len() / 4).rev() {
        let pixel = match bytes[index * channels..][..channels] {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            _ => return,
        };
        bytes[index * 4..][..4].copy_from_slice(&pixel);
    }
}
