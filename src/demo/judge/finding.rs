//! A fault that was found in a game's loop, with its cure.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Drift,
    ClockNoise,
    TickRate,
    MissedRefreshes,
    PixelRounding,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Drift => "drift",
            Self::ClockNoise => "clock noise",
            Self::TickRate => "a tick rate that does not fit the display",
            Self::MissedRefreshes => "missed refreshes",
            Self::PixelRounding => "pixel rounding",
        }
    }

    pub fn cure(self) -> &'static str {
        match self {
            Self::Drift => {
                "add each frame's time to an accumulator, run every tick that is due, and keep the remainder."
            }
            Self::ClockNoise => "advance by the frame's display time, not by a clock that is read during the frame.",
            Self::TickRate => {
                "interpolate, which is to draw between the last two ticks, by the accumulator's remainder."
            }
            Self::MissedRefreshes => {
                "no loop can hide a late frame, so do less work in a frame, or cap the frame rate at one that you can hold."
            }
            Self::PixelRounding => {
                "keep the camera's fraction and draw at sub-pixel offsets, or scroll a whole number of pixels a frame."
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Finding {
    pub fault: Fault,
    /// What in the log shows it.
    pub symptom: String,
    pub cure: &'static str,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Your loop suffers from {}. {} Cure: {}", self.fault.name(), self.symptom, self.cure)
    }
}
