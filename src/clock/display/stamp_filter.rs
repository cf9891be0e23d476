//! Which stamps to believe.

use core::time::Duration;

use crate::clock::history::Record;
use crate::clock::stats::Refusal;
use crate::{FixedStep, Timestamp};

/// A longer gap than this is a stall, and not a slow frame.
pub const STALL: Duration = FixedStep::DEFAULT_MAX_DELTA;
/// A stamp may lie this far ahead of the reading: some drivers stamp the end of the blank, and a coarse clock lags.
const MAX_AHEAD: Duration = Duration::from_millis(50);
/// Stamps have stopped when this many frames, and a stall's worth of time, have passed without one.
const MAX_SILENT_FRAMES: u32 = 8;

/// Watches one kind of stamp.
#[derive(Clone, Copy, Debug, Default)]
pub struct StampFilter {
    last: Option<Timestamp>,
    last_frame: Option<u64>,
    silent_frames: u32,
}

impl StampFilter {
    pub fn admit(&mut self, at: Timestamp, now: Timestamp) -> Result<(), Refusal> {
        if self.last.is_some_and(|last| at <= last) {
            return Err(Refusal::OutOfOrder);
        }
        if at.since(now) > MAX_AHEAD {
            return Err(Refusal::Future);
        }
        if now.since(at) > STALL {
            return Err(Refusal::Stale);
        }
        self.last = Some(at);
        self.silent_frames = 0;
        Ok(())
    }

    /// The same for the stamp of the frame with this `id`.
    pub fn admit_frame(&mut self, id: u64, frame: &Record, at: Timestamp, now: Timestamp) -> Result<(), Refusal> {
        if self.last_frame >= Some(id) {
            return Err(Refusal::OutOfOrder);
        }
        if at < frame.reading {
            return Err(Refusal::BeforeFrame);
        }
        // A pacer may hold a frame for longer than a stall.
        if at.since(frame.planned.unwrap_or(frame.reading)) > STALL {
            return Err(if at > now { Refusal::Future } else { Refusal::Stale });
        }
        self.admit(at, now)?;
        self.last_frame = Some(id);
        Ok(())
    }

    pub fn last(&self) -> Option<Timestamp> {
        self.last
    }

    pub fn last_frame(&self) -> Option<u64> {
        self.last_frame
    }

    pub fn count_frame(&mut self) {
        self.silent_frames = self.silent_frames.saturating_add(1);
    }

    pub fn is_live(&self, now: Timestamp) -> bool {
        self.last.is_some_and(|at| self.silent_frames <= MAX_SILENT_FRAMES || now.since(at) <= STALL)
    }
}
