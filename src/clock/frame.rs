//! What the clock hands out for each frame.

use core::time::Duration;

use crate::Timestamp;

/// The timing of one frame: the result of [`FrameClock::begin_frame`](crate::FrameClock::begin_frame).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The frame's number, from 0, by which [`Stamp`](crate::Stamp)s refer to it.
    pub id: u64,
    /// How far to advance the game: the time from the previous frame being seen to this one. Zero for the first.
    pub delta: Duration,
    /// When the frame should be seen. It never goes backwards, but it steps when the latency is learnt,
    /// so animate by `delta` and keep this for such things as lining up sound.
    pub time: Timestamp,
    /// Where the prediction came from.
    pub basis: Basis,
}

/// What a prediction rests on.
///
/// ```
/// use framestamp::{Basis, FrameClock, Timestamp};
///
/// assert_eq!(FrameClock::new().begin_frame(Timestamp::from_nanos(0)).basis, Basis::WallClock);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// Stamps of when frames were shown.
    Shown,
    /// Stamps of refreshes.
    Refresh,
    /// A refresh grid found in the wall-clock readings.
    Estimated,
    /// The wall-clock reading itself.
    #[default]
    WallClock,
    /// A decision: the frame was begun with [`begin_planned_frame`](crate::FrameClock::begin_planned_frame).
    Planned,
}
