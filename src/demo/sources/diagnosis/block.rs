//! Puts each juddering frame in a block of frames down to its cause.

use super::grid::{BlockGrid, ON_GRID};
use super::pixels;
use super::step::Step;
use crate::demo::judge::metrics::JUDDER;

/// A symptom that touches a smaller share of the frames is no fault.
pub const MIN_SHARE: f64 = 0.005;
/// With frames queued, a loop learns of a late one and catches up this many frames afterwards.
const CATCH_UP_FRAMES: usize = 3;

#[derive(Debug, Default)]
pub struct Tally {
    pub steps: u64,
    pub display_ms: f64,
    pub animation_ms: f64,
    ticks: u64,
    /// Frames, by what was wrong with them.
    pub noisy: u64,
    pub misfit: u64,
    pub late: u64,
    pub rounded: u64,
    /// Ticks and refreshes a second, when they last did not fit.
    pub misfit_rates: Option<(f64, f64)>,
}

impl Tally {
    pub fn tick_ms(&self) -> Option<f64> {
        (self.ticks > 0 && self.animation_ms > 0.0).then(|| self.animation_ms / self.ticks as f64)
    }

    pub fn add_block(&mut self, steps: &[Step], are_display_times: bool) {
        let animation_ms: f64 = steps.iter().map(|step| step.animation_ms).sum();
        let ticks: u64 = steps.iter().map(|step| step.ticks).sum();
        let mut intervals: Vec<f64> = steps.iter().map(|step| step.display_ms).collect();
        self.steps += steps.len() as u64;
        self.display_ms += intervals.iter().sum::<f64>();
        self.animation_ms += animation_ms;
        self.ticks += ticks;
        self.rounded += pixels::count_rounded(steps);

        let grid = if are_display_times {
            BlockGrid::of_display_times(&intervals)
        } else {
            BlockGrid::of_readings(&intervals)
        };
        let Some(grid) = grid else { return };
        let is_late: Vec<bool> = grid.refreshes.iter().map(|refreshes| *refreshes > 1.0).collect();
        if grid.holds {
            self.late += count(is_late.iter().filter(|is_late| **is_late));
            // The screen keeps to its grid better than the log's times do.
            for (ms, refreshes) in intervals.iter_mut().zip(&grid.refreshes) {
                let on_grid_ms = refreshes * grid.period_ms;
                if !are_display_times || (*ms - on_grid_ms).abs() < ON_GRID * grid.period_ms {
                    *ms = on_grid_ms;
                }
            }
        }

        let near = |at: usize| at.saturating_sub(CATCH_UP_FRAMES)..steps.len().min(at + CATCH_UP_FRAMES + 1);
        let error = |at: usize| (steps[at].animation_ms - intervals[at]) / intervals[at];
        let on_time = (0..steps.len()).filter(|at| !is_late[near(*at)].contains(&true));
        let ahead = count(on_time.clone().filter(|at| error(*at) > JUDDER));
        let behind = count(on_time.filter(|at| error(*at) < -JUDDER));

        let tick_ms = animation_ms / ticks as f64;
        let off_ticks: f64 = steps.iter().map(|step| (step.animation_ms - step.ticks as f64 * tick_ms).abs()).sum();
        let draws_whole_ticks = off_ticks < 0.05 * animation_ms;
        let ticks_vary = steps.iter().any(|step| step.ticks != steps[0].ticks);
        let ticks_a_refresh = grid.period_ms / tick_ms;
        let misfit = (ticks_a_refresh - ticks_a_refresh.round().max(1.0)).abs();
        if draws_whole_ticks && ticks_vary && (misfit >= MIN_SHARE || !grid.holds) {
            self.misfit += count((0..steps.len()).filter(|at| !is_late[*at] && error(*at).abs() > JUDDER));
            self.misfit_rates = Some((1e3 / tick_ms, 1e3 / grid.period_ms));
        } else {
            // Noise pushes both ways. Errors that go one way only add up to drift.
            self.noisy += 2 * ahead.min(behind);
        }
    }
}

fn count(items: impl Iterator) -> u64 {
    items.count() as u64
}
