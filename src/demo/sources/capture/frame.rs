//! One frame of a capture, as the readers hand it over.

use super::format::OwnLoop;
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
