//! Makes findings of the frames that were counted against each cause.

use super::block::MIN_SHARE;
use super::stretch::{Stretch, Symptoms};
use super::tally::Tally;
use crate::demo::judge::finding::{Fault, Finding};

/// A symptom is a fault once it touches `MIN_SHARE` of the frames, and this many of them.
const MIN_FRAMES: u64 = 3;
/// In a list that is this short, two are enough.
const SHORT_LIST: u32 = 20;

/// How common a symptom is, and when it shows.
pub struct Extent {
    pub percent: f64,
    from_s: f64,
    to_s: f64,
}

impl Extent {
    /// `None` if it is too rare to matter.
    pub fn of(stretches: &[Stretch], count: fn(&Symptoms) -> u32) -> Option<Self> {
        let frames = total(stretches, count);
        let steps = stretches.iter().sum::<Stretch>().steps;
        let share = frames as f64 / f64::from(steps);
        let least = if steps <= SHORT_LIST { 2 } else { MIN_FRAMES };
        let mut touched = stretches.iter().filter(|stretch| count(&stretch.symptoms) > 0);
        let first = touched.next().filter(|_| frames >= least && share >= MIN_SHARE)?;
        Some(Self { percent: 100.0 * share, from_s: first.at_s, to_s: touched.next_back().unwrap_or(first).end_s })
    }

    pub fn finding(&self, fault: Fault, symptom: String) -> Finding {
        Finding::new(fault, self.from_s, format!("{symptom}, from {:.1} s to {:.1} s.", self.from_s, self.to_s))
    }
}

pub fn total(stretches: &[Stretch], count: fn(&Symptoms) -> u32) -> u64 {
    stretches.iter().map(|stretch| u64::from(count(&stretch.symptoms))).sum()
}

/// `is_logged` says whether the log has the game's animation time, or the wall clock stands in for it.
pub fn of_clock(running: &[Stretch], is_logged: bool) -> Option<Finding> {
    // Noise pushes both ways. Errors that go one way only add up to drift.
    let ahead = total(running, |symptoms| symptoms.ahead);
    let behind = total(running, |symptoms| symptoms.behind);
    let rarer: fn(&Symptoms) -> u32 =
        if ahead < behind { |symptoms| 2 * symptoms.ahead } else { |symptoms| 2 * symptoms.behind };
    let extent = Extent::of(running, rarer)?;
    let condition = if is_logged { "" } else { "If it moves by the time between its frames, " };
    let symptom =
        format!("{condition}{:.1}% of its frames jump ahead or fall back though they came on time", extent.percent);
    Some(extent.finding(Fault::ClockNoise, symptom))
}

/// The faults in what was drawn.
pub fn of_drawing(running: &[Stretch], tally: &Tally) -> Vec<Finding> {
    let whole_ticks = Extent::of(running, |symptoms| symptoms.whole_ticks).map(|extent| {
        let ((tick_hz, hz), percent) = (tally.tick_rates, extent.percent);
        let symptom = format!(
            "It draws whole ticks of {tick_hz:.1} Hz at {hz:.1} Hz, so {percent:.1}% of its frames move too far or not \
             far enough"
        );
        extent.finding(Fault::TickRate, symptom)
    });
    let camera = Extent::of(running, |symptoms| symptoms.whole_tick_camera).map(|extent| {
        let symptom = format!(
            "Its camera is not blended: it moves in whole ticks while the game is drawn between them, so {:.1}% of its \
             steps are uneven",
            extent.percent
        );
        extent.finding(Fault::TickRate, symptom)
    });
    let rounded = Extent::of(running, |symptoms| symptoms.rounded).map(|extent| {
        let symptom = format!("Its camera moves by whole pixels, so {:.1}% of its steps are uneven", extent.percent);
        extent.finding(Fault::PixelRounding, symptom)
    });
    whole_ticks.or(camera).into_iter().chain(rounded).collect()
}
