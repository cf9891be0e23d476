//! Which stamps the pacer believes. It acts on them, so it is quicker to do without them than the clock is.

use super::backoff::Backoff;
use super::record::IN_FLIGHT;
use super::units::{MILLISECOND, Nanos, SECOND};
use crate::clock::math::follow;

/// A stamp further than this from its frame is stale, or on another clock. Stamps silent for this long have stopped.
pub(super) const STALL: Nanos = 0.25 * SECOND;
/// A stamp may lie this far before its present: some mark the start of the blank, and all have noise.
const NOISE: Nanos = 2.0 * MILLISECOND;
/// A stamp that lies this far ahead of the next reading is on another clock.
const MAX_AHEAD: Nanos = 20.0 * MILLISECOND;
/// All stamps are doubted once about three of the last thirty cannot be true.
const MAX_IMPOSSIBLE: f64 = 0.08;
const WEIGHT: f64 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug)]
struct LastShown {
    frame: u64,
    at: Nanos,
}

#[derive(Clone, Debug)]
pub(super) struct Trust {
    /// The newest frame, and its reading.
    frame: u64,
    now: Nanos,
    last_shown: Option<LastShown>,
    last_refresh: Option<Nanos>,
    impossible: f64,
    doubts: Backoff,
}

impl Default for Trust {
    fn default() -> Self {
        let doubts = Backoff::new(16.0 * SECOND, 256.0 * SECOND);
        Self { frame: 0, now: 0.0, last_shown: None, last_refresh: None, impossible: 0.0, doubts }
    }
}

impl Trust {
    pub fn begin_frame(&mut self, frame: u64, now: Nanos) {
        self.frame = frame;
        self.now = now;
        if self.last_shown.is_some_and(|shown| shown.at > now + MAX_AHEAD) {
            self.last_shown = None;
            self.impossible += 2.0 * WEIGHT;
        }
    }

    pub fn is_broken(&self) -> bool {
        self.impossible > MAX_IMPOSSIBLE
    }

    /// Does without the times at which frames were shown, for a while.
    pub fn doubt(&mut self) {
        self.doubts.start(self.now);
        self.impossible = 0.0;
        self.last_shown = None;
    }

    /// Whether to believe that `frame`, whose present was called at `released`, was shown at `at`.
    pub fn admit_shown(&mut self, frame: u64, at: Nanos, released: Nanos) -> bool {
        if self.doubts.is_running(self.now) {
            return false;
        }
        let is_in_order = self.last_shown.is_none_or(|last| frame > last.frame && at > last.at);
        let is_possible = is_in_order && at > released - NOISE;
        follow(&mut self.impossible, f64::from(!is_possible), WEIGHT);
        let is_believed = is_possible && at - released < STALL;
        if is_believed {
            self.last_shown = Some(LastShown { frame, at });
        }
        is_believed
    }

    /// Returns the time since the refresh before, if both are believed.
    pub fn admit_refresh(&mut self, at: Nanos) -> Option<Nanos> {
        if (at - self.now).abs() > STALL || self.last_refresh.is_some_and(|last| at <= last) {
            return None;
        }
        self.last_refresh.replace(at).map(|before| at - before)
    }

    /// How many frames have begun since the last that is known to have been shown.
    pub fn frames_unseen(&self) -> Option<u64> {
        self.last_shown.map(|shown| self.frame - shown.frame)
    }

    pub fn sees_frames(&self) -> bool {
        self.last_shown.is_some_and(|shown| self.now - shown.at < STALL || self.frame - shown.frame < IN_FLIGHT)
    }

    pub fn sees_anything(&self) -> bool {
        self.sees_frames() || self.last_refresh.is_some_and(|at| self.now - at < STALL)
    }
}
