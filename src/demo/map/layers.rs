//! A map's tree of layers, flattened into planes.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, bail, ensure};

use super::files::Files;
use super::geometry::{Point, Rect};
use super::id_set::IdSet;
use super::layer::{Content, Layer, Style, TileObject};
use super::limits::{Budget, CELLS, COORDINATE, IMAGE_SIDE, PLANES};
use super::model::{Map, Plane};
use super::objects::Templates;
use super::tile::Cell;
use super::tile_layer::TileLayer;
use super::tilesets::{Numbering, Tilesets};
use super::tree::Element;

const RENDER_ORDERS: [(&str, [bool; 2]); 4] = [
    ("right-down", [false, false]),
    ("left-down", [true, false]),
    ("right-up", [false, true]),
    ("left-up", [true, true]),
];

impl Style {
    fn of(layer: Element, group: Self) -> Result<Self> {
        // Before Tiled 0.15, an image layer had a position and no offset.
        let legacy = layer.name == "imagelayer" && layer.get("offsetx").or(layer.get("offsety")).is_none();
        let offset = layer.point(if legacy { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
        let parallax = layer.point(["parallaxx", "parallaxy"], 1.0)?;
        let mut tint = layer.colour("tintcolor")?.unwrap_or([1.0; 4]);
        tint[3] *= layer.number("opacity", 1.0)?.clamp(0.0, 1.0) as f32;
        Ok(Self {
            offset: [0, 1].map(|axis| group.offset[axis] + offset[axis]),
            tint: [0, 1, 2, 3].map(|channel| group.tint[channel] * tint[channel]),
            parallax: [0, 1].map(|axis| (group.parallax[axis] * parallax[axis]).clamp(-COORDINATE, COORDINATE)),
            visible: layer.flag("visible", true)? && group.visible,
        })
    }

    fn is_drawn(&self) -> bool {
        self.visible && self.tint[3] > 0.0
    }
}

pub fn read_map(root: Element, path: &Path, files: &Files) -> Result<Map> {
    if let Some(other) = root.get("orientation").filter(|&orientation| orientation != "orthogonal") {
        bail!("the map is {other}, and only orthogonal maps can be shown");
    }
    let cell_size =
        [root.required("tilewidth", 1..=IMAGE_SIDE)?, root.required("tileheight", 1..=IMAGE_SIDE)?].map(f64::from);
    let infinite = root.flag("infinite", false)?;
    let side = |key| {
        if infinite {
            Ok(root.integer(key, 0..=u32::MAX)?.unwrap_or(0).max(1))
        } else {
            root.required(key, 1..=u32::MAX)
        }
    };
    let size = [side("width")?, side("height")?];
    if !infinite {
        Budget::<CELLS>::default().spend(u64::from(size[0]) * u64::from(size[1]), "cells")?;
    }

    let mut tilesets = Tilesets::new(files);
    let mut reader = Reader {
        numbering: tilesets.read(root, path)?,
        tilesets,
        path,
        files,
        size,
        infinite,
        cell_size,
        templates: Templates::default(),
        cells: Budget::default(),
        drafts: Vec::new(),
        starts: Vec::new(),
    };
    reader.group(root, Style::PLAIN)?;
    let filled = reader.survey()?;
    let planes = reader.planes()?;
    let Reader { tilesets, starts, .. } = reader;
    tilesets.warn();
    let (images, sprites) = tilesets.images.decode()?;

    let cells = filled.filter(|_| infinite).unwrap_or(Rect::new([0.0; 2], size.map(f64::from)));
    let in_pixels = |cell: Point| [cell[0] * cell_size[0], cell[1] * cell_size[1]];
    let bounds = Rect { min: in_pixels(cells.min), max: in_pixels(cells.max) };
    let inside = starts.into_iter().filter(|(_, point)| bounds.contains(&Rect::new(*point, [0.0; 2])));
    Ok(Map {
        bounds,
        start: inside.min_by_key(|(rank, _)| *rank).map_or(bounds.centre(), |(_, point)| point).map(f64::floor),
        background: root.colour("backgroundcolor")?,
        parallax_origin: root.point(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        cell_size,
        reversed: root.choice("renderorder", &RENDER_ORDERS)?.unwrap_or_default(),
        planes,
        tiles: tilesets.tiles.into(),
        images: images.into(),
        sprites: sprites.into(),
        sources: Vec::new(),
        warnings: Vec::new(),
    })
}

/// A layer before the map is known to be within its limits.
struct Draft<'a> {
    name: &'a str,
    style: Style,
    content: DraftContent<'a>,
}

enum DraftContent<'a> {
    Stored(TileLayer<'a>),
    Loaded(Content),
}

struct Reader<'a> {
    path: &'a Path,
    files: &'a Files<'a>,
    size: [u32; 2],
    infinite: bool,
    cell_size: Point,
    tilesets: Tilesets<'a>,
    numbering: Numbering,
    templates: Templates,
    cells: Budget<CELLS>,
    /// Back to front.
    drafts: Vec<Draft<'a>>,
    /// Objects that may mark the start, with their rank.
    starts: Vec<(usize, Point)>,
}

fn in_layer(name: &str) -> String {
    format!("in the layer {name:?}")
}

impl<'a> Reader<'a> {
    fn group(&mut self, group: Element<'a>, style: Style) -> Result<()> {
        let is_layer = |child: &Element| matches!(child.name, "group" | "layer" | "objectgroup" | "imagelayer");
        for layer in group.children().filter(is_layer) {
            let name = layer.get("name").unwrap_or_default();
            let style = Style::of(layer, style).with_context(|| in_layer(name))?;
            match self.layer(layer, style).with_context(|| in_layer(name)) {
                Ok(content) => self.drafts.extend(content.map(|content| Draft { name, style, content })),
                Err(error) if style.is_drawn() => return Err(error),
                Err(error) => self.files.warnings.about_unused(&error),
            }
        }
        Ok(())
    }

    fn layer(&mut self, layer: Element<'a>, style: Style) -> Result<Option<DraftContent<'a>>> {
        if let Some(mode) = layer.get("mode").filter(|&mode| mode != "normal" && style.is_drawn()) {
            self.files.warnings.add(format_args!("the blend mode {mode:?} is drawn as normal"));
        }
        Ok(match layer.name {
            "group" => self.group(layer, style).map(|()| None)?,
            "objectgroup" => self.objects(layer, style)?.map(DraftContent::Loaded),
            "imagelayer" => self.image(layer, style)?.map(DraftContent::Loaded),
            // Hidden tiles matter only in that they widen an infinite map.
            _ if !style.is_drawn() && !self.infinite => None,
            _ => Some(DraftContent::Stored(TileLayer::new(layer, self.size, self.infinite, &mut self.cells)?)),
        })
    }

    fn objects(&mut self, layer: Element, style: Style) -> Result<Option<Content>> {
        let mut drawn = Vec::new();
        for element in layer.all("object") {
            let in_object = || format!("in the object {}", element.get("id").unwrap_or("with no id"));
            let object = self.templates.object(element, (self.path, &self.numbering), self.files, &mut self.tilesets);
            let object = object.with_context(in_object)?;
            let cell = match object.tile.filter(|_| object.visible && style.is_drawn()) {
                Some(id) => self.tilesets.cell(id).with_context(in_object)?,
                None => Cell::EMPTY,
            };
            let mut middle = object.position;
            if let Some(tile) = cell.tile() {
                let placement = object.place(&self.tilesets.tiles[tile], cell);
                middle = placement.at([0.5; 2]);
                drawn.push((object.position[1], TileObject { tile, placement, opacity: object.opacity }));
            }
            let on_map = [0, 1].map(|axis| middle[axis] + style.offset[axis]);
            self.starts.extend(object.start_rank.map(|rank| (rank, on_map)));
        }
        if layer.get("draworder") != Some("index") {
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let objects: Vec<_> = drawn.into_iter().map(|(_, object)| object).collect();
        let index = objects.iter().map(|object| object.placement.bounds()).collect();
        Ok((!objects.is_empty()).then_some(Content::Objects { objects, index }))
    }

    fn image(&mut self, layer: Element, style: Style) -> Result<Option<Content>> {
        let images = &mut self.tilesets.images;
        let Some(image) = images.declare(layer, self.path)?.filter(|_| style.is_drawn()) else { return Ok(None) };
        let repeat = [layer.flag("repeatx", false)?, layer.flag("repeaty", false)?];
        Ok(Some(Content::Image { sprite: images.whole(image)?, repeat }))
    }

    /// Drops the drafts that show nothing, and checks the limits that depend on what the cells hold.
    ///
    /// Gives the cells that any tile layer uses, hidden or not.
    fn survey(&mut self) -> Result<Option<Rect>> {
        let mut used = IdSet::default();
        let mut filled = None;
        for draft in std::mem::take(&mut self.drafts) {
            if let DraftContent::Stored(layer) = &draft.content {
                let ids = if draft.style.is_drawn() { &mut used } else { &mut IdSet::default() };
                let Some(blocks) = layer.survey(ids).with_context(|| in_layer(draft.name))? else { continue };
                filled = Some(blocks.joined_to(filled));
            }
            if draft.style.is_drawn() {
                self.drafts.push(draft);
            }
        }
        let planes = self.drafts.chunk_by(|a, b| a.style.parallax == b.style.parallax).count();
        ensure!(planes <= PLANES, "the parallax factor changes more often than the limit of {PLANES}");
        self.tilesets.prepare(&used, &self.numbering)?;
        Ok(filled)
    }

    /// There is always one.
    fn planes(&mut self) -> Result<Vec<Plane>> {
        let mut planes: Vec<Plane> = Vec::new();
        for Draft { name, mut style, content } in self.drafts.drain(..) {
            let content = match content {
                DraftContent::Loaded(content) => Some(content),
                DraftContent::Stored(layer) => {
                    layer.load(&mut self.tilesets, &self.numbering, self.cell_size).with_context(|| in_layer(name))?
                }
            };
            let Some(content) = content else { continue };
            // A plane is one picture on the grid of the art's pixels.
            style.offset = style.offset.map(|offset| (offset + 0.5).floor());
            let layer = Arc::new(Layer { style, content });
            match planes.last_mut().filter(|plane| plane.parallax == style.parallax) {
                Some(plane) => plane.layers.push(layer),
                None => planes.push(Plane { parallax: style.parallax, layers: vec![layer] }),
            }
        }
        if planes.is_empty() {
            planes.push(Plane { parallax: [1.0; 2], layers: Vec::new() });
        }
        Ok(planes)
    }
}
