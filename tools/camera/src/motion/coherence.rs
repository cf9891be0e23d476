//! Whether the picture has detail, and all of it moves together. Each half of each row is judged over the whole film.

use super::shift::Shift;
use crate::film::ROWS;
use crate::refusal::Refusal;

/// A part shows something else than the shifted picture once its misfit is this many pixels.
const MISFIT: f64 = 0.75;
/// A slow layer fits in every picture, but over the film it gains or loses more than this share of the distance.
const DRIFT: f64 = 0.1;
/// The share of the detail that may go its own way, as sprites and a score do.
const STRAY: f64 = 0.25;
/// The share of the pictures that may be flat, as in a fade.
const FLAT: f64 = 0.1;

#[derive(Clone, Copy, Default)]
struct Part {
    detail: f64,
    unfitting_detail: f64,
    /// Pixels that the picture went, and that this part went further, both weighted by detail.
    distance: f64,
    drift: f64,
}

impl Part {
    fn stray_detail(&self) -> f64 {
        if self.drift.abs() > DRIFT * self.distance { self.detail } else { self.unfitting_detail }
    }
}

#[derive(Default)]
pub struct Coherence {
    parts: [[Part; 2]; ROWS],
    steps: usize,
    flat_steps: usize,
}

impl Coherence {
    /// `changed` is whether any pixel differs. A picture that is drawn twice says nothing on how it moves.
    pub fn add(&mut self, shift: &Shift, changed: bool) {
        let fits = shift.halves.as_flattened();
        self.steps += 1;
        self.flat_steps += usize::from(!fits.iter().any(|fit| fit.has_detail()));
        if !changed {
            return;
        }
        for (part, fit) in self.parts.as_flattened_mut().iter_mut().zip(fits).filter(|(_, fit)| fit.has_detail()) {
            part.detail += fit.detail;
            part.distance += fit.detail * shift.pixels().abs();
            if fit.misfit(shift.fraction) > MISFIT {
                part.unfitting_detail += fit.detail;
            } else {
                part.drift += fit.detail * (fit.fraction() - shift.fraction) * shift.pixels().signum();
            }
        }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        if self.flat_steps as f64 > FLAT * self.steps as f64 {
            return Err(Refusal::Flat);
        }
        let parts = self.parts.as_flattened();
        let detail: f64 = parts.iter().map(|part| part.detail).sum();
        let stray: f64 = parts.iter().map(Part::stray_detail).sum();
        if stray > STRAY * detail {
            return Err(Refusal::NotOnePiece { percent: (100.0 * stray / detail).round() as u32 });
        }
        Ok(())
    }
}
