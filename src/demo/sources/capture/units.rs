//! Which unit a column of times is in.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};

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
}

impl Unit {
    pub const ALL: [Self; 4] = [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds];

    pub fn in_ms(self) -> f64 {
        match self {
            Self::Seconds => 1e3,
            Self::Milliseconds => 1.0,
            Self::Microseconds => 1e-3,
            Self::Nanoseconds => 1e-6,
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
                 Give it with --unit s, ms, us or ns",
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
        })
    }
}

/// The middle one of those values that are finite.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
