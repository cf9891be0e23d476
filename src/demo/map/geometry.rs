//! Rectangles and parallelograms in map pixels. An `f64` holds whole pixels exactly, however far the camera goes.

use std::ops::Range;

pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn new(min: Point, size: Point) -> Self {
        Self { min, max: [min[0] + size[0], min[1] + size[1]] }
    }

    pub fn size(&self) -> Point {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    pub fn centre(&self) -> Point {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    pub fn is_empty(&self) -> bool {
        !(self.min[0] < self.max[0] && self.min[1] < self.max[1])
    }

    pub fn moved(&self, by: Point) -> Self {
        let shift = |point: Point| [point[0] + by[0], point[1] + by[1]];
        Self { min: shift(self.min), max: shift(self.max) }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self { min: [0, 1].map(|i| self.min[i].max(other.min[i])), max: [0, 1].map(|i| self.max[i].min(other.max[i])) }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: [0, 1].map(|i| self.min[i].min(other.min[i])), max: [0, 1].map(|i| self.max[i].max(other.max[i])) }
    }

    /// Its union with what has been gathered so far, if anything has.
    pub fn joined_to(self, others: Option<Self>) -> Self {
        others.map_or(self, |others| self.union(&others))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    /// Cuts it into squares, row by row. The last ones of each row and column may be smaller.
    pub fn split(self, side: f64) -> impl Iterator<Item = Self> {
        let [columns, rows] = self.size().map(|length| (length / side).ceil() as u32);
        let square = move |x, y| Self::new([x, y].map(|n| f64::from(n) * side), [side; 2]).moved(self.min);
        (0..rows).flat_map(move |y| (0..columns).map(move |x| square(x, y).intersection(&self)))
    }

    /// Every `n` for which `item`, moved by `n × step` along `axis`, overlaps this rectangle on that axis.
    pub fn steps_overlapped(&self, item: &Self, step: f64, axis: usize) -> Range<i64> {
        let first = ((self.min[axis] - item.max[axis]) / step).floor() + 1.0;
        first as i64..((self.max[axis] - item.min[axis]) / step).ceil() as i64
    }
}

/// Where a sprite lies: its top left corner, and the vectors along its top and left edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parallelogram {
    pub origin: Point,
    pub across: Point,
    pub down: Point,
}

impl Parallelogram {
    pub fn upright(origin: Point, size: Point) -> Self {
        Self { origin, across: [size[0], 0.0], down: [0.0, size[1]] }
    }

    /// The point at the given shares of the sprite's width and height.
    pub fn at(&self, [u, v]: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + u * self.across[axis] + v * self.down[axis])
    }

    pub fn moved(&self, by: Point) -> Self {
        Self { origin: [self.origin[0] + by[0], self.origin[1] + by[1]], ..*self }
    }

    /// Turned clockwise about (0, 0).
    pub fn rotated(&self, degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let turn = |[x, y]: Point| [x * cos - y * sin, x * sin + y * cos];
        Self { origin: turn(self.origin), across: turn(self.across), down: turn(self.down) }
    }

    pub fn bounds(&self) -> Rect {
        let reach = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| self.origin[axis] + pick(self.across[axis], 0.0) + pick(self.down[axis], 0.0))
        };
        Rect { min: reach(f64::min), max: reach(f64::max) }
    }
}
