//! A frame before and after it is judged, and what counts as a judder.

use std::time::Duration;

use crate::Timestamp;
use crate::demo::loops::lane::LaneFrame;
use crate::demo::loops::mode::Mode;

/// A frame judders when its error is over this share of its display interval.
pub const JUDDER: f64 = 0.1;

/// A frame as it was drawn.
#[derive(Clone, Debug)]
pub struct DrawnFrame {
    pub id: u64,
    pub reading: Timestamp,
    pub wall_delta: Duration,
    /// False for the frame that starts the clocks, and in a pause.
    pub ran: bool,
    /// In the order of the settings' modes; the rest are unused.
    pub lanes: [LaneFrame; Mode::MAX_LANES],
}

/// A frame whose fate is known, or never will be.
#[derive(Clone, Debug)]
pub struct JudgedFrame {
    pub drawn: DrawnFrame,
    pub displayed: Option<Timestamp>,
    /// Since the previous displayed frame.
    pub interval_ms: Option<f64>,
    /// Each lane's animation error. `None` across a stall, and without an interval.
    pub errors_ms: Option<[f64; Mode::MAX_LANES]>,
    /// Refreshes with no new frame that came to light with this one.
    pub missed: u64,
}

pub fn is_judder(error_ms: f64, interval_ms: f64) -> bool {
    error_ms.abs() > JUDDER * interval_ms
}
