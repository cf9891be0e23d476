//! The last few seconds of frames: what was predicted or planned for each, what it cost, and what became of it.

use core::time::Duration;

use super::math::{Nanos, instant, nanos};
use super::ring::Ring;
use crate::Timestamp;

/// Enough to see a trouble of one frame in a hundred, and for 2,000 frames a second that take 100 ms to be shown.
pub const FRAMES_KEPT: usize = 256;
/// A frame judders when its step is off by more than this share of its time on the screen.
pub const JUDDER: f64 = 0.1;

/// Numbered by the frames' ids.
pub type History = Ring<Record, FRAMES_KEPT>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub reading: Timestamp,
    /// The first reading, and every delta since.
    pub game_time: Timestamp,
    /// The moment that it was drawn for, if that was a decision.
    pub planned: Option<Timestamp>,
    pub fate: Fate,
    /// Only a pacer fills in the rest.
    pub plan: Option<Plan>,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Unknown,
    Shown(Timestamp),
    /// Discarded or cancelled.
    Dropped,
}

/// What a pacer decided for a frame.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub start: Nanos,
    /// The earliest moment to present. `None` leaves that to the swap chain.
    pub release: Option<Nanos>,
    pub seen_at: Nanos,
    /// The time since the frame before is seen. It is longer than the frame time if this frame began too late.
    pub gap: Nanos,
    pub frame_time: Nanos,
    /// `None` with variable refresh.
    pub refreshes: Option<u32>,
    pub timing: Start,
}

/// When planned frames start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// As soon as the frame before is presented, so that a cheap frame leaves time for a dear one.
    Early,
    /// In time to be presented at the earliest moment.
    InTime,
    /// In time to be presented at the last.
    Late,
}

/// What the game has told a pacer about a frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// Whether it had to wait for the pacer before it began.
    pub was_delayed: bool,
    /// Whether it began well before the pacer said.
    pub was_rushed: bool,
    pub was_hidden: bool,
    /// The main thread's share, where another thread draws.
    pub first_stage: Nanos,
    pub last_stage: Nanos,
    /// The wait for the swap chain in mid-frame.
    pub waited: Nanos,
    pub ticks: Option<Nanos>,
    pub gpu: Option<Nanos>,
    pub submitted: Option<Nanos>,
    pub presented: Option<Nanos>,
}

impl Work {
    /// What limits the rate on the CPU: the slower thread.
    pub fn cpu(&self) -> Nanos {
        self.first_stage.max(self.last_stage)
    }
}

impl Record {
    pub fn begun(&self) -> Nanos {
        instant(self.reading)
    }

    pub fn shown(&self) -> Option<Timestamp> {
        if let Fate::Shown(at) = self.fate { Some(at) } else { None }
    }

    /// How far the game moved between `before` and this frame.
    pub fn step_from(&self, before: &Self) -> Nanos {
        nanos(self.game_time.since(before.game_time))
    }

    /// Whether it juddered, if it was seen `interval` after `before`.
    pub fn judders(&self, before: &Self, interval: Duration) -> bool {
        is_judder(self.step_from(before), nanos(interval))
    }
}

pub fn is_judder(step: Nanos, interval: Nanos) -> bool {
    (step - interval).abs() > JUDDER * interval
}
