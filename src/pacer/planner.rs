//! Turns a chosen frame time into the three moments of a frame: its start, its present and its picture.

use super::costs::Cost;
use super::deadline::Deadline;
use super::display::Refreshes;
use super::record::{Plan, Record};
use super::units::{MILLISECOND, Nanos};

/// A frame that is held for a variable display, or for a cap, is planned to be ready this long before its present.
const MARGIN: Nanos = MILLISECOND;

/// When frames start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// As soon as the frame before is presented, so that a cheap frame leaves time for a dear one.
    Early,
    /// In time to be presented at the earliest moment.
    InTime,
    /// In time to be presented at the last.
    Late,
}

/// How frames are paced for now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Planner {
    pub frame_time: Nanos,
    /// `None` with variable refresh.
    pub refreshes: Option<u32>,
    pub start: Start,
    /// How long before its present a frame must start, to be sure of it.
    pub head_start: Nanos,
    /// How long before their refresh frames may be presented, if they then wait their turn in a queue.
    pub queue: Nanos,
    pub typical: Cost,
}

impl Planner {
    /// Plans a frame for a fixed display, after the `earlier` ones, oldest first. It begins no sooner than `now`.
    pub fn on_refreshes<'a>(
        &self,
        earlier: impl Iterator<Item = &'a Record>,
        refreshes: Refreshes,
        deadline: &Deadline,
        now: Nanos,
    ) -> Plan {
        let reachable = |presented: Nanos| refreshes.first_from(presented + deadline.least_notice());
        let mut last_seen = None;
        for frame in earlier {
            let planned = frame.plan.map_or(f64::MIN, |plan| plan.seen_at);
            let queued = last_seen.map_or(f64::MIN, |seen| seen + refreshes.period);
            let presented = frame.presented.or(frame.released).unwrap_or(frame.begun + self.typical.total);
            let seen = frame.shown.unwrap_or_else(|| queued.max(reachable(presented)));
            last_seen = Some(refreshes.nearest(seen.max(planned)));
        }
        let last_seen = last_seen.unwrap_or_else(|| refreshes.nearest(now));
        let in_turn = refreshes.nearest(last_seen + self.frame_time);
        let seen_at = in_turn.max(reachable(now + self.typical.total));

        let most_notice = deadline.most_notice(refreshes.period).max(self.queue);
        let start = match self.start {
            Start::Late => (in_turn - deadline.aim() - self.head_start).max(self.earliest(in_turn - most_notice)),
            _ => self.start_for(in_turn - most_notice),
        };
        self.plan(start, seen_at - most_notice, seen_at, seen_at - last_seen)
    }

    /// Plans a frame for a display that shows it when it comes, after the frame `before`.
    pub fn following(&self, before: Option<&Record>, deadline: &Deadline, now: Nanos) -> Plan {
        let last_release = before.map_or(now, |before| {
            let planned = before.plan.map_or(f64::MIN, |plan| plan.release);
            before.released.unwrap_or_else(|| planned.max(before.begun + self.typical.total))
        });
        let in_turn = last_release + self.frame_time;
        let release = in_turn.max(now + self.typical.total);
        self.plan(self.start_for(in_turn), release, release + deadline.delay(), release - last_release)
    }

    fn start_for(&self, release: Nanos) -> Nanos {
        match self.start {
            Start::Early => self.earliest(release),
            Start::InTime | Start::Late => (release - self.head_start - MARGIN).max(self.earliest(release)),
        }
    }

    /// When the frame before is presented, or sooner by as much as two threads overlap.
    fn earliest(&self, release: Nanos) -> Nanos {
        release - self.frame_time - (self.typical.total - self.typical.slowest_stage)
    }

    fn plan(&self, start: Nanos, release: Nanos, seen_at: Nanos, gap: Nanos) -> Plan {
        let Self { frame_time, refreshes, .. } = *self;
        Plan { start, release, seen_at, gap, frame_time, refreshes, starts_late: self.start == Start::Late }
    }
}
