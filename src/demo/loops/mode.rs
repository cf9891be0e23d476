//! The game loops that can be compared, and what each is called.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Naive,
    Compensated,
    Locked,
    Accumulator,
    FrameStamp,
    Interpolated,
    Snapped,
    Smoothed,
    Fixed,
    Ahead,
    /// Another game's loop, as it logged itself. It cannot be chosen, only replayed.
    Yours,
}

impl Mode {
    /// Those that `--mode` takes.
    pub const ALL: [Self; 10] = [
        Self::Naive,
        Self::Compensated,
        Self::Locked,
        Self::Accumulator,
        Self::FrameStamp,
        Self::Interpolated,
        Self::Snapped,
        Self::Smoothed,
        Self::Fixed,
        Self::Ahead,
    ];
    /// Those that the window runs unless told otherwise.
    pub const WINDOW_DEFAULT: [Self; 6] =
        [Self::Naive, Self::Compensated, Self::Accumulator, Self::FrameStamp, Self::Interpolated, Self::Fixed];
    /// The few of them that it shows at first.
    pub const FIRST_SHOWN: [Self; 3] = [Self::Naive, Self::Accumulator, Self::Fixed];
    /// Every mode once, and `yours`.
    pub const MAX_LANES: usize = Self::ALL.len() + 1;

    pub fn name(self) -> &'static str {
        self.name_and_rule().0
    }

    /// What it does, for someone who has never heard of an accumulator.
    pub fn rule(self) -> &'static str {
        self.name_and_rule().1
    }

    fn name_and_rule(self) -> (&'static str, &'static str) {
        match self {
            Self::Naive => ("naive", "a timer that forgets how late it fired"),
            Self::Compensated => ("compensated", "a timer that makes up for firing late"),
            Self::Locked => ("locked", "one tick a frame, with no clock"),
            Self::Accumulator => ("accumulator", "moves in whole ticks, by the computer's clock"),
            Self::FrameStamp => ("frame-stamp", "moves in whole ticks, by the display's time"),
            Self::Interpolated => ("interpolated", "draws between ticks, by the computer's clock"),
            Self::Snapped => ("snapped", "draws between ticks, by rounded frame times"),
            Self::Smoothed => ("smoothed", "draws between ticks, by averaged frame times"),
            Self::Fixed => ("fixed", "draws each frame for the moment it will be seen"),
            Self::Ahead => ("ahead", "like fixed, but predicts a tick, for less lag"),
            Self::Yours => ("yours", "your game's loop, as it logged itself"),
        }
    }

    /// Whether it draws between ticks, and not the last tick.
    pub fn interpolates(self) -> bool {
        matches!(self, Self::Interpolated | Self::Snapped | Self::Smoothed | Self::Fixed | Self::Ahead)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mode = Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(text.trim()));
        mode.ok_or_else(|| format!("there is no mode {text:?}; the modes are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
