//! The frame clock: vets stamps, fits the refresh grid and predicts display times. See docs/clock.md.
//!
//! Inside, spans are `f64` nanoseconds, and a *lead* is the span from a frame's reading to its display.

mod cadence;
mod callbacks;
mod drift;
mod feedback;
mod frame;
mod grid;
mod latency;
mod line;
pub(crate) mod math;
pub(crate) mod ring;
mod stamp;
mod stats;
mod vetting;

use core::time::Duration;

use crate::{FixedStep, Rate, Timestamp};
use cadence::Cadence;
use callbacks::Callbacks;
use drift::Drift;
use feedback::{Feedback, Leads};
pub use frame::{Basis, Frame};
pub use grid::{Placement, RefreshGrid};
use ring::Ring;
pub use stamp::Stamp;
pub use stats::{ClockStats, RefusedStamps};
use vetting::Vetting;

/// The weight of a new frame in the smoothed frame time.
const SMOOTHING_WEIGHT: f64 = 0.125;
/// A frame this many times the usual length is a hitch, which smoothing would only smear over the next ones.
const HITCH: f64 = 3.0;
/// A first frame that takes longer than one at 24 Hz was loading, and says nothing of the next.
const LONGEST_FIRST_FRAME: f64 = 42e6;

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
#[derive(Clone, Debug, Default)]
pub struct FrameClock {
    /// Enough for 2,000 frames a second that take 60 ms to be shown.
    frames: Ring<Past, 128>,
    /// Stamps wait for the next reading, which tells the fresh from the stale.
    inbox: Ring<Stamp, 16>,
    stamps_read: u64,
    shown_vetting: Vetting,
    refresh_vetting: Vetting,
    feedback: Feedback,
    refreshes: Cadence,
    callbacks: Callbacks,
    readings: Readings,
    frame_time: f64,
    drift: Drift,
    basis: Basis,
    time: Timestamp,
    game_time: Duration,
    first_id: u64,
    advertised: Option<Rate>,
    stats: ClockStats,
}

#[derive(Clone, Debug)]
struct Readings(Cadence);

impl Default for Readings {
    fn default() -> Self {
        Self(Cadence::on(RefreshGrid::for_readings()))
    }
}

/// What is remembered of a frame until its stamp comes.
#[derive(Clone, Copy, Debug)]
struct Past {
    reading: Timestamp,
    /// How far the smoothed wall clock was ahead of the reading.
    smoothing: f64,
    leads: Option<Leads>,
    game_time: Duration,
    planned: Option<Timestamp>,
}

struct Prediction {
    lead: f64,
    delta: f64,
    /// One refresh if every frame gets its own: a shorter delta would be a second error, and not a correction.
    least_delta: f64,
}

impl FrameClock {
    /// A clock that has seen no frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a stamp, in the order of arrival. It is checked against the frames, so a wrong one does no harm.
    pub fn observe(&mut self, stamp: Stamp) {
        match stamp {
            Stamp::Discarded { frame } => match frame.wrapping_sub(self.first_id) {
                frame if frame < self.frames.pushed() => self.feedback.discarded(frame),
                _ => self.stats.refused.unknown_frame += 1,
            },
            _ => self.inbox.push(stamp),
        }
    }

    /// Starts a frame. Read `now` from a monotonic clock after waiting for the display and before running any ticks.
    ///
    /// A reading that is earlier than the one before counts as equal to it.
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

    fn begin(&mut self, now: Timestamp, planned: Option<Timestamp>) -> Frame {
        let id = self.frames.pushed();
        let first = Past { reading: now, smoothing: 0.0, leads: None, game_time: Duration::ZERO, planned };
        let past = self.frames.last().copied().unwrap_or(first);
        let now = now.max(past.reading);
        let elapsed = now.nanos_after(past.reading);
        self.read_stamps(now, id);
        self.readings.0.add(now);

        let smoothing = past.smoothing + self.smooth(elapsed) - elapsed;
        let present = Past { reading: now, smoothing, leads: self.feedback.leads(id, now), planned, ..past };

        let (basis, prediction) = self.predict(id, &present, &past);
        let latency_growth = if basis == Basis::Shown { self.feedback.latency_growth() } else { 0.0 };
        let delta = match planned.zip(past.planned) {
            Some((seen_at, before)) => self.drift.follow_plan(seen_at.since(before), elapsed),
            None => Duration::from_nanos(self.drift.correct(&prediction, elapsed, latency_growth)),
        };
        let basis = if planned.is_some() { Basis::Planned } else { basis };
        self.game_time += delta;
        self.frames.push(Past { game_time: self.game_time, ..present });
        self.stats.frames += 1;
        self.basis = basis;
        self.time = self.time.max(planned.unwrap_or(now + Duration::from_nanos(prediction.lead as u64)));
        Frame { id: self.first_id + id, delta, time: self.time, basis }
    }

    /// The measured time between refreshes. `None` at first, and while there is no steady rate, as with vsync off.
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
        self.grid().period()
    }

    /// Whether the clock is working, and how well.
    pub fn stats(&self) -> ClockStats {
        ClockStats { basis: self.basis, refresh_hz: self.grid().hz(), ..self.stats }
    }

    /// Tells the clock the rate that the monitor claims, or that it is unknown.
    ///
    /// It is a hint, which counts only where the measurements fit it. It tells 60 frames a second on a 120 Hz display
    /// from a 60 Hz display. Call this again when the window moves to another monitor.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.advertised = rate;
    }

    /// Takes back a frame that was begun and will never be presented, so that it is not expected on the screen.
    ///
    /// Its delta stays handed out, since the game may have run it, and its id is not used again.
    pub fn cancel_frame(&mut self, frame: u64) {
        self.observe(Stamp::Discarded { frame });
    }

    /// Forgets all that was measured and counted, as after loading a level. The next frame's delta is zero.
    ///
    /// Frame ids run on, so stamps that are still on their way do no harm. The advertised rate is kept.
    pub fn reset(&mut self) {
        let first_id = self.first_id + self.frames.pushed();
        *self = Self { first_id, advertised: self.advertised, ..Self::default() };
    }

    fn grid(&self) -> &RefreshGrid {
        match self.basis {
            Basis::Shown | Basis::Planned => self.feedback.grid(),
            Basis::Refresh => self.refreshes.grid(),
            Basis::Estimated | Basis::WallClock => self.readings.0.grid(),
        }
    }

    fn read_stamps(&mut self, now: Timestamp, id: u64) {
        for number in core::mem::replace(&mut self.stamps_read, self.inbox.pushed())..self.inbox.pushed() {
            match self.inbox.get(number) {
                Some(&Stamp::Shown { frame, at }) => self.read_shown(frame.wrapping_sub(self.first_id), at, now),
                Some(&Stamp::Refresh { at }) if self.refresh_vetting.admit(at, now, id, &mut self.stats.refused) => {
                    self.refreshes.add(at);
                    self.callbacks.add(at);
                }
                _ => {}
            }
        }
    }

    fn read_shown(&mut self, frame: u64, at: Timestamp, now: Timestamp) {
        let refused = &mut self.stats.refused;
        let Some(&past) = self.frames.get(frame) else {
            refused.unknown_frame += 1;
            return;
        };
        if !self.feedback.is_newer(frame) {
            refused.out_of_order += 1;
        } else if vetting::could_show(past.reading, at, refused)
            && self.shown_vetting.admit(at, now, self.frames.pushed(), refused)
        {
            self.feedback.shown(frame, at, past, &mut self.stats);
        }
    }

    fn smooth(&mut self, elapsed: f64) -> f64 {
        if self.frames.pushed() <= 1 {
            self.frame_time = elapsed.min(LONGEST_FIRST_FRAME);
        }
        let usual = elapsed.min(HITCH * self.frame_time.max(1e6)).min(FixedStep::MAX_DELTA.as_nanos() as f64);
        math::follow(&mut self.frame_time, usual, SMOOTHING_WEIGHT);
        self.frame_time + (elapsed - usual)
    }

    /// The best prediction there is. All of them are made, so that each is ready to take over.
    fn predict(&mut self, id: u64, present: &Past, past: &Past) -> (Basis, Prediction) {
        let now = present.reading;
        let by_refreshes = self.refreshes.predict(now, past);
        let by_readings = self.readings.0.predict(now, past);
        let by_callbacks = self.callbacks.predict();
        if self.shown_vetting.is_live(now, id) && self.feedback.is_credible(id) {
            (Basis::Shown, self.feedback.predict(id, present, past))
        } else if let Some(prediction) = by_refreshes.filter(|_| self.refresh_vetting.is_live(now, id)) {
            (Basis::Refresh, prediction)
        } else if let Some(prediction) = by_readings {
            (Basis::Estimated, prediction)
        } else if let Some(prediction) = by_callbacks {
            (Basis::Refresh, prediction)
        } else {
            (Basis::WallClock, Prediction { lead: 0.0, delta: now.nanos_after(past.reading), least_delta: 0.0 })
        }
    }
}
