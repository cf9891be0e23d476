//! A frame before and after it is judged, and what counts as a judder.

use std::time::Duration;

use crate::demo::loops::lane::LaneFrame;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::pacing::Decision;
use crate::demo::milliseconds;
use crate::{FixedStep, Timestamp};

/// A frame judders when its error is over this share of its display interval.
pub const JUDDER: f64 = 0.1;

/// A longer gap between frames is a stall: no loop is meant to follow it.
pub const STALL: Duration = FixedStep::DEFAULT_MAX_DELTA;

/// A frame as it was drawn.
#[derive(Clone, Debug)]
pub struct DrawnFrame {
    pub id: u64,
    pub reading: Timestamp,
    pub wall_delta: Duration,
    /// False for the frame that starts the clocks, and in a pause.
    pub ran: bool,
    /// `None` where the frame was left to vsync.
    pub plan: Option<Decision>,
    /// In the order of the settings' modes; the rest are unused.
    pub lanes: [LaneFrame; Mode::MAX_LANES],
}

/// A frame whose fate is known, or never will be.
#[derive(Clone, Debug)]
pub struct JudgedFrame {
    pub drawn: DrawnFrame,
    pub displayed: Option<Timestamp>,
    /// Whether it is known never to have been shown.
    pub is_dropped: bool,
    /// Since the previous displayed frame.
    pub interval_ms: Option<f64>,
    /// Each lane's animation error. `None` across a stall, and without an interval.
    pub errors_ms: Option<[f64; Mode::MAX_LANES]>,
    /// Refreshes with no new frame, other than by plan, that came to light with this one.
    pub missed: u64,
}

/// From one displayed frame to the next.
pub struct Passage {
    pub interval: Duration,
    /// From the later frame's reading to its display.
    pub age: Duration,
    pub moved_ms: [f64; Mode::MAX_LANES],
    pub missed: u64,
    pub is_stall: bool,
}

impl Passage {
    /// `None` across a stall, or as long a gap in the stamps.
    pub fn errors_ms(&self) -> Option<[f64; Mode::MAX_LANES]> {
        let is_judged = !self.is_stall && self.interval <= STALL;
        is_judged.then(|| self.moved_ms.map(|moved_ms| moved_ms - milliseconds(self.interval)))
    }
}

/// Systems round the rate that they advertise, some of them down to whole hertz.
pub fn is_same_rate(advertised_hz: f64, measured_hz: f64) -> bool {
    (advertised_hz - measured_hz).abs() <= f64::max(1.0, 0.02 * advertised_hz)
}

pub fn is_judder(error_ms: f64, interval_ms: f64) -> bool {
    error_ms.abs() > JUDDER * interval_ms
}
