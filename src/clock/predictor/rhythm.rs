//! Prediction from the lengths of the last few frames, for displays that show a frame whenever it is ready.
//!
//! A frame that was long or short says something of the next: noise in the readings evens out, and many engines
//! repeat a pattern of two or three frames. How much it says is learnt from the stamps, by least mean squares.

use crate::clock::math::{MILLISECOND, SHORT_MEMORY, follow, median_of_three};
use crate::clock::ring::Ring;

pub const TAPS: usize = 4;
/// A frame this many times the usual length is a hitch, which smoothing would only smear over the next ones.
const HITCH: f64 = 4.0;
/// When frames grow or shrink by this factor, their old length is forgotten at once.
const NEW_PACE: f64 = 3.0;
const LEARNING_RATE: f64 = 0.1;

/// For each of the last few frames, newest first: by how much the frames up to it were longer than usual, in all.
pub type Surplus = [f64; TAPS];

#[derive(Clone, Debug, Default)]
pub struct Rhythm {
    usual: Option<f64>,
    /// It takes three frames to tell what is usual, since any one may be a hitch.
    latest: Ring<f64, 3>,
    surplus: Surplus,
    /// By how much each of the last few frames was longer than usual.
    deviations: [f64; TAPS],
    weights: [f64; TAPS],
}

impl Rhythm {
    pub fn add(&mut self, elapsed: f64) {
        self.latest.push(elapsed);
        let Some(median) = self.latest.newest().map(median_of_three) else { return };
        let usual = self.usual.get_or_insert(median);
        if median > NEW_PACE * *usual || *usual > NEW_PACE * median {
            *usual = median;
        }
        // A coarse clock can make the usual length zero, from which it must be able to grow.
        let ordinary = elapsed.min(HITCH * usual.max(MILLISECOND));
        follow(usual, ordinary, SHORT_MEMORY);
        self.deviations.rotate_right(1);
        self.deviations[0] = ordinary - *usual;
        for (surplus, deviation) in self.surplus.iter_mut().zip(self.deviations) {
            *surplus += deviation;
        }
    }

    pub fn usual(&self) -> f64 {
        self.usual.or(self.latest.last().copied()).unwrap_or(0.0)
    }

    pub fn surplus(&self) -> Surplus {
        self.surplus
    }

    /// What to add to the wall clock's delta to even it out.
    pub fn smoothing(&self) -> f64 {
        -self.deviations[0]
    }

    /// What to add to the wall clock's delta to follow the pattern.
    pub fn correction(&self) -> f64 {
        dot(self.weights, self.deviations)
    }

    /// Between two shown frames, the wall clock's deltas fell short of the display's by `shortfall`.
    pub fn learn(&mut self, before: Surplus, after: Surplus, shortfall: f64) {
        let deviations: [f64; TAPS] = core::array::from_fn(|tap| after[tap] - before[tap]);
        let error = shortfall - dot(self.weights, deviations);
        // With the error in the divisor, a frame that nothing could have foreseen moves the weights no more than others.
        let power = dot(deviations, deviations) + error * error + 1.0;
        let gain = LEARNING_RATE * error / power;
        for (weight, deviation) in self.weights.iter_mut().zip(deviations) {
            *weight += gain * deviation;
        }
    }
}

fn dot(a: [f64; TAPS], b: [f64; TAPS]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
