//! The display's rate, and the refreshes that showed no new frame, from the evidence alone.

use std::time::Duration;

use crate::{Placement, Rate, RefreshGrid, Timestamp};

/// Intervals wait this long for a grid to be confirmed. Longer without one, and there was no refresh to miss.
const MAX_UNCOUNTED: usize = 64;
/// Frames of steady cost look like a grid for a while. A real one outlasts this many, but for a few changes of monitor.
const LEAST_GRID_LIFE: u64 = 400;
const CHANGES_ALLOWED: u64 = 4;

#[derive(Default)]
pub struct RefreshTracker {
    grid: RefreshGrid,
    on_grid: bool,
    /// The last confirmed one, in seconds.
    period: Option<f64>,
    samples: u64,
    samples_on_grid: u64,
    grids: u64,
    uncounted: Vec<Gap>,
}

/// The time between two displayed frames.
pub struct Gap {
    pub interval: Duration,
    /// Frames in it whose fate is not known. Each may have had its turn on the screen.
    pub unknown: u64,
    /// How long a pacer meant each frame to stay. Zero without one.
    pub frame_time: Duration,
}

impl RefreshTracker {
    pub fn add(&mut self, at: Timestamp) {
        let placement = self.grid.add(at);
        let period = self.grid.hz().map(f64::recip);
        self.on_grid = placement != Placement::Off && period.is_some();
        self.period = period.or(self.period);
        self.samples += 1;
        self.grids += u64::from(placement == Placement::OnNewGrid);
        self.samples_on_grid += u64::from(self.on_grid);
    }

    /// Counts a refresh that a pacer timed on a variable display. Such refreshes make a grid, but not the display's.
    pub fn add_paced(&mut self) {
        self.on_grid = false;
        self.samples += 1;
    }

    pub fn set_advertised_rate(&mut self, rate: Option<Rate>) {
        self.grid.set_advertised_rate(rate);
    }

    /// The refresh nearest to `at`, while the grid is steady.
    pub fn nearest(&self, at: Timestamp) -> Option<Timestamp> {
        self.grid.nearest(at).filter(|_| self.grid.hz().is_some() && self.is_steady())
    }

    /// Forgets the counts, and keeps the rate.
    pub fn restart(&mut self) {
        *self = Self { grid: self.grid.clone(), period: self.period, ..Self::default() };
    }

    /// Whether most refreshes kept to a grid, as they do not with variable refresh or vsync off.
    pub fn is_steady(&self) -> bool {
        self.samples_on_grid * 2 > self.samples.saturating_sub(MAX_UNCOUNTED as u64)
            && self.grids <= CHANGES_ALLOWED + self.samples / LEAST_GRID_LIFE
    }

    pub fn period(&self) -> Option<f64> {
        self.period.filter(|_| self.is_steady())
    }

    /// The refreshes missed between two displayed frames, and in earlier intervals that could not be counted then.
    pub fn missed_in(&mut self, gap: Gap) -> u64 {
        if self.uncounted.len() == MAX_UNCOUNTED {
            self.uncounted.clear();
        }
        self.uncounted.push(gap);
        let Some(period) = self.period().filter(|_| self.on_grid) else { return 0 };
        let refreshes = |interval: Duration| (interval.as_secs_f64() / period).round() as u64;
        let meant = |gap: &Gap| refreshes(gap.frame_time).max(1).saturating_mul(1 + gap.unknown);
        self.uncounted.drain(..).map(|gap| refreshes(gap.interval).saturating_sub(meant(&gap))).sum()
    }
}
