//! What each stop runs. Every rate and time is a share of the monitor's own, so that each fault shows on any monitor.

use std::time::Duration;

use super::stop::Stop;
use crate::demo::loops::mode::Mode::{Accumulator, Fixed, Interpolated, Naive};
use crate::demo::loops::pacing::Pacing;
use crate::demo::loops::settings::{Disturbances, Settings};
use crate::{Pace, Rate};

/// A tick of 1.6 refreshes is noticed after 2, so `naive` runs at 80% whatever the noise.
const DRIFTING_TICK_IN_REFRESHES: f64 = 1.6;
/// Enough to see, and it leaves most of a refresh for drawing.
const JITTER_IN_REFRESHES: f64 = 0.25;
/// Over one refresh on average, so that no queue of frames can hide it. The lightest frames make even an early
/// deadline, or all would take two refreshes and look paced.
const LOAD_IN_REFRESHES: (f64, f64) = (0.4, 1.7);
/// Just after a tick, a frame shows mostly the tick before: the lag of an unlucky start.
const LAGGING_PHASE: f64 = 0.05;
/// Near where `low-lag` holds the blend, which it would take some seconds to reach.
const HELD_PHASE: f64 = 0.9;

impl Stop {
    pub fn settings(self, monitor_hz: f64) -> Settings {
        let modes = match self {
            Self::Drift => vec![Naive],
            Self::DriftCure => vec![Naive, Fixed],
            Self::Judder | Self::FastMonitor => vec![Accumulator],
            Self::JudderCure => vec![Accumulator, Fixed],
            Self::FastMonitorCure => vec![Accumulator, Interpolated, Fixed],
            Self::Load | Self::LoadCure | Self::Lag | Self::LagCure | Self::End => vec![Fixed],
        };
        let tick_hz = match self {
            Self::Drift | Self::DriftCure => monitor_hz / DRIFTING_TICK_IN_REFRESHES,
            Self::Judder | Self::JudderCure => monitor_hz,
            Self::FastMonitor | Self::FastMonitorCure => monitor_hz * 60.0 / 144.0,
            // The blend can be held only where the rates divide.
            Self::Lag | Self::LagCure => monitor_hz / (monitor_hz / 60.0).round().max(1.0),
            Self::Load | Self::LoadCure | Self::End => 60.0,
        };
        let disturbances = match self {
            Self::Judder | Self::JudderCure | Self::FastMonitor | Self::FastMonitorCure => jitter(monitor_hz),
            Self::Load | Self::LoadCure => load(monitor_hz),
            _ => Disturbances::default(),
        };
        let phase = match self {
            Self::Lag => Some(LAGGING_PHASE),
            Self::LagCure => Some(HELD_PHASE),
            _ => None,
        };
        let pace = match self {
            Self::LoadCure => Pace::Steady,
            Self::LagCure => Pace::LowLag,
            _ => Pace::Off,
        };
        let pacing = Pacing::new(pace, None);
        Settings { modes, tick_rate: tick_rate(tick_hz), phase, disturbances, pacing, ..Settings::default() }
    }

    pub fn needs_tick_edge(self) -> bool {
        matches!(self, Self::Judder | Self::JudderCure)
    }
}

/// The cure against the best of the usual loops.
pub fn blind_test_settings(monitor_hz: f64) -> Settings {
    Settings { modes: vec![Interpolated, Fixed], disturbances: jitter(monitor_hz), ..Settings::default() }
}

/// To a thousandth of a hertz, with which ticks stay in step with a monitor for minutes.
pub fn tick_rate(hz: f64) -> Rate {
    Rate::new((hz * 1e3).round() as u32, 1000).unwrap_or(Rate::hz(60))
}

fn jitter(monitor_hz: f64) -> Disturbances {
    Disturbances { jitter: span(JITTER_IN_REFRESHES, monitor_hz), ..Disturbances::default() }
}

fn load(monitor_hz: f64) -> Disturbances {
    let (least, most) = LOAD_IN_REFRESHES;
    Disturbances { load: (span(least, monitor_hz), span(most, monitor_hz)), ..Disturbances::default() }
}

/// To a tenth of a millisecond, since the status line shows it.
fn span(refreshes: f64, monitor_hz: f64) -> Duration {
    Duration::from_micros(100 * (refreshes / monitor_hz * 1e4).round() as u64)
}
