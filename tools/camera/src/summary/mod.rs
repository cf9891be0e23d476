//! A film's figures, or the reason why it has none.

mod lag;
mod smoothness;
#[cfg(test)]
mod tests;
mod text;

use serde::Serialize;

use crate::clock::{self, MILLISECOND};
use crate::film::Film;
use crate::motion::Motion;
use crate::refusal::Refusal;
use lag::Lag;
use smoothness::Smoothness;

/// The share of the refreshes in which the camera may run late.
const MOST_LATE: f64 = 0.1;
/// A film that ends this long after its last new picture shows a program that froze.
const FROZEN: u64 = 500 * MILLISECOND;

/// README.md explains each key.
#[derive(Debug, Serialize)]
pub struct Summary {
    refreshes: usize,
    repeated: usize,
    late: usize,
    fps: f64,
    #[serde(flatten)]
    measure: Measure,
    first_frame_ms: f64,
    cpu_ms_per_frame: f64,
    peak_rss_mb: Option<f64>,
    exit_code: Option<i32>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Measure {
    Smoothness(Smoothness),
    Lag(Lag),
}

impl Summary {
    pub fn of(film: &Film, motion: &Motion, speed: Option<f64>) -> Result<Self, Refusal> {
        let refreshes = motion.refreshes.len();
        let late = motion.refreshes.iter().filter(|refresh| refresh.late).count();
        if late as f64 > MOST_LATE * refreshes as f64 {
            return Err(Refusal::Busy { late, refreshes });
        }
        let pictures = motion.pictures().count();
        let span = time_of_pictures(motion)?;
        motion.coherence.check()?;
        let measure = match film.presses.as_ref().zip(speed) {
            Some((presses, speed)) => Measure::Lag(Lag::of(motion, presses, speed)?),
            None => Measure::Smoothness(Smoothness::of(motion, speed)?),
        };
        Ok(Self {
            refreshes,
            repeated: refreshes - pictures,
            late,
            fps: rounded((pictures - 1) as f64 / clock::to_seconds(span)),
            measure,
            first_frame_ms: film.costs.first_frame_ms.round(),
            cpu_ms_per_frame: rounded(film.costs.cpu.as_secs_f64() * 1e3 / pictures as f64),
            peak_rss_mb: film.costs.peak_rss_mb.map(f64::round),
            exit_code: film.costs.exit_code,
        })
    }

    /// Says which limit is exceeded, if one is.
    pub fn excess(&self, max_judders: Option<usize>, max_lag_ms: Option<f64>) -> Option<String> {
        match &self.measure {
            Measure::Smoothness(smoothness) => {
                let (judders, among) = smoothness.limited_judders();
                let limit = max_judders.filter(|&limit| judders > limit)?;
                Some(format!("judders in {among}: {judders}, over --max-judders {limit}"))
            }
            Measure::Lag(Lag { lag_ms, .. }) => {
                let limit = max_lag_ms.filter(|limit| lag_ms > limit)?;
                Some(format!("the lag is {lag_ms} ms, over --max-lag {limit}"))
            }
        }
    }
}

/// From the first new picture to the last, if they come often enough to be followed.
fn time_of_pictures(motion: &Motion) -> Result<u64, Refusal> {
    let (Some(first), Some(end), Some((last, _))) =
        (motion.refreshes.first(), motion.refreshes.last(), motion.pictures().last())
    else {
        return Err(Refusal::TooFewPictures);
    };
    if end.time - last >= FROZEN {
        return Err(Refusal::Frozen { ms: (end.time - last) / MILLISECOND });
    }
    let measurable = motion.pictures().filter(|(_, step)| step.is_measurable()).count();
    if 2 * measurable < motion.pictures().count() {
        return Err(Refusal::TooFewPictures);
    }
    Ok(last - first.time)
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
