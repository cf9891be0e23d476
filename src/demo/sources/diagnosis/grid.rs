//! Finds the refresh period behind a block of frame intervals.

use crate::demo::sources::capture::median;

/// Fewer intervals show no pattern.
const MIN_INTERVALS: usize = 16;
/// Clock noise does not add up over this many frames, and frames that follow no refresh do.
const WANDER_FRAMES: usize = 8;

/// Display times in whole milliseconds are off by up to this share of a refresh at 144 Hz.
pub const ON_GRID: f64 = 0.15;

pub struct BlockGrid {
    pub period_ms: f64,
    /// How many whole periods each interval spans.
    pub refreshes: Vec<f64>,
    /// Whether frames keep to it. With variable refresh or without vsync they do not.
    pub holds: bool,
}

impl BlockGrid {
    pub fn of_display_times(intervals: &[f64]) -> Option<Self> {
        // A low quantile, since most frames may be late.
        let middle = median(intervals.iter().copied())?;
        let lower = median(intervals.iter().copied().filter(|ms| *ms <= middle))?;
        let rough_ms = median(intervals.iter().copied().filter(|ms| *ms <= lower))?;
        let refreshes = intervals.iter().map(|ms| (ms / rough_ms).round().max(1.0)).collect();
        let grid = Self::fitted(intervals, refreshes)?;
        let on_grid = grid.residuals(intervals).filter(|ms| ms.abs() < ON_GRID * grid.period_ms).count();
        Some(Self { holds: on_grid * 10 >= intervals.len() * 8, ..grid })
    }

    /// A reading comes some time after a refresh, so a long interval may be a late reading and no late frame.
    pub fn of_readings(intervals: &[f64]) -> Option<Self> {
        let rough_ms = median(intervals.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0))?;
        // When many frames are late, so is one in most pairs.
        let candidates = [rough_ms, rough_ms / 1.5].map(|period_ms| {
            let first = Self::tracked(intervals, period_ms)?;
            Self::tracked(intervals, first.period_ms)
        });
        let [usual, shorter] = candidates;
        let usual = usual?;
        let spread = |grid: &Self| grid.residuals(intervals).map(f64::abs).sum::<f64>() / grid.period_ms;
        Some(shorter.filter(|shorter| spread(shorter) < spread(&usual) / 2.0).unwrap_or(usual))
    }

    fn tracked(intervals: &[f64], period_ms: f64) -> Option<Self> {
        let mut lateness_ms = 0.0;
        let refreshes = intervals.iter().map(|ms| {
            let refreshes = ((lateness_ms + ms) / period_ms - 0.2).round().max(1.0);
            // Forgetting a little keeps an error in the period from adding up.
            lateness_ms = 0.8 * (lateness_ms + ms - refreshes * period_ms);
            refreshes
        });
        let grid = Self::fitted(intervals, refreshes.collect())?;
        let residuals: Vec<f64> = grid.residuals(intervals).collect();
        let spread = |frames: usize| {
            let sums = residuals.windows(frames).map(|window| window.iter().sum::<f64>().abs());
            sums.sum::<f64>() / (residuals.len() + 1 - frames) as f64
        };
        let holds = spread(WANDER_FRAMES) < f64::max(1.7 * spread(1), 0.05 * grid.period_ms);
        Some(Self { holds, ..grid })
    }

    fn fitted(intervals: &[f64], refreshes: Vec<f64>) -> Option<Self> {
        let period_ms = intervals.iter().sum::<f64>() / refreshes.iter().sum::<f64>();
        (intervals.len() >= MIN_INTERVALS && period_ms > 0.0).then_some(Self { period_ms, refreshes, holds: true })
    }

    fn residuals(&self, intervals: &[f64]) -> impl Iterator<Item = f64> {
        intervals.iter().zip(&self.refreshes).map(|(ms, refreshes)| ms - refreshes * self.period_ms)
    }
}
