//! Names what is wrong with a game's own loop, from its log.
//!
//! One fault often shows as another: a missed refresh judders, and so does a loop that drifts. Each symptom is
//! therefore put down to one cause only, so that the verdict names the cure that is needed and no other.

mod block;
mod grid;
mod pixels;
mod step;

use super::capture::CapturedFrame;
use crate::demo::judge::finding::{Fault, Finding};
use crate::demo::milliseconds as ms;
use crate::{FixedStep, Timestamp};
use block::{MIN_SHARE, Tally};
use step::Step;

/// Frames are judged this many at a time, so that memory stays flat and a change of monitor spoils one block only.
const BLOCK_STEPS: usize = 600;
/// A loop that takes 59.94 Hz for 60 is off by 0.1%, and nobody can tell.
const MAX_SPEED_ERROR: f64 = 0.005;
/// A symptom is a fault once it touches `MIN_SHARE` of the frames, and this many of them.
const MIN_FRAMES: u64 = 3;

pub struct Outcome {
    /// Speed first.
    pub findings: Vec<Finding>,
    /// Ticks in a second of animation.
    pub tick_hz: Option<f64>,
    /// The time that the loop gave up in stalls.
    pub dropped_ms: f64,
}

#[derive(Default)]
pub struct Diagnosis {
    last: Option<Seen>,
    /// Ticks run since the last frame that was seen.
    ticks: u64,
    has_display_times: bool,
    block: Vec<Step>,
    tally: Tally,
    dropped_ms: f64,
}

/// A frame that the player saw, as far as the log tells.
#[derive(Clone, Copy)]
struct Seen {
    now: Timestamp,
    displayed: Option<Timestamp>,
    animation_ms: f64,
    camera_x: Option<f64>,
}

impl Diagnosis {
    pub fn add(&mut self, frame: &CapturedFrame) {
        let Some(own) = frame.own else { return };
        self.ticks += u64::from(own.ticks);
        match (self.has_display_times, frame.displayed.is_some()) {
            (true, false) => return,
            (false, true) => *self = Self { has_display_times: true, ..Self::default() },
            _ => {}
        }
        let CapturedFrame { now, displayed, .. } = *frame;
        let seen = Seen { now, displayed, animation_ms: own.animation_ms, camera_x: own.camera_x };
        let ticks = std::mem::take(&mut self.ticks);
        let Some(last) = self.last.replace(seen) else { return };

        let wall = now.since(last.now);
        let display = displayed.zip(last.displayed).map_or(wall, |(at, before)| at.since(before));
        let animation_ms = seen.animation_ms - last.animation_ms;
        // A game that starts a level, and so its animation time, anew has not drifted.
        if wall.max(display) > FixedStep::MAX_DELTA || animation_ms < -ms(FixedStep::MAX_DELTA) {
            self.dropped_ms += (ms(wall) - animation_ms).clamp(0.0, ms(wall));
            return;
        }
        let camera = seen.camera_x.zip(last.camera_x).map(|(x, before)| x - before);
        self.block.push(Step { display_ms: ms(display), animation_ms, ticks, camera });
        if self.block.len() == 2 * BLOCK_STEPS {
            // Half is kept back, so that the last block is never too short to judge.
            self.tally.add_block(&self.block[..BLOCK_STEPS], self.has_display_times);
            self.block.drain(..BLOCK_STEPS);
        }
    }

    pub fn finish(mut self) -> Outcome {
        self.tally.add_block(&self.block, self.has_display_times);
        let tally = &self.tally;
        let mut findings = Vec::new();
        let mut find = |fault: Fault, symptom| findings.push(Finding { fault, symptom, cure: fault.cure() });
        let percent = |frames: u64| {
            let share = frames as f64 / tally.steps as f64;
            (frames >= MIN_FRAMES && share >= MIN_SHARE).then_some(share * 100.0)
        };

        let drift_ms = tally.animation_ms - tally.display_ms;
        // A sound loop is behind or ahead by up to a tick and a frame at either end of the log.
        let slack_ms = tally.tick_ms().unwrap_or(0.0) + 2.0 * tally.display_ms / tally.steps as f64;
        if drift_ms.abs() > slack_ms.max(MAX_SPEED_ERROR * tally.display_ms) && tally.display_ms > 0.0 {
            let speed = 100.0 * tally.animation_ms / tally.display_ms;
            let (verb, seconds) = (if drift_ms < 0.0 { "loses" } else { "gains" }, tally.display_ms / 1e3);
            find(
                Fault::Drift,
                format!("It runs at {speed:.1}% speed: it {verb} {:.0} ms in {seconds:.1} s.", drift_ms.abs()),
            );
        }
        if let Some(percent) = percent(tally.noisy) {
            let symptom = format!("{percent:.1}% of its frames jump ahead or fall back, though they came on time.");
            find(Fault::ClockNoise, symptom);
        }
        if let Some((percent, (tick_hz, refresh_hz))) = percent(tally.misfit).zip(tally.misfit_rates) {
            let symptom = format!(
                "It draws whole ticks of {tick_hz:.1} Hz at {refresh_hz:.1} Hz, so {percent:.1}% of its frames move too \
                 far or not far enough."
            );
            find(Fault::TickRate, symptom);
        }
        if let Some(percent) = percent(tally.late) {
            find(Fault::MissedRefreshes, format!("{percent:.1}% of its frames came a refresh or more late."));
        }
        if let Some(percent) = percent(tally.rounded) {
            let symptom = format!("Its camera moves by whole pixels, so {percent:.1}% of its steps are uneven.");
            find(Fault::PixelRounding, symptom);
        }
        Outcome { findings, tick_hz: tally.tick_ms().map(|tick_ms| 1e3 / tick_ms), dropped_ms: self.dropped_ms }
    }
}

#[cfg(test)]
mod tests;
