//! Tells a display from frames that merely cost about the same. A display's errors do not add up. Those of the frames
//! do, so that they wander off any straight line and stay on one side of it.

use crate::clock::math::{LONG_MEMORY, NEGLIGIBLE, SHORT_MEMORY, follow, is_whole_milliseconds};

/// Four times what noise alone leaves in the level.
const MAX_POWER_RATIO: f64 = 0.1;
/// A clock with steps of a millisecond creeps off the line and jumps back, which is no wander either.
const COARSE_WANDER: f64 = 0.4e6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RandomWalk {
    /// The recent mean of the residuals.
    level: f64,
    /// The mean squares of the level, and of the residual's steps.
    level_power: f64,
    step_power: f64,
}

impl RandomWalk {
    /// A sample came `gap` after the one before, and its `residual` from the line differs from that one's by `step`.
    pub fn add(&mut self, gap: f64, residual: f64, step: f64) {
        follow(&mut self.level, residual, SHORT_MEMORY);
        let allowed = if is_whole_milliseconds(gap) { COARSE_WANDER } else { NEGLIGIBLE };
        let excess = (self.level.abs() - allowed).max(0.0);
        follow(&mut self.level_power, excess * excess, LONG_MEMORY);
        follow(&mut self.step_power, step * step, LONG_MEMORY);
    }

    pub fn is_evident(&self) -> bool {
        self.level_power > MAX_POWER_RATIO * self.step_power
    }
}
