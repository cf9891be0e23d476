//! What is known of the display: which stamps are believed, the grids in them, and what kind of display that makes it.

mod stamp_filter;

use super::frame::Basis;
pub use super::grid::{FASTEST_DISPLAY, Refreshes};
use super::grid::{RefreshGrid, SAMPLES_TO_CONFIRM};
use super::math::{NEGLIGIBLE, Nanos, SHORT_MEMORY, fold, follow, instant, nanos, round};
use crate::{Rate, Timestamp};
pub use stamp_filter::STALL;
use stamp_filter::StampFilter;

/// How far two measures of one period can differ: 59.94 Hz is advertised as 60, or as 59.
const SAME_PERIOD: f64 = 0.02;
/// In periods. Gaps that have nothing to do with the refreshes miss them by a quarter on average.
const MAX_MISFIT: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DisplayKind {
    /// Nothing gives a rate, or the frames do not keep to it and no stamp says why.
    #[default]
    Unknown,
    Fixed,
    /// It shows a frame when that comes.
    Variable,
}

/// A frame that was reported as shown or, without such reports, one that began when the swap chain let it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub at: Timestamp,
    /// Since the one before.
    pub gap: Nanos,
    /// By how much that differs from the time between their presents.
    pub moved: Nanos,
    /// Whether a refresh, or the swap chain, set its time. Even frames make a grid of their own.
    pub has_waited: bool,
    /// Whether it came before the refresh that it was held for, which a fixed display cannot do.
    pub is_early: bool,
    /// Whether the pacer timed it for a refresh.
    pub was_held: bool,
    /// Whether it was meant to last several refreshes.
    pub is_slowed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub filter: StampFilter,
    pub grid: RefreshGrid,
}

#[derive(Clone, Debug, Default)]
pub struct DisplayModel {
    pub shown: Source,
    pub refreshed: Source,
    pub readings: RefreshGrid,
    /// What the last prediction rested on, even if a plan overruled it.
    pub evidence: Basis,
    advertised: Option<Rate>,
    kind: DisplayKind,
    refreshes: Option<Refreshes>,
    /// The recent means of the sightings: how far their gaps are from whole refreshes, either way and with the sign.
    spread: f64,
    bias: f64,
    /// The recent shares of sightings that the display timed, and that came early.
    imposed: f64,
    early: f64,
    /// Since the last claim.
    sightings: f64,
    /// Gaps that changed by whole refreshes, less those that did not.
    roundings: u8,
    last_gap: Nanos,
    variable_sightings: u32,
    is_on_grid: bool,
}

impl DisplayModel {
    pub fn new(advertised: Option<Rate>) -> Self {
        let mut model = Self { readings: RefreshGrid::for_readings(), ..Self::default() };
        model.set_advertised_rate(advertised);
        model
    }

    pub fn advertised_rate(&self) -> Option<Rate> {
        self.advertised
    }

    /// A new claim is believed until the frames contradict it.
    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        if core::mem::replace(&mut self.advertised, rate) == rate {
            return;
        }
        for grid in [&mut self.shown.grid, &mut self.refreshed.grid, &mut self.readings] {
            grid.set_advertised_rate(rate);
        }
        if let Some(rate) = rate {
            self.refreshes = Some(Refreshes { anchor: 0.0, period: nanos(rate.period()).max(1.0) });
            self.kind = DisplayKind::Fixed;
            self.sightings = 0.0;
            self.spread = 0.0;
            self.bias = 0.0;
        }
    }

    pub fn kind(&self) -> DisplayKind {
        self.kind
    }

    /// The best guess. With variable refresh, the period is the shortest that the display is known to have.
    pub fn refreshes(&self) -> Option<Refreshes> {
        self.refreshes
    }

    /// Whether it has just lost its grid, or has seemed variable for too few frames to have shown one.
    pub fn is_in_doubt(&self) -> bool {
        match self.kind {
            DisplayKind::Variable => self.variable_sightings < SAMPLES_TO_CONFIRM,
            _ => self.sees_frames() && self.shown.grid.line().is_none() && self.sightings > SAMPLES_TO_CONFIRM.into(),
        }
    }

    pub fn sees_frames(&self) -> bool {
        self.evidence == Basis::Shown
    }

    /// The grid whose rate is reported as the display's.
    pub fn measured_grid(&self, now: Timestamp) -> Option<&RefreshGrid> {
        let refreshed = self.refreshed.filter.is_live(now).then_some(&self.refreshed.grid);
        match self.evidence {
            Basis::Shown => Some(&self.shown.grid),
            // Readings at a rate that the monitor does not claim are paced by something else, such as a frame cap.
            Basis::Estimated if self.readings.is_as_advertised() != Some(false) => Some(&self.readings),
            _ => refreshed,
        }
    }

    /// Goes by the stamps of refreshes, where there are no better. With none at all, the first frame stands for one.
    pub fn follow_refresh_stamps(&mut self, now: Timestamp) {
        if self.refreshes.is_some_and(|refreshes| refreshes.anchor == 0.0) {
            self.follow_grid(None, now, true);
        }
        if let Some(at) = self.last_refresh_stamp(now) {
            let is_first = self.refreshes.is_none();
            self.is_on_grid = false;
            self.follow_grid(self.refreshed.grid.refreshes_near(at), at, true);
            if is_first && self.refreshes.is_some() {
                self.kind = DisplayKind::Fixed;
            }
        }
    }

    pub fn add(&mut self, sighting: Sighting) {
        if self.last_refresh_stamp(sighting.at).is_none() {
            let found = self.displays_grid(sighting);
            self.follow_grid(found, sighting.at, sighting.is_slowed);
            self.is_on_grid = found.is_some();
        }
        follow(&mut self.early, f64::from(sighting.is_early), SHORT_MEMORY);
        let misfit = self.misfit_with(sighting.gap);
        if self.early > 0.5 || !self.is_on_grid && misfit > MAX_MISFIT {
            self.kind = if self.sees_frames() { DisplayKind::Variable } else { DisplayKind::Unknown };
        } else if self.is_on_grid || self.kind == DisplayKind::Unknown && misfit < MAX_MISFIT / 2.0 {
            self.kind = DisplayKind::Fixed;
        }
        self.variable_sightings =
            if self.kind == DisplayKind::Variable { self.variable_sightings.saturating_add(1) } else { 0 };
        self.count_rounding(sighting.gap);
    }

    /// Whether frames that last longer or shorter do so by whole refreshes.
    ///
    /// Without stamps of frames, nothing else tells a fixed display from a variable one.
    pub fn rounds_frames(&self) -> bool {
        self.kind == DisplayKind::Fixed && self.roundings >= 2
    }

    fn count_rounding(&mut self, gap: Nanos) {
        let Some(Refreshes { period, .. }) = self.refreshes else { return };
        let before = core::mem::replace(&mut self.last_gap, gap);
        if fold(gap, period).abs() > MAX_MISFIT / 1.5 * period {
            self.roundings = self.roundings.saturating_sub(2);
        } else if round(gap / period) != round(before / period) && before > 0.0 {
            self.roundings = (self.roundings + 1).min(6);
        }
    }

    /// The grid in the sightings, unless the frames made it themselves by being even.
    fn displays_grid(&mut self, sighting: Sighting) -> Option<Refreshes> {
        if !self.sees_frames() {
            return self.readings.refreshes_near(sighting.at);
        }
        let grid = &self.shown.grid;
        // Frames that were slowed leave a grid behind which a faster one disproves.
        let period = Some(grid.line()?.period()).filter(|&period| sighting.gap > (1.0 - MAX_MISFIT) * period)?;
        let offset = fold(sighting.gap, period).abs();
        // A fixed display moves frames on to its grid. A GPU or a busy compositor moves them off the pacer's.
        let was_snapped = 4.0 * offset + NEGLIGIBLE < sighting.moved;
        let held = self.refreshes.filter(|_| self.kind == DisplayKind::Fixed);
        let is_known =
            held.is_some_and(|held| agree(one_refresh_of(period, held.period, sighting.is_slowed), held.period));
        // A loop that waits for its GPU is nearly as even as one that waits for a display, but not exactly so.
        let is_plausible = offset < NEGLIGIBLE || grid.is_as_advertised() == Some(true);
        let is_displays = is_known || is_plausible && !sighting.was_held;
        follow(&mut self.imposed, f64::from(was_snapped || sighting.has_waited && is_displays), SHORT_MEMORY);
        // Just after a new claim, the grid may still be the last monitor's.
        let is_current = self.sightings > SAMPLES_TO_CONFIRM.into() || grid.is_as_advertised() != Some(false);
        grid.refreshes_near(sighting.at).filter(|_| self.imposed > 0.5 && is_current)
    }

    /// How far the recent gaps are from whole refreshes. Noise cancels out of their mean, and a wrong rate does not.
    fn misfit_with(&mut self, gap: Nanos) -> f64 {
        self.sightings += 1.0;
        let weight = (SHORT_MEMORY / 2.0).max(1.0 / (self.sightings + 1.0));
        // With no rate to miss, a gap is as far off as any can be.
        let misfit = self.refreshes.map_or(0.5, |refreshes| fold(gap, refreshes.period) / refreshes.period);
        follow(&mut self.spread, misfit.abs(), weight);
        follow(&mut self.bias, misfit, weight);
        self.spread + self.bias.abs()
    }

    fn last_refresh_stamp(&self, now: Timestamp) -> Option<Timestamp> {
        self.refreshed.filter.last().filter(|_| !self.sees_frames() && self.refreshed.filter.is_live(now))
    }

    /// Takes the grid that was `found`, or else keeps the period and puts a refresh `at` the last instant.
    fn follow_grid(&mut self, found: Option<Refreshes>, at: Timestamp, may_skip: bool) {
        let Some(found) = found else {
            self.refreshes = self.refreshes.map(|refreshes| Refreshes { anchor: instant(at), ..refreshes });
            return;
        };
        let held = self.refreshes.map_or(0.0, |held| held.period);
        let period = one_refresh_of(found.period, held, may_skip);
        if !agree(period, held) {
            self.spread = 0.0;
            self.bias = 0.0;
        }
        self.refreshes = Some(Refreshes { period, ..found });
    }
}

/// Instants that `may_skip` refreshes of the `held` period make a grid whose `period` is a multiple of it.
fn one_refresh_of(period: Nanos, held: Nanos, may_skip: bool) -> Nanos {
    let divided = period / round(period / held).max(1.0);
    if may_skip && agree(divided, held) { divided } else { period }
}

pub fn agree(period: Nanos, other: Nanos) -> bool {
    (period - other).abs() < SAME_PERIOD * other
}
