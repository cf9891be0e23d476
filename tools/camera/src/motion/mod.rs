//! Reads a film's sideways motion from its pixels alone.

mod coherence;
mod shift;
#[cfg(test)]
mod tests;

use crate::clock::{self, MILLISECOND};
use crate::film::{Exposure, Film};
use coherence::Coherence;
use shift::{Row, Shift};

/// The jump after a gap this long may be beyond reach, so it is not judged.
const LONG_GAP: u64 = 90 * MILLISECOND;

/// From one new picture to the next.
#[derive(Clone, Copy)]
pub struct Step {
    /// Positive when the picture moves left.
    pub pixels: f64,
    pub duration: u64,
}

impl Step {
    pub fn is_measurable(&self) -> bool {
        (1..LONG_GAP).contains(&self.duration)
    }
}

pub struct Refresh {
    pub time: u64,
    pub late: bool,
    /// `None` if the picture stayed. The film's first picture has a step of no length.
    pub step: Option<Step>,
}

#[derive(Default)]
pub struct Motion {
    pub refreshes: Vec<Refresh>,
    pub coherence: Coherence,
    /// The sums of the measurable steps.
    pixels: f64,
    duration: u64,
}

impl Motion {
    pub fn of(film: &Film) -> Self {
        let mut motion = Self::default();
        let mut last: Option<(&Exposure, Vec<Row>)> = None;
        for exposure in &film.exposures {
            let mut refresh = Refresh { time: exposure.time, late: exposure.late, step: None };
            if let Some(pixels) = &exposure.rows {
                let rows: Vec<_> = pixels.iter().map(|row| shift::brightness(row)).collect();
                refresh.step = Some(match &last {
                    Some((old, old_rows)) => {
                        motion.measure(old_rows, &rows, exposure.time - old.time, exposure.rows != old.rows)
                    }
                    None => Step { pixels: 0.0, duration: 0 },
                });
                last = Some((exposure, rows));
            }
            motion.refreshes.push(refresh);
        }
        motion
    }

    fn measure(&mut self, before: &[Row], after: &[Row], duration: u64, changed: bool) -> Step {
        let expected = self.pixels * duration as f64 / self.duration.max(1) as f64;
        let shift = Shift::between(before, after, expected as isize);
        let step = Step { pixels: shift.pixels(), duration };
        if step.is_measurable() {
            self.pixels += step.pixels;
            self.duration += duration;
            self.coherence.add(&shift, changed);
        }
        step
    }

    /// Pixels a second to the left, over the measurable steps.
    pub fn mean_speed(&self) -> f64 {
        self.pixels / clock::to_seconds(self.duration)
    }

    /// The time of each new picture, and the step to it.
    pub fn pictures(&self) -> impl Iterator<Item = (u64, Step)> {
        self.refreshes.iter().filter_map(|refresh| Some((refresh.time, refresh.step?)))
    }

    pub fn to_csv(&self) -> String {
        let row = |refresh: &Refresh| {
            let pixels = refresh.step.map_or(0.0, |step| step.pixels);
            format!("{},{},{pixels:.4}\n", refresh.time, u8::from(refresh.step.is_some()))
        };
        String::from("time_ns,fresh,shift_px\n") + &self.refreshes.iter().map(row).collect::<String>()
    }
}
