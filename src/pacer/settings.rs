//! What a game has said about itself.

use core::fmt;

use super::pace::{Backstop, Pace};
use crate::Rate;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    pub pace: Pace,
    pub max_fps: Option<Rate>,
    pub exact_cap: bool,
    pub backstop: Backstop,
    pub vsync_off: bool,
    pub variable_refresh: bool,
    pub hidden: bool,
}

impl Settings {
    pub fn is_pacing(self) -> bool {
        self.pace != Pace::Off || self.max_fps.is_some()
    }

    /// The shortest frame time in whole nanoseconds, or zero.
    pub fn cap(self) -> f64 {
        self.max_fps.map_or(0.0, |rate| (1e9 / rate.as_hz()) as u64 as f64)
    }
}

/// As a recording holds them: the pace, and whatever else is not the default.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pace={}", self.pace)?;
        self.max_fps.map_or(Ok(()), |max_fps| write!(f, " max-fps={max_fps}"))?;
        let switches = [
            ("exact-cap", self.exact_cap),
            ("backstop-if-outrun", self.backstop == Backstop::IfOutrun),
            ("backstop-always", self.backstop == Backstop::Always),
            ("vsync-off", self.vsync_off),
            ("variable-refresh", self.variable_refresh),
            ("hidden", self.hidden),
        ];
        switches.iter().filter(|(_, is_on)| *is_on).try_for_each(|(name, _)| write!(f, " {name}"))
    }
}
