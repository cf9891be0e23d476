//! What the pacer says about itself.

use core::fmt;

/// What a pacer is doing, and why: the result of [`Pacer::status`](crate::Pacer::status).
///
/// ```
/// use framestamp::{Pace, Pacer};
///
/// assert_eq!(Pacer::new(Pace::Off).status().to_string(), "free: pacing is off");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PaceStatus {
    /// What it is doing.
    pub state: PaceState,
    /// Why.
    pub reason: PaceReason,
}

/// What a pacer is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PaceState {
    /// Leaving the loop to vsync.
    #[default]
    Free,
    /// Deciding when frames start and are shown.
    Paced,
    /// Trying a faster rate, to see whether it holds.
    Probing,
}

/// Why a pacer does what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PaceReason {
    /// Pacing is off.
    #[default]
    Off,
    /// Frames are even without help.
    Even,
    /// The CPU's work sets the rate.
    Cpu,
    /// The GPU's work sets the rate.
    Gpu,
    /// Frames were late at a faster rate, though the costs that the pacer is told do not show why.
    LateFrames,
    /// The cap sets the rate.
    Cap,
    /// Frames start late, to show newer input.
    LowLag,
    /// Vsync is off, or does not hold the loop back.
    NoVsync,
    /// The window is hidden.
    Hidden,
    /// Pacing was tried, and did not make frames more even.
    NoGain,
}

/// Writes the state and the reason, such as `paced: the GPU sets the rate`.
impl fmt::Display for PaceStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.state, self.reason)
    }
}

/// Writes `free`, `paced` or `probing`.
impl fmt::Display for PaceState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Free => "free",
            Self::Paced => "paced",
            Self::Probing => "probing",
        })
    }
}

/// Writes a few words for a player or a log. They may change.
impl fmt::Display for PaceReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Off => "pacing is off",
            Self::Even => "frames are even",
            Self::Cpu => "the CPU sets the rate",
            Self::Gpu => "the GPU sets the rate",
            Self::LateFrames => "faster frames were late",
            Self::Cap => "the cap sets the rate",
            Self::LowLag => "frames start late, for less lag",
            Self::NoVsync => "vsync does not hold the loop",
            Self::Hidden => "the window is hidden",
            Self::NoGain => "pacing did not help",
        })
    }
}
