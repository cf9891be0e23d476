//! What the pacer remembers of a frame until its stamp has come.

use super::costs::Cost;
use super::units::{MILLISECOND, Nanos};

/// The frames that can be on their way to the screen at once, or wait for their stamps.
pub(super) const IN_FLIGHT: u64 = 8;
/// Waking late and presenting are work, as far as a deadline goes. Longer than this, they were waits for the display.
const MAX_OVERHEAD: Nanos = 3.0 * MILLISECOND;

/// The decision about one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub start: Nanos,
    /// The earliest moment to present.
    pub release: Nanos,
    pub seen_at: Nanos,
    /// The time since the frame before is seen. It is longer than the frame time if this frame began too late.
    pub gap: Nanos,
    pub frame_time: Nanos,
    /// `None` with variable refresh.
    pub refreshes: Option<u32>,
    pub starts_late: bool,
}

impl Plan {
    pub fn skips_a_refresh(&self) -> bool {
        self.refreshes.is_some() && self.gap > self.frame_time + MILLISECOND
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub plan: Option<Plan>,
    pub begun: Nanos,
    /// How long after it could have and should have, the frame began.
    pub overslept: Nanos,
    /// When the stage of work that is under way began, waits left out.
    pub stage_begun: Nanos,
    /// The main thread's share of a pipelined frame.
    pub first_stage: Nanos,
    pub last_stage: Nanos,
    /// When the work was done and the wait before the present was over.
    pub released: Option<Nanos>,
    pub presented: Option<Nanos>,
    pub shown: Option<Nanos>,
    pub is_cancelled: bool,
}

impl Record {
    /// When the frame was in the hands of the display, if the present did not have to wait for it.
    pub fn handed_in(&self) -> Option<Nanos> {
        Some(self.presented?.min(self.released? + MAX_OVERHEAD))
    }

    pub fn cost(&self) -> Option<Cost> {
        let (released, handed_in) = (self.released?, self.handed_in()?);
        // Without a plan, the time around a frame is the wait for vsync.
        let overhead = self.plan.map_or(0.0, |_| self.overslept.min(MAX_OVERHEAD) + (handed_in - released).max(0.0));
        Some(Cost {
            at: released,
            slowest_stage: self.first_stage.max(self.last_stage) + overhead,
            total: self.first_stage + self.last_stage + overhead,
        })
    }
}
