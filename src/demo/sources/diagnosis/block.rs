//! Puts each juddering frame in a block of frames down to its cause.

use std::ops::Range;

use super::grid::RefreshCounts;
use super::hitches::{self, HitchLog};
use super::step::{Step, quantile};
use super::stretch::{Stretch, Symptoms};
use super::{camera, cap, speed};
use crate::demo::judge::metrics::{JUDDER, is_judder};

/// A symptom that touches a smaller share of the frames is no fault.
pub const MIN_SHARE: f64 = 0.005;
/// With frames queued, a loop learns of a late one and catches up this many frames afterwards.
const CATCH_UP_FRAMES: usize = 3;
/// A stretch is at least this long, in time and in frames.
const STRETCH_S: f64 = 0.5;
const STRETCH_STEPS: usize = 16;

#[derive(Default)]
pub struct Tally {
    pub stretches: Vec<Stretch>,
    pub hitches: HitchLog,
    /// For each block that kept to a grid: its steps, the period and the cadence.
    pub grids: Vec<(usize, f64, f64)>,
    /// Refreshes that a frame lasted beyond the cadence.
    pub missed: u64,
    /// Ticks, or frames under a cap, and refreshes a second, when they last did not fit.
    pub tick_rates: (f64, f64),
    pub cap_rates: (f64, f64),
}

impl Tally {
    pub fn add_block(&mut self, all: &[Step], are_display_times: bool) {
        let is_hitch = hitches::mark(all);
        let marked: Vec<(&Step, bool)> = all.iter().zip(is_hitch.iter().copied()).collect();
        for run in marked.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            self.hitches.add(run[0].0.at_s, run.iter().map(|(step, _)| step.display_ms).fold(0.0, f64::max));
        }
        // Whatever else goes wrong around a hitch is the hitch's doing.
        let is_calm = |at: &usize| !is_hitch[near(*at, all.len())].contains(&true);
        let steps: Vec<Step> = (0..all.len()).filter(is_calm).map(|at| all[at]).collect();
        let block = Block::new(&steps, are_display_times);

        if let Some(grid) = &block.grid {
            let beyond = |step: &Step| ((step.display_ms / grid.period_ms).round() - grid.cadence).max(0.0);
            let in_hitches: f64 = marked.iter().filter(|(_, is_hitch)| *is_hitch).map(|(step, _)| beyond(step)).sum();
            self.missed +=
                (in_hitches + grid.counts.iter().map(|count| (count - grid.cadence).max(0.0)).sum::<f64>()) as u64;
            self.grids.push((all.len(), grid.period_ms, grid.cadence));
        }
        let hz = 1e3 / block.period_ms;
        self.cap_rates = block.cap_fps.map_or(self.cap_rates, |fps| (fps, hz));
        self.tick_rates = block.misfit_tick_ms.map_or(self.tick_rates, |tick_ms| (1e3 / tick_ms, hz));

        let mut start = 0;
        for end in 1..=steps.len() {
            let is_full = end - start >= STRETCH_STEPS && steps[end - 1].at_s - steps[start].at_s >= STRETCH_S;
            if end == steps.len() || is_full && steps.len() - end >= STRETCH_STEPS {
                self.stretches.push(block.stretch(start..end));
                start = end;
            }
        }
    }
}

struct Block<'a> {
    steps: &'a [Step],
    grid: Option<RefreshCounts>,
    /// The grid's, or else the usual time between frames.
    period_ms: f64,
    /// Each step's time on the screen.
    intervals: Vec<f64>,
    is_late: Vec<bool>,
    is_paused: Vec<bool>,
    cap_fps: Option<f64>,
    /// The tick's length, if whole ticks are drawn and do not fit the frames.
    misfit_tick_ms: Option<f64>,
}

impl<'a> Block<'a> {
    fn new(steps: &'a [Step], are_display_times: bool) -> Self {
        let mut intervals: Vec<f64> = steps.iter().map(|step| step.display_ms).collect();
        let grid = RefreshCounts::find(&intervals, are_display_times);
        let mut is_late = vec![false; steps.len()];
        let mut frame_ms = quantile(intervals.iter().copied(), 0.5);
        if let Some(grid) = &grid {
            for (at, ms) in intervals.iter_mut().enumerate() {
                *ms = grid.cleaned_ms(at, *ms, are_display_times);
                // A frame with no display time may have had a refresh of its own.
                is_late[at] = grid.counts[at] > grid.cadence * steps[at].frames as f64;
            }
            frame_ms = grid.cadence * grid.period_ms;
        }
        let cap_fps = grid.as_ref().and_then(|grid| cap::misfit_fps(steps, grid));
        let holds_whole_ticks = |span_ms: f64, tick_ms: f64| {
            let ticks = span_ms / tick_ms;
            (ticks - ticks.round().max(1.0)).abs() < MIN_SHARE
        };
        // Where each refresh has its tick, a blend would change nothing, whatever the cap.
        let misfits = |tick_ms: &f64| {
            let mut spans = grid.iter().flat_map(|grid| [grid.period_ms, cap_fps.map_or(frame_ms, |fps| 1e3 / fps)]);
            !spans.any(|span_ms| holds_whole_ticks(span_ms, *tick_ms))
        };
        let misfit_tick_ms = whole_tick_ms(steps).filter(misfits);
        let period_ms = grid.as_ref().map_or(frame_ms, |grid| grid.period_ms);
        Self {
            steps,
            grid,
            period_ms,
            intervals,
            is_late,
            is_paused: speed::mark_pauses(steps),
            cap_fps,
            misfit_tick_ms,
        }
    }

    fn stretch(&self, range: Range<usize>) -> Stretch {
        let steps = &self.steps[range.clone()];
        let last = steps[steps.len() - 1];
        let follows_on = |at: usize| {
            at == 0 || self.steps[at].at_s - self.steps[at - 1].at_s < self.steps[at - 1].wall_ms / 1e3 + 1e-6
        };
        let is_break = |at: &usize| !follows_on(*at) || *at > 0 && self.is_paused[*at] != self.is_paused[at - 1];
        let (paused, running): (Vec<usize>, Vec<usize>) = range.clone().partition(|at| self.is_paused[*at]);
        let display_ms = |part: &[usize]| part.iter().map(|at| self.steps[*at].display_ms).sum();
        Stretch {
            at_s: steps[0].at_s,
            end_s: last.at_s + last.wall_ms / 1e3,
            steps: steps.len() as u32,
            display_ms: display_ms(&running),
            animation_ms: steps.iter().map(|step| step.animation_ms).sum(),
            ticks: steps.iter().map(|step| step.ticks).sum(),
            breaks: range.clone().filter(is_break).count() as u32,
            pause: paused.first().map(|at| (self.steps[*at].at_s, display_ms(&paused))),
            symptoms: self.symptoms(range),
        }
    }

    fn symptoms(&self, range: Range<usize>) -> Symptoms {
        let count =
            |test: &dyn Fn(usize) -> bool| range.clone().filter(|at| !self.is_paused[*at] && test(*at)).count() as u32;
        let error = |at: usize| (self.steps[at].animation_ms - self.intervals[at]) / self.intervals[at];
        let steps = &self.steps[range.clone()];
        let mut symptoms = Symptoms {
            whole_tick_camera: camera::count_unblended(steps),
            rounded: camera::count_rounded(steps),
            ..Symptoms::default()
        };
        if self.misfit_tick_ms.is_some() {
            symptoms.whole_ticks = count(&|at| !self.is_late[at] && error(at).abs() > JUDDER);
        }
        if self.grid.is_none() {
            symptoms.uneven =
                count(&|at| at > 0 && is_judder(self.intervals[at] - self.intervals[at - 1], self.intervals[at]));
        } else if self.cap_fps.is_some() {
            symptoms.capped = count(&|at| self.is_late[at] || self.steps[at].frames > 1);
        } else {
            symptoms.late = count(&|at| self.is_late[at]);
            let is_on_time =
                |at: usize| self.misfit_tick_ms.is_none() && !self.is_late[near(at, self.steps.len())].contains(&true);
            symptoms.ahead = count(&|at| error(at) > JUDDER && is_on_time(at));
            symptoms.behind = count(&|at| error(at) < -JUDDER && is_on_time(at));
        }
        symptoms
    }
}

/// The length of a tick, if the game has a fixed step and draws the last tick as it is.
fn whole_tick_ms(steps: &[Step]) -> Option<f64> {
    let ticking = || steps.iter().filter(|step| step.ticks > 0);
    let tick_ms =
        ticking().map(|step| step.animation_ms).sum::<f64>() / ticking().map(|step| step.ticks as f64).sum::<f64>();
    let off_ms = ticking().map(|step| (step.animation_ms - step.ticks as f64 * tick_ms).abs());
    let rests_between = steps.iter().all(|step| step.ticks > 0 || step.animation_ms.abs() < 0.05 * tick_ms);
    // A pause changes the count of ticks only twice.
    let changes = steps.windows(2).filter(|pair| pair[0].ticks != pair[1].ticks).count();
    (quantile(off_ms, 0.95) < 0.05 * tick_ms && rests_between && changes > 2).then_some(tick_ms)
}

fn near(at: usize, length: usize) -> Range<usize> {
    at.saturating_sub(CATCH_UP_FRAMES)..length.min(at + CATCH_UP_FRAMES + 1)
}
