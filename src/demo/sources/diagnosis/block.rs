//! Puts each juddering frame in a block of frames down to its cause.

use std::ops::Range;

use super::display_rates::{self, LEAST_USUAL_HZ};
use super::grid::RefreshCounts;
use super::limit::{self, Blame, Costs, Limit};
use super::rhythm::{self, Rhythm};
use super::step::{Step, near, quantile};
use super::stretch::{Stretch, Symptoms};
use super::{camera, cap, speed};
use crate::demo::judge::metrics::{JUDDER, is_judder};

/// A symptom that touches a smaller share of the frames is no fault.
pub const MIN_SHARE: f64 = 0.005;
/// A stretch is at least this long, in time and in frames.
const STRETCH_S: f64 = 0.5;
const STRETCH_STEPS: usize = 16;
/// The display that a game with vsync is taken to have, if its frames come slower than any display's.
const USUAL_PERIOD_MS: f64 = 1e3 / 60.0;

pub struct Block<'a> {
    steps: &'a [Step],
    pub grid: Option<RefreshCounts>,
    /// False if display times stray from the grid, as those of a real display do not.
    pub is_exact: bool,
    pub rhythm: Option<Rhythm>,
    /// The grid's, or else the usual time between frames.
    pub period_ms: f64,
    /// Each step's time on the screen.
    intervals: Vec<f64>,
    pub is_late: Vec<bool>,
    is_paused: Vec<bool>,
    pub cap_fps: Option<f64>,
    /// The tick's length, if whole ticks are drawn and do not fit the frames.
    pub misfit_tick_ms: Option<f64>,
}

impl<'a> Block<'a> {
    /// `last_period_ms` is that of the display that earlier frames kept to.
    pub fn new(steps: &'a [Step], are_display_times: bool, last_period_ms: Option<f64>) -> Self {
        let mut intervals: Vec<f64> = steps.iter().map(|step| step.display_ms).collect();
        let rhythm = (!are_display_times).then(|| rhythm::find(&intervals)).flatten();
        let grid = rhythm
            .is_none_or(Rhythm::may_be_on_display)
            .then(|| RefreshCounts::find(&intervals, are_display_times))
            .flatten();
        let grid = grid.map(|grid| as_asked_for(grid, steps, last_period_ms));
        let is_exact = !are_display_times || grid.as_ref().is_some_and(|grid| grid.is_exact(&intervals));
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
        let is_paused = speed::mark_pauses(steps);
        Self { steps, grid, is_exact, rhythm, period_ms, intervals, is_late, is_paused, cap_fps, misfit_tick_ms }
    }

    /// Adds what the frames that the GPU or the CPU held up cost to `costs`, in that order.
    pub fn stretches(&self, costs: &mut [Costs; 2]) -> Vec<Stretch> {
        let steps = self.steps;
        let blame = self.grid.as_ref().map(|grid| Blame::new(steps, grid));
        let is_metered = limit::is_cpu_saturated(steps) && cap::is_metered(steps);
        let mut stretches = Vec::new();
        let mut start = 0;
        for end in 1..=steps.len() {
            let is_full = end - start >= STRETCH_STEPS && steps[end - 1].at_s - steps[start].at_s >= STRETCH_S;
            if end == steps.len() || is_full && steps.len() - end >= STRETCH_STEPS {
                let mut stretch = self.stretch(start..end);
                self.add_limits(&mut stretch.symptoms, start..end, (blame.as_ref(), is_metered), costs);
                stretches.push(stretch);
                start = end;
            }
        }
        stretches
    }

    /// Puts late frames down to the GPU or the CPU, and counts the frames whose pace one of them set.
    fn add_limits(
        &self,
        symptoms: &mut Symptoms,
        range: Range<usize>,
        (blame, is_metered): (Option<&Blame<'_>>, bool),
        costs: &mut [Costs; 2],
    ) {
        let steps = &self.steps[range.clone()];
        let budget_ms = self.grid.as_ref().map(|grid| grid.cadence * grid.period_ms);
        // Frames of a steady cost make a grid of their own.
        let is_on_display = self.grid.is_some()
            && (self.is_late.contains(&true) && self.is_exact
                || display_rates::may_be_common(1e3 / self.period_ms, self.steps.len()));
        let is_gpu_saturated = limit::is_gpu_saturated(steps);
        if !is_on_display {
            let limit = match is_gpu_saturated {
                true => Some((Limit::Gpu, &mut symptoms.gpu_limited)),
                false => {
                    (!is_metered && limit::is_cpu_saturated(steps)).then_some((Limit::Cpu, &mut symptoms.cpu_limited))
                }
            };
            let Some((limit, count)) = limit else { return };
            *count = steps.len() as u32;
            steps.iter().for_each(|step| costs[limit as usize].add(step, None));
            (symptoms.ahead, symptoms.behind) = (0, 0);
        } else if self.cap_fps.is_none() {
            for at in range.filter(|at| self.is_late[*at] && !self.is_paused[*at]) {
                let timed = blame.and_then(|blame| blame.of_late_frame(at));
                let Some((limit, step)) = is_gpu_saturated.then_some((Limit::Gpu, &self.steps[at])).or(timed) else {
                    continue;
                };
                symptoms.late -= 1;
                *if limit == Limit::Gpu { &mut symptoms.late_by_gpu } else { &mut symptoms.late_by_cpu } += 1;
                costs[limit as usize].add(step, budget_ms);
            }
            // Readings then follow the work, and a frame that is on time is so by luck.
            if symptoms.late_by_gpu + symptoms.late_by_cpu > 0 && (is_gpu_saturated || limit::is_cpu_saturated(steps)) {
                (symptoms.ahead, symptoms.behind) = (0, 0);
            }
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
            end_s: last.end_s(),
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
            // Around a frame that is dropped, the readings judder because of that.
            let is_upset =
                |at: usize| self.is_late[at] || self.steps[at].frames > 1 && !self.steps[at].is_animation_logged;
            let is_on_time = |at: usize| self.misfit_tick_ms.is_none() && !near(at, self.steps.len()).any(is_upset);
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

/// Even frames hide the refreshes between them. The sync interval and the work can show those, and the real aim.
fn as_asked_for(mut grid: RefreshCounts, steps: &[Step], last_period_ms: Option<f64>) -> RefreshCounts {
    let asked = quantile(steps.iter().map(|step| step.present.sync_interval.map_or(0.0, f64::from)), 0.5);
    if asked > grid.cadence && grid.cadence == 1.0 {
        grid.subdivide(asked);
    }
    let is_too_slow = asked == 1.0 && 1e3 / grid.period_ms < LEAST_USUAL_HZ;
    let faster_ms = last_period_ms.or(is_too_slow.then_some(USUAL_PERIOD_MS)).unwrap_or(grid.period_ms);
    let times = (grid.period_ms / faster_ms).round();
    let is_multiple = times > 1.0 && (grid.period_ms / faster_ms / times - 1.0).abs() < 0.005;
    if is_multiple && limit::overruns(steps, (times - 1.0) * faster_ms) {
        grid.subdivide(times);
    }
    if asked >= 1.0 && grid.cadence > asked && limit::overruns(steps, (grid.cadence - 1.0) * grid.period_ms) {
        grid.cadence = asked;
    }
    grid
}
