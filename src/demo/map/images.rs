//! The map's images, and the sprites that are cut from them.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::cells::from_base64;
use super::element::Element;
use super::files::{Files, resolve};
use super::image::Image;
use super::limits::{Budget, IMAGE_SIDE, PIXELS};

/// A rectangle of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sprite {
    pub(super) image: usize,
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

type ColourKey = Option<[u8; 4]>;

#[derive(Default)]
pub struct Images {
    pub decoded: Vec<Image>,
    pub sprites: Vec<Sprite>,
    image_indices: HashMap<(PathBuf, ColourKey), usize>,
    sprite_indices: HashMap<Sprite, usize>,
    image_pixels: Budget<PIXELS>,
    sprite_pixels: Budget<PIXELS>,
}

pub fn is_image(bytes: &[u8]) -> bool {
    Image::format_of(bytes).is_some()
}

impl Images {
    /// Reads the `<image>` of `owner`, which stands in the file `from`, if it has one.
    pub fn read(&mut self, owner: &Element, from: &Path, files: &mut Files) -> Result<Option<usize>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let key = image.colour_bytes("trans")?;
        let Some(source) = image.get("source") else {
            let embedded = image.child("data").map(|data| self.decode(&from_base64(&data.text)?, key));
            return embedded.transpose().context("cannot read an embedded image");
        };
        let name = (resolve(from, source), key);
        if let Some(&known) = self.image_indices.get(&name) {
            return Ok(Some(known));
        }
        let index = files.bytes(&name.0).and_then(|bytes| self.decode(&bytes, key));
        let index = index.with_context(|| {
            format!("cannot read the image {}, which {} asks for", name.0.display(), from.display())
        })?;
        self.image_indices.insert(name, index);
        Ok(Some(index))
    }

    pub fn decode(&mut self, bytes: &[u8], key: ColourKey) -> Result<usize> {
        let [width, height] = Image::size_of(bytes)?;
        ensure!(width.max(height) <= IMAGE_SIDE, "it is {width}×{height} pixels, and the limit is {IMAGE_SIDE} a side");
        self.image_pixels.spend(u64::from(width) * u64::from(height), "pixels of images")?;
        let mut image = Image::decode(bytes)?;
        if let Some(key) = key {
            image.pixels_mut().iter_mut().filter(|pixel| pixel[..3] == key[..3]).for_each(|pixel| *pixel = [0; 4]);
        }
        self.decoded.push(image);
        Ok(self.decoded.len() - 1)
    }

    pub fn size(&self, image: usize) -> [u32; 2] {
        self.decoded[image].size()
    }

    pub fn whole(&mut self, image: usize) -> Result<usize> {
        self.cut(Sprite { image, corner: [0; 2], size: self.size(image) })
    }

    /// Notes that the map shows `sprite`, which lies within its image, and gives its index.
    pub fn cut(&mut self, sprite: Sprite) -> Result<usize> {
        if let Some(&known) = self.sprite_indices.get(&sprite) {
            return Ok(known);
        }
        self.sprite_pixels.spend(u64::from(sprite.size[0]) * u64::from(sprite.size[1]), "pixels of tiles")?;
        self.sprite_indices.insert(sprite, self.sprites.len());
        self.sprites.push(sprite);
        Ok(self.sprites.len() - 1)
    }
}
