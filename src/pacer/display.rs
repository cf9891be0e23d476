//! The display as the pacer sees it: when it refreshes, or that it follows the frames.
//!
//! A grid in the stamps is not enough. Paced frames make one of their own, on every second refresh of a fixed display
//! and anywhere on a variable one. So a period is believed only from frames that the display made to wait.

use super::units::{Nanos, ceil, duration, nanos};
use crate::clock::math::{fold, follow, round};
use crate::{RefreshGrid, Timestamp};

/// How far two measures of one period can differ: 59.94 Hz is advertised as 60, or as 59.
const SAME_PERIOD: f64 = 0.02;
/// How far, in periods, one gap may be from whole refreshes, and the recent ones on average, in which noise cancels.
const TOLERANCE: f64 = 0.2;
const MAX_BIAS: f64 = 0.025;
/// How much of one stamp's distance from the grid moves the grid, and how much stretches it.
const PULL: f64 = 0.25;
const PERIOD_PULL: f64 = 0.01;
const WEIGHT: f64 = 0.125;
/// The shares of recent gaps off the grid at which the display is taken to be variable, and to be fixed again.
const VARIABLE_ABOVE: f64 = 0.4;
const FIXED_BELOW: f64 = 0.15;
/// The share of recent frames that must have waited for the display before their grid is taken for its own.
const IMPOSED_ABOVE: f64 = 0.2;
/// Gaps on the advertised grid after which it is believed, and frames after which there is no more to wait for.
const GAPS_TO_BELIEVE: u32 = 3;
const FRAMES_TO_GIVE_UP: u32 = 40;
/// Refresh stamps that come this much more slowly than the advertised rate are another monitor's.
const OTHER_MONITOR: f64 = 1.25;

/// The instants `anchor + n * period`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refreshes {
    pub anchor: Nanos,
    pub period: Nanos,
}

impl Refreshes {
    pub fn nearest(self, at: Nanos) -> Nanos {
        at - fold(at - self.anchor, self.period)
    }

    pub fn first_from(self, at: Nanos) -> Nanos {
        self.anchor + ceil((at - self.anchor) / self.period - 1e-6) * self.period
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refresh {
    Unknown,
    Fixed,
    Variable,
}

/// What a frame that was shown says about the display.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub at: Nanos,
    /// Since the frame before was shown.
    pub gap: Nanos,
    /// By how much the display, and not the game or the pacer, set that gap.
    pub imposed: Nanos,
    /// Whether the frame came before the refresh that it was held for, which a fixed display cannot do.
    pub was_early: bool,
    /// What the frame cost, if it was not paced.
    pub unpaced_cost: Option<Nanos>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Display {
    advertised: Option<Nanos>,
    /// The period as it was advertised or found, and as the stamps have refined it since.
    nominal: Nanos,
    period: Option<Nanos>,
    anchor: Nanos,
    grid: RefreshGrid,
    is_variable: bool,
    bias: f64,
    off_grid: f64,
    imposed: f64,
    gaps_on_grid: u32,
    frames: u32,
    /// Whether the period is known not to be two refreshes or more.
    is_single_refresh: bool,
}

impl Display {
    pub fn new(advertised: Option<Nanos>) -> Self {
        Self {
            advertised,
            nominal: advertised.unwrap_or(0.0),
            period: advertised,
            is_single_refresh: advertised.is_some(),
            ..Self::default()
        }
    }

    pub fn forget_stamps(&mut self) {
        *self = Self { anchor: self.anchor, frames: self.frames, ..Self::new(self.advertised) };
    }

    pub fn count_frame(&mut self) {
        self.frames = self.frames.saturating_add(1);
    }

    pub fn refresh(&self) -> Refresh {
        let has_waited = self.frames >= FRAMES_TO_GIVE_UP;
        match self.refreshes() {
            Some(_) if self.is_variable => Refresh::Variable,
            Some(_) if has_waited || self.gaps_on_grid >= GAPS_TO_BELIEVE => Refresh::Fixed,
            None if has_waited => Refresh::Variable,
            _ => Refresh::Unknown,
        }
    }

    /// The best guess, believed or not. With variable refresh, its period is the shortest that the display has.
    pub fn refreshes(&self) -> Option<Refreshes> {
        self.period.map(|period| Refreshes { anchor: self.anchor, period })
    }

    /// Zero where there is no guess.
    pub fn period(&self) -> Nanos {
        self.period.unwrap_or(0.0)
    }

    pub fn is_single_refresh(&self) -> bool {
        self.is_single_refresh
    }

    pub fn shown(&mut self, sighting: Sighting) {
        let was_imposed = sighting.imposed > self.period.unwrap_or(sighting.gap).min(sighting.gap) / 4.0;
        // A display that holds a frame up moves it on to its grid. A busy compositor moves it off the pacer's.
        let misfit = self.grid.period().map(|spacing| fold(sighting.gap, nanos(spacing)).abs());
        let was_snapped = was_imposed && misfit.is_some_and(|misfit| misfit < sighting.imposed.min(sighting.gap) / 8.0);
        follow(&mut self.imposed, f64::from(was_snapped), WEIGHT);
        let on_grid = self.place(sighting.at, sighting.gap, self.imposed > IMPOSED_ABOVE) && !sighting.was_early;
        self.gaps_on_grid = if on_grid { self.gaps_on_grid.saturating_add(1) } else { 0 };

        // Frames that are held to a multiple of the period lie on the grid of a variable display too.
        if !on_grid || was_imposed || !self.is_variable {
            follow(&mut self.off_grid, f64::from(!on_grid), WEIGHT);
        }
        self.is_variable = self.off_grid > if self.is_variable { FIXED_BELOW } else { VARIABLE_ABOVE };

        if let Some((cost, period)) = sighting.unpaced_cost.zip(self.period) {
            self.is_single_refresh |= on_grid && cost < period / 2.0 && self.gaps_on_grid >= GAPS_TO_BELIEVE;
        }
    }

    /// Takes a refresh that is not known to have shown a frame.
    pub fn refreshed(&mut self, at: Nanos, gap: Nanos) {
        let is_other_monitor = self.advertised.is_some_and(|advertised| gap > advertised * OTHER_MONITOR);
        let on_grid = self.place(at, gap, !is_other_monitor);
        follow(&mut self.off_grid, f64::from(!on_grid), WEIGHT);
        self.gaps_on_grid = if on_grid { self.gaps_on_grid.saturating_add(1) } else { 0 };
    }

    /// Without stamps, takes a frame that vsync let go at `at`, and the period that the clock has found in such frames.
    pub fn released_by_vsync(&mut self, at: Nanos, period: Option<Nanos>) {
        self.anchor = at;
        if let Some(period) = period {
            self.adopt(period);
        }
    }

    /// Whether `at` is on the grid. A grid that is `displays_own` may replace a period that has stopped fitting.
    fn place(&mut self, at: Nanos, gap: Nanos, displays_own: bool) -> bool {
        self.grid.add(Timestamp::from_duration(duration(at)));
        let is_lost = self.period.is_none() || self.off_grid > FIXED_BELOW;
        if let Some(spacing) = self.grid.period().filter(|_| displays_own && is_lost) {
            self.adopt(nanos(spacing));
            self.bias = 0.0;
            self.off_grid = 0.0;
        }
        let Some(refreshes) = self.refreshes() else { return false };
        let misfit = fold(gap, refreshes.period) / refreshes.period;
        follow(&mut self.bias, misfit.clamp(-TOLERANCE, TOLERANCE), WEIGHT);
        let on_grid = misfit.abs() < TOLERANCE && self.bias.abs() < MAX_BIAS;

        let offset = at - refreshes.nearest(at);
        let is_near = offset.abs() < TOLERANCE * refreshes.period;
        self.anchor = if is_near { at - (1.0 - PULL) * offset } else { at };
        if on_grid && is_near && !self.is_variable {
            let period = refreshes.period + PERIOD_PULL * offset * refreshes.period / gap.max(refreshes.period);
            self.period = Some(period.clamp(self.nominal * (1.0 - SAME_PERIOD), self.nominal * (1.0 + SAME_PERIOD)));
        }
        on_grid
    }

    /// Takes the spacing of frames that the display has paced, which is one refresh or several.
    fn adopt(&mut self, spacing: Nanos) {
        let divided = |period: Nanos| {
            let refresh = spacing / round(spacing / period).max(1.0);
            ((refresh / period - 1.0).abs() < SAME_PERIOD).then_some(refresh)
        };
        let as_advertised = self.advertised.and_then(divided);
        let as_before = self.period.and_then(divided);
        self.is_single_refresh = as_advertised.is_some() || as_before.is_some() && self.is_single_refresh;
        self.nominal = as_advertised.or(as_before).unwrap_or(spacing);
        self.period = Some(self.nominal);
    }
}
