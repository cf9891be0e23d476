//! What each format has to provide: the meaning of its rows.

use anyhow::Result;

use super::frame::{Contents, Cost, OwnLoop, Present};
use super::rows::{Cells, Row};
use crate::demo::session::unit::Unit;

pub trait Format {
    /// What to call such a file in a sentence.
    fn name(&self) -> &'static str;

    /// Settles the units from the first rows of the chosen stream, or says what keeps it from being replayed.
    fn calibrate(&self, sample: &[Row], unit: Option<Unit>) -> Result<Calibration>;
}

/// Gets each row in turn. A row may complete no frame.
type ToFrame = dyn FnMut(&Cells) -> Option<RawFrame>;

/// Turns a stream's rows into frames.
pub struct Calibration {
    pub frame: Box<ToFrame>,
    pub order: Order,
    /// A frame that comes before the first row, where rows hold only the time between frames.
    pub first: Option<RawFrame>,
    pub contents: Contents,
    /// How the times were understood.
    pub notes: Vec<String>,
}

impl Calibration {
    pub fn new(order: Order, frame: impl FnMut(&Cells) -> Option<RawFrame> + 'static) -> Self {
        Self { frame: Box::new(frame), order, first: None, contents: Contents::Readings, notes: Vec::new() }
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Frames that lie apart by what `cell` holds.
    pub fn of_deltas(cell: usize, unit: Unit) -> Self {
        let mut now_ms = 0.0;
        let frame = move |cells: &Cells| {
            now_ms += cells[cell] * unit.in_ms();
            Some(RawFrame::at(now_ms))
        };
        Self { first: Some(RawFrame::at(0.0)), ..Self::new(Order::Deltas { cell, unit }, frame) }
    }

    /// Frames at the times that `cell` holds.
    pub fn of_timestamps(cell: usize, unit: Unit) -> Self {
        Self::new(Order::Rising { cell }, move |cells| Some(RawFrame::at(cells[cell] * unit.in_ms())))
    }
}

/// How time runs through the rows.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// `cell` is the time since the row before.
    Deltas { cell: usize, unit: Unit },
    /// `cell` is a time, and a row that breaks the order is bad.
    Rising { cell: usize },
    /// `cell` is a time, and rows are written as their frames complete, which may be a little out of order.
    NearlyRising { cell: usize },
}

/// A frame in milliseconds from the file's own origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct RawFrame {
    pub now_ms: f64,
    pub presented_ms: Option<f64>,
    pub displayed_ms: Option<f64>,
    pub is_dropped: bool,
    pub own: Option<OwnLoop>,
    pub cost: Cost,
    pub present: Present,
}

impl RawFrame {
    pub fn at(now_ms: f64) -> Self {
        Self { now_ms, ..Self::default() }
    }
}

/// A sensor's percentage as a share, if it is one.
pub fn share_of(percent: f64) -> Option<f64> {
    (0.0..=100.0).contains(&percent).then_some(percent / 100.0)
}

/// How much `cell` changes from each row to the next.
pub fn steps(rows: &[Row], cell: usize) -> impl Iterator<Item = f64> + Clone {
    rows.windows(2).map(move |pair| pair[1].cells[cell] - pair[0].cells[cell])
}

/// Whether values that change by `steps` count up, as timestamps do, and do not hover, as frame times do.
pub fn counts_up(steps: impl Iterator<Item = f64> + Clone) -> bool {
    let rises = steps.clone().filter(|step| *step > 0.0).count();
    let falls = steps.clone().filter(|step| *step < 0.0).count();
    rises >= 3 && rises > falls * 4 && rises * 20 >= steps.count()
}
