//! Predicts each delta from the best evidence there is.

mod cadence;
mod callbacks;
mod contest;
mod deadlines;
mod feedback;
mod prediction;
mod queue;
mod rhythm;
mod scores;

use super::display::{DisplayModel, STALL};
use super::frame::Basis;
use super::math::duration;
use crate::Timestamp;
use cadence::Cadence;
use callbacks::Callbacks;
use feedback::Feedback;
pub use prediction::{Prediction, Readings};
use queue::Opening;
pub use queue::{MAX_QUEUED_TIME, SWAP_CHAIN_FRAMES};

#[derive(Clone, Debug, Default)]
pub struct Predictor {
    pub by_feedback: Feedback,
    by_refreshes: Cadence,
    by_readings: Cadence,
    by_callbacks: Callbacks,
    opening: Opening,
}

impl Predictor {
    pub fn refreshed(&mut self, at: Timestamp, display: &mut DisplayModel) {
        self.by_refreshes.follow(display.refreshed.grid.add(at));
        self.by_callbacks.add(at);
    }

    pub fn read(&mut self, now: Timestamp, display: &mut DisplayModel) {
        self.by_readings.follow(display.readings.add(now));
    }

    pub fn frame_not_shown(&mut self) {
        self.by_feedback.frame_not_shown();
        self.by_refreshes.frame_not_shown();
        self.by_readings.frame_not_shown();
    }

    /// The best prediction there is. All of them are made, so that each is ready to take over.
    pub fn predict(&mut self, readings: Readings, display: &DisplayModel) -> (Basis, Prediction) {
        let refreshed = &display.refreshed;
        let by_feedback = self.by_feedback.predict(readings, &display.shown.grid);
        let by_refreshes = self.by_refreshes.predict(readings, &refreshed.grid, None);
        let by_readings = self.by_readings.predict(readings, &display.readings, None);
        let by_readings = by_readings.filter(|_| self.by_readings.is_steady(&display.readings));
        let by_callbacks = self.by_callbacks.predict();

        let is_other_display =
            self.by_feedback.skips_frames() && by_readings.is_some() && display.readings.has_lasted();
        let refreshes_pace = refreshed.filter.is_live(readings.now) && self.by_refreshes.is_steady(&refreshed.grid);
        let is_busy = self.by_callbacks.is_busy(refreshed.grid.line());
        if let Some(prediction) = self.opening.predict(readings, display.advertised_rate()) {
            (Basis::WallClock, prediction)
        } else if display.shown.filter.is_live(readings.now) && !is_other_display {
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

    /// When the frame that was read at `now` will be seen.
    pub fn display_time(&self, now: Timestamp, game_time: Timestamp, display: &DisplayModel) -> Timestamp {
        match display.evidence {
            Basis::Shown => self.by_feedback.display_time(game_time, &display.shown.grid).clamp(now, now + STALL),
            Basis::Refresh => now + duration(self.by_refreshes.lead(&display.refreshed.grid)),
            Basis::Estimated => now + duration(self.by_readings.lead(&display.readings)),
            _ => now,
        }
    }
}
