//! The clock as a game sees it.

use core::time::Duration;

use super::frame::Frame;
use super::stamp::Stamp;
use super::stats::ClockStats;
use super::timekeeper::Timekeeper;
use super::vetting::STALL;
use crate::{Rate, Timestamp};

/// A reading this long after the one before may be wild. `Frame::time` could never come back from it, and so it waits
/// for a second reading.
const SUSPECT_GAP: Duration = Duration::from_secs(10);

/// Predicts when the frame that you are about to draw will be seen.
///
/// Call [`begin_frame`](Self::begin_frame) once a frame, and pass it any [`Stamp`]s you have. With none, or with ones
/// that lie, it finds the refresh rate in your wall-clock readings; where there is none to find, it follows them.
///
/// ```
/// use framestamp::{FrameClock, Timestamp};
///
/// let mut clock = FrameClock::new();
/// for refresh in 0..200_u64 {
///     // A 100 Hz display, and up to 2 ms of work before the clock is read.
///     let now = Timestamp::from_nanos(refresh * 10_000_000 + refresh * 7 % 5 * 500_000);
///     let frame = clock.begin_frame(now);
///     if refresh > 100 {
///         assert!(frame.delta.as_micros().abs_diff(10_000) < 10);
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct FrameClock {
    timekeeper: Timekeeper,
    advertised: Option<Rate>,
    stats: ClockStats,
    /// The last frame's, and its delta.
    time: Timestamp,
    delta: Duration,
}

impl Default for FrameClock {
    fn default() -> Self {
        Self::new()
    }
}

impl FrameClock {
    /// A clock that has seen no frame.
    pub fn new() -> Self {
        Self {
            timekeeper: Timekeeper::new(0, None),
            advertised: None,
            stats: ClockStats::default(),
            time: Timestamp::default(),
            delta: Duration::ZERO,
        }
    }

    /// Tells the clock the rate that the monitor claims, or that it is unknown.
    ///
    /// It is a hint, which counts only where the measurements fit it. It tells 60 frames a second on a 120 Hz display
    /// from a 60 Hz display. Call this again when the window moves to another monitor.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.advertised = rate;
        self.timekeeper.set_advertised_rate(rate);
    }

    /// Takes a stamp, in the order of arrival. It is checked against the frames, so a wrong one does no harm.
    pub fn observe(&mut self, stamp: Stamp) {
        match stamp {
            Stamp::Discarded { frame } => {
                self.timekeeper.drop_frame(frame).unwrap_or_else(|refusal| self.stats.refused.count(refusal))
            }
            _ => self.timekeeper.queue_stamp(stamp),
        }
    }

    /// Starts a frame. Read `now` from a monotonic clock after waiting for the display and before running any ticks.
    ///
    /// The deltas add up to within 100 ms of the readings, whatever the stamps say. A reading that is earlier than the
    /// one before counts as equal to it. If it is earlier by over 250 ms, the clock goes on from the new reading.
    pub fn begin_frame(&mut self, now: Timestamp) -> Frame {
        self.begin(now, None)
    }

    /// Starts a frame that a pacer has decided to show at `seen_at`.
    ///
    /// The delta is the step between planned times, as far as that keeps game time near the readings. Refreshes that
    /// the plan repeats are not counted as missed. Planned frames and others may be mixed.
    pub fn begin_planned_frame(&mut self, now: Timestamp, seen_at: Timestamp) -> Frame {
        self.begin(now, Some(seen_at))
    }

    /// Takes back a frame that was begun and will never be presented, so that it is not expected on the screen.
    ///
    /// Its delta stays handed out, since the game may have run it, and its id is not used again.
    pub fn cancel_frame(&mut self, frame: u64) {
        // A frame that is no longer remembered is no longer expected either.
        self.timekeeper.drop_frame(frame).ok();
    }

    /// Forgets all that was measured and counted, as after loading a level. The next frame's delta is zero.
    ///
    /// Frame ids run on, so stamps that are still on their way do no harm. The advertised rate is kept.
    pub fn reset(&mut self) {
        self.restart_engine();
        self.stats = ClockStats::default();
    }

    /// The measured time between refreshes. `None` at first, and while there is no steady rate, as with vsync off.
    ///
    /// A loop that an exact frame cap paces looks like one that a display paces. Stamps of shown frames on a fixed
    /// rate, or the [advertised rate](Self::set_advertised_rate) where there are no stamps, tell them apart.
    ///
    /// ```
    /// # use framestamp::{FrameClock, Timestamp};
    /// let mut clock = FrameClock::new();
    /// for refresh in 0..60 {
    ///     clock.begin_frame(Timestamp::from_nanos(refresh * 20_000_000));
    /// }
    /// assert_eq!(clock.refresh_period().map(|period| period.as_millis()), Some(20));
    /// ```
    pub fn refresh_period(&self) -> Option<Duration> {
        self.timekeeper.display_grid()?.period()
    }

    /// Whether the clock is working, and how well.
    pub fn stats(&self) -> ClockStats {
        let refresh_hz = self.timekeeper.display_grid().and_then(|grid| grid.hz());
        ClockStats { refresh_hz, latency: self.timekeeper.latency(), ..self.stats }
    }

    fn begin(&mut self, now: Timestamp, planned: Option<Timestamp>) -> Frame {
        if self.timekeeper.last_reading().is_some_and(|before| before.since(now) > STALL) {
            self.restart_engine();
        }
        let frame = self.timekeeper.begin_frame(now, planned, &mut self.stats);
        let is_suspect = frame.delta > SUSPECT_GAP && self.delta <= SUSPECT_GAP;
        if !is_suspect {
            self.time = self.time.max(frame.time);
        }
        self.delta = frame.delta;
        self.stats.frames += 1;
        self.stats.basis = frame.basis;
        Frame { time: self.time, ..frame }
    }

    fn restart_engine(&mut self) {
        self.timekeeper = Timekeeper::new(self.timekeeper.next_frame(), self.advertised);
    }
}
