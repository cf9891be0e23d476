//! Keeps the sum of the predicted deltas true to real time, too gently to be seen.

use core::time::Duration;

use super::Prediction;

/// A small drift fades with this time constant, in nanoseconds: one refresh of it changes the speed by under 0.2%.
const TIME_CONSTANT: f64 = 10e9;
/// Beyond this drift, in nanoseconds, the pull grows with its cube, so that a bad spell cannot pile up much.
const KNEE: f64 = 60e6;
/// The largest change of speed: half of what counts as a judder.
const MAX_PULL: f64 = 0.05;
/// Frames that come early get a refresh each until they are this many ahead, which is a deep queue filling up.
const MAX_LEAD: f64 = 3.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drift {
    /// The deltas handed out, less the wall-clock time that has passed.
    ahead: f64,
}

impl Drift {
    /// The planned `step`, as far as it keeps game time within 100 ms of the wall clock.
    pub fn follow_plan(&mut self, step: Duration, elapsed: f64) -> Duration {
        let level = elapsed - self.ahead;
        let delta = (step.as_nanos() as f64).clamp(level - 100e6, level + 100e6) as u64;
        self.ahead += delta as f64 - elapsed;
        Duration::from_nanos(delta)
    }

    /// The delta to hand out for a `prediction`, when the wall clock has moved by `elapsed`.
    ///
    /// Display time is ahead of the wall clock by `latency_growth`. Anywhere between those two is right.
    pub fn correct(&mut self, prediction: &Prediction, elapsed: f64, latency_growth: f64) -> u64 {
        let excess = |delta: f64| {
            let ahead = self.ahead + delta - elapsed;
            ahead - ahead.clamp(latency_growth.min(0.0), latency_growth.max(0.0))
        };
        let may_lead = excess(prediction.least_delta) < MAX_LEAD * prediction.least_delta;
        let predicted = prediction.delta.max(if may_lead { prediction.least_delta } else { 0.0 });
        let excess = excess(predicted);
        let pull = (excess / TIME_CONSTANT * (1.0 + (excess / KNEE) * (excess / KNEE))).clamp(-MAX_PULL, MAX_PULL);
        let correction = (pull * predicted).clamp(-excess.abs(), excess.abs());
        let delta = (predicted - correction + 0.5) as u64;
        self.ahead += delta as f64 - elapsed;
        delta
    }
}
