//! Names what is wrong with a game, as far as its log or its capture shows.
//!
//! One fault often shows as another: a missed refresh judders, and so does a loop that drifts. Each symptom is
//! therefore put down to one cause only, so that the verdict names the cure that is needed and no other.

mod block;
mod camera;
mod cap;
mod display_rates;
mod grid;
mod hitches;
mod lateness;
mod limit;
mod outcome;
mod periods;
mod rate_change;
mod rate_findings;
mod rhythm;
mod speed;
mod stages;
mod step;
mod stretch;
mod symptoms;
mod tally;
mod unshown;

use super::capture::{CapturedFrame, Contents};
use crate::demo::judge::finding::{Fault, Finding, Refresh};
use crate::demo::judge::frame_times::{Histogram, PAUSE};
use crate::demo::judge::metrics::STALL;
use crate::demo::milliseconds;
use lateness::Lateness;
pub use outcome::Outcome;
use periods::Periods;
use stages::Stages;
use step::Step;
use stretch::Stretch;
use symptoms::Extent;
use tally::Tally;
use unshown::UnshownLog;

/// Frames are judged this many at a time, so that a change of monitor spoils one block only.
const BLOCK_STEPS: usize = 600;
/// The first frames load and compile what the others use, and say nothing about the loop.
const START_UP_STEPS: u64 = 3;
/// Engines clamp a delta to a third of a second at most.
const MAX_CLAMPED_MS: f64 = 500.0;
/// A long gap in the display times with more frames in it than this is a gap in the stamps, or a hidden window.
const MAX_UNSEEN_FRAMES: u64 = 6;
/// Frames that vary less often than this keep a steady rate.
const MIN_UNEVEN_PERCENT: f64 = 5.0;
/// The half seconds of a steady rate differ by less than this factor.
const STEADY_RANGE: f64 = 1.05;
const MAX_PAUSES_LISTED: usize = 5;

#[derive(Default)]
pub struct Diagnosis {
    last: Option<CapturedFrame>,
    /// Since the last frame that was seen.
    ticks: u64,
    frames: u64,
    has_display_times: bool,
    steps: u64,
    block: Vec<Step>,
    tally: Tally,
    histogram: Histogram,
    unshown: UnshownLog,
    stages: Stages,
    dropped_ms: f64,
    /// When each began, in seconds, and its length in milliseconds.
    jumps: Vec<(f64, f64)>,
    gaps: Vec<(f64, f64)>,
}

impl Diagnosis {
    pub fn add(&mut self, frame: &CapturedFrame) {
        self.histogram.add_present(frame.presented);
        self.unshown.add(frame);
        if frame.displayed.is_some() && !self.has_display_times {
            let Self { histogram, unshown, .. } = std::mem::take(self);
            *self = Self { has_display_times: true, histogram, unshown, ..Self::default() };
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
            is_animation_logged: own.is_some(),
            ticks,
            frames,
            camera: own.and_then(|(own, before)| Some(own.camera_x? - before.camera_x?)),
            cost: frame.cost,
            present: frame.present,
        };
        self.steps += 1;
        if frame.follows_bad_time {
            // A clock that steps back has often stepped ahead just before.
            self.block.pop_if(|_| !last.follows_bad_time);
            return;
        }
        if frames > MAX_UNSEEN_FRAMES && step.display_ms > milliseconds(STALL) / 5.0 {
            return;
        }
        if step.wall_ms.max(step.display_ms) > milliseconds(STALL) {
            self.add_stall(&step, own.is_some());
            return;
        }
        self.stages.add(&last, frame, &step);
        // A game that starts a level, and so its animation time, anew has not drifted.
        let starts_anew = !(-milliseconds(STALL)..MAX_CLAMPED_MS).contains(&step.animation_ms);
        if self.steps > START_UP_STEPS && !starts_anew {
            self.block.push(step);
        }
        if self.block.len() == 2 * BLOCK_STEPS {
            // Half is kept back, so that the last block is never too short to judge.
            self.judge_block(BLOCK_STEPS);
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
        if step.display_ms > milliseconds(if stood_still { PAUSE / 2 } else { PAUSE }) {
            self.gaps.push((step.at_s, step.display_ms));
        } else if step.display_ms > milliseconds(STALL) {
            self.tally.hitches.add(step.at_s, step.display_ms);
        }
    }

    fn judge_block(&mut self, most: usize) {
        let end = rate_change::find(&self.block, self.has_display_times).unwrap_or(most);
        self.tally.add_block(&self.block[..end], self.has_display_times);
        self.block.drain(..end);
    }

    pub fn finish(mut self, contents: Contents) -> Outcome {
        while !self.block.is_empty() {
            self.judge_block(self.block.len());
        }
        let periods = Periods::of(&self.tally.periods);
        // Frames that cost much the same for a while pass for a grid, but not for most of a run.
        if !periods.is_mostly(|period| period.grid.is_some()) {
            self.tally.stretches.iter_mut().for_each(|stretch| stretch.symptoms.forget_grid());
        }
        let has_rhythm = periods.is_mostly(|period| period.rhythm.is_some());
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
            Contents::Readings if !has_rhythm => findings.extend(symptoms::of_clock(&self.tally.stretches, false)),
            Contents::Readings | Contents::FramesOnly => {}
        }
        let rate = periods.display_rate();
        let uneven = Extent::of(&self.tally.stretches, |symptoms| symptoms.uneven)
            .filter(|extent| rate.is_none() && !has_rhythm && extent.percent > MIN_UNEVEN_PERCENT);
        let of_frames = self.faults_of_frames(&periods, contents, uneven.is_some());
        let is_explained = of_frames.iter().any(|finding| finding.fault != Fault::Hitches);
        let needs_pacing = uneven.is_some() || !of_frames.is_empty();
        add_findings(&mut findings, of_frames);

        let frame_times = self.histogram.figures();
        let is_own_rate = rate.is_none() && !has_rhythm && uneven.is_none() && self.keeps_one_rate();
        let mut remarks = Vec::from_iter(describe_pauses(pauses));
        remarks.extend(rate_findings::describe_changes(&periods));
        remarks.extend(uneven.as_ref().filter(|_| !is_explained).map(|extent| self.describe_uneven(extent.percent)));
        let own_fps = frame_times.map(|times| times.mean_fps).filter(|_| is_own_rate && !is_explained);
        remarks.extend(own_fps.map(rate_findings::describe_own_rate));
        Outcome {
            findings,
            remarks,
            rate,
            rates: periods.list(),
            refresh: if self.has_display_times { periods.refresh(is_own_rate) } else { Refresh::Unknown },
            frame_times,
            pipeline: self.stages.pipeline(),
            is_own_rate,
            needs_pacing,
            tick_hz: speed.running.iter().sum::<Stretch>().tick_ms().map(|tick_ms| 1e3 / tick_ms),
            dropped_ms: self.dropped_ms,
        }
    }

    /// The faults in when frames came, and whether they were shown.
    fn faults_of_frames(&mut self, periods: &Periods, contents: Contents, is_uneven: bool) -> Vec<Finding> {
        let no_vsync = rate_findings::no_vsync(periods, self.has_display_times);
        let lateness = Lateness {
            tally: &self.tally,
            rate: periods.display_rate(),
            pipeline: &self.stages.pipeline(),
            is_uneven,
            lacks_vsync: no_vsync.is_some(),
        };
        let mut findings = lateness.findings();
        let is_capped = findings.iter().any(|finding| finding.fault == Fault::FrameCap);
        let mean_fps = self.histogram.figures().map(|times| times.mean_fps);
        findings.extend(self.unshown.finding(if is_capped { self.tally.dropped_by_cap } else { 0 }, mean_fps));
        findings.extend(no_vsync);
        add_findings(&mut findings, rate_findings::of_rhythm(periods, contents == Contents::Readings));
        findings.extend(std::mem::take(&mut self.tally.hitches).finding());
        findings
    }

    fn keeps_one_rate(&self) -> bool {
        let frame_times = || self.tally.stretches.iter().map(|stretch| stretch.display_ms / f64::from(stretch.steps));
        step::quantile(frame_times(), 0.95) < STEADY_RANGE * step::quantile(frame_times(), 0.05)
    }

    fn describe_uneven(&self, percent: f64) -> String {
        let enough = START_UP_STEPS + grid::MIN_INTERVALS as u64 + 1;
        if self.steps < enough {
            return format!(
                "Its frames are uneven, but too few to tell why. Give {enough} or more, and hundreds if you can."
            );
        }
        format!(
            "Its frames keep to no display's rate, and {percent:.0}% take over a tenth more or less than the one \
             before. Either the refresh is variable, or vsync is off and the picture tears. The library's Pacer can hold \
             them steady."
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
}

/// Adds those whose fault is not among the `findings` yet.
fn add_findings(findings: &mut Vec<Finding>, more: impl IntoIterator<Item = Finding>) {
    for finding in more {
        if findings.iter().all(|known| known.fault != finding.fault) {
            findings.push(finding);
        }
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
