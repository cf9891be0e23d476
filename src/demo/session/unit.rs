//! The unit of a column of times: `--unit`.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use crate::demo::judge::median::median;

/// 8 to 500 frames a second. It spans less than the factor between two units, so one unit fits at most.
const LIKELY_FRAME_MS: RangeInclusive<f64> = 2.0..=125.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    #[value(name = "s")]
    Seconds,
    #[value(name = "ms")]
    Milliseconds,
    #[value(name = "us")]
    Microseconds,
    #[value(name = "ns")]
    Nanoseconds,
    /// Sixtieths of a second
    #[value(name = "frames")]
    Frames,
}

impl Unit {
    /// Those that a file can name, or that can be guessed.
    pub const ALL: [Self; 4] = [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds];

    pub fn in_ms(self) -> f64 {
        match self {
            Self::Seconds => 1e3,
            Self::Milliseconds => 1.0,
            Self::Microseconds => 1e-3,
            Self::Nanoseconds => 1e-6,
            Self::Frames => 1e3 / 60.0,
        }
    }

    /// The unit that a normalised word stands for.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "s" | "sec" | "secs" | "seconds" => Some(Self::Seconds),
            "ms" | "msec" | "millis" | "milliseconds" => Some(Self::Milliseconds),
            "us" | "usec" | "micros" | "microseconds" => Some(Self::Microseconds),
            "ns" | "nsec" | "nanos" | "nanoseconds" => Some(Self::Nanoseconds),
            _ => None,
        }
    }

    /// The one unit in which frames that are `deltas` apart come at a likely rate.
    pub fn guess(deltas: impl Iterator<Item = f64>) -> Result<Self> {
        let Some(typical) = median(deltas.filter(|delta| *delta > 0.0)) else {
            bail!("time never moves on from one frame to the next");
        };
        match Self::ALL.into_iter().find(|unit| LIKELY_FRAME_MS.contains(&(typical * unit.in_ms()))) {
            Some(unit) => Ok(unit),
            None => bail!(
                "the unit is unclear: frames are about {} apart, which is no usual frame time in any unit. \
                 Give --unit frames if it counts in sixtieths of a second, or else --unit s, ms, us or ns",
                typical as f32
            ),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Seconds => "seconds",
            Self::Milliseconds => "milliseconds",
            Self::Microseconds => "microseconds",
            Self::Nanoseconds => "nanoseconds",
            Self::Frames => "sixtieths of a second",
        })
    }
}
