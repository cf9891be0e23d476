//! Opens a map, whichever kind of file it is.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::files::{self, Files, ReadFile, from_memory};
use super::geometry::Rect;
use super::images::{self, Images};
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

    /// Opens a TMX or JSON map, or a plain picture. The content tells which, not the name.
    pub fn load(path: &Path) -> Result<Self> {
        let sources = RefCell::new(Vec::new());
        let map = Self::load_with(path, &|path| {
            sources.borrow_mut().push(path.to_owned());
            files::from_disk(path)
        })?;
        Ok(Self { sources: sources.into_inner(), ..map })
    }

    /// Like [`Self::load`], with every file coming from `read`.
    pub fn load_with(path: &Path, read: &ReadFile) -> Result<Self> {
        let mut files = Files::new(read);
        let mut load = || {
            let bytes = files.bytes(path)?;
            if images::is_image(&bytes) {
                return Self::from_picture(&bytes);
            }
            let root = document::parse(&bytes, "map")?;
            drop(bytes);
            layers::read_map(&root, path, &mut files)
        };
        load().with_context(|| format!("cannot open the map {}", path.display()))
    }

    fn from_picture(bytes: &[u8]) -> Result<Self> {
        let mut images = Images::default();
        let image = images.decode(bytes, None)?;
        let sprite = images.whole(image)?;
        let bounds = Rect::new([0.0; 2], images.sprites[sprite].size.map(f64::from));
        ensure!(!bounds.is_empty(), "the picture is empty");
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
            images: images.decoded.into(),
            sprites: images.sprites.into(),
            sources: Vec::new(),
        })
    }
}
