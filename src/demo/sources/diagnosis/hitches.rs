//! Frames that take far longer than those around them.

use super::step::{QUICK, Step, near, quantile};
use crate::demo::judge::finding::{Fault, Finding, Hitches};

/// A hitch is this many times as long as most frames, and longer by this much: one missed refresh is no hitch.
const MIN_RATIO: f64 = 2.5;
const MIN_EXTRA_MS: f64 = 15.0;
/// More long frames in a row than this are a lower frame rate.
const MAX_FRAMES: usize = 5;
/// Of more hitches than this, only the number and the longest are kept.
const MAX_KEPT: usize = 10_000;
const MAX_LISTED: usize = 5;

/// The steps that no hitch touches. Whatever else goes wrong around a hitch is the hitch's doing.
pub fn calm_steps(steps: &[Step]) -> Vec<Step> {
    let is_hitch = mark(steps);
    let usual_ms = quantile(steps.iter().map(|step| step.display_ms), 0.75);
    let mut catches_up = false;
    let is_calm = |at: &usize| {
        // Quick frames follow a hitch until the queue is full again, or a limiter is back on its schedule.
        let was_quick = *at > 0 && steps[at - 1].display_ms < QUICK * usual_ms;
        catches_up = is_hitch[*at] || catches_up && (was_quick || steps[*at].display_ms < QUICK * usual_ms);
        !catches_up && !is_hitch[near(*at, steps.len())].contains(&true)
    };
    (0..steps.len()).filter(is_calm).map(|at| steps[at]).collect()
}

/// Which of `steps` belong to a hitch.
pub fn mark(steps: &[Step]) -> Vec<bool> {
    let usual_ms = quantile(steps.iter().map(|step| step.display_ms), 0.75);
    let is_long = |step: &Step| step.display_ms > f64::max(MIN_RATIO * usual_ms, usual_ms + MIN_EXTRA_MS);
    let runs = steps.chunk_by(|a, b| is_long(a) == is_long(b));
    runs.flat_map(|run| vec![is_long(&run[0]) && run.len() <= MAX_FRAMES; run.len()]).collect()
}

#[derive(Default)]
pub struct HitchLog {
    count: u64,
    longest_ms: f64,
    /// When each began, in seconds, and how many milliseconds it took.
    kept: Vec<(f64, f64)>,
}

impl HitchLog {
    pub fn add(&mut self, at_s: f64, ms: f64) {
        self.count += 1;
        self.longest_ms = self.longest_ms.max(ms);
        if self.kept.len() < MAX_KEPT {
            self.kept.push((at_s, ms));
        }
    }

    pub fn finding(mut self) -> Option<Finding> {
        self.kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Self { count, longest_ms, kept } = self;
        let at_s = kept.first()?.0;
        let typical_ms = quantile(kept.iter().map(|(_, ms)| *ms), 0.5);
        let gaps_s = || kept.windows(2).map(|pair| pair[1].0 - pair[0].0);
        let apart_s = (count > 1).then(|| quantile(gaps_s(), 0.5));
        let times: Vec<_> = kept.iter().take(MAX_LISTED).map(|(at_s, _)| format!("{at_s:.1}")).collect();
        let symptom = match apart_s {
            None => format!("1 hitch: a frame took {longest_ms:.0} ms, at {at_s:.1} s."),
            Some(apart_s) => {
                let is_regular = count > 2 && quantile(gaps_s().map(|gap| (gap / apart_s - 1.0).abs()), 0.8) < 0.15;
                let spacing = if is_regular { "regularly" } else { "typically" };
                let more = if count > MAX_LISTED as u64 { " and later" } else { "" };
                format!(
                    "{count} hitches: frames took about {typical_ms:.0} ms, and {longest_ms:.0} ms at most. They are \
                     {spacing} {apart_s:.2} s apart, at {} s{more}.",
                    times.join(", ")
                )
            }
        };
        let hitches = Hitches { count, typical_ms, longest_ms, apart_s };
        Some(Finding { hitches: Some(hitches), ..Finding::new(Fault::Hitches, at_s, symptom) })
    }
}
