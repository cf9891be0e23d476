//! One frame's pixels.

use std::fs;
use std::path::Path;

use anyhow::Result;

pub const PIXEL_BYTES: usize = 4;

pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Bytes from one row to the next.
    pub stride: usize,
    pub bgra: Vec<u8>,
}

impl Picture {
    pub fn row(&self, y: usize) -> &[u8] {
        &self.bgra[y * self.stride..][..self.width * PIXEL_BYTES]
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let pixels = (0..self.height).flat_map(|y| self.row(y).chunks(PIXEL_BYTES));
        let rgb: Vec<u8> = pixels.flat_map(|bgra| [bgra[2], bgra[1], bgra[0]]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&rgb)?;
        Ok(fs::write(path, file)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_has_the_right_colours_and_no_padding() {
        let bgra = vec![1, 2, 3, 0, 9, 9, 9, 9, 4, 5, 6, 0, 9, 9, 9, 9];
        let file = tempfile::NamedTempFile::new().unwrap();
        Picture { width: 1, height: 2, stride: 8, bgra }.save(file.path()).unwrap();

        let mut rgb = [0; 6];
        png::Decoder::new(std::io::BufReader::new(file)).read_info().unwrap().next_frame(&mut rgb).unwrap();
        assert_eq!(rgb, [3, 2, 1, 6, 5, 4]);
    }
}
