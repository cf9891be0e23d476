//! Prediction for a loop that runs free of the display. A frame that begins after some point of a refresh is too late
//! for the next one. Nothing says where that deadline is, so there is a prediction for each of several.

use super::prediction::Readings;
use crate::clock::grid::Line;
use crate::clock::math::round;

/// They are spread evenly over the period.
pub const DEADLINES: usize = 12;
/// The share of the smoothing that is kept from frame to frame, so that the smoothed readings stay near the true ones.
const RETENTION: f64 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
pub struct Deadlines {
    /// What was added to the previous reading to even it out.
    shift: f64,
    /// Where in its refresh that reading then fell, from -0.5 to 0.5.
    place: Option<f64>,
}

impl Deadlines {
    /// For each deadline, the whole refreshes of time between the previous frame and this one.
    ///
    /// A GPU finishes frames more evenly than the readings come, so these are evened out by `smoothing` first.
    pub fn predict(&mut self, readings: Readings, smoothing: f64, line: Option<&Line>) -> Option<[f64; DEADLINES]> {
        let previous = core::mem::take(self);
        let line = line?;
        let place_of = |reading, shift| line.offset(reading, shift) / line.period();
        let shift = (previous.shift + smoothing) * RETENTION;
        let before = previous.place.unwrap_or_else(|| place_of(readings.before, 0.0));
        let now = place_of(readings.now, shift);
        *self = Self { shift, place: Some(now) };

        let whole = round((readings.elapsed() + shift - previous.shift) / line.period() - (now - before));
        Some(core::array::from_fn(|index| {
            let deadline = (index as f64 + 0.5) / DEADLINES as f64 - 0.5;
            let refreshes = whole + f64::from(now >= deadline) - f64::from(before >= deadline);
            refreshes.max(0.0) * line.period()
        }))
    }
}
