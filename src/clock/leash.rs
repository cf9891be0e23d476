//! The last stage, which keeps game time near the readings whatever was predicted.

use core::time::Duration;

use super::prediction::Prediction;
use super::queue::MAX_QUEUED_TIME;

/// Game time is never further than this from the readings, in nanoseconds.
const LIMIT: f64 = 95e6;
/// Whole refreshes are left exact while the game is up to this many ahead, as with a full queue, or one behind.
const FREE_REFRESHES: f64 = 3.5;
/// Within that room, the speed changes by no more than two crystals differ.
const CREEP: f64 = 1e-4;
/// Any other drift fades with this time constant, in nanoseconds.
const TIME_CONSTANT: f64 = 3e9;
/// The largest change of speed: half of what counts as a judder.
const MAX_PULL: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leash {
    /// The deltas handed out, less the wall-clock time that has passed.
    ahead: f64,
}

impl Leash {
    /// The predicted delta, a little longer or shorter if game time has drifted.
    pub fn steer(&mut self, prediction: Prediction, elapsed: f64) -> Duration {
        let predicted = prediction.delta();
        let ahead = self.ahead + predicted - elapsed;
        let allowed = match prediction {
            Prediction::Span(_) => 0.0,
            Prediction::Refreshes { period, .. } => {
                ahead.clamp(-period, (FREE_REFRESHES * period).min(MAX_QUEUED_TIME))
            }
        };
        let drift = ahead - allowed;
        let pull = (drift / TIME_CONSTANT).clamp(-MAX_PULL, MAX_PULL) + (allowed / TIME_CONSTANT).clamp(-CREEP, CREEP);
        let correction = (pull * predicted).clamp(-ahead.abs(), ahead.abs());
        self.limit(predicted - correction, elapsed)
    }

    /// `delta`, as far as it keeps game time within the limit.
    pub fn limit(&mut self, delta: f64, elapsed: f64) -> Duration {
        let level = elapsed - self.ahead;
        let nanos = (delta.clamp(level - LIMIT, level + LIMIT) + 0.5) as u64;
        self.ahead += nanos as f64 - elapsed;
        Duration::from_nanos(nanos)
    }
}
