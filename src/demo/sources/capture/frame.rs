//! One frame of a capture, as the readers hand it over.

use crate::Timestamp;

/// Times count from the first frame's reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CapturedFrame {
    /// The wall-clock reading. It never runs backwards.
    pub now: Timestamp,
    /// When the frame was handed over, or else `now`.
    pub presented: Timestamp,
    /// `None` if the frame was never shown, or if the capture has no display times at all.
    pub displayed: Option<Timestamp>,
    pub own: Option<OwnLoop>,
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
