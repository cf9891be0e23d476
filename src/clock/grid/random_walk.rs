//! Tells a display from frames that merely cost about the same. A display's errors do not add up. Those of the frames
//! do, so that they wander off any straight line and stay on one side of it.

use crate::clock::math::{fold, follow};

/// Over ten samples, noise cancels out and wander does not.
const LEVEL_WEIGHT: f64 = 0.1;
const POWER_WEIGHT: f64 = 0.01;
/// Four times what noise alone leaves in the level.
const MAX_POWER_RATIO: f64 = 0.1;
/// Nanoseconds by which a real display may wander.
const DISPLAY_WANDER: f64 = 30e3;
/// A clock with steps of a millisecond creeps off the line and jumps back, which is no wander either.
const COARSE_STEP: f64 = 1e6;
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
        follow(&mut self.level, residual, LEVEL_WEIGHT);
        let is_coarse = fold(gap, COARSE_STEP).abs() < COARSE_STEP / 1000.0;
        let allowed = if is_coarse { COARSE_WANDER } else { DISPLAY_WANDER };
        let excess = (self.level.abs() - allowed).max(0.0);
        follow(&mut self.level_power, excess * excess, POWER_WEIGHT);
        follow(&mut self.step_power, step * step, POWER_WEIGHT);
    }

    pub fn is_evident(&self) -> bool {
        self.level_power > MAX_POWER_RATIO * self.step_power
    }
}
