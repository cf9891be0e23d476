//! How long each press of an arrow took to turn the picture.

use std::ops::Range;

use serde::Serialize;

use super::rounded;
use crate::clock;
use crate::motion::{Motion, Step};
use crate::refusal::Refusal;

/// A turn is over this long after its press.
const SETTLED_MS: f64 = 130.0;
/// A course is straight if it ends this share of its length from its start.
const STRAIGHT: f64 = 0.9;
/// A shorter step may be the camera's noise.
const STILL_PX: f64 = 0.1;
/// A turn counts as seen once the picture has gone the new way for this long: one tick of a 60 Hz game.
const SEEN_MS: f64 = 1e3 / 60.0;

#[derive(Debug, Serialize)]
pub struct Lag {
    pub turns: usize,
    pub lag_ms: f64,
    pub turn_px: Option<f64>,
    pub turn_max_px: Option<f64>,
}

impl Lag {
    pub fn of(motion: &Motion, presses: &[u64], speed: f64) -> Result<Self, Refusal> {
        let mut position = 0.0;
        let point = |(time, step): (u64, Step)| {
            position += step.pixels / speed * 1e3;
            Point { ms: clock::to_ms(time), position }
        };
        let path: Vec<_> = motion.pictures().map(point).collect();
        let presses: Vec<_> = presses.iter().copied().map(clock::to_ms).collect();
        let lags: Vec<_> = presses.array_windows().filter_map(|&presses| lag_ms(&path, presses)).collect();
        if 2 * lags.len() <= presses.len() {
            return Err(Refusal::NoTurns);
        }
        let first_steps = first_steps(motion);
        Ok(Self {
            turns: lags.len(),
            lag_ms: mean(&lags),
            turn_px: (!first_steps.is_empty()).then(|| mean(&first_steps)),
            turn_max_px: first_steps.into_iter().reduce(f64::max).map(rounded),
        })
    }
}

fn mean(values: &[f64]) -> f64 {
    rounded(values.iter().sum::<f64>() / values.len() as f64)
}

/// The length of the first step of each new way. A game that predicts its motion buys a short lag with a jump there.
fn first_steps(motion: &Motion) -> Vec<f64> {
    let mut steps = Vec::new();
    let mut last_pixels = 0.0;
    for [before, refresh] in motion.refreshes.array_windows() {
        let Some(Step { pixels, .. }) = refresh.step.filter(|step| step.pixels.abs() > STILL_PX) else { continue };
        // After a missed refresh, any step is long.
        if pixels * last_pixels < 0.0 && before.step.is_some() {
            steps.push(pixels.abs());
        }
        last_pixels = pixels;
    }
    steps
}

struct Point {
    ms: f64,
    /// In milliseconds of travel at the expected speed.
    position: f64,
}

/// A straight stretch of the path.
struct Course {
    /// 1 or -1.
    way: f64,
    /// Where it is, or would be, at the time of the press.
    position: f64,
}

/// The lag of the middle press, from where the picture's old and new courses cross.
fn lag_ms(path: &[Point], [before, press, after]: [f64; 3]) -> Option<f64> {
    let old = course(path, before + SETTLED_MS..press, press)?;
    let new = course(path, press + SETTLED_MS..after, press)?;
    (old.way != new.way).then(|| (new.position - old.position) / (2.0 * old.way) + SEEN_MS)
}

/// `None` unless the picture goes one way throughout `span`.
fn course(path: &[Point], span: Range<f64>, press: f64) -> Option<Course> {
    let points: Vec<_> = path.iter().filter(|point| span.contains(&point.ms)).collect();
    let distance = points.last()?.position - points.first()?.position;
    let travelled: f64 = points.windows(2).map(|pair| (pair[1].position - pair[0].position).abs()).sum();
    if distance.abs() <= STRAIGHT * travelled {
        return None;
    }
    let way = distance.signum();
    let sum: f64 = points.iter().map(|point| point.position - way * (point.ms - press)).sum();
    Some(Course { way, position: sum / points.len() as f64 })
}
