//! Tells a limit on the frame rate that does not fit the display from frames that were merely late.

use super::grid::RefreshCounts;
use super::step::{Step, quantile};

/// Refreshes to a frame that are nearer than this to a whole number fit the display.
const MIN_MISFIT: f64 = 0.003;
/// A cap keeps to its rate within a refresh over this many frames, and frames that are late by chance do not.
const REGULAR_FRAMES: usize = 24;

/// The frames a second that the game is held to, if that is no whole share of the display's rate.
pub fn misfit_fps(steps: &[Step], grid: &RefreshCounts) -> Option<f64> {
    let frames: u64 = steps.iter().map(|step| step.frames).sum();
    let frame_ms = steps.iter().map(|step| step.wall_ms).sum::<f64>() / frames as f64;
    let refreshes_a_frame = frame_ms / grid.period_ms;
    let fps = 1e3 / frame_ms;
    let misfit = (refreshes_a_frame - refreshes_a_frame.round()).abs();
    // Far above the display's rate, which frame is shown matters little.
    if misfit < MIN_MISFIT || refreshes_a_frame < 0.55 {
        return None;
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
    let is_regular = frames == steps.len() as u64 && quantile(slips.map(f64::abs), 0.9) < 1.0;
    // One late frame in every so many is regular too, but seldom comes to a round rate.
    let is_chosen = misfit > 0.12 && (refreshes_a_frame > 2.0 || (fps - fps.round()).abs() < 0.002 * fps);
    (has_uneven_frames && (sleeps || is_regular && is_chosen)).then_some(fps)
}
