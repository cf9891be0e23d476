//! Tells a limit on the frame rate that does not fit the display from frames that were merely late.

use super::grid::{REFILL, RefreshCounts};
use super::limit;
use super::step::{Step, quantile};
use crate::demo::sources::capture::PresentMode;

/// Refreshes to a frame that are nearer than this to a whole number fit the display.
const MIN_MISFIT: f64 = 0.003;
/// A cap keeps to its rate within a refresh over this many frames, and frames that are late by chance do not.
const REGULAR_FRAMES: usize = 24;
/// Fewer frames fall into such a pattern by chance.
const MIN_PATTERN_FRAMES: usize = 3 * REGULAR_FRAMES;
/// People set a cap up to this share below the display's rate, meaning to match it.
const JUST_BELOW: f64 = 0.025;

/// The frames a second that the game is held to, if that is no whole share of the display's rate.
pub fn misfit_fps(steps: &[Step], grid: &RefreshCounts) -> Option<f64> {
    let frames: u64 = steps.iter().map(|step| step.frames).sum();
    let frame_ms = steps.iter().map(|step| step.wall_ms).sum::<f64>() / frames as f64;
    let refreshes_a_frame = frame_ms / grid.period_ms;
    let fps = 1e3 / frame_ms;
    let misfit = (refreshes_a_frame - refreshes_a_frame.round()).abs();
    // Far above the display's rate, which frame is shown matters little.
    let is_composed =
        steps.iter().filter(|step| step.present.mode.is_some_and(PresentMode::is_composed)).count() * 2 > steps.len();
    if misfit < MIN_MISFIT || refreshes_a_frame < if is_composed { 0.9 } else { 0.55 } || is_work(steps, grid) {
        return None;
    }
    if let Some(frames_apart) = spacing(grid) {
        let fps = 1e3 / grid.period_ms / (grid.cadence + frames_apart.recip());
        // A cap slips by one refresh, and leaves no queue to refill.
        let only_slips = grid.counts.iter().all(|count| *count <= grid.cadence + 1.0)
            && steps.iter().all(|step| step.frame_ms() > REFILL * grid.period_ms);
        if only_slips && (is_round(fps) || frames_apart.recip() < JUST_BELOW * grid.cadence) {
            return Some(fps);
        }
    }
    // A late frame lengthens its own reading, and a sleep lengthens them all.
    let off_ms = steps.iter().map(|step| (step.wall_ms / step.frames as f64 - frame_ms).abs());
    let typical_ms = quantile(steps.iter().map(|step| step.wall_ms / step.frames as f64), 0.5);
    let sleeps = quantile(off_ms.clone(), 0.9) < 0.03 * frame_ms + 0.4
        && quantile(off_ms, 0.995) < 0.5 * grid.period_ms
        && (typical_ms - frame_ms).abs() < 0.5 * misfit * grid.period_ms + 0.05 * frame_ms;
    let has_uneven_frames = grid.counts.iter().any(|count| *count != grid.cadence) || frames > steps.len() as u64;

    // A loop that skips refreshes until its frame is due reads the clock on the grid, in a pattern that never slips.
    let slips = grid
        .counts
        .windows(REGULAR_FRAMES)
        .map(|counts| counts.iter().sum::<f64>() - REGULAR_FRAMES as f64 * refreshes_a_frame);
    let is_regular =
        frames == steps.len() as u64 && steps.len() >= MIN_PATTERN_FRAMES && quantile(slips.map(f64::abs), 0.9) < 1.0;
    // One late frame in every so many is regular too, but seldom comes to a round rate.
    let is_chosen = misfit > 0.12 && (refreshes_a_frame > 2.0 || is_round(fps));
    (has_uneven_frames && (sleeps || is_regular && is_chosen)).then_some(fps)
}

fn is_round(fps: f64) -> bool {
    (fps - fps.round()).abs() < 0.002 * fps
}

/// How many frames lie from one late frame to the next, if that is always the same.
pub fn spacing(grid: &RefreshCounts) -> Option<f64> {
    let late: Vec<usize> = (0..grid.counts.len()).filter(|at| grid.counts[*at] > grid.cadence).collect();
    let gaps = || late.windows(2).map(|pair| (pair[1] - pair[0]) as f64);
    let usual = quantile(gaps(), 0.5);
    let alike: Vec<f64> = gaps().filter(|gap| (gap - usual).abs() <= 1.0 + 0.03 * usual).collect();
    let goes_on = alike.iter().sum::<f64>() + 2.0 * usual >= 0.85 * grid.counts.len() as f64;
    let is_regular = usual >= 8.0 && alike.len() >= 3 && alike.len() * 10 >= gaps().count() * 9 && goes_on;
    is_regular.then(|| alike.iter().sum::<f64>() / alike.len() as f64)
}

/// Whether the capture's times show work, and not a sleep, to set the rate.
fn is_work(steps: &[Step], grid: &RefreshCounts) -> bool {
    limit::overruns(steps, grid.cadence * grid.period_ms) || limit::is_cpu_saturated(steps) && !is_metered(steps)
}

/// Whether frames are as even as a limiter makes them: all alike, or each making up for the last one's error.
pub fn is_metered(steps: &[Step]) -> bool {
    let times: Vec<f64> = steps.iter().map(Step::frame_ms).collect();
    let spread = |frames: usize| {
        let sums = || times.windows(frames).map(|some| some.iter().sum::<f64>());
        quantile(sums(), 0.9) - quantile(sums(), 0.1)
    };
    spread(1) < 0.02 * quantile(times.iter().copied(), 0.5) || spread(16) < 2.0 * spread(1)
}
