//! What a game asks of the pacer, and what the pacer answers.

use core::fmt;
use core::str::FromStr;
use core::time::Duration;

/// How much a [`Pacer`](crate::Pacer) may decide.
///
/// ```
/// use framestamp::Pace;
///
/// assert_eq!("low-lag".parse(), Ok(Pace::LowLag));
/// assert_eq!(Pace::Steady.to_string(), "steady");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pace {
    /// Nothing: frames start and are presented as soon as they can be.
    #[default]
    Off,
    /// Holds the fastest even rate that the frames' costs allow. It changes nothing while frames are light.
    Steady,
    /// The same, and starts each frame as late as is safe, so that it shows newer input.
    ///
    /// Starting late needs [`Stamp::Shown`](crate::Stamp::Shown), since nothing else says that a frame was too late.
    LowLag,
}

impl Pace {
    const fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Steady => "steady",
            Self::LowLag => "low-lag",
        }
    }
}

/// Writes `off`, `steady` or `low-lag`.
impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pace {
    type Err = ParsePaceError;

    fn from_str(text: &str) -> Result<Self, ParsePaceError> {
        let paces = [Self::Off, Self::Steady, Self::LowLag];
        paces.into_iter().find(|pace| pace.name().eq_ignore_ascii_case(text)).ok_or(ParsePaceError)
    }
}

/// The text is not a [`Pace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePaceError;

impl fmt::Display for ParsePaceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected off, steady or low-lag")
    }
}

impl core::error::Error for ParsePaceError {}

/// What the pacer decided for a frame: the result of [`Pacer::choice`](crate::Pacer::choice).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PaceChoice {
    /// How long each frame stays on the screen.
    pub frame_time: Duration,
    /// The same in refreshes. `None` where the display has no fixed rate.
    pub refreshes: Option<u32>,
    /// The time from the frame's start until it should be seen.
    pub lead: Duration,
}

/// When a [`Pacer`](crate::Pacer) stands in for a vsync that does not hold the loop back.
///
/// It then starts at most one frame a refresh, and decides nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backstop {
    /// When the loop outruns the display, unless pacing is off. With pacing off, a loop may run free.
    #[default]
    WhilePacing,
    /// When the loop outruns the display, even with pacing off: for a swap chain that should wait, and may not.
    IfOutrun,
    /// From the first frame: for a swap chain that is known not to wait, such as a software driver's on X11.
    Always,
}
