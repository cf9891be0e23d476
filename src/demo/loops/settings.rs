//! What a run compares, and under which disturbances.

use std::time::Duration;

use super::mode::Mode;
use super::pacing::Pacing;
use crate::{Rate, Timestamp};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// One lane each, none twice.
    pub modes: Vec<Mode>,
    pub tick_rate: Rate,
    /// The share of a tick at which every lane starts. `None` leaves that to each mode.
    pub phase: Option<f64>,
    /// Whether the clock sees the stamps. The metrics always do.
    pub use_stamps: bool,
    pub disturbances: Disturbances,
    pub pacing: Pacing,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            modes: Mode::ALL.to_vec(),
            tick_rate: Rate::hz(60),
            phase: None,
            use_stamps: true,
            disturbances: Disturbances::default(),
            pacing: Pacing::default(),
        }
    }
}

/// Applied by whoever makes the frames, so the events already carry their effect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disturbances {
    /// The most work before the clock is read.
    pub jitter: Duration,
    /// The least and the most work after it.
    pub load: (Duration, Duration),
    /// The least and the most work for the GPU.
    pub gpu_load: (Duration, Duration),
    /// Work in each tick.
    pub tick_load: Duration,
    /// The wall clock is rounded down to this, unless it is zero.
    pub clock_resolution: Duration,
}

impl Disturbances {
    pub fn pick_jitter(&self, random: &mut fastrand::Rng) -> Duration {
        self.jitter.mul_f64(random.f64())
    }

    pub fn pick_load(&self, random: &mut fastrand::Rng) -> Duration {
        pick(self.load, random)
    }

    pub fn pick_gpu_load(&self, random: &mut fastrand::Rng) -> Duration {
        pick(self.gpu_load, random)
    }

    pub fn coarsen(&self, now: Timestamp) -> Timestamp {
        let step = (self.clock_resolution.as_nanos() as u64).max(1);
        Timestamp::from_nanos(now.as_nanos() / step * step)
    }
}

fn pick((least, most): (Duration, Duration), random: &mut fastrand::Rng) -> Duration {
    least + most.saturating_sub(least).mul_f64(random.f64())
}

/// A published bug, with the conditions under which it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scenario {
    /// A 100 ms timer that drifts
    #[value(name = "cocos2d")]
    Cocos2d,
    /// Judder at a solid 60 FPS
    RpgMaker,
}

impl Scenario {
    pub fn settings(self) -> Settings {
        let (modes, tick_hz, jitter_ms) = match self {
            Self::Cocos2d => ([Mode::Naive, Mode::Compensated], 10, 1),
            Self::RpgMaker => ([Mode::Accumulator, Mode::FrameStamp], 60, 2),
        };
        let (jitter, clock_resolution) = (Duration::from_millis(jitter_ms), Duration::from_millis(1));
        let disturbances = Disturbances { jitter, clock_resolution, ..Disturbances::default() };
        Settings { modes: modes.to_vec(), tick_rate: Rate::hz(tick_hz), disturbances, ..Settings::default() }
    }

    pub fn simulated_length(self) -> Duration {
        Duration::from_millis(match self {
            Self::Cocos2d => 15_900,
            Self::RpgMaker => 60_000,
        })
    }
}
