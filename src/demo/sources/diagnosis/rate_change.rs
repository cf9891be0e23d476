//! Finds where frames change from one rate to another, so that each part is judged against its own.

use std::ops::Range;

use super::display_rates::{self, FAR_APART, LEAST_USUAL_HZ, POSSIBLE_HZ};
use super::grid::RefreshCounts;
use super::step::{Step, typical_ms};
use super::{hitches, limit};

/// The usual frame time is taken over this many frames.
const CHUNK: usize = 16;
/// A part of a run has this many chunks at least.
const MIN_CHUNKS: usize = 4;
/// The nearest rates that displays change between, 144 and 165 Hz, differ by twice this.
const SAME_LEVEL: f64 = 0.07;
/// A rate is a part's own once it has held for this long, or for this many frames. Any less is a run of late frames.
const LASTING_MS: f64 = 1400.0;
const LASTING_STEPS: usize = 288;

/// A run of frames, and whether their usual time holds steady.
struct Part {
    steps: Range<usize>,
    is_level: bool,
}

/// The first step at another rate, if the rate changes.
pub fn find(steps: &[Step], are_display_times: bool) -> Option<usize> {
    let intervals: Vec<f64> = steps.iter().map(|step| step.display_ms).collect();
    let levels = chunk_levels(&intervals);
    let between_rates = parts(&intervals, &levels).windows(2).find_map(|pair| {
        let both = pair[0].steps.start..pair[1].steps.end;
        let levels = [0, 1].map(|side| typical_ms(&intervals[pair[side].steps.clone()]));
        let at = both.start + turning_point(&intervals[both.clone()], levels);
        let sides = [&steps[both.start..at], &steps[at..both.end]];
        let are_level = [pair[0].is_level, pair[1].is_level];
        (!are_same(levels[0], levels[1]) && is_change(sides, are_level, are_display_times)).then_some(at)
    });
    between_rates.into_iter().chain(edge_of_free_run(&intervals, &levels)).min()
}

/// Where frames begin, or cease, to come faster than any display takes them. That needs no steady rate beside it.
fn edge_of_free_run(intervals: &[f64], levels: &[f64]) -> Option<usize> {
    let free_ms = 1e3 / POSSIBLE_HZ.end();
    let is_edge =
        |free: &[f64], held: &[f64]| free.iter().all(|ms| *ms < free_ms) && held.iter().all(|ms| *ms > 2.0 * free_ms);
    // The chunk in the middle holds the change.
    let (index, around) = levels
        .windows(5)
        .enumerate()
        .find(|(_, around)| is_edge(&around[..2], &around[3..]) || is_edge(&around[3..], &around[..2]))?;
    let start = index * CHUNK;
    Some(start + turning_point(&intervals[start..start + 5 * CHUNK], [around[0], around[4]]))
}

fn are_same(a_ms: f64, b_ms: f64) -> bool {
    (a_ms - b_ms).abs() <= SAME_LEVEL * a_ms.max(b_ms)
}

fn chunk_levels(intervals: &[f64]) -> Vec<f64> {
    // Times in whole milliseconds have a coarse median, so the chunk's middle half is averaged.
    let level = |chunk: &[f64; CHUNK]| {
        let mut pairs: [f64; CHUNK - 1] = std::array::from_fn(|at| (chunk[at] + chunk[at + 1]) / 2.0);
        pairs.sort_by(f64::total_cmp);
        pairs[CHUNK / 4..CHUNK * 3 / 4].iter().sum::<f64>() / (CHUNK / 2) as f64
    };
    intervals.as_chunks().0.iter().map(level).collect()
}

fn parts(intervals: &[f64], levels: &[f64]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    let mut start = 0;
    for run in levels.chunk_by(|a, b| are_same(*a, *b)) {
        let part = Part { steps: start..start + run.len() * CHUNK, is_level: run.len() >= MIN_CHUNKS };
        start = part.steps.end;
        match parts.last_mut() {
            Some(last) if !last.is_level && !part.is_level => last.steps.end = start,
            _ => parts.push(part),
        }
    }
    // A hitch, or the change itself, disturbs a chunk or two.
    parts.retain(|part| part.steps.len() >= MIN_CHUNKS * CHUNK);
    parts.dedup_by(|next, last| {
        let [a_ms, b_ms] = [&*last, &*next].map(|part| typical_ms(&intervals[part.steps.clone()]));
        let goes_on = last.is_level && next.is_level && are_same(a_ms, b_ms);
        if goes_on {
            last.steps.end = next.steps.end;
        }
        goes_on
    });
    parts
}

/// Where the intervals turn from being nearer to the first of the `levels` to being nearer to the second.
fn turning_point(intervals: &[f64], levels: [f64; 2]) -> usize {
    let mut lead = 0;
    let leads = intervals.iter().map(|ms| {
        lead += if (ms - levels[0]).abs() < (ms - levels[1]).abs() { 1 } else { -1 };
        lead
    });
    leads.zip(1..).max_by_key(|(lead, _)| *lead).map_or(0, |(_, at)| at)
}

/// Each side has to keep a steady rate, or else one has to keep to a display that the other does not fit.
fn is_change(sides: [&[Step]; 2], are_level: [bool; 2], are_display_times: bool) -> bool {
    if sides.iter().any(|side| side.len() < 3 * CHUNK) {
        return false;
    }
    let steady_hz = |side: usize| {
        let steps = sides[side];
        let lasts = steps.len() >= LASTING_STEPS || steps.iter().map(|step| step.display_ms).sum::<f64>() >= LASTING_MS;
        // The chunks at either end may hold frames of another part.
        let inner = (are_level[side] && lasts).then(|| calm_intervals(&steps[CHUNK / 2..steps.len() - CHUNK / 2]))?;
        let grid = RefreshCounts::find(&inner, are_display_times).filter(|grid| grid.cadence == 1.0)?;
        let is_even = grid.counts.iter().filter(|count| **count > 1.0).count() * 5 < grid.counts.len();
        let hz = 1e3 / grid.period_ms;
        is_even.then_some(hz)
    };
    let rates = [0, 1].map(steady_hz);
    let is_display = |hz: &f64| *hz > LEAST_USUAL_HZ && display_rates::is_common(*hz, display_rates::TOLERANCE);
    match rates.map(|hz| hz.filter(is_display)) {
        [None, None] => rates[0].zip(rates[1]).is_some_and(|(a, b)| a.max(b) > FAR_APART * a.min(b)),
        [Some(first), Some(second)] => {
            let (slower, faster_hz) = if first < second { (sides[0], second) } else { (sides[1], first) };
            !limit::overruns(slower, 1e3 / faster_hz)
        }
        [Some(hz), None] => !fits_display(sides[1], hz),
        [None, Some(hz)] => !fits_display(sides[0], hz),
    }
}

fn calm_intervals(steps: &[Step]) -> Vec<f64> {
    hitches::calm_steps(steps).iter().map(|step| step.display_ms).collect()
}

/// Whether these frames last whole refreshes of a display of `hz`, or of one of which that is an even share.
fn fits_display(steps: &[Step], hz: f64) -> bool {
    let intervals = calm_intervals(steps);
    let rates = [1.0, 2.0, 3.0].into_iter().map(|times| times * hz);
    rates.filter(|rate| display_rates::is_common(*rate, display_rates::TOLERANCE)).any(|rate| {
        let refreshes = intervals.iter().map(|ms| ms * rate / 1e3);
        let whole: Vec<f64> = refreshes.filter(|count| (count - count.round().max(1.0)).abs() < 0.25).collect();
        let misfit = whole.iter().sum::<f64>() / whole.iter().map(|count| count.round()).sum::<f64>() - 1.0;
        whole.len() * 5 >= intervals.len() * 4 && misfit.abs() < 0.01
    })
}
