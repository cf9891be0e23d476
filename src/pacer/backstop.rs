//! Holds a loop to one frame a refresh where the swap chain fails to.

use super::backoff::Backoff;
use super::display::Refreshes;
use super::units::{Nanos, SECOND};

/// A loop outruns the display when it is this much faster, which no error in an advertised rate explains.
const TOO_FAST: f64 = 1.25;
/// It must get this many frames ahead, which is more than any swap chain queues.
const FRAMES_AHEAD: f64 = 8.0;
/// With no rate known, only a loop faster than any display is held back, and then to the commonest rate.
const FASTEST_DISPLAY: Nanos = SECOND / 600.0;
const GUESSED_PERIOD: Nanos = SECOND / 60.0;
/// A frame starts this share of a period after its refresh, so that a stamp which wobbles still comes before it.
const MARGIN: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct StandIn {
    frames_ahead: f64,
    /// A held loop cannot show that vsync has come back, so it is let go now and then.
    holds: Backoff,
}

impl Default for StandIn {
    fn default() -> Self {
        Self { frames_ahead: 0.0, holds: Backoff::new(4.0 * SECOND, 1024.0 * SECOND) }
    }
}

impl StandIn {
    /// Takes a frame that began at `now`, `elapsed` after the one before.
    pub fn count_frame(&mut self, now: Nanos, elapsed: Nanos, refreshes: Option<Refreshes>) {
        let shortest = refreshes.map_or(FASTEST_DISPLAY, |refreshes| refreshes.period / TOO_FAST);
        self.frames_ahead = (self.frames_ahead + 1.0 - elapsed / shortest).max(0.0);
        if self.frames_ahead > FRAMES_AHEAD {
            self.frames_ahead = 0.0;
            self.holds.start(now);
        }
    }

    pub fn is_holding(&self, now: Nanos) -> bool {
        self.holds.is_running(now)
    }
}

/// When to start a frame, if the one before began at `begun` and was presented at `presented`.
pub(super) fn next_start(begun: Nanos, presented: Nanos, refreshes: Option<Refreshes>, has_stamps: bool) -> Nanos {
    let refreshes = refreshes.unwrap_or(Refreshes { anchor: 0.0, period: GUESSED_PERIOD });
    // Where nothing says when the refreshes are, a slow frame has none to wait for.
    let after = if has_stamps { presented } else { begun };
    refreshes.first_from(after) + MARGIN * refreshes.period
}
