//! Finds judder that comes from the camera, and not from time.

use super::step::Step;
use crate::demo::judge::metrics::JUDDER;

/// A camera's speed is taken to be steady over this many frames.
const STEADY_FRAMES: usize = 24;

/// Counts the judders of a camera that moves with the ticks, in a game that draws all else between them.
pub fn count_unblended(steps: &[Step]) -> u32 {
    steps.chunks(STEADY_FRAMES).filter_map(unblended).sum()
}

/// Counts the camera's steps that are a judder off its speed, by less than the pixel that it is rounded to.
pub fn count_rounded(steps: &[Step]) -> u32 {
    let steady = steps.chunks(STEADY_FRAMES).filter(|steps| steps.len() > STEADY_FRAMES / 2);
    steady.filter(|steps| unblended(steps).is_none()).filter_map(rounded).sum()
}

fn unblended(steps: &[Step]) -> Option<u32> {
    let moves: Vec<f64> = steps.iter().map(|step| step.camera).collect::<Option<_>>()?;
    // How far each move is from what it would be at a steady speed by that measure of time, and that.
    let misses = |time: fn(&Step) -> f64| {
        let speed = moves.iter().sum::<f64>() / steps.iter().map(time).sum::<f64>();
        moves
            .iter()
            .zip(steps)
            .map(move |(pixels, step)| ((pixels - speed * time(step)).abs(), (speed * time(step)).abs()))
    };
    let by_ticks: f64 = misses(|step| step.ticks as f64).map(|(miss, _)| miss).sum();
    let by_animation = misses(|step| step.animation_ms);
    let follows_ticks = by_ticks < 0.3 * by_animation.clone().map(|(miss, _)| miss).sum::<f64>();
    let ticks_vary = steps.iter().any(|step| step.ticks != steps[0].ticks);
    (follows_ticks && ticks_vary).then(|| by_animation.filter(|(miss, due)| *miss > JUDDER * due).count() as u32)
}

fn rounded(steps: &[Step]) -> Option<u32> {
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
    is_steady.then(|| misses.filter(|(miss, due)| *miss > JUDDER * due && *due > 0.0).count() as u32)
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
