//! Bends time so that frames keep one place among the ticks.
//!
//! All spans here are in ticks.

/// How far before the edge a frame is held when frames are exact. Noisy frames are held further off.
const LEAST_MARGIN: f64 = 0.02;
/// The share of the way to its place that a frame is moved, so that noise is not chased.
const GAIN: f64 = 0.125;
/// The frame's length follows a change of monitor within a fraction of a second.
const LENGTH_WEIGHT: f64 = 1.0 / 16.0;
/// The misfit is averaged for longer, since it must be known to a fraction of the tolerance.
const MISFIT_SAMPLES: u32 = 64;
/// Noise stays within this many times its mean size.
const USUAL_SCATTERS: f64 = 3.0;
/// Frames that scatter by more than this share of their spacing have no place to be held in.
const MAX_SCATTER: f64 = 0.125;

/// Where frames are kept.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// A blend near 1 shows the last tick rather than the one before: up to a tick less lag.
    BeforeEdge,
    /// As far as can be from running a tick too many or too few.
    Midway,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PhaseLock {
    usual_length: Option<f64>,
    fit: TickFit,
    is_locked: bool,
}

/// How well frames keep to a whole number of them in each tick.
#[derive(Clone, Copy, Debug)]
struct TickFit {
    /// One, if a frame lasts a tick or longer.
    frames_per_tick: u32,
    /// The mean by which a frame is longer than a whole number of spacings, and the mean size of that.
    creep: f64,
    scatter: f64,
    samples: u32,
}

impl PhaseLock {
    pub const fn new() -> Self {
        Self { usual_length: None, fit: TickFit::new(1), is_locked: false }
    }

    pub const fn is_locked(&self) -> bool {
        self.is_locked
    }

    /// The share by which to stretch a frame of this `length`, which begins at `phase`. At most `tolerance`.
    pub fn bend(&mut self, phase: f64, length: f64, tolerance: f64, place: Place) -> f64 {
        let usual = self.learn_length(length);
        let frames_per_tick = ((1.0 / usual + 0.5) as u32).max(1);
        if frames_per_tick != self.fit.frames_per_tick {
            self.fit = TickFit::new(frames_per_tick);
        }
        self.fit.learn(length, tolerance);

        let spacing = self.fit.spacing();
        let can_keep_up = self.fit.creep.abs() < tolerance * usual;
        self.is_locked = can_keep_up && self.fit.scatter <= MAX_SCATTER * spacing;
        if !self.is_locked {
            return 0.0;
        }
        let margin = match place {
            Place::BeforeEdge => LEAST_MARGIN * spacing + 2.0 * self.fit.scatter,
            Place::Midway => spacing / 2.0,
        };
        let overshoot = fold(phase + length + margin, spacing);
        let correction = -GAIN * overshoot - self.fit.creep;
        (correction / length).clamp(-tolerance, tolerance)
    }

    fn learn_length(&mut self, length: f64) -> f64 {
        let usual = self.usual_length.get_or_insert(length);
        // A hitch says nothing about the next frame.
        let sample = length.min(2.0 * *usual);
        *usual += (sample - *usual) * LENGTH_WEIGHT;
        *usual
    }
}

impl TickFit {
    const fn new(frames_per_tick: u32) -> Self {
        Self { frames_per_tick, creep: 0.0, scatter: 0.0, samples: 0 }
    }

    fn spacing(&self) -> f64 {
        1.0 / f64::from(self.frames_per_tick)
    }

    fn learn(&mut self, length: f64, tolerance: f64) {
        let mut misfit = fold(length, self.spacing());
        if self.samples == MISFIT_SAMPLES {
            // Frames that catch up after a late one must not pass for another rate, which would end the lock.
            let limit = tolerance * self.spacing() + USUAL_SCATTERS * self.scatter;
            misfit = misfit.clamp(-limit, limit);
        }
        self.samples = MISFIT_SAMPLES.min(self.samples + 1);
        self.creep += (misfit - self.creep) / f64::from(self.samples);
        self.scatter += (misfit.abs() - self.scatter) / f64::from(self.samples);
    }
}

/// How far a positive `value` lies beyond the nearest multiple of `spacing`.
fn fold(value: f64, spacing: f64) -> f64 {
    let rest = value % spacing;
    if rest > spacing / 2.0 { rest - spacing } else { rest }
}
