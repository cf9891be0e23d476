//! One frame of a capture, as the readers hand it over.

use super::present_mode::PresentMode;
use crate::Timestamp;

/// Times count from the first frame's reading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CapturedFrame {
    /// The wall-clock reading. It never runs backwards.
    pub now: Timestamp,
    /// When the frame was handed over, or else `now`.
    pub presented: Timestamp,
    /// `None` if the frame was never shown, or if the capture has no display times at all.
    pub displayed: Option<Timestamp>,
    /// Whether the file says that it was never shown.
    pub is_dropped: bool,
    /// Whether the clock ran backwards, or a row was left out, since the frame before.
    pub follows_bad_time: bool,
    pub own: Option<OwnLoop>,
    pub cost: Cost,
    pub present: Present,
}

/// What a frame took to make, as far as the file says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// From its start to its present, with any sleep or wait between the two.
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    /// The share of the time that the GPU was in use, as a sensor last read it.
    pub gpu_use: Option<f64>,
}

/// How a frame was handed over, as far as the file says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Present {
    /// The refreshes that the game asked for. 0 is no vsync, though a driver can override it.
    pub sync_interval: Option<u8>,
    pub allows_tearing: bool,
    pub mode: Option<PresentMode>,
}

impl Present {
    /// Whether it asks to be shown at once, and no compositor stands in the way.
    pub fn may_tear(self) -> bool {
        self.sync_interval == Some(0) && self.allows_tearing && !self.mode.is_some_and(PresentMode::is_composed)
    }
}

/// What a game's own loop did in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnLoop {
    pub ticks: u32,
    pub animation_ms: f64,
    pub camera_x: Option<f64>,
}

/// How much a file's frames say about the game's loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// When frames came, but nothing on how far they moved: the driver generated some, or `FrameClock` timed them.
    FramesOnly,
    /// When each frame read the clock.
    Readings,
    /// That, and what each frame drew.
    OwnLoop,
}
