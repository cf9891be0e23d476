//! Names why frames came late, or slowly: a cap, the GPU, the CPU, or something that the file does not show.

use super::limit::Limit;
use super::periods::DisplayRate;
use super::stretch::Symptoms;
use super::symptoms::{Extent, total};
use super::tally::Tally;
use crate::demo::judge::finding::{Fault, Finding, Headroom};
use crate::demo::judge::pipeline::Pipeline;

/// Without a display's rate to miss, a limit is a fault once it holds up this many frames in a hundred.
const MIN_LIMITED_PERCENT: f64 = 10.0;
/// Nobody minds what limits even frames that come this fast and do not queue.
const FAST_ENOUGH_MS: f64 = 1e3 / 58.0;
/// A frame that takes this many frames' time to reach the screen has waited for the one before.
const QUEUED_FRAMES: f64 = 1.5;
/// For this long a game may be held to a lower rate on purpose.
const LONG_RUN_S: f64 = 1.0;

pub struct Lateness<'a> {
    pub tally: &'a Tally,
    pub rate: Option<DisplayRate>,
    pub pipeline: &'a Pipeline,
    /// Whether frames with no display's rate often differ from one to the next.
    pub is_uneven: bool,
    pub lacks_vsync: bool,
}

impl Lateness<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let late = self.of_late_frames();
        let limited = [Limit::Gpu, Limit::Cpu].into_iter().filter_map(|limit| self.of_limited_frames(limit));
        let limited: Vec<_> = limited.filter(|found| late.iter().all(|other| other.fault != found.fault)).collect();
        [late, limited].concat()
    }

    /// Each block judges for itself, and some misjudge. The commonest cause gets all the late frames, unless the GPU
    /// and the CPU each have a good share.
    fn of_late_frames(&self) -> Vec<Finding> {
        let stretches = &self.tally.stretches;
        let all: fn(&Symptoms) -> u32 =
            |symptoms| symptoms.capped + symptoms.late + symptoms.late_by_gpu + symptoms.late_by_cpu;
        let Some(extent) = Extent::of(stretches, all) else { return Vec::new() };
        let capped = total(stretches, |symptoms| symptoms.capped);
        let unexplained = total(stretches, |symptoms| symptoms.late);
        let by_limit = [
            (Limit::Gpu, total(stretches, |symptoms| symptoms.late_by_gpu)),
            (Limit::Cpu, total(stretches, |symptoms| symptoms.late_by_cpu)),
        ];
        let by_work = by_limit[0].1 + by_limit[1].1;
        if by_work > capped.max(unexplained) {
            let limits = by_limit.into_iter().filter(|(_, frames)| 4 * frames > by_work);
            return limits.filter_map(|(limit, _)| self.bound(limit, &extent, true)).collect();
        }
        vec![if capped >= unexplained { self.cap(&extent) } else { self.missed(&extent) }]
    }

    fn of_limited_frames(&self, limit: Limit) -> Option<Finding> {
        let count: fn(&Symptoms) -> u32 = match limit {
            Limit::Gpu => |symptoms| symptoms.gpu_limited,
            Limit::Cpu => |symptoms| symptoms.cpu_limited,
        };
        let extent = Extent::of(&self.tally.stretches, count).filter(|extent| extent.percent > MIN_LIMITED_PERCENT)?;
        let frame_ms = self.tally.costs[limit as usize].headroom(false)?.budget_ms;
        // Something limits every loop that has no vsync.
        let is_ragged = self.is_uneven && !self.lacks_vsync;
        let may_queue = limit == Limit::Gpu && self.pipeline.latency_ms.is_none_or(|ms| ms > QUEUED_FRAMES * frame_ms);
        (frame_ms > FAST_ENOUGH_MS || is_ragged || may_queue).then(|| self.bound(limit, &extent, false))?
    }

    fn count_late(&self, extent: &Extent) -> String {
        match self.rate {
            Some(DisplayRate { hz, cadence, late, frames, .. }) if late > 0 => {
                let percent = 100.0 * late as f64 / frames as f64;
                format!(
                    "{late} of {frames} frames ({percent:.1}%) last {} refreshes or more at {hz:.1} Hz",
                    cadence + 1
                )
            }
            _ => format!("{:.1}% of its frames come a refresh or more late", extent.percent),
        }
    }

    fn spacing_s(&self) -> Option<f64> {
        let (seconds, steps) = self.tally.late_spacing;
        (2 * steps > self.tally.periods.iter().map(|period| period.steps).sum()).then_some(seconds)
    }

    fn cap(&self, extent: &Extent) -> Finding {
        let (fps, hz) = self.tally.cap_rates;
        let effect = match fps > hz {
            true => format!("{:.1}% of its frames push another out", extent.percent),
            false => self.count_late(extent),
        };
        let finding =
            extent.finding(Fault::FrameCap, format!("Something holds it to {fps:.1} FPS on {hz:.1} Hz, so {effect}"));
        let other_cause = match self.spacing_s() {
            Some(seconds) => {
                format!("A frame doubles exactly every {seconds:.2} s, as with a cap, or a task on a timer")
            }
            None => "A cap or a sleep does that, and so does work of a steady cost".into(),
        };
        with_sentence(finding, &format!("{other_cause}: lift the cap, and see whether that changes."))
    }

    fn missed(&self, extent: &Extent) -> Finding {
        let finding = extent.finding(Fault::MissedRefreshes, self.count_late(extent));
        let other_cause = match (self.spacing_s(), self.tally.longest_late_s) {
            (Some(seconds), _) => format!("They come every {seconds:.2} s, as with a task on a timer, or a cap"),
            (None, seconds) if seconds > LONG_RUN_S => {
                format!("For {seconds:.1} s on end all do, as with heavy work, or a cap")
            }
            _ => return finding,
        };
        with_sentence(finding, &format!("{other_cause}: lift any cap, and see whether that changes."))
    }

    fn bound(&self, limit: Limit, extent: &Extent, are_late: bool) -> Option<Finding> {
        let headroom = self.tally.costs[limit as usize].headroom(are_late)?;
        let (fault, name) = match limit {
            Limit::Gpu => (Fault::GpuBound, "GPU"),
            Limit::Cpu => (Fault::CpuBound, "CPU"),
        };
        let effect = match are_late {
            true => self.count_late(extent),
            false => format!("The {name} sets the pace of {:.0}% of its frames", extent.percent),
        };
        let mut finding = with_sentence(extent.finding(fault, effect), &describe_headroom(limit, &headroom));
        if let Some((latency_ms, queue_ms)) = self.pipeline.latency_ms.zip(self.pipeline.queue_ms) {
            let sentence =
                format!("A frame takes {latency_ms:.0} ms from start to screen, {queue_ms:.0} of them in a queue.");
            finding = with_sentence(finding, &sentence);
        }
        if limit == Limit::Cpu {
            finding = with_sentence(
                finding,
                "A sleep or a wait before the present counts as CPU time: a profiler tells them apart.",
            );
        }
        Some(Finding { headroom: Some(headroom), ..finding })
    }
}

fn with_sentence(finding: Finding, sentence: &str) -> Finding {
    Finding { symptom: format!("{} {sentence}", finding.symptom), ..finding }
}

fn describe_headroom(limit: Limit, headroom: &Headroom) -> String {
    let describe = |name: &str, ms: Option<f64>| {
        let (ms, spare_ms) = ms.map(|ms| (ms, headroom.budget_ms - ms))?;
        Some(match spare_ms < -0.05 {
            true => format!("the {name} takes {ms:.1} ms, which is {:.1} too long", -spare_ms),
            false => format!("the {name} takes {ms:.1} ms, with {:.1} to spare", spare_ms.abs()),
        })
    };
    let mut parts = [describe("GPU", headroom.gpu_ms), describe("CPU", headroom.cpu_ms)];
    if limit == Limit::Cpu {
        parts.reverse();
    }
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let follows_gpu = limit == Limit::Gpu && headroom.cpu_ms > headroom.gpu_ms.map(|ms| 0.85 * ms);
    let waits = if follows_gpu { ", though that may be its wait for the GPU" } else { "" };
    format!("Such a frame has {:.1} ms: {}{waits}.", headroom.budget_ms, parts.join("; "))
}
