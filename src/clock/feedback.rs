//! Prediction from the times at which earlier frames were shown.
//!
//! On a refresh grid, a frame is seen at the later of two refreshes: the one after those of the frames in flight,
//! and the one that its own reading can reach. Off the grid, it follows the wall clock, raw or smoothed.

use super::grid::{Placement, RefreshGrid};
use super::latency::Latency;
use super::math::{follow, round};
use super::stats::ClockStats;
use super::{Past, Prediction};
use crate::Timestamp;

/// Averages here remember about twenty frames.
const WEIGHT: f64 = 0.05;
/// The other clock must be this much better than the one in use, or noise would flip between equals.
const HYSTERESIS: f64 = 0.8;
/// For this many frames after a discard, frames are taken to come faster than the display shows them.
const DISCARD_MEMORY: u64 = 128;
/// Stamps that skip frames this often, and call none discarded, are not about the display that paces the frames.
const MAX_SKIPPED: f64 = 0.2;

/// What was known of a frame's refresh when it began, as leads from its reading.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leads {
    /// The refresh after those of the frames in flight.
    queued: f64,
    /// The refresh that the typical latency leads to.
    typical: f64,
    chosen: f64,
}

#[derive(Clone, Copy, Debug)]
struct Shown {
    frame: u64,
    at: Timestamp,
    past: Past,
}

impl Shown {
    fn latency(&self) -> f64 {
        self.at.nanos_after(self.past.reading)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Feedback {
    grid: RefreshGrid,
    latency: Latency,
    /// How many refreshes of the typical latency are spent waiting in a queue, which a late frame skips.
    slack: f64,
    last: Option<Shown>,
    first_latency: Option<f64>,
    last_discarded: Option<u64>,
    skipped: f64,
    /// The recent errors of the raw and the smoothed wall clock, and whether the second is followed.
    wall_errors: [f64; 2],
    smooths: bool,
}

impl Feedback {
    pub fn discarded(&mut self, frame: u64) {
        self.last_discarded = self.last_discarded.max(Some(frame));
    }

    /// Whether `frame` comes after the last one that was shown.
    pub fn is_newer(&self, frame: u64) -> bool {
        self.last.is_none_or(|last| frame > last.frame)
    }

    pub fn shown(&mut self, frame: u64, at: Timestamp, past: Past, stats: &mut ClockStats) {
        let shown = Shown { frame, at, past };
        stats.shown += 1;
        stats.latency = Some(at.since(past.reading));
        self.first_latency.get_or_insert(shown.latency());
        if self.grid.add(at) == Placement::OnNewGrid {
            (self.latency, self.slack) = (Latency::default(), 0.0);
        } else {
            self.learn_slack(&shown);
        }
        if let Some(line) = self.grid.line() {
            self.latency.learn(line.snap(past.reading, shown.latency()), line.period());
        }
        if let Some(before) = self.last.replace(shown) {
            follow(&mut self.skipped, f64::from(frame - before.frame > 1), WEIGHT);
            self.score_wall_clocks(&before, &shown);
            let interval = at.since(before.at);
            stats.judders += u64::from((past.game_time - before.past.game_time).abs_diff(interval) > interval / 10);
            if let Some(period) = self.grid.period() {
                let meant = past.planned.zip(before.past.planned).map_or(period, |(now, then)| now.since(then));
                stats.missed_refreshes += round(interval.saturating_sub(meant).div_duration_f64(period)) as u64;
            }
        }
    }

    fn learn_slack(&mut self, shown: &Shown) {
        let Some((leads, line)) = shown.past.leads.zip(self.grid.line()) else { return };
        let saved = round((leads.typical - shown.latency()) / line.period());
        if saved > 0.0 {
            self.slack = self.slack.max(saved);
        } else if leads.typical - leads.chosen > line.period() / 2.0 {
            self.slack = 0.0;
        }
    }

    fn score_wall_clocks(&mut self, before: &Shown, shown: &Shown) {
        let raw = before.latency() - shown.latency();
        let errors = [raw, raw + shown.past.smoothing - before.past.smoothing];
        for (average, error) in self.wall_errors.iter_mut().zip(errors) {
            follow(average, error.abs(), WEIGHT);
        }
        let [in_use, other] = [self.smooths, !self.smooths].map(|smooths| self.wall_errors[usize::from(smooths)]);
        self.smooths ^= other < HYSTERESIS * in_use;
    }

    pub fn grid(&self) -> &RefreshGrid {
        &self.grid
    }

    /// Whether the stamps account for the frames.
    pub fn is_credible(&self, frame: u64) -> bool {
        self.skipped < MAX_SKIPPED || !self.is_paced(frame)
    }

    /// By how much frames take longer to reach the screen than the first did.
    pub fn latency_growth(&self) -> f64 {
        self.last.zip(self.first_latency).map_or(0.0, |(last, first)| last.latency() - first)
    }

    /// Whether every frame gets a refresh of its own.
    fn is_paced(&self, frame: u64) -> bool {
        self.last_discarded.is_none_or(|discarded| frame - discarded > DISCARD_MEMORY)
    }

    pub fn leads(&self, frame: u64, now: Timestamp) -> Option<Leads> {
        let (line, last) = (self.grid.line()?, self.last?);
        let queued = line.snap(now, last.at.nanos_after(now) + (frame - last.frame) as f64 * line.period());
        self.choose(queued, now, self.is_paced(frame))
    }

    fn choose(&self, queued: f64, reading: Timestamp, paced: bool) -> Option<Leads> {
        let line = self.grid.line()?;
        let typical = self.latency.predict(reading, line, paced)?;
        // Frames that overtake each other do not queue.
        let chosen = if paced { queued.max(typical - self.slack * line.period()) } else { typical };
        Some(Leads { queued, typical, chosen })
    }

    pub fn predict(&self, frame: u64, present: &Past, past: &Past) -> Prediction {
        let elapsed = present.reading.nanos_after(past.reading);
        let last_latency = self.last.map_or(0.0, |last| last.latency());
        let Some((Leads { chosen: lead, .. }, line)) = present.leads.zip(self.grid.line()) else {
            let smoothing = if self.smooths { present.smoothing - past.smoothing } else { 0.0 };
            return Prediction { lead: last_latency, delta: elapsed + smoothing, least_delta: 0.0 };
        };
        let whole_refreshes =
            |previous: Leads| round((elapsed + lead - previous.chosen) / line.period()) * line.period();
        let paced = self.is_paced(frame);
        // The previous frame is placed again, so that what has been learnt since is no step. Unpaced frames
        // often lie at the edge between two refreshes, where that would count one twice.
        let queued = past.leads.map_or(0.0, |then| then.queued);
        let previous = if paced { self.choose(queued, past.reading, true) } else { past.leads };
        let delta = previous.map_or(elapsed + lead - last_latency, whole_refreshes);
        Prediction { lead, delta, least_delta: if paced { line.period() } else { 0.0 } }
    }
}
