//! The pacer behind its public face: keeps the frames' records, learns from each, and decides for the next.

use super::backstop::{self, StandIn};
use super::costs::Costs;
use super::deadline::Deadline;
use super::display::{Display, Refresh, Sighting};
use super::pace::{Backstop, Pace};
use super::planner::{Planner, Start};
use super::record::{Plan, Record};
use super::tempo::{Late, Moment, SETTLED_AT, Tempo};
use super::units::{MILLISECOND, Nanos, SECOND};
use crate::clock::math::follow;
use crate::clock::ring::Ring;

/// The frames that can be on their way to the screen at once, or wait for their stamps.
const IN_FLIGHT: u64 = 8;
/// A stamp further than this from its frame is stale, or on another clock. Stamps silent for this long have stopped.
const STALL: Nanos = 0.25 * SECOND;
/// A stamp may lie this far before its present: some mark the start of the blank, and all have noise.
const STAMP_NOISE: Nanos = 2.0 * MILLISECOND;
/// A stamp that lies this far ahead of the next reading is on another clock.
const MAX_AHEAD: Nanos = 20.0 * MILLISECOND;
/// Stamps are doubted when this share of the recent ones cannot be true.
const MAX_IMPOSSIBLE: f64 = 0.08;
const WEIGHT: f64 = 1.0 / 32.0;
const QUICK_WEIGHT: f64 = 1.0 / 8.0;
/// A loop that begins a frame this soon after the last present was busy, and not idle.
const BUSY: Nanos = 3.0 * MILLISECOND;
/// With variable refresh, a frame is late when it stays away this share of the frame time longer than planned.
const LATE: f64 = 0.1;

/// What the game has asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wishes {
    pub pace: Pace,
    /// The shortest frame time, or zero.
    pub cap: Nanos,
    pub backstop: Backstop,
}

impl Wishes {
    fn is_pacing(self) -> bool {
        self.pace != Pace::Off || self.cap > 0.0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    /// Numbered by their ids.
    frames: Ring<Record, 32>,
    costs: Costs,
    display: Display,
    deadline: Deadline,
    tempo: Tempo,
    stand_in: StandIn,
    /// `None` while the loop is left to vsync.
    planner: Option<Planner>,
    interval: Nanos,
    unpaced_notice: Nanos,
    impossible_stamps: f64,
    last_presented: Nanos,
    last_shown: Option<(u64, Nanos)>,
    last_refresh: Option<Nanos>,
}

impl Engine {
    pub fn move_to_display(&mut self, advertised: Option<Nanos>) {
        self.display = Display::new(advertised);
        self.deadline = Deadline::default();
        self.tempo = Tempo::default();
        self.planner = None;
    }

    pub fn last_frame(&self) -> Option<&Record> {
        self.frames.last()
    }

    pub fn runs_ahead(&self) -> bool {
        let Some(planner) = self.planner else { return false };
        let one_frame = planner.frame_time - MILLISECOND;
        planner.start == Start::Early || planner.head_start > one_frame
    }

    pub fn next_start(&self, wishes: Wishes, now: Nanos) -> Nanos {
        let Some(last) = self.frames.last() else { return now };
        if let Some(plan) = self.plan(wishes, now) {
            // Whatever the stamps have said, the loop never sleeps for long.
            return plan.start.min(last.begun + 3.0 * plan.frame_time);
        }
        let stands_in = match wishes.backstop {
            Backstop::WhilePacing => wishes.is_pacing() && self.stand_in.is_holding(now),
            Backstop::IfOutrun => self.stand_in.is_holding(now),
            Backstop::Always => true,
        };
        if !stands_in {
            return now;
        }
        let has_stamps = self.sees_frames(now) || self.sees_refreshes(now);
        backstop::next_start(last.begun, last.presented.unwrap_or(last.begun), self.display.refreshes(), has_stamps)
    }

    pub fn plan(&self, wishes: Wishes, now: Nanos) -> Option<Plan> {
        let planner = self.planner.filter(|_| wishes.is_pacing())?;
        let end = self.frames.pushed();
        let earlier = (end.saturating_sub(IN_FLIGHT)..end).filter_map(|id| self.frames.get(id));
        let mut earlier = earlier.filter(|frame| frame.plan.is_some() || !frame.is_cancelled);
        Some(match self.display.refreshes().filter(|_| planner.refreshes.is_some()) {
            Some(refreshes) => planner.on_refreshes(earlier, refreshes, &self.deadline, now),
            None => planner.following(earlier.next_back(), &self.deadline, now),
        })
    }

    /// `clock_period` is the refresh period that the clock has found.
    pub fn begin(&mut self, wishes: Wishes, now: Nanos, plan: Option<Plan>, clock_period: Option<Nanos>) {
        let overslept = plan.map_or(0.0, |plan| (now - plan.start.max(self.last_presented)).max(0.0));
        if let Some(&before) = self.frames.last() {
            self.stand_in.count_frame(now, now - before.begun, self.display.refreshes());
            self.learn_without_stamps(wishes, &before, now, clock_period);
            let interval = (now - before.begun).min(STALL);
            follow(&mut self.interval, interval, QUICK_WEIGHT);
        }
        if self.last_shown.is_some_and(|(_, at)| at > now + MAX_AHEAD) {
            self.last_shown = None;
            self.impossible_stamps += 2.0 * WEIGHT;
        }
        if self.impossible_stamps > MAX_IMPOSSIBLE {
            self.tempo.doubt_stamps(now);
            self.impossible_stamps = 0.0;
            self.deadline = Deadline::default();
            self.last_shown = None;
        }
        if let Some(plan) = plan.filter(|plan| plan.refreshes.is_some() && overslept < BUSY)
            && plan.gap > plan.frame_time + MILLISECOND
        {
            self.tempo.count_late(now, Late::NotReady);
        }
        self.frames.push(Record { plan, begun: now, overslept, stage_begun: now, ..Record::default() });
        self.display.count_frame();

        let starts_late = plan.is_some_and(|plan| plan.starts_late);
        let moment = Moment {
            frame: self.frames.pushed(),
            now,
            is_planned: plan.is_some(),
            starts_late,
            interval: self.interval,
            queue: self.unpaced_notice,
            cap: wishes.cap,
        };
        self.planner = if wishes.is_pacing() { self.decide(wishes, moment) } else { None };
    }

    pub fn hand_over(&mut self, id: u64, now: Nanos) {
        if let Some(frame) = self.frames.get_mut(id) {
            frame.first_stage = (now - frame.stage_begun).max(0.0);
            frame.stage_begun = now;
        }
    }

    pub fn waited(&mut self, id: u64, span: Nanos) {
        let last_presented = self.last_presented;
        if let Some(frame) = self.frames.get_mut(id) {
            // The second stage cannot have begun while the frame before was still in it.
            let has_second_stage = frame.first_stage > 0.0;
            let begun = if has_second_stage { frame.stage_begun.max(last_presented) } else { frame.stage_begun };
            frame.stage_begun = begun + span;
        }
    }

    /// Ends the frame's work, and returns when it may be presented.
    pub fn release(&mut self, id: u64, now: Nanos) -> Nanos {
        let Some(frame) = self.frames.get_mut(id) else { return now };
        frame.last_stage = (now - frame.stage_begun.max(self.last_presented)).max(0.0);
        let held_until = frame.plan.map_or(now, |plan| plan.release.min(now + 3.0 * plan.frame_time));
        *frame.released.insert(held_until.max(now))
    }

    pub fn presented(&mut self, id: u64, now: Nanos) {
        self.last_presented = now;
        let Some(frame) = self.frames.get_mut(id) else { return };
        frame.presented = Some(now);
        let frame = *frame;
        let Some(cost) = frame.cost() else { return };
        self.costs.add(cost);
        if let Some(plan) = frame.plan.filter(|plan| plan.refreshes.is_some())
            && !self.sees_frames(now)
            && now + self.deadline.least_notice() > plan.seen_at
        {
            self.tempo.count_late(
                frame.begun,
                if frame.released < Some(plan.seen_at) { Late::Unexplained } else { Late::NotReady },
            );
        }
    }

    pub fn cancel(&mut self, id: u64) {
        if let Some(frame) = self.frames.get_mut(id) {
            frame.is_cancelled = true;
        }
    }

    pub fn refreshed(&mut self, at: Nanos) {
        let Some(now) = self.frames.last().map(|frame| frame.begun) else { return };
        if (at - now).abs() > STALL || self.last_refresh.is_some_and(|last| at <= last) {
            return;
        }
        let before = self.last_refresh.replace(at);
        if let Some(before) = before.filter(|_| !self.sees_frames(now)) {
            self.display.refreshed(at, at - before);
        }
    }

    pub fn shown(&mut self, id: u64, at: Nanos) {
        let is_news = self.last_shown.is_none_or(|(last_id, last_at)| id > last_id && at > last_at);
        let is_doubted = self.frames.last().is_none_or(|last| self.tempo.doubts_stamps(last.begun));
        let Some(frame) = self.frames.get_mut(id).filter(|frame| frame.shown.is_none() && !is_doubted) else { return };
        let Some(notice) = frame.released.map(|released| at - released) else { return };
        follow(&mut self.impossible_stamps, f64::from(!is_news || notice < -STAMP_NOISE), WEIGHT);
        if !is_news || !(-STAMP_NOISE..STALL).contains(&notice) {
            return;
        }
        frame.shown = Some(at);
        let frame = *frame;
        let before = self.last_shown.replace((id, at)).filter(|&(last_id, _)| last_id + 1 == id);
        let period = self.display.refreshes().map_or(0.0, |refreshes| refreshes.period);
        self.deadline.was_enough(notice.max(0.0), period);
        if let Some(presented) = frame.presented.filter(|_| frame.plan.is_none()) {
            follow(&mut self.unpaced_notice, at - presented, QUICK_WEIGHT);
        }
        if let Some((&before, before_at)) = before.and_then(|(id, at)| Some((self.frames.get(id)?, at))) {
            self.learn_from_pair(&before, &frame, at, at - before_at);
        }
    }

    fn learn_from_pair(&mut self, before: &Record, frame: &Record, at: Nanos, gap: Nanos) {
        let Some((presented, cost)) = frame.presented.zip(frame.cost()) else { return };
        let unpaced_cost = frame.plan.is_none().then_some(cost.slowest_stage);
        let present_gap = presented - before.presented.unwrap_or(presented);
        let imposed = (gap - present_gap).abs().max(unpaced_cost.map_or(0.0, |cost| gap - cost));
        let period = self.display.refreshes().map_or(0.0, |refreshes| refreshes.period);
        let held_past_refresh =
            frame.plan.filter(|plan| plan.refreshes.is_some() && plan.seen_at - plan.release < period);
        let was_early = held_past_refresh.is_some_and(|plan| at < plan.seen_at - period / 2.0);
        let refresh = self.display.refresh();
        self.display.shown(Sighting { at, gap, imposed, was_early, unpaced_cost });
        if self.display.refresh() != refresh {
            self.tempo.forget_late_frames();
        }

        match (self.display.refresh(), frame.plan) {
            (Refresh::Variable, Some(plan)) => {
                let was_ready = frame.released.is_some_and(|released| released <= plan.release);
                if was_ready && (gap - plan.gap).abs() > LATE * gap {
                    self.tempo.count_late(frame.begun, Late::Unexplained);
                }
            }
            (Refresh::Variable, None) => {
                // Uneven frames that the CPU's costs do not explain are waiting for the GPU.
                let longest_explained = cost.slowest_stage.max(period).max(self.interval);
                if gap > longest_explained * (1.0 + LATE) {
                    self.tempo.count_late(frame.begun, Late::Unexplained);
                }
            }
            (Refresh::Fixed, plan) => {
                // Otherwise the frame may have queued behind the one before.
                if gap > 1.5 * period {
                    self.deadline.was_too_little(at - period - presented, at);
                }
                let is_late = gap > plan.map_or(period, |plan| plan.gap) + period / 2.0;
                let is_behind = plan.is_none_or(|plan| at > plan.seen_at + period / 2.0);
                if is_late && is_behind {
                    let was_ready = plan.zip(frame.released).is_some_and(|(plan, released)| {
                        released < plan.seen_at - period / 2.0 || released <= plan.release
                    });
                    self.tempo.count_late(frame.begun, if was_ready { Late::Unexplained } else { Late::NotReady });
                }
                if let Some((plan, handed_in)) = plan.filter(|plan| plan.starts_late).zip(frame.handed_in()) {
                    if !is_behind {
                        self.deadline.aim_was_met(at);
                    } else if is_late {
                        self.deadline.aim_was_missed(plan.seen_at - handed_in, at);
                    }
                }
            }
            (Refresh::Unknown, _) => {}
        }
    }

    /// With no stamps at all, a frame that vsync held back begins just after a refresh.
    fn learn_without_stamps(&mut self, wishes: Wishes, before: &Record, now: Nanos, clock_period: Option<Nanos>) {
        let is_held_by_us =
            before.plan.is_some() || wishes.backstop == Backstop::Always || self.stand_in.is_holding(now);
        if is_held_by_us || self.sees_frames(now) || self.sees_refreshes(now) {
            return;
        }
        let elapsed = now - before.begun;
        if before.cost().is_some_and(|cost| cost.slowest_stage < 0.9 * elapsed) {
            self.display.released_by_vsync(now, clock_period);
        }
    }

    fn decide(&mut self, wishes: Wishes, moment: Moment) -> Option<Planner> {
        let shortest = self.display.refreshes().map_or(0.0, |refreshes| refreshes.period);
        let (frame_time, refreshes) = match self.display.refresh() {
            Refresh::Unknown => return None,
            Refresh::Variable => (self.tempo.choose_frame_time(&mut self.costs, shortest, moment), None),
            Refresh::Fixed => {
                let refreshes = self.tempo.choose_refreshes(&mut self.costs, shortest, moment);
                (f64::from(refreshes) * shortest, Some(refreshes))
            }
        };
        let is_strained = self.tempo.is_strained(moment.now);
        let starts_late = wishes.pace == Pace::LowLag
            && self.tempo.may_start_late(moment.now)
            && self.sees_frames(moment.now)
            && (is_strained || self.display.is_single_refresh() && refreshes.is_some());
        let is_held_back = frame_time > shortest * 1.01;
        // Until a queue has had the time to fill, it is not known how much of one there is to keep.
        let has_queue = self.last_shown.is_some_and(|(id, _)| moment.frame - id > 3);
        let awaits_queue = has_queue && moment.frame < SETTLED_AT && !moment.is_planned && !is_held_back;
        let is_strained = is_strained && !awaits_queue;
        let start = match (starts_late, is_strained) {
            (true, _) => Start::Late,
            (false, true) if refreshes.is_some() || is_held_back => Start::Early,
            (false, _) if is_held_back => Start::InTime,
            (false, _) => return None,
        };
        let head_start = self.costs.head_start(frame_time);
        // A swap chain that queues several frames absorbs more than one queued frame would, so it is left full.
        let queue = if start == Start::Early && refreshes == Some(1) { self.unpaced_notice } else { 0.0 };
        Some(Planner { frame_time, refreshes, start, head_start, queue, typical: self.costs.typical() })
    }

    fn sees_frames(&self, now: Nanos) -> bool {
        self.last_shown.is_some_and(|(id, at)| now - at < STALL || self.frames.pushed() - id <= IN_FLIGHT)
    }

    fn sees_refreshes(&self, now: Nanos) -> bool {
        self.last_refresh.is_some_and(|at| now - at < STALL)
    }
}
