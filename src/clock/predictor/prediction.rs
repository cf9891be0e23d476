//! What every predictor is told, and what it answers.

use crate::Timestamp;
use crate::clock::math::round;

/// A gap of this many frames or refreshes is more than a missed refresh, or a late reading that a queue absorbs.
pub const BEYOND_A_MISS: f64 = 2.5;

/// The wall-clock readings of a frame and of the one before.
#[derive(Clone, Copy, Debug)]
pub struct Readings {
    pub before: Timestamp,
    pub now: Timestamp,
}

impl Readings {
    pub fn elapsed(self) -> f64 {
        self.now.nanos_after(self.before)
    }
}

/// A guess at the time from the previous frame being seen to this one.
#[derive(Clone, Copy, Debug)]
pub enum Prediction {
    Span(f64),
    Refreshes { count: f64, period: f64 },
}

impl Prediction {
    pub fn nearest_refreshes(span: f64, period: f64) -> Self {
        Self::Refreshes { count: round(span / period).max(0.0), period }
    }

    pub fn delta(self) -> f64 {
        match self {
            Self::Span(span) => span,
            Self::Refreshes { count, period } => count * period,
        }
    }

    /// Whole refreshes stay whole.
    pub fn shortened_by(self, cut: f64) -> Self {
        match self {
            Self::Span(span) => Self::Span(span - cut),
            Self::Refreshes { period, .. } => Self::nearest_refreshes(self.delta() - cut, period),
        }
    }
}
