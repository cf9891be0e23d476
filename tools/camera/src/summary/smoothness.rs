//! How far each picture's motion is from its time on the screen.

use serde::Serialize;

use super::rounded;
use crate::clock;
use crate::motion::{Motion, Refresh, Step};
use crate::refusal::Refusal;

/// A refresh is steady once this many in a row, itself included, showed a new picture with the camera on time.
const STEADY_RUN: usize = 6;
/// A picture judders when its motion is off by more than this share of the ideal.
const JUDDER: f64 = 0.1;
/// In pixels a second.
const LEAST_SPEED: f64 = 1.0;

#[derive(Debug, Serialize)]
pub struct Smoothness {
    pub steady: usize,
    pub judders: usize,
    pub error_rms_ms: Option<f64>,
    pub error_max_ms: Option<f64>,
    /// The pictures that the next two are of.
    #[serde(skip)]
    pub all: usize,
    pub all_judders: usize,
    pub all_error_rms_ms: Option<f64>,
    pub speed: f64,
}

impl Smoothness {
    pub fn of(motion: &Motion, expected_speed: Option<f64>) -> Result<Self, Refusal> {
        let mean_speed = motion.mean_speed();
        if mean_speed.abs() <= LEAST_SPEED {
            return Err(Refusal::Still);
        }
        let speed = expected_speed.unwrap_or(mean_speed).copysign(mean_speed);
        let is_regular = |refresh: &Refresh| refresh.step.is_some() && !refresh.late;
        let runs = motion.refreshes.windows(STEADY_RUN).filter(|run| run.iter().all(is_regular));
        let steady = Errors::of(runs.filter_map(|run| run.last()?.step), speed);
        let all = Errors::of(motion.pictures().map(|(_, step)| step), speed);
        Ok(Self {
            steady: steady.count,
            judders: steady.judders,
            error_rms_ms: steady.rms_ms(),
            error_max_ms: steady.max_ms.map(rounded),
            all: all.count,
            all_judders: all.judders,
            all_error_rms_ms: all.rms_ms(),
            speed: rounded(mean_speed.abs()),
        })
    }

    /// The judders that a limit applies to, and of which pictures. A program that misses many refreshes has few
    /// steady ones, and must not pass for that reason.
    pub fn limited_judders(&self) -> (usize, &'static str) {
        if 2 * self.steady >= self.all {
            (self.judders, "steady refreshes")
        } else {
            (self.all_judders, "all pictures")
        }
    }
}

#[derive(Default)]
struct Errors {
    count: usize,
    judders: usize,
    squares: f64,
    max_ms: Option<f64>,
}

impl Errors {
    fn of(steps: impl Iterator<Item = Step>, speed: f64) -> Self {
        let mut errors = Self::default();
        for step in steps.filter(Step::is_measurable) {
            let shown_ms = clock::to_ms(step.duration);
            let error_ms = (step.pixels / speed * 1e3 - shown_ms).abs();
            errors.count += 1;
            errors.judders += usize::from(error_ms > JUDDER * shown_ms);
            errors.squares += error_ms * error_ms;
            errors.max_ms = Some(error_ms.max(errors.max_ms.unwrap_or(0.0)));
        }
        errors
    }

    fn rms_ms(&self) -> Option<f64> {
        (self.count > 0).then(|| rounded((self.squares / self.count as f64).sqrt()))
    }
}
