//! The last stage, which keeps game time near the readings whatever was predicted.

use core::time::Duration;

use super::history::JUDDER;
use super::math::Nanos;
use super::predictor::{MAX_QUEUED_TIME, Prediction, SWAP_CHAIN_FRAMES};

/// Game time is never further than this from the readings, in nanoseconds.
const LIMIT: f64 = 95e6;
/// Whole refreshes are left exact while the game is up to a full queue ahead, or one behind: the speed then changes
/// by no more than two crystals differ.
const CREEP: f64 = 1e-4;
/// Any other drift fades with this time constant, in nanoseconds.
const TIME_CONSTANT: f64 = 3e9;
/// The largest change of speed, which stays well clear of a judder.
const MAX_PULL: f64 = 0.4 * JUDDER;

#[derive(Clone, Copy, Debug, Default)]
pub struct DriftLimit {
    /// The deltas handed out, less the wall-clock time that has passed.
    ahead: f64,
}

impl DriftLimit {
    /// The predicted delta, a little longer or shorter if game time has drifted.
    pub fn steer(&mut self, prediction: Prediction, elapsed: f64) -> Duration {
        let predicted = prediction.delta();
        let ahead = self.ahead + predicted - elapsed;
        let allowed = match prediction {
            Prediction::Span(_) => 0.0,
            Prediction::Refreshes { period, .. } => {
                ahead.clamp(-period, ((SWAP_CHAIN_FRAMES + 0.5) * period).min(MAX_QUEUED_TIME))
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

/// What to add to a planned step of `frame_time`, when a late frame has left the game `arrears` behind the display.
///
/// Catching up at once would be a second jerk. Each frame takes a part, so that the stamps' noise stays out of it.
pub fn catch_up(arrears: Nanos, frame_time: Nanos) -> Nanos {
    let most = MAX_PULL * frame_time;
    if arrears.abs() > 0.9 * LIMIT { arrears } else { (arrears / 8.0).clamp(-most, most) }
}
