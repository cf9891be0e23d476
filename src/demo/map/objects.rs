//! Objects and their templates. Only tile objects are drawn: shapes and text are notes for a game's own code.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::files::Files;
use super::geometry::{Parallelogram, Point};
use super::limits::NESTING;
use super::tile::{Cell, Tile};
use super::tilesets::{Numbering, TileId, Tilesets};
use super::tree::Element;

/// An object with one of these words in its name or class marks where the camera starts. Earlier words win.
const START_WORDS: [&str; 4] = ["start", "spawn", "player", "hero"];

#[derive(Clone)]
pub struct Object {
    pub position: Point,
    pub tile: Option<TileId>,
    pub visible: bool,
    pub opacity: f32,
    /// How well its name or class marks a start: lower is better.
    pub start_rank: Option<usize>,
    /// Zero stands for the size of the tile.
    size: Point,
    rotation: f64,
}

impl Object {
    const BLANK: Self = Self {
        position: [0.0; 2],
        tile: None,
        visible: true,
        opacity: 1.0,
        start_rank: None,
        size: [0.0; 2],
        rotation: 0.0,
    };

    pub fn place(&self, tile: &Tile, cell: Cell) -> Parallelogram {
        let size = [0, 1].map(|axis| if self.size[axis] == 0.0 { tile.size[axis] } else { self.size[axis] });
        let [left, up] = tile.layout.anchor;
        let anchored = tile.place(cell, size).moved([-left * size[0], (1.0 - up) * size[1]]);
        anchored.rotated(self.rotation).moved(self.position)
    }
}

#[derive(Default)]
pub struct Templates {
    known: HashMap<PathBuf, Object>,
    /// Those that are being read, outermost first.
    open: Vec<PathBuf>,
}

impl Templates {
    /// Reads an object of the file `from`. What it leaves unsaid comes from its template.
    pub fn object(
        &mut self,
        element: Element,
        (from, numbering): (&Path, &Numbering),
        files: &Files,
        tilesets: &mut Tilesets,
    ) -> Result<Object> {
        let base = match element.get("template").and_then(|source| files.locate(from, source)) {
            Some(path) => self.template(&path, files, tilesets).with_context(|| {
                format!("cannot read the template {}, which {} asks for", path.display(), from.display())
            })?,
            None => Object::BLANK,
        };
        let labels = ["name", "type", "class"].map(|key| element.get(key).unwrap_or_default()).join(" ").to_lowercase();
        Ok(Object {
            position: element.point(["x", "y"], 0.0)?,
            tile: element.integer("gid", 0..=u32::MAX)?.map(|gid| numbering.find(gid)).or(base.tile),
            visible: element.flag("visible", base.visible)?,
            opacity: element.number("opacity", base.opacity.into())?.clamp(0.0, 1.0) as f32,
            start_rank: START_WORDS.iter().position(|word| labels.contains(word)).or(base.start_rank),
            size: [element.number("width", base.size[0])?, element.number("height", base.size[1])?],
            rotation: element.number("rotation", base.rotation)?,
        })
    }

    fn template(&mut self, path: &Path, files: &Files, tilesets: &mut Tilesets) -> Result<Object> {
        if let Some(known) = self.known.get(path) {
            return Ok(known.clone());
        }
        ensure!(!self.open.iter().any(|open| open == path), "the template refers to itself");
        ensure!(self.open.len() < NESTING, "templates are nested deeper than the limit of {NESTING}");
        self.open.push(path.to_owned());
        let object = self.read_template(path, files, tilesets);
        self.open.pop();
        Ok(self.known.entry(path.to_owned()).or_insert(object?).clone())
    }

    fn read_template(&mut self, path: &Path, files: &Files, tilesets: &mut Tilesets) -> Result<Object> {
        let tree = match files.document(path, "template") {
            // Most templates are shapes, which are never drawn, and Tiled opens the map too.
            Err(error)
                if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::NotFound) =>
            {
                let path = path.display();
                files.warnings.add(format_args!("the template {path} is missing, so its objects lack what it holds"));
                return Ok(Object::BLANK);
            }
            tree => tree?,
        };
        let numbering = tilesets.read(tree.root(), path)?;
        self.object(tree.root().child("object").context("it holds no object")?, (path, &numbering), files, tilesets)
    }
}
