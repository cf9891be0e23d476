//! Follows the frames that are on their way to the screen, and gives the next its start, its present and its picture.

use super::costs::Forecast;
use super::deadline::{CLEARANCE, Deadline, MARGIN};
use super::rates::Rates;
use crate::clock::history::{Fate, Plan, Record, Start};
use crate::clock::math::{Nanos, instant};

/// No swap chain holds more frames than this.
const DEEPEST_QUEUE: f64 = 4.0;

/// When a frame passed each stage, as far as is known, and else when it should.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub drawn: Nanos,
    /// When its present was called.
    pub released: Nanos,
    pub seen: Nanos,
}

impl Progress {
    pub fn ready(self) -> Nanos {
        self.drawn.max(self.released)
    }
}

/// How frames are paced for now.
#[derive(Clone, Copy, Debug)]
pub struct Tactic {
    pub frame_time: Nanos,
    pub timing: Start,
    /// Whether presents wait for their turn. At the full rate the swap chain sees to that, and keeps all its depth.
    pub holds: bool,
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub rates: Rates,
    pub deadline: &'a Deadline,
    pub forecast: Forecast,
}

impl Planner<'_> {
    /// The progress of `frame`, which comes after `before`.
    pub fn follow(&self, before: Progress, frame: &Record) -> Progress {
        let typical = self.forecast.typical;
        let work = &frame.work;
        let submitted = work.submitted.unwrap_or((frame.begun() + typical.overlap).max(before.released) + typical.cpu);
        let held_until = frame.plan.and_then(|plan| plan.release).unwrap_or(0.0);
        let released = submitted.max(held_until).min(work.presented.unwrap_or(f64::MAX));
        let drawn = submitted.max(before.drawn) + work.gpu.unwrap_or(typical.gpu);
        let ready = drawn.max(released);
        let seen = match (frame.fate, self.rates) {
            (Fate::Shown(at), Rates::Fixed(refreshes)) => refreshes.nearest(instant(at)),
            (Fate::Shown(at), Rates::Variable { .. }) => instant(at),
            (Fate::Dropped, _) => frame.plan.map_or(before.seen, |plan| plan.seen_at),
            (Fate::Unknown, Rates::Fixed(refreshes)) => {
                let reached = refreshes.first_from(ready + self.least_notice(frame.plan.map(|plan| plan.timing)));
                // A present may return only when its frame is shown, but no later.
                let returned = refreshes.first_from(work.presented.unwrap_or(0.0) - MARGIN);
                let queued = refreshes.nearest(before.seen + refreshes.period);
                let planned = frame.plan.filter(|_| released >= held_until).map_or(0.0, |plan| plan.seen_at);
                planned.max(reached).max(returned).max(queued.min(reached + DEEPEST_QUEUE * refreshes.period))
            }
            (Fate::Unknown, Rates::Variable { .. }) => ready + self.deadline.delay(),
        };
        // Times that a GPU reports too long must not add up.
        let latest = submitted + DEEPEST_QUEUE * typical.gpu.max(work.gpu.unwrap_or(0.0));
        Progress { drawn: drawn.min(seen).min(latest), released, seen }
    }

    /// Puts the first planned frame off until it has all the time that later ones get, and the GPU has caught up.
    pub fn make_way(&self, tactic: Tactic, before: Progress, now: Nanos) -> Progress {
        let before = Progress { released: before.ready(), ..before };
        let delay = (now - self.plan(tactic, before, now).start - MARGIN).max(0.0);
        match self.rates {
            Rates::Fixed(refreshes) => {
                Progress { seen: refreshes.first_from(before.seen + delay - CLEARANCE), ..before }
            }
            Rates::Variable { .. } => Progress { released: before.released + delay, ..before },
        }
    }

    /// Plans the frame after `before`, which begins no sooner than `now`.
    pub fn plan(&self, tactic: Tactic, before: Progress, now: Nanos) -> Plan {
        let Tactic { frame_time, timing, holds } = tactic;
        let Forecast { typical, head_start } = self.forecast;
        let submitted = (now + typical.overlap).max(before.released) + typical.cpu;
        let (in_turn, seen_at, gap, notice) = match self.rates {
            Rates::Fixed(refreshes) => {
                let in_turn = refreshes.nearest(before.seen + frame_time);
                let drawn = submitted.max(before.drawn) + typical.gpu;
                let seen_at = in_turn.max(refreshes.first_from(drawn + self.least_notice(Some(timing))));
                (
                    in_turn,
                    seen_at,
                    seen_at - refreshes.nearest(before.seen),
                    self.deadline.most_notice(refreshes.period),
                )
            }
            Rates::Variable { .. } => {
                let delay = self.deadline.delay();
                let in_turn = before.released + frame_time;
                let release = in_turn.max(submitted);
                (in_turn + delay, release + delay, release - before.released, delay)
            }
        };
        let earliest = in_turn - notice - frame_time - typical.overlap;
        let start = match timing {
            Start::Early if !holds => earliest - DEEPEST_QUEUE * frame_time,
            Start::Early => earliest,
            Start::InTime => earliest.max(in_turn - notice - head_start - MARGIN),
            Start::Late => earliest.max(in_turn - self.deadline.aim() - head_start),
        };
        let release =
            holds.then_some(seen_at - if timing == Start::Late { notice.max(self.deadline.aim()) } else { notice });
        Plan { start, release, seen_at, gap, frame_time, refreshes: self.rates.refreshes_in(frame_time), timing }
    }

    /// What a frame is taken to need, such that a held one reaches the refresh that it is held for and no earlier one.
    pub fn least_notice(&self, timing: Option<Start>) -> Nanos {
        let period = self.rates.shortest();
        match timing {
            Some(Start::Late) => self.deadline.least_notice(),
            _ => self.deadline.most_notice(period) - period + CLEARANCE,
        }
    }
}
