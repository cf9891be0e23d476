//! Notices a vsync that does not hold the loop back.

use super::backoff::Backoff;
use crate::clock::display::{FASTEST_DISPLAY, Refreshes};
use crate::clock::math::{Nanos, SECOND};

/// A loop outruns the display when it is this much faster, which no error in an advertised rate explains.
const TOO_FAST: f64 = 1.25;
/// It must get this many frames ahead, which is more than any swap chain queues.
const FRAMES_AHEAD: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct VsyncWatch {
    frames_ahead: f64,
    /// A held loop cannot show that vsync has come back, so it is let go now and then.
    holds: Backoff,
}

impl VsyncWatch {
    /// Takes a frame that began `interval` after the one before, or `None` if something shows that vsync held it.
    pub fn count_frame(&mut self, now: Nanos, interval: Option<Nanos>, refreshes: Option<Refreshes>) {
        let shortest = refreshes.map_or(FASTEST_DISPLAY, |refreshes| refreshes.period / TOO_FAST);
        self.run_ahead(now, 1.0 - interval.map_or(TOO_FAST, |interval| interval / shortest));
    }

    /// A frame that is overtaken shows a vsync that does not wait, however slow the loop.
    pub fn count_discard(&mut self, now: Nanos) {
        self.run_ahead(now, FRAMES_AHEAD / 2.0);
    }

    pub fn is_outrun(&self, now: Nanos) -> bool {
        self.holds.is_running(now)
    }

    fn run_ahead(&mut self, now: Nanos, frames: f64) {
        self.frames_ahead = (self.frames_ahead + frames).max(0.0);
        if self.frames_ahead > FRAMES_AHEAD && !self.is_outrun(now) {
            self.holds.start(now, 4.0 * SECOND);
        }
        if self.is_outrun(now) {
            self.frames_ahead = 0.0;
        }
    }
}
