//! Finds judder that comes from rounding the camera, and not from time.

use super::step::Step;
use crate::demo::judge::metrics::JUDDER;

/// A camera's speed is taken to be steady over this many frames.
const STEADY_FRAMES: usize = 24;

/// How many of the camera's steps are a judder off its speed, by less than the pixel that it is rounded to.
pub fn count_rounded(steps: &[Step]) -> u64 {
    steps.chunks_exact(STEADY_FRAMES).filter_map(count_while_steady).sum()
}

fn count_while_steady(steps: &[Step]) -> Option<u64> {
    let is_whole = |pixels: &f64| (pixels - pixels.round()).abs() < 1e-6;
    let moves: Vec<f64> =
        steps.iter().map(|step| step.camera.filter(is_whole).map(f64::round)).collect::<Option<_>>()?;
    // A camera that only starts or stops changes its step once.
    if moves.windows(2).filter(|pair| pair[0] != pair[1]).count() < 3 {
        return None;
    }
    // Pixel art that is zoomed moves by several window pixels at a time.
    let pixel = moves.iter().fold(0, |divisor, pixels| greatest_common_divisor(divisor, pixels.abs() as u64)) as f64;
    let speed = moves.iter().sum::<f64>() / steps.iter().map(|step| step.animation_ms).sum::<f64>();
    let due = steps.iter().map(|step| speed * step.animation_ms);
    let misses = moves.iter().zip(due).map(|(pixels, due)| ((pixels - due).abs(), due.abs()));
    let is_steady = speed != 0.0 && misses.clone().all(|(miss, _)| miss < 1.05 * pixel);
    is_steady.then(|| misses.filter(|(miss, due)| *miss > JUDDER * due && *due > 0.0).count() as u64)
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
