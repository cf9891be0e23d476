//! One unbroken run of frames: picks the best evidence there is, and turns it into a delta.

use core::time::Duration;

use super::cadence::Cadence;
use super::callbacks::Callbacks;
use super::feedback::Feedback;
use super::frame::{Basis, Frame};
use super::grid::RefreshGrid;
use super::leash::Leash;
use super::prediction::{Prediction, Readings};
use super::ring::Ring;
use super::stamp::Stamp;
use super::stats::{ClockStats, Refusal};
use super::vetting::Vetting;
use crate::{Rate, Timestamp};

#[derive(Clone, Copy, Debug)]
struct Previous {
    reading: Timestamp,
    /// The first reading, and every delta since.
    game_time: Timestamp,
    planned: Option<Timestamp>,
}

#[derive(Clone, Debug)]
pub(super) struct Timekeeper {
    previous: Option<Previous>,
    /// Stamps wait for the next reading, which tells the fresh from the stale.
    inbox: Ring<Stamp, 16>,
    stamps_read: u64,
    feedback: Feedback,
    refresh_vetting: Vetting,
    by_refreshes: Cadence,
    by_readings: Cadence,
    by_callbacks: Callbacks,
    leash: Leash,
    /// What the last prediction rested on, even if a plan overruled it.
    evidence: Basis,
}

impl Timekeeper {
    pub fn new(first_frame: u64, advertised: Option<Rate>) -> Self {
        let mut timekeeper = Self {
            previous: None,
            inbox: Ring::default(),
            stamps_read: 0,
            feedback: Feedback::starting_at(first_frame),
            refresh_vetting: Vetting::default(),
            by_refreshes: Cadence::default(),
            by_readings: Cadence::of_readings(),
            by_callbacks: Callbacks::default(),
            leash: Leash::default(),
            evidence: Basis::WallClock,
        };
        timekeeper.set_advertised_rate(advertised);
        timekeeper
    }

    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        for grid in [self.feedback.grid_mut(), &mut self.by_refreshes.grid, &mut self.by_readings.grid] {
            grid.set_advertised_rate(rate);
        }
    }

    pub fn next_frame(&self) -> u64 {
        self.feedback.next_frame()
    }

    pub fn last_reading(&self) -> Option<Timestamp> {
        self.previous.map(|previous| previous.reading)
    }

    pub fn latency(&self) -> Option<Duration> {
        let nanos = self.feedback.latency().filter(|_| self.evidence == Basis::Shown)?;
        Some(Duration::from_nanos(nanos as u64))
    }

    /// The grid that is the display's, as far as can be told.
    pub fn display_grid(&self) -> Option<&RefreshGrid> {
        let readings = &self.by_readings.grid;
        let has_refreshes = self.last_reading().is_some_and(|now| self.refresh_vetting.is_live(now));
        let refreshes = has_refreshes.then_some(&self.by_refreshes.grid);
        match self.evidence {
            Basis::Shown => Some(self.feedback.grid()),
            Basis::Refresh => refreshes,
            // Readings at a rate that the monitor does not claim are paced by something else, such as a frame cap.
            _ if readings.is_as_advertised() == Some(false) => refreshes,
            Basis::Estimated => Some(readings),
            _ => refreshes,
        }
    }

    pub fn queue_stamp(&mut self, stamp: Stamp) {
        self.inbox.push(stamp);
    }

    /// The frame will never be seen.
    pub fn drop_frame(&mut self, frame: u64) -> Result<(), Refusal> {
        self.feedback.drop_frame(frame)?;
        self.by_refreshes.frame_not_shown();
        self.by_readings.frame_not_shown();
        Ok(())
    }

    pub fn begin_frame(&mut self, now: Timestamp, planned: Option<Timestamp>, stats: &mut ClockStats) -> Frame {
        let id = self.next_frame();
        let now = self.last_reading().map_or(now, |before| now.max(before));
        self.read_stamps(now, stats);
        self.by_readings.add(now);
        let delta = self.previous.map_or(Duration::ZERO, |previous| self.delta(previous, now, planned));
        let game_time = self.previous.map_or(now, |previous| previous.game_time + delta);
        self.previous = Some(Previous { reading: now, game_time, planned });
        self.feedback.remember(now, game_time, planned);
        match planned {
            Some(time) => Frame { id, delta, time, basis: Basis::Planned },
            None => Frame { id, delta, time: self.display_time(now, game_time), basis: self.evidence },
        }
    }

    fn read_stamps(&mut self, now: Timestamp, stats: &mut ClockStats) {
        for number in self.stamps_read..self.inbox.pushed() {
            let outcome = match self.inbox.get(number) {
                Some(&Stamp::Shown { frame, at }) => self.feedback.shown(frame, at, now, stats),
                Some(&Stamp::Refresh { at }) => self.refreshed(at, now),
                _ => Ok(()),
            };
            outcome.unwrap_or_else(|refusal| stats.refused.count(refusal));
        }
        self.stamps_read = self.inbox.pushed();
        self.refresh_vetting.count_frame();
    }

    fn refreshed(&mut self, at: Timestamp, now: Timestamp) -> Result<(), Refusal> {
        self.refresh_vetting.admit(at, now)?;
        self.by_refreshes.add(at);
        self.by_callbacks.add(at);
        Ok(())
    }

    fn delta(&mut self, previous: Previous, now: Timestamp, planned: Option<Timestamp>) -> Duration {
        let readings = Readings { before: previous.reading, now };
        let (evidence, prediction) = self.predict(readings);
        self.evidence = evidence;
        match planned.zip(previous.planned) {
            Some((seen_at, before)) => self.leash.limit(seen_at.nanos_after(before), readings.elapsed()),
            None => self.leash.steer(prediction, readings.elapsed()),
        }
    }

    /// The best prediction there is. All of them are made, so that each is ready to take over.
    fn predict(&mut self, readings: Readings) -> (Basis, Prediction) {
        let by_feedback = self.feedback.predict(readings);
        let by_refreshes = self.by_refreshes.predict(readings, None);
        let by_readings = self.by_readings.predict(readings, None).filter(|_| self.by_readings.is_steady());
        let by_callbacks = self.by_callbacks.predict();

        let is_other_display =
            self.feedback.skips_frames() && by_readings.is_some() && self.by_readings.grid.has_lasted();
        let refreshes_pace = self.refresh_vetting.is_live(readings.now) && self.by_refreshes.is_steady();
        let is_busy = self.by_callbacks.is_busy(self.by_refreshes.grid.line());
        if self.feedback.is_live(readings.now) && !is_other_display {
            (Basis::Shown, by_feedback)
        } else if let Some(prediction) = by_callbacks.filter(|_| is_busy) {
            (Basis::Refresh, prediction)
        } else if let Some(prediction) = by_refreshes.filter(|_| refreshes_pace) {
            (Basis::Refresh, prediction)
        } else if let Some(prediction) = by_readings {
            (Basis::Estimated, prediction)
        } else if let Some(prediction) = by_callbacks {
            (Basis::Refresh, prediction)
        } else {
            (Basis::WallClock, Prediction::Span(readings.elapsed()))
        }
    }

    fn display_time(&self, now: Timestamp, game_time: Timestamp) -> Timestamp {
        let lead = match self.evidence {
            Basis::Shown => return self.feedback.display_time(game_time).max(now),
            Basis::Refresh => self.by_refreshes.lead(),
            Basis::Estimated => self.by_readings.lead(),
            _ => 0.0,
        };
        now + Duration::from_nanos(lead as u64)
    }
}
