//! Steers the accumulator so that frames fall just before a tick's edge.
//!
//! A blend near 0 shows the tick before last, and a blend near 1 shows the last: up to a tick less lag.
//! All spans here are in ticks.

/// The largest change of speed: a twentieth of what counts as a judder, and five times the gap from 59.94 Hz to 60.
const MAX_BEND: f64 = 0.005;
/// How far before the edge a frame is held when frames are exact. Noisy frames are held further off.
const LEAST_MARGIN: f64 = 0.02;
/// The share of the way to its place that a frame is moved, so that noise is not chased.
const GAIN: f64 = 0.125;
/// The frame's length follows a change of monitor within a fraction of a second.
const LENGTH_WEIGHT: f64 = 1.0 / 16.0;
/// The misfit is averaged for longer, since it must be known to a fraction of `MAX_BEND`.
const MISFIT_SAMPLES: u32 = 64;
/// Noise stays within this many times its mean size.
const USUAL_SCATTERS: f64 = 3.0;
/// Frames that scatter by more than this share of their spacing have no place to be held in.
const MAX_SCATTER: f64 = 0.125;

#[derive(Clone, Copy, Debug)]
pub(super) struct BlendHold {
    usual_length: Option<f64>,
    fit: TickFit,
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

impl BlendHold {
    pub const fn new() -> Self {
        Self { usual_length: None, fit: TickFit::new(1) }
    }

    /// The share by which to stretch a frame of this `length`, which begins at `phase`.
    pub fn bend(&mut self, phase: f64, length: f64) -> f64 {
        let usual = self.learn_length(length);
        let frames_per_tick = ((1.0 / usual + 0.5) as u32).max(1);
        if frames_per_tick != self.fit.frames_per_tick {
            self.fit = TickFit::new(frames_per_tick);
        }
        self.fit.learn(length);

        let spacing = self.fit.spacing();
        let can_keep_up = self.fit.creep.abs() < MAX_BEND * usual;
        if !can_keep_up || self.fit.scatter > MAX_SCATTER * spacing {
            return 0.0;
        }
        let margin = LEAST_MARGIN * spacing + 2.0 * self.fit.scatter;
        let overshoot = fold(phase + length + margin, spacing);
        let correction = -GAIN * overshoot - self.fit.creep;
        (correction / length).clamp(-MAX_BEND, MAX_BEND)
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

    fn learn(&mut self, length: f64) {
        let mut misfit = fold(length, self.spacing());
        if self.samples == MISFIT_SAMPLES {
            // Frames that catch up after a late one must not pass for another rate, which would end the hold.
            let limit = MAX_BEND * self.spacing() + USUAL_SCATTERS * self.scatter;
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
