//! Lists what lies in a rectangle of a plane, at a cost that depends on the rectangle and not on the map.

use std::{ops::Range, time::Duration};

use super::cell_grid::CellGrid;
use super::colour::Colour;
use super::geometry::{Parallelogram, Point, Rect};
use super::layer::{Content, Layer};
use super::model::Map;

/// Cells, objects and copies looked at for one painting. Only a pathological map, such as huge tiles on a tiny grid,
/// gets this far, and is then drawn in part instead of freezing the window.
const MAX_STEPS: usize = 1 << 22;

/// A sprite to draw. Its coordinates count from the top left corner of the painted region.
#[derive(Debug, PartialEq)]
pub struct Quad {
    pub sprite: usize,
    pub placement: Parallelogram,
    pub tint: Colour,
    /// The copy of the map that it belongs to, and must not leave.
    pub clip: Rect,
}

pub struct Painting {
    /// The times at which every animated tile in it shows the same frame.
    pub lasts: Range<Duration>,
    /// False if there was too much to draw.
    pub complete: bool,
}

impl Map {
    /// Gives `draw` what lies in `region`, back to front. That may be anywhere: the map repeats.
    pub fn paint(&self, plane: usize, region: Rect, time: Duration, draw: &mut dyn FnMut(Quad)) -> Painting {
        let time = u64::try_from(time.as_millis()).unwrap_or(u64::MAX);
        let mut painter = Painter { map: self, region, time, lasts: 0..u64::MAX, draw, steps: 0 };
        let complete = painter.plane(plane).is_some();
        let lasts = Duration::from_millis(painter.lasts.start)..Duration::from_millis(painter.lasts.end);
        Painting { lasts, complete }
    }
}

/// Its methods give `None` when they run out of steps.
struct Painter<'a> {
    map: &'a Map,
    region: Rect,
    time: u64,
    lasts: Range<u64>,
    draw: &'a mut dyn FnMut(Quad),
    steps: usize,
}

/// One layer in one copy of the map.
struct Patch {
    /// The part of the layer that is wanted, in its own coordinates.
    visible: Rect,
    /// From those coordinates to the painting's.
    shift: Point,
    /// Where this copy of the map lies, from the first.
    copy: Point,
    clip: Rect,
    tint: Colour,
}

impl Painter<'_> {
    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= MAX_STEPS).then_some(())
    }

    fn plane(&mut self, plane: usize) -> Option<()> {
        let (map, period) = (self.map, self.map.bounds.size());
        let [columns, rows] = [0, 1].map(|axis| self.region.steps_overlapped(&map.bounds, period[axis], axis));
        for layer in &map.planes[plane].layers {
            for row in rows.clone() {
                for column in columns.clone() {
                    self.layer(layer, [column as f64 * period[0], row as f64 * period[1]])?;
                }
            }
        }
        Some(())
    }

    fn layer(&mut self, layer: &Layer, copy: Point) -> Option<()> {
        self.step()?;
        let bounds = self.map.bounds.moved(copy);
        let origin = [0, 1].map(|axis| copy[axis] + layer.style.offset[axis]);
        let patch = Patch {
            visible: bounds.intersection(&self.region).moved(origin.map(|start| -start)),
            shift: [0, 1].map(|axis| origin[axis] - self.region.min[axis]),
            copy,
            clip: bounds.moved(self.region.min.map(|start| -start)),
            tint: layer.style.tint,
        };
        match &layer.content {
            Content::Tiles { grid, reach } => self.cells(grid, reach, &patch),
            Content::Image { sprite, repeat } => self.image(*sprite, *repeat, &patch),
            Content::Objects { objects, index } => {
                index.overlapping(&patch.visible).into_iter().map(|index| &objects[index]).try_for_each(|object| {
                    self.tile(object.tile, object.placement, object.opacity, &patch);
                    self.step()
                })
            }
        }
    }

    fn cells(&mut self, grid: &CellGrid, reach: &Rect, patch: &Patch) -> Option<()> {
        let Map { cell_size, reversed, .. } = *self.map;
        let in_order = |axis: usize| {
            let Range { start, end } = patch.visible.steps_overlapped(reach, cell_size[axis], axis);
            (start..end).map(move |n| if reversed[axis] { end - 1 - (n - start) } else { n })
        };
        let mut cell_at = grid.reader();
        for y in in_order(1) {
            self.step()?;
            for x in in_order(0) {
                self.step()?;
                let cell = cell_at([x, y]);
                let Some(tile) = cell.tile() else { continue };
                let corner = [x as f64 * cell_size[0], y as f64 * cell_size[1]];
                let placement = self.map.tiles[tile].place_in_cell(cell, cell_size).moved(corner);
                if placement.bounds().overlaps(&patch.visible) {
                    self.tile(tile, placement, 1.0, patch);
                }
            }
        }
        Some(())
    }

    fn image(&mut self, sprite: usize, repeat: [bool; 2], patch: &Patch) -> Option<()> {
        let size = self.map.sprites[sprite].size.map(f64::from);
        // A repeating image keeps its own rhythm across the copies of the map, so that it shows no seam.
        let corner = [0, 1].map(|axis| if repeat[axis] { -patch.copy[axis].rem_euclid(size[axis]) } else { 0.0 });
        let [columns, rows] = [0, 1].map(|axis| {
            let Range { start, end } = patch.visible.steps_overlapped(&Rect::new(corner, size), size[axis], axis);
            if repeat[axis] { start..end } else { start.max(0)..end.min(1) }
        });
        for row in rows {
            for column in columns.clone() {
                self.step()?;
                let origin = [corner[0] + column as f64 * size[0], corner[1] + row as f64 * size[1]];
                self.push(sprite, Parallelogram::upright(origin, size), 1.0, patch);
            }
        }
        Some(())
    }

    fn tile(&mut self, tile: usize, placement: Parallelogram, opacity: f32, patch: &Patch) {
        let (sprite, lasts) = self.map.tiles[tile].frame_at(self.time);
        self.lasts = self.lasts.start.max(lasts.start)..self.lasts.end.min(lasts.end);
        if let Some(sprite) = sprite {
            self.push(sprite, placement, opacity, patch);
        }
    }

    fn push(&mut self, sprite: usize, placement: Parallelogram, opacity: f32, patch: &Patch) {
        let [red, green, blue, alpha] = patch.tint;
        let tint = [red, green, blue, alpha * opacity];
        (self.draw)(Quad { sprite, placement: placement.moved(patch.shift), tint, clip: patch.clip });
    }
}
