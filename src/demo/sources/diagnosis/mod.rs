//! Names what is wrong with a game, as far as its log or its capture shows.
//!
//! One fault often shows as another: a missed refresh judders, and so does a loop that drifts. Each symptom is
//! therefore put down to one cause only, so that the verdict names the cure that is needed and no other.

mod block;
mod camera;
mod cap;
mod grid;
mod hitches;
mod outcome;
mod speed;
mod step;
mod stretch;
mod symptoms;

use super::capture::{CapturedFrame, Contents};
use crate::demo::judge::finding::{Fault, Finding};
use crate::demo::judge::metrics::STALL;
use crate::demo::milliseconds;
use block::Tally;
use outcome::DisplayRate;
pub use outcome::Outcome;
use step::{Step, quantile};
use stretch::Stretch;
use symptoms::Extent;

/// Frames are judged this many at a time, so that a change of monitor spoils one block only.
const BLOCK_STEPS: usize = 600;
/// The first frames load and compile what the others use, and say nothing about the loop.
const START_UP_STEPS: u64 = 3;
/// A longer gap between frames is a pause, as when the window is hidden. So is half of it if the game's time stood still.
const MAX_FREEZE_MS: f64 = 2000.0;
/// Engines clamp a delta to a third of a second at most.
const MAX_CLAMPED_MS: f64 = 500.0;
/// A long gap in the display times with more frames in it than this is a gap in the stamps, or a hidden window.
const MAX_UNSEEN_FRAMES: u64 = 6;
/// Frames that vary less often than this keep a steady rate.
const MIN_UNEVEN_PERCENT: f64 = 5.0;
const MAX_PAUSES_LISTED: usize = 5;

#[derive(Default)]
pub struct Diagnosis {
    last: Option<CapturedFrame>,
    /// Since the last frame that was seen.
    ticks: u64,
    frames: u64,
    has_display_times: bool,
    steps: u64,
    running_steps: u64,
    running_ms: f64,
    block: Vec<Step>,
    tally: Tally,
    dropped_ms: f64,
    /// When each began, in seconds, and its length in milliseconds.
    jumps: Vec<(f64, f64)>,
    gaps: Vec<(f64, f64)>,
}

impl Diagnosis {
    pub fn add(&mut self, frame: &CapturedFrame) {
        if frame.displayed.is_some() && !self.has_display_times {
            *self = Self { has_display_times: true, ..Self::default() };
        }
        self.ticks += frame.own.map_or(0, |own| u64::from(own.ticks));
        self.frames += 1;
        if frame.displayed.is_some() != self.has_display_times {
            return;
        }
        let ticks = std::mem::take(&mut self.ticks);
        let frames = std::mem::take(&mut self.frames);
        let Some(last) = self.last.replace(*frame) else { return };
        let wall_ms = milliseconds(frame.now.since(last.now));
        let own = frame.own.zip(last.own);
        let step = Step {
            at_s: last.now.as_duration().as_secs_f64(),
            wall_ms,
            display_ms: frame
                .displayed
                .zip(last.displayed)
                .map_or(wall_ms, |(at, before)| milliseconds(at.since(before))),
            animation_ms: own.map_or(wall_ms, |(own, before)| own.animation_ms - before.animation_ms),
            ticks,
            frames,
            camera: own.and_then(|(own, before)| Some(own.camera_x? - before.camera_x?)),
        };
        self.steps += 1;
        if frames > MAX_UNSEEN_FRAMES && step.display_ms > milliseconds(STALL) / 5.0 {
            return;
        }
        if step.wall_ms.max(step.display_ms) > milliseconds(STALL) {
            self.add_stall(&step, own.is_some());
            return;
        }
        self.running_steps += 1;
        self.running_ms += step.display_ms;
        // A game that starts a level, and so its animation time, anew has not drifted.
        let starts_anew = !(-milliseconds(STALL)..MAX_CLAMPED_MS).contains(&step.animation_ms);
        if self.steps > START_UP_STEPS && !starts_anew {
            self.block.push(step);
        }
        if self.block.len() == 2 * BLOCK_STEPS {
            // Half is kept back, so that the last block is never too short to judge.
            self.tally.add_block(&self.block[..BLOCK_STEPS], self.has_display_times);
            self.block.drain(..BLOCK_STEPS);
        }
    }

    fn add_stall(&mut self, step: &Step, has_own_loop: bool) {
        self.dropped_ms += (step.wall_ms - step.animation_ms).clamp(0.0, step.wall_ms);
        if self.steps <= START_UP_STEPS {
            return;
        }
        if has_own_loop && step.animation_ms > MAX_CLAMPED_MS {
            self.jumps.push((step.at_s, step.animation_ms));
        }
        // A frame that hangs is shown late, and the next is read late. The first of the two steps counts.
        let stood_still = step.animation_ms < 0.1 * milliseconds(STALL) && step.wall_ms > milliseconds(STALL);
        if step.display_ms > if stood_still { MAX_FREEZE_MS / 2.0 } else { MAX_FREEZE_MS } {
            self.gaps.push((step.at_s, step.display_ms));
        } else if step.display_ms > milliseconds(STALL) {
            self.tally.hitches.add(step.at_s, step.display_ms);
        }
    }

    pub fn finish(mut self, contents: Contents) -> Outcome {
        self.tally.add_block(&self.block, self.has_display_times);
        // Frames that cost much the same for a while pass for a grid, but not for most of a run.
        if 2 * self.tally.grids.iter().map(|(steps, ..)| *steps as u64).sum::<u64>() < self.running_steps {
            self.tally.stretches.iter_mut().for_each(|stretch| stretch.symptoms.forget_grid());
        }
        let speed = speed::judge(&self.tally.stretches);
        let mut findings = Vec::new();
        let mut pauses: Vec<_> = self
            .gaps
            .iter()
            .map(|(at_s, ms)| (*at_s, format!("a pause of {:.1} s without a frame", ms / 1e3)))
            .collect();
        match contents {
            Contents::OwnLoop => {
                findings.extend(speed.drift);
                findings.extend(self.jump());
                findings.extend(symptoms::of_clock(&speed.running, true));
                findings.extend(symptoms::of_drawing(&speed.running, &self.tally));
                pauses.extend(speed.remarks);
            }
            Contents::Readings => findings.extend(symptoms::of_clock(&self.tally.stretches, false)),
            Contents::FramesOnly => {}
        }
        let rate = self.rate();
        let mut of_frames = symptoms::of_frames(&self.tally);
        of_frames.extend(std::mem::take(&mut self.tally.hitches).finding());
        let uneven = Extent::of(&self.tally.stretches, |symptoms| symptoms.uneven)
            .filter(|extent| rate.is_none() && extent.percent > MIN_UNEVEN_PERCENT);
        let is_uneven = uneven.is_some();
        let needs_pacing = is_uneven || !of_frames.is_empty();
        findings.extend(of_frames);

        let mut remarks = Vec::from_iter(describe_pauses(pauses));
        remarks.extend(uneven.map(|extent| self.describe_uneven(extent.percent)));
        Outcome {
            findings,
            remarks,
            rate,
            mean_fps: (self.running_ms > 0.0).then(|| 1e3 * self.running_steps as f64 / self.running_ms),
            is_uneven,
            needs_pacing,
            tick_hz: speed.running.iter().sum::<Stretch>().tick_ms().map(|tick_ms| 1e3 / tick_ms),
            dropped_ms: self.dropped_ms,
        }
    }

    fn describe_uneven(&self, percent: f64) -> String {
        let enough = START_UP_STEPS + grid::MIN_INTERVALS as u64 + 1;
        if self.steps < enough {
            return format!(
                "Its frames are uneven, but too few to tell why. Give {enough} or more, and hundreds if you can."
            );
        }
        format!(
            "Its frames keep to no display's rate (variable refresh, or vsync off), and {percent:.0}% take over a \
             tenth more or less than the one before. Pacer can hold them steady."
        )
    }

    fn jump(&self) -> Option<Finding> {
        let (at_s, ms) = *self.jumps.first()?;
        let again =
            if self.jumps.len() > 1 { format!(" It does so {} times.", self.jumps.len()) } else { String::new() };
        let symptom = format!(
            "After a gap at {at_s:.1} s it moves {:.1} s in one frame: the delta is not clamped.{again}",
            ms / 1e3
        );
        Some(Finding::new(Fault::Jump, at_s, symptom))
    }

    fn rate(&self) -> Option<DisplayRate> {
        let grids = &self.tally.grids;
        let period_ms = quantile(grids.iter().map(|(_, period_ms, _)| *period_ms), 0.5);
        let alike = || grids.iter().filter(|(_, other_ms, _)| (other_ms / period_ms - 1.0).abs() < 0.01);
        let steps: usize = alike().map(|(steps, ..)| steps).sum();
        let cadence = quantile(alike().map(|(.., cadence)| *cadence), 0.5) as u32;
        (2 * steps as u64 > self.running_steps).then_some(DisplayRate {
            hz: 1e3 / period_ms,
            cadence,
            missed: self.tally.missed,
        })
    }
}

fn describe_pauses(mut pauses: Vec<(f64, String)>) -> Option<String> {
    pauses.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut listed: Vec<_> =
        pauses.iter().take(MAX_PAUSES_LISTED).map(|(at_s, what)| format!("at {at_s:.1} s, {what}")).collect();
    if pauses.len() > MAX_PAUSES_LISTED {
        listed.push(format!("and {} more", pauses.len() - MAX_PAUSES_LISTED));
    }
    (!listed.is_empty()).then(|| format!("Taken to be on purpose: {}.", listed.join("; ")))
}

#[cfg(test)]
mod tests;
