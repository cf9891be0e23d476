//! The clock as a game sees it.

use core::time::Duration;

use super::display::{DisplayModel, STALL};
use super::drift_limit::DriftLimit;
use super::frame::{Basis, Frame};
use super::history::{Fate, History, Record};
use super::math::duration;
use super::predictor::{Predictor, Readings};
use super::ring::Ring;
use super::stamp::Stamp;
use super::stats::{ClockStats, Refusal};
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
    pub(crate) history: History,
    pub(crate) display: DisplayModel,
    predictor: Predictor,
    drift_limit: DriftLimit,
    /// Stamps wait for the next reading, which tells the fresh from the stale.
    inbox: Ring<Stamp, 16>,
    stamps_read: u64,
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
            history: History::default(),
            display: DisplayModel::new(None),
            predictor: Predictor::default(),
            drift_limit: DriftLimit::default(),
            inbox: Ring::default(),
            stamps_read: 0,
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
        self.display.set_advertised_rate(rate);
    }

    /// Takes a stamp, in the order of arrival. It is checked against the frames, so a wrong one does no harm.
    pub fn observe(&mut self, stamp: Stamp) {
        match stamp {
            Stamp::Discarded { frame } => {
                self.drop_frame(frame).unwrap_or_else(|refusal| self.stats.refused.count(refusal))
            }
            _ => self.inbox.push(stamp),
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
        self.drop_frame(frame).ok();
    }

    /// Forgets all that was measured and counted, as after loading a level. The next frame's delta is zero.
    ///
    /// Frame ids run on, so stamps that are still on their way do no harm. The advertised rate is kept.
    pub fn reset(&mut self) {
        self.restart();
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
        self.display.measured_grid(self.history.last()?.reading)?.period()
    }

    /// Whether the clock is working, and how well.
    pub fn stats(&self) -> ClockStats {
        let refresh_hz = self.history.last().and_then(|last| self.display.measured_grid(last.reading)?.hz());
        let latency = self.predictor.by_feedback.latency().filter(|_| self.display.sees_frames());
        ClockStats { refresh_hz, latency: latency.map(duration), ..self.stats }
    }

    /// Reads the stamps that have come by the reading `now`, and returns what that reading counts as.
    pub(crate) fn take_reading(&mut self, now: Timestamp) -> Timestamp {
        if self.history.last().is_some_and(|before| before.reading.since(now) > STALL) {
            self.restart();
        }
        let now = self.history.last().map_or(now, |before| now.max(before.reading));
        for number in self.stamps_read..self.inbox.pushed() {
            let outcome = match self.inbox.get(number) {
                Some(&Stamp::Shown { frame, at }) => self.shown(frame, at, now),
                Some(&Stamp::Refresh { at }) => self.refreshed(at, now),
                _ => Ok(()),
            };
            outcome.unwrap_or_else(|refusal| self.stats.refused.count(refusal));
        }
        self.stamps_read = self.inbox.pushed();
        now
    }

    fn shown(&mut self, id: u64, at: Timestamp, now: Timestamp) -> Result<(), Refusal> {
        let frame = self.history.get_mut(id).ok_or(Refusal::UnknownFrame)?;
        self.display.shown.filter.admit_frame(id, frame, at, now)?;
        frame.fate = Fate::Shown(at);
        self.stats.shown += 1;
        self.predictor.by_feedback.shown(id, at, &self.history, &mut self.display.shown.grid, &mut self.stats);
        Ok(())
    }

    fn refreshed(&mut self, at: Timestamp, now: Timestamp) -> Result<(), Refusal> {
        self.display.refreshed.filter.admit(at, now)?;
        self.predictor.refreshed(at, &mut self.display);
        Ok(())
    }

    /// The frame will never be seen.
    fn drop_frame(&mut self, id: u64) -> Result<(), Refusal> {
        self.history.get_mut(id).ok_or(Refusal::UnknownFrame)?.fate = Fate::Dropped;
        self.predictor.frame_not_shown();
        Ok(())
    }

    fn begin(&mut self, now: Timestamp, planned: Option<Timestamp>) -> Frame {
        let reading = self.take_reading(now);
        self.display.refreshed.filter.count_frame();
        self.predictor.read(reading, &mut self.display);
        let delta = self.delta_until(reading, planned);
        self.display.shown.filter.count_frame();

        let id = self.history.pushed();
        let game_time = self.history.last().map_or(reading, |before| before.game_time + delta);
        self.predictor.by_feedback.remember(id);
        self.history.push(Record { reading, game_time, planned, ..Record::default() });

        let is_suspect = delta > SUSPECT_GAP && self.delta <= SUSPECT_GAP;
        if !is_suspect {
            let time = planned.unwrap_or_else(|| self.predictor.display_time(reading, game_time, &self.display));
            self.time = self.time.max(time);
        }
        self.delta = delta;
        self.stats.frames += 1;
        self.stats.basis = if planned.is_some() { Basis::Planned } else { self.display.evidence };
        Frame { id, delta, time: self.time, basis: self.stats.basis }
    }

    fn delta_until(&mut self, now: Timestamp, planned: Option<Timestamp>) -> Duration {
        let Some(before) = self.history.last() else { return Duration::ZERO };
        let readings = Readings { before: before.reading, now };
        let (evidence, prediction) = self.predictor.predict(readings, &self.display);
        self.display.evidence = evidence;
        match planned.zip(before.planned) {
            Some((seen_at, before)) => self.drift_limit.limit(seen_at.nanos_after(before), readings.elapsed()),
            None => self.drift_limit.steer(prediction, readings.elapsed()),
        }
    }

    fn restart(&mut self) {
        self.history = History::starting_at(self.history.pushed());
        self.display = DisplayModel::new(self.display.advertised_rate());
        self.predictor = Predictor::default();
        self.drift_limit = DriftLimit::default();
        self.stamps_read = self.inbox.pushed();
    }
}
