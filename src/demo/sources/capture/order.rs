//! Puts a stream's rows in order of time, and leaves out those that fit nowhere.

use std::collections::VecDeque;
use std::ops::Range;

use super::format::Order;
use super::rows::{BadRows, Row};

/// How many rows late or early PresentMon may write one.
const SORT_WINDOW: usize = 64;
/// A row that is later than this many rows after it is wrong itself.
pub const WITNESSES: usize = 2;
/// A clock can step back a little, and no frame takes a day.
const DELTAS_MS: Range<f64> = -250.0..86_400_000.0;

pub struct InOrder {
    order: Order,
    waiting: VecDeque<Row>,
    /// How many rows have gone in ahead of the last one that waits.
    overtaken: usize,
    last_time: f64,
}

impl InOrder {
    pub fn new(order: Order) -> Self {
        Self { order, waiting: VecDeque::new(), overtaken: 0, last_time: f64::NEG_INFINITY }
    }

    /// Takes a row, and gives the next in order once that is certain.
    pub fn push(&mut self, row: Row, bad: &mut BadRows) -> Option<Row> {
        let (cell, window) = match self.order {
            Order::Deltas { cell, unit } => {
                let is_frame_time = DELTAS_MS.contains(&(row.cells[cell] * unit.in_ms()));
                if !is_frame_time {
                    bad.add(row.line, format_args!("no frame takes {:?} {unit}", row.cells[cell]));
                }
                return is_frame_time.then_some(row);
            }
            Order::Rising { cell } => (cell, WITNESSES),
            Order::NearlyRising { cell } => (cell, SORT_WINDOW),
        };
        let time = row.cells[cell];
        if time < self.last_time {
            bad.add(row.line, "its time runs backwards");
            return None;
        }
        let place = self.waiting.iter().rposition(|other| other.cells[cell] <= time).map_or(0, |at| at + 1);
        self.overtaken = if place == self.waiting.len() { 0 } else { self.overtaken + 1 };
        self.waiting.insert(place, row);
        if self.overtaken >= window {
            self.overtaken = 0;
            bad.add(self.waiting.pop_back()?.line, "its time is later than that of the rows after it");
        }
        if self.waiting.len() > window { self.pop(bad) } else { None }
    }

    /// The next of the rows that still wait, for when there are no more to push.
    pub fn pop(&mut self, bad: &mut BadRows) -> Option<Row> {
        loop {
            let row = self.waiting.pop_front()?;
            match self.order {
                Order::Rising { .. } if self.waiting.iter().any(|other| other.line < row.line) => {
                    bad.add(row.line, "its time runs backwards");
                }
                Order::Rising { cell } | Order::NearlyRising { cell } | Order::Deltas { cell, .. } => {
                    self.last_time = row.cells[cell];
                    return Some(row);
                }
            }
        }
    }
}
