//! Which stamps to believe.

use core::time::Duration;

use super::stats::RefusedStamps;
use crate::{FixedStep, Timestamp};

/// A stamp may lie this far ahead of the reading: some drivers stamp the end of the blank, and a coarse clock lags.
const MAX_AHEAD: Duration = Duration::from_millis(20);
/// Stamps have stopped when this many frames, and a stall's worth of time, have passed without one.
const MAX_SILENT_FRAMES: u64 = 8;

/// Whether a frame that was read at `reading` can have been shown at `at`, other than by way of a stall.
pub(super) fn could_show(reading: Timestamp, at: Timestamp, refused: &mut RefusedStamps) -> bool {
    refused.before_frame += u64::from(at < reading);
    refused.stale += u64::from(at.since(reading) > FixedStep::MAX_DELTA);
    at >= reading && at.since(reading) <= FixedStep::MAX_DELTA
}

/// Watches one kind of stamp.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vetting {
    /// The last stamp that passed, and the frame at whose start it did.
    last: Option<(Timestamp, u64)>,
}

impl Vetting {
    /// Refuses a stamp that is repeated, frozen or backwards, or so far from `now` that it is stale or on another clock.
    pub fn admit(&mut self, at: Timestamp, now: Timestamp, frame: u64, refused: &mut RefusedStamps) -> bool {
        let advances = self.last.is_none_or(|(last, _)| at > last);
        let believable = advances && at.since(now) <= MAX_AHEAD && now.since(at) <= FixedStep::MAX_DELTA;
        if believable {
            self.last = Some((at, frame));
        } else if !advances {
            refused.out_of_order += 1;
        } else if at > now {
            refused.future += 1;
        } else {
            refused.stale += 1;
        }
        believable
    }

    pub fn is_live(&self, now: Timestamp, frame: u64) -> bool {
        self.last.is_some_and(|(at, then)| frame - then <= MAX_SILENT_FRAMES || now.since(at) <= FixedStep::MAX_DELTA)
    }
}
