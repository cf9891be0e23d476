//! A map's tree of layers, flattened into planes.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, bail, ensure};

use super::cell_grid::CellGrid;
use super::cells;
use super::element::Element;
use super::files::Files;
use super::geometry::{Point, Rect};
use super::layer::{Content, Layer, Style, TileObject};
use super::limits::{Budget, CELLS, COORDINATE, IMAGE_SIDE, PLANES};
use super::model::{Map, Plane};
use super::objects::Templates;
use super::tile::Cell;
use super::tilesets::{Numbering, Tilesets};

const RENDER_ORDERS: [(&str, [bool; 2]); 4] = [
    ("right-down", [false, false]),
    ("left-down", [true, false]),
    ("right-up", [false, true]),
    ("left-up", [true, true]),
];
/// Slots in the memo of recent tile ids. A prime, so that the flips of one tile get different slots.
const MEMO_SLOTS: usize = 4093;

impl Style {
    fn of(layer: &Element, group: Self) -> Result<Self> {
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
}

pub fn read_map(root: &Element, path: &Path, files: &mut Files) -> Result<Map> {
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

    let mut tilesets = Tilesets::default();
    let mut reader = Reader {
        numbering: tilesets.read(root, path, files)?,
        tilesets,
        path,
        files,
        size,
        infinite,
        cell_size,
        templates: Templates::default(),
        cells: Budget::default(),
        planes: Vec::new(),
        filled: None,
        starts: Vec::new(),
    };
    reader.group(root, Style::PLAIN)?;
    let Reader { tilesets, mut planes, filled, starts, .. } = reader;

    let cells = filled.filter(|_| infinite).unwrap_or(Rect::new([0.0; 2], size.map(f64::from)));
    let in_pixels = |cell: Point| [cell[0] * cell_size[0], cell[1] * cell_size[1]];
    let bounds = Rect { min: in_pixels(cells.min), max: in_pixels(cells.max) };
    let inside = starts.into_iter().filter(|(_, point)| bounds.contains(&Rect::new(*point, [0.0; 2])));
    if planes.is_empty() {
        planes.push(Plane { parallax: [1.0; 2], layers: Vec::new() });
    }
    Ok(Map {
        bounds,
        start: inside.min_by_key(|(rank, _)| *rank).map_or(bounds.centre(), |(_, point)| point).map(f64::floor),
        background: root.colour("backgroundcolor")?,
        parallax_origin: root.point(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        cell_size,
        reversed: root.choice("renderorder", &RENDER_ORDERS)?.unwrap_or_default(),
        planes,
        tiles: tilesets.tiles.into(),
        images: tilesets.images.decoded.into(),
        sprites: tilesets.images.sprites.into(),
        sources: Vec::new(),
    })
}

struct Reader<'a, 'f> {
    path: &'a Path,
    files: &'a mut Files<'f>,
    size: [u32; 2],
    infinite: bool,
    cell_size: Point,
    tilesets: Tilesets,
    numbering: Numbering,
    templates: Templates,
    cells: Budget<CELLS>,
    planes: Vec<Plane>,
    /// The cells that any tile layer uses, hidden or not.
    filled: Option<Rect>,
    /// Objects that may mark the start, with their rank.
    starts: Vec<(usize, Point)>,
}

impl Reader<'_, '_> {
    fn group(&mut self, group: &Element, style: Style) -> Result<()> {
        for layer in &group.children {
            self.layer(layer, style)
                .with_context(|| format!("in the layer {:?}", layer.get("name").unwrap_or_default()))?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &Element, group: Style) -> Result<()> {
        let style = || Style::of(layer, group);
        let content = match layer.name.as_str() {
            "group" => return self.group(layer, style()?),
            "layer" => self.tiles(layer)?,
            "objectgroup" => self.objects(layer, style()?.offset)?,
            "imagelayer" => self.image(layer)?,
            _ => None,
        };
        let Some(content) = content else { return Ok(()) };
        let mut style = style()?;
        if !style.visible || style.tint[3] == 0.0 {
            return Ok(());
        }
        if let Some(mode) = layer.get("mode").filter(|&mode| mode != "normal") {
            log::warn!("the blend mode {mode:?} is drawn as normal");
        }
        // A plane is one picture on the grid of the art's pixels.
        style.offset = style.offset.map(|offset| (offset + 0.5).floor());
        let layer = Arc::new(Layer { style, content });
        match self.planes.last_mut().filter(|plane| plane.parallax == style.parallax) {
            Some(plane) => plane.layers.push(layer),
            None => self.planes.push(Plane { parallax: style.parallax, layers: vec![layer] }),
        }
        ensure!(self.planes.len() <= PLANES, "the parallax factor changes more often than the limit of {PLANES}");
        Ok(())
    }

    fn tiles(&mut self, layer: &Element) -> Result<Option<Content>> {
        let data = layer.child("data").context("it has no data")?;
        let mut parts: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        let unchunked = data.gids.is_some() || !data.text.trim_ascii().is_empty();
        if parts.is_empty() && (unchunked || !self.infinite) {
            parts.push((layer, data));
        }

        let (mut grid, mut reach) = (CellGrid::default(), None);
        let mut memo = vec![(0, Cell::EMPTY); MEMO_SLOTS];
        let mut cells = Vec::new();
        for (frame, holder) in parts {
            let [left, top] = frame.point(["x", "y"], 0.0)?.map(|start| start as i64);
            let side = |key, default| frame.integer(key, 1..=u32::MAX).map(|side| side.unwrap_or(default));
            let [width, height] = [side("width", self.size[0])?, side("height", self.size[1])?];
            self.cells.spend(CellGrid::cells_needed([left, top], [width, height]), "cells")?;
            cells::for_each_row(data, holder, [width as usize, height as usize], |index, row| {
                let y = top + index as i64;
                cells.clear();
                for (&gid, x) in row.iter().zip(left..) {
                    let slot = &mut memo[gid as usize % MEMO_SLOTS];
                    if slot.0 != gid {
                        *slot = (gid, self.cell(gid, &mut reach).with_context(|| format!("at cell {x},{y}"))?);
                    }
                    cells.push(slot.1);
                }
                grid.set_row([left, y], &cells);
                Ok(())
            })?;
        }
        self.filled = self.filled.into_iter().chain(grid.bounds()).reduce(|all, layer| all.union(&layer));
        Ok(reach.map(|reach| Content::Tiles { grid, reach }))
    }

    /// Looks a tile id up, and widens `reach` to cover its tile.
    fn cell(&mut self, gid: u32, reach: &mut Option<Rect>) -> Result<Cell> {
        let cell = self.tilesets.cell(&self.numbering, gid)?;
        if let Some(tile) = cell.tile() {
            let bounds = self.tilesets.tiles[tile].place_in_cell(cell, self.cell_size).bounds();
            *reach = Some(reach.map_or(bounds, |reach| reach.union(&bounds)));
        }
        Ok(cell)
    }

    fn objects(&mut self, layer: &Element, offset: Point) -> Result<Option<Content>> {
        let mut drawn = Vec::new();
        for element in layer.all("object") {
            let object = self.templates.object(element, (self.path, &self.numbering), self.files, &mut self.tilesets);
            let object =
                object.with_context(|| format!("in the object {}", element.get("id").unwrap_or("with no id")))?;
            let mut middle = object.position;
            if let Some(tile) = object.cell.tile().filter(|_| object.visible) {
                let placement = object.place(&self.tilesets.tiles[tile]);
                middle = placement.at([0.5; 2]);
                drawn.push((object.position[1], TileObject { tile, placement, opacity: object.opacity }));
            }
            self.starts.extend(object.start_rank.map(|rank| (rank, [middle[0] + offset[0], middle[1] + offset[1]])));
        }
        if layer.get("draworder") != Some("index") {
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let objects: Vec<_> = drawn.into_iter().map(|(_, object)| object).collect();
        let index = objects.iter().map(|object| object.placement.bounds()).collect();
        Ok((!objects.is_empty()).then_some(Content::Objects { objects, index }))
    }

    fn image(&mut self, layer: &Element) -> Result<Option<Content>> {
        let images = &mut self.tilesets.images;
        let Some(image) = images.read(layer, self.path, self.files)? else { return Ok(None) };
        let repeat = [layer.flag("repeatx", false)?, layer.flag("repeaty", false)?];
        Ok(Some(Content::Image { sprite: images.whole(image)?, repeat }))
    }
}
