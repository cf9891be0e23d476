//! Steers the accumulator to a server's tick.

/// The largest change of speed while easing. With a pacer's own catching up, it stays under a judder's 10%.
const MAX_SLEW: f64 = 0.04;
/// The time constant of easing, in seconds.
const EASING: f64 = 0.5;
/// The error is averaged over this many seconds, since packets jitter. With more, easing would overshoot.
const SMOOTHING: f64 = EASING / 4.0;
/// An error beyond both of these would take too long to ease away.
const FAR_SECONDS: f64 = 0.1;
const FAR_TICKS: f64 = 4.0;

/// A frame's length, in ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameTicks {
    /// What the server went through.
    pub passed: f64,
    /// What the game would run by itself: less, in a stall.
    pub taken: f64,
    /// What a frame may run.
    pub most: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Follower {
    target: f64,
    /// Whether the target was named for the coming frame, and so includes it.
    is_fresh: bool,
    mean_error: f64,
    /// Whether the error is being closed as fast as can be. That goes on until none is left.
    is_stepping: bool,
}

impl Follower {
    pub const fn aim_at(&mut self, tick: f64) {
        self.target = tick;
        self.is_fresh = true;
    }

    pub const fn target(&self) -> f64 {
        self.target
    }

    /// The ticks to add to a frame that begins at `position`, at `hz` ticks a second.
    pub fn correction(&mut self, position: f64, frame: FrameTicks, hz: f64) -> f64 {
        if !self.is_fresh {
            self.target += frame.passed;
        }
        self.is_fresh = false;
        let error = self.target - (position + frame.taken);
        let weight = frame.taken / (SMOOTHING * hz + frame.taken);
        self.mean_error = (1.0 - weight) * self.mean_error + weight * error;

        // One late packet makes only the error large, and one that was just put right only its mean.
        let is_far = error.abs().min(self.mean_error.abs()) > FAR_TICKS.max(FAR_SECONDS * hz);
        let stalled = frame.passed > frame.taken;
        self.is_stepping |= is_far || stalled;
        if !self.is_stepping {
            return frame.taken * (self.mean_error / (EASING * hz)).clamp(-MAX_SLEW, MAX_SLEW);
        }
        let step = error.clamp(-frame.taken, frame.most - frame.taken);
        self.is_stepping = step != error;
        self.mean_error = 0.0;
        step
    }
}
