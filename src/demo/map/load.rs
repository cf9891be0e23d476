//! Opens a map, whichever kind of file it is.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::files::{self, Files, ReadFile, from_memory};
use super::geometry::Rect;
use super::image::Image;
use super::images::Images;
use super::layer::{Content, Layer, Style};
use super::model::{Map, Plane};
use super::{document, layers};

const BUILT_IN: [(&str, &[u8]); 2] = [
    ("world.tmx", include_bytes!("../../../assets/world.tmx")),
    ("world.png", include_bytes!("../../../assets/world.png")),
];

impl Map {
    /// The world that is compiled into the program.
    pub fn built_in() -> Result<Self> {
        Self::load_with(Path::new(BUILT_IN[0].0), &from_memory(&BUILT_IN))
    }

    /// Opens a TMX or JSON map, or a plain image. The content tells which, not the name.
    pub fn load(path: &Path) -> Result<Self> {
        let sources = RefCell::new(Vec::new());
        let map = Self::load_with(path, &|path| {
            sources.borrow_mut().push(path.to_owned());
            files::from_disk(path)
        })?;
        map.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(Self { sources: sources.into_inner(), ..map })
    }

    /// Like [`Self::load`], with every file coming from `read`.
    pub fn load_with(path: &Path, read: &ReadFile) -> Result<Self> {
        let files = Files::new(read);
        let load = || {
            let bytes = files.bytes(path)?;
            if Image::format_of(&bytes).is_some() {
                return Self::from_image(bytes, &files);
            }
            let tree = document::parse(&bytes, "map")?;
            drop(bytes);
            layers::read_map(tree.root(), path, &files)
        };
        let map = load().with_context(|| format!("cannot open the map {}", path.display()))?;
        Ok(Self { warnings: files.warnings.into_lines(), ..map })
    }

    fn from_image(bytes: Vec<u8>, files: &Files) -> Result<Self> {
        let mut images = Images::new(files);
        let image = images.embed(bytes, None);
        let sprite = images.whole(image)?;
        let (images, sprites) = images.decode()?;
        let bounds = Rect::new([0.0; 2], images[image].size().map(f64::from));
        let layer = Layer { style: Style::PLAIN, content: Content::Image { sprite, repeat: [false; 2] } };
        Ok(Self {
            bounds,
            start: bounds.centre().map(f64::floor),
            background: None,
            parallax_origin: [0.0; 2],
            cell_size: bounds.size(),
            reversed: [false; 2],
            planes: vec![Plane { parallax: [1.0; 2], layers: vec![Arc::new(layer)] }],
            tiles: Arc::new([]),
            images: images.into(),
            sprites: sprites.into(),
            sources: Vec::new(),
            warnings: Vec::new(),
        })
    }
}
