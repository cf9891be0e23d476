//! The frame times at which a display can show frames evenly.

use super::costs::MARKEDLY_LESS;
use super::settings::Settings;
use crate::clock::display::{DisplayKind, DisplayModel, FASTEST_DISPLAY, Refreshes, agree};
use crate::clock::math::{Nanos, ceil, round};

/// The share of late frames that is as bad as half the rate.
pub const LATE_SHARE: f64 = 0.03;
/// A cap of 60 is met by a display that runs at 60.05.
pub const CAP_TOLERANCE: f64 = 0.01;
/// With variable refresh, frame times are compared in steps of this factor.
const STEP: f64 = 1.02;

#[derive(Clone, Copy, Debug)]
pub enum Rates {
    /// Whole refreshes.
    Fixed(Refreshes),
    /// Any from `shortest` up.
    Variable { shortest: Nanos },
}

impl Rates {
    pub fn of(display: &DisplayModel, settings: Settings) -> Option<Self> {
        let claimed = display.advertised_rate().map(|rate| 1e9 / rate.as_hz());
        match display.kind() {
            kind if settings.variable_refresh || kind == DisplayKind::Variable => {
                Some(Self::Variable { shortest: claimed.unwrap_or(FASTEST_DISPLAY) })
            }
            DisplayKind::Fixed => display.refreshes().map(Self::Fixed),
            _ => None,
        }
    }

    /// With variable refresh a late frame also cuts the next one short, which is a second judder.
    pub fn tolerated_share(self) -> f64 {
        if self.is_fixed() { LATE_SHARE } else { LATE_SHARE / 2.0 }
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    pub fn shortest(self) -> Nanos {
        match self {
            Self::Fixed(refreshes) => refreshes.period,
            Self::Variable { shortest } => shortest,
        }
    }

    /// The shortest that is at least `span`.
    pub fn covering(self, span: Nanos) -> Nanos {
        match self {
            Self::Fixed(Refreshes { period, .. }) => ceil(span / period * (1.0 - CAP_TOLERANCE)).max(1.0) * period,
            Self::Variable { shortest } => span.max(shortest),
        }
    }

    /// The `cap`, or zero if the display is no faster.
    pub fn binding(self, cap: Nanos) -> Nanos {
        if self.covering(cap) > self.shortest() { cap } else { 0.0 }
    }

    pub fn is_same_display(self, other: Self) -> bool {
        self.is_fixed() == other.is_fixed() && (!self.is_fixed() || agree(other.shortest(), self.shortest()))
    }

    pub fn nearest(self, span: Nanos) -> Nanos {
        match self {
            Self::Fixed(Refreshes { period, .. }) => round(span / period).max(1.0) * period,
            Self::Variable { shortest } => span.max(shortest),
        }
    }

    pub fn slower(self, frame_time: Nanos) -> Nanos {
        match self {
            Self::Fixed(refreshes) => frame_time + refreshes.period,
            Self::Variable { .. } => frame_time * STEP,
        }
    }

    pub fn faster(self, frame_time: Nanos) -> Nanos {
        match self {
            Self::Fixed(refreshes) => self.nearest(frame_time - refreshes.period),
            Self::Variable { .. } => self.nearest(frame_time / STEP),
        }
    }

    /// The steps of a trial, which must cover any range in a few.
    pub fn markedly_slower(self, frame_time: Nanos) -> Nanos {
        self.slower(frame_time).max(self.nearest(frame_time / MARKEDLY_LESS))
    }

    pub fn markedly_faster(self, frame_time: Nanos) -> Nanos {
        self.faster(frame_time).min(self.nearest(frame_time * MARKEDLY_LESS))
    }

    /// Whether there is a shorter one than `frame_time` that is at least `least`.
    pub fn has_faster(self, frame_time: Nanos, least: Nanos) -> bool {
        self.faster(frame_time).max(least) < frame_time * (1.0 - CAP_TOLERANCE)
    }

    pub fn refreshes_in(self, frame_time: Nanos) -> Option<u32> {
        self.is_fixed().then(|| round(frame_time / self.shortest()) as u32)
    }
}
