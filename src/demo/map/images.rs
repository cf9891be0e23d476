//! The map's images, and the sprites that are cut from them.
//!
//! An image is opened when something that is drawn needs its size, and decoded once the map is within every limit.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, ensure};

use super::cells::from_base64;
use super::files::Files;
use super::image::{Image, Pixel};
use super::limits::{Budget, IMAGE_SIDE, PIXELS};
use super::tree::{Element, TEXT};

/// A rectangle of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sprite {
    pub(super) image: usize,
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

type ColourKey = Option<Pixel>;

struct ImageEntry {
    /// The file, and the one that names it. An embedded image has none.
    origin: Option<(PathBuf, PathBuf)>,
    key: ColourKey,
    /// Those of a file are read when it is opened.
    bytes: Vec<u8>,
    /// Known once it is opened.
    size: Option<[u32; 2]>,
}

pub struct Images<'a> {
    files: &'a Files<'a>,
    entries: Vec<ImageEntry>,
    sprites: Vec<Sprite>,
    image_indices: HashMap<(PathBuf, ColourKey), usize>,
    sprite_indices: HashMap<Sprite, usize>,
    image_pixels: Budget<PIXELS>,
    sprite_pixels: Budget<PIXELS>,
}

impl<'a> Images<'a> {
    pub fn new(files: &'a Files<'a>) -> Self {
        Self {
            files,
            entries: Vec::new(),
            sprites: Vec::new(),
            image_indices: HashMap::new(),
            sprite_indices: HashMap::new(),
            image_pixels: Budget::default(),
            sprite_pixels: Budget::default(),
        }
    }

    /// Notes the `<image>` of `owner`, which stands in the file `from`, if it has one.
    pub fn declare(&mut self, owner: Element, from: &Path) -> Result<Option<usize>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let key = image.colour_bytes("trans")?;
        let Some(source) = image.get("source") else {
            let Some(text) = image.child("data").and_then(|data| data.get(TEXT)) else { return Ok(None) };
            return Ok(Some(self.embed(from_base64(text).context("cannot read an embedded image")?, key)));
        };
        let Some(path) = self.files.locate(from, source) else { return Ok(None) };
        let index = self.image_indices.entry((path.clone(), key)).or_insert_with(|| {
            self.entries.push(ImageEntry { origin: Some((path, from.to_owned())), key, bytes: Vec::new(), size: None });
            self.entries.len() - 1
        });
        Ok(Some(*index))
    }

    pub fn embed(&mut self, bytes: Vec<u8>, key: ColourKey) -> usize {
        self.entries.push(ImageEntry { origin: None, key, bytes, size: None });
        self.entries.len() - 1
    }

    /// Opens the image, if that is still to do.
    pub fn size(&mut self, image: usize) -> Result<[u32; 2]> {
        let known = self.entries[image].size;
        known.map_or_else(|| self.open(image).map_err(|error| self.entries[image].named_in(error)), Ok)
    }

    fn open(&mut self, image: usize) -> Result<[u32; 2]> {
        let entry = &mut self.entries[image];
        if let Some((path, _)) = &entry.origin {
            entry.bytes = self.files.bytes(path)?;
        }
        let size @ [width, height] = Image::size_of(&entry.bytes)?;
        ensure!(width.min(height) > 0, "it is empty");
        ensure!(width.max(height) <= IMAGE_SIDE, "it is {width}×{height} pixels, and the limit is {IMAGE_SIDE} a side");
        self.image_pixels.spend(u64::from(width) * u64::from(height), "pixels of images")?;
        Ok(*entry.size.insert(size))
    }

    pub fn whole(&mut self, image: usize) -> Result<usize> {
        let size = self.size(image)?;
        self.cut(Sprite { image, corner: [0; 2], size })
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

    /// An image that was never opened comes out empty, with a warning if it could not have been.
    pub fn decode(self) -> Result<(Vec<Image>, Vec<Sprite>)> {
        let decode = |entry: ImageEntry| {
            if entry.size.is_some() {
                return entry.decode().map_err(|error| entry.named_in(error));
            }
            if let Some((path, _)) = &entry.origin
                && let Err(error) = self.files.unused_bytes(path).and_then(|bytes| Image::size_of(&bytes))
            {
                self.files.warnings.about_unused(&entry.named_in(error));
            }
            Ok(Image::new([0; 2]))
        };
        Ok((self.entries.into_iter().map(decode).collect::<Result<_>>()?, self.sprites))
    }
}

impl ImageEntry {
    fn decode(&self) -> Result<Image> {
        let mut image = Image::decode(&self.bytes)?;
        if let Some(key) = self.key {
            image.pixels_mut().iter_mut().filter(|pixel| pixel[..3] == key[..3]).for_each(|pixel| *pixel = [0; 4]);
        }
        Ok(image)
    }

    fn named_in(&self, error: Error) -> Error {
        let Some((path, from)) = &self.origin else { return error };
        error.context(format!("cannot read the image {}, which {} asks for", path.display(), from.display()))
    }
}
