//! The pacer behind its public face: keeps the frames' records, learns from each, and decides for the next.

use super::aftermath::Aftermath;
use super::backstop::{self, StandIn};
use super::costs::Costs;
use super::deadline::Deadline;
use super::display::{Display, Refresh};
use super::pace::{Backstop, Pace};
use super::planner::{Planner, Start};
use super::record::{IN_FLIGHT, Plan, Record};
use super::tempo::{Late, Moment, SETTLED_AT, Tempo};
use super::trust::{STALL, Trust};
use super::units::{MILLISECOND, Nanos};
use crate::clock::math::follow;
use crate::clock::ring::Ring;

const WEIGHT: f64 = 0.125;
/// Whatever the stamps have said, no wait is longer than this many frames.
const LONGEST_WAIT: f64 = 3.0;
/// With variable refresh, a compositor that wakes late shows the frame late. The loop leaves it the core for this long.
const HAND_OFF: Nanos = 0.2 * MILLISECOND;
/// A loop that begins a frame this soon after it could have was busy, and not idle.
const BUSY: Nanos = 3.0 * MILLISECOND;
/// A frame that cost less than this share of the time until the next has waited for something.
const BUSY_SHARE: f64 = 0.9;
/// It has waited for vsync, and not for the pacer, if that time is this many frame times.
const HELD_BY_VSYNC: f64 = 1.25;
/// With this many frames on their way, the swap chain has a queue.
const QUEUED: u64 = 3;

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
    trust: Trust,
    stand_in: StandIn,
    /// `None` while the loop is left to vsync.
    planner: Option<Planner>,
    /// The mean time between the recent frames' starts.
    interval: Nanos,
    /// How long presented frames waited for their refresh when they were last left to vsync.
    queue: Nanos,
    last_presented: Nanos,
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
            let rested = if plan.refreshes.is_none() { self.last_presented + HAND_OFF } else { f64::MIN };
            return plan.start.max(rested).min(last.begun + LONGEST_WAIT * plan.frame_time);
        }
        if !self.stands_in(wishes, now) {
            return now;
        }
        let presented = last.presented.unwrap_or(last.begun);
        backstop::next_start(last.begun, presented, self.display.refreshes(), self.trust.sees_anything())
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

    /// `clock_period` is the refresh period that the clock has found in the readings alone.
    pub fn begin(&mut self, wishes: Wishes, now: Nanos, plan: Option<Plan>, clock_period: Option<Nanos>) {
        let frame = self.frames.pushed();
        self.trust.begin_frame(frame, now);
        if self.trust.is_broken() {
            self.display.forget_stamps();
        }
        if self.trust.is_broken() || self.tempo.blames_stamps() {
            self.trust.doubt();
            self.tempo.forget_late_frames();
            self.deadline = Deadline::default();
        }
        let idle_gap = self.idle_gap(now);
        if let Some(&before) = self.frames.last() {
            follow(&mut self.interval, (now - before.begun).min(STALL), WEIGHT);
            self.stand_in.count_frame(now, now - before.begun, self.display.refreshes());
            // With no stamps at all, a frame that vsync held back begins just after a refresh.
            let was_held_by_pacer = before.plan.is_some() || self.stands_in(wishes, now);
            if idle_gap.is_some() && !was_held_by_pacer && !self.trust.sees_anything() {
                self.display.released_by_vsync(now, clock_period);
            }
        }

        let overslept = plan.map_or(0.0, |plan| (now - plan.start.max(self.last_presented)).max(0.0));
        if overslept < BUSY && plan.is_some_and(|plan| plan.skips_a_refresh()) {
            self.tempo.count_late(now, Late::NotReady);
        }
        self.frames.push(Record { plan, begun: now, overslept, stage_begun: now, ..Record::default() });
        self.display.count_frame();

        let moment = Moment {
            frame,
            now,
            is_planned: plan.is_some(),
            starts_late: plan.is_some_and(|plan| plan.starts_late),
            interval: self.interval,
            idle_gap,
            queue: self.queue,
            cap: wishes.cap,
        };
        self.planner = if wishes.is_pacing() { self.decide(wishes.pace, moment) } else { None };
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
        let held_until = frame.plan.map_or(now, |plan| plan.release.min(now + LONGEST_WAIT * plan.frame_time));
        *frame.released.insert(held_until.max(now))
    }

    pub fn presented(&mut self, id: u64, now: Nanos) {
        self.last_presented = now;
        let Some(frame) = self.frames.get_mut(id) else { return };
        frame.presented = Some(now);
        let Some(cost) = frame.cost() else { return };
        self.costs.add(cost);

        // Without stamps, a present that returns too late is the only sign of a late frame.
        let Some(plan) = frame.plan.filter(|plan| plan.refreshes.is_some() && !self.trust.sees_frames()) else {
            return;
        };
        if now + self.deadline.least_notice() > plan.seen_at {
            let was_ready = frame.released < Some(plan.seen_at);
            self.tempo.count_late(frame.begun, if was_ready { Late::Unexplained } else { Late::NotReady });
        }
    }

    pub fn cancel(&mut self, id: u64) {
        if let Some(frame) = self.frames.get_mut(id) {
            frame.is_cancelled = true;
        }
    }

    pub fn refreshed(&mut self, at: Nanos) {
        if let Some(gap) = self.trust.admit_refresh(at)
            && !self.trust.sees_frames()
        {
            self.display.refreshed(at, gap);
        }
    }

    pub fn shown(&mut self, id: u64, at: Nanos) {
        let Some(frame) = self.frames.get_mut(id).filter(|frame| frame.shown.is_none()) else { return };
        let Some(released) = frame.released else { return };
        if !self.trust.admit_shown(id, at, released) {
            return;
        }
        frame.shown = Some(at);
        let frame = *frame;
        self.deadline.was_enough((at - released).max(0.0), self.display.period());
        if let Some(presented) = frame.presented.filter(|_| frame.plan.is_none()) {
            follow(&mut self.queue, at - presented, WEIGHT);
        }
        let aftermath = id.checked_sub(1).and_then(|before| Aftermath::of(&frame, self.frames.get(before)?));
        if let Some(late) = aftermath.and_then(|aftermath| self.learn_from(aftermath)) {
            self.tempo.count_late(frame.begun, late);
        }
    }

    fn learn_from(&mut self, aftermath: Aftermath) -> Option<Late> {
        let period = self.display.period();
        let refresh = self.display.refresh();
        self.display.shown(aftermath.sighting(period));
        if self.display.refresh() != refresh {
            self.tempo.forget_late_frames();
        }
        match self.display.refresh() {
            Refresh::Unknown => None,
            Refresh::Variable => aftermath.late_on_variable(self.interval.max(period)),
            Refresh::Fixed => {
                aftermath.teach(&mut self.deadline, period);
                aftermath.late_on_fixed(period)
            }
        }
    }

    fn idle_gap(&self, now: Nanos) -> Option<Nanos> {
        let before = self.frames.last().filter(|before| !before.is_cancelled)?;
        let gap = now - before.begun;
        (self.costs.last()? < BUSY_SHARE * gap).then_some(gap)
    }

    fn stands_in(&self, wishes: Wishes, now: Nanos) -> bool {
        match wishes.backstop {
            Backstop::WhilePacing => wishes.is_pacing() && self.stand_in.is_holding(now),
            Backstop::IfOutrun => self.stand_in.is_holding(now),
            Backstop::Always => true,
        }
    }

    fn decide(&mut self, pace: Pace, moment: Moment) -> Option<Planner> {
        let period = self.display.period();
        let (frame_time, refreshes) = match self.display.refresh() {
            Refresh::Unknown => return None,
            Refresh::Variable => (self.tempo.choose_frame_time(&mut self.costs, period, moment), None),
            Refresh::Fixed => {
                let refreshes = self.tempo.choose_refreshes(&mut self.costs, period, moment);
                (f64::from(refreshes) * period, Some(refreshes))
            }
        };
        // With nothing known of the display, frames that outlast their time are held by a vsync yet to be found.
        let is_blind = refreshes.is_none() && !self.trust.sees_anything();
        if is_blind && moment.idle_gap.is_some_and(|gap| gap > HELD_BY_VSYNC * frame_time) {
            return None;
        }
        let start = self.choose_start(pace, moment, frame_time > 1.01 * period, refreshes.is_some())?;
        // A swap chain that queues several frames absorbs more than one queued frame would, so it is left full.
        let queue = if start == Start::Early && refreshes == Some(1) { self.queue } else { 0.0 };
        let spare = if start == Start::Late { self.costs.room_for_spikes() } else { 0.0 };
        let head_start = self.costs.head_start(frame_time) + spare;
        Some(Planner { frame_time, refreshes, start, head_start, queue, typical: self.costs.typical() })
    }

    /// `None` where vsync alone does as well.
    fn choose_start(&self, pace: Pace, moment: Moment, is_slowed: bool, is_fixed: bool) -> Option<Start> {
        let is_strained = self.tempo.is_strained(moment.now);
        // A frame that starts late can never show that the period is really two refreshes.
        let knows_rate = is_strained || is_fixed && self.display.is_single_refresh();
        if pace == Pace::LowLag && knows_rate && self.trust.sees_frames() && self.tempo.may_start_late(moment.now) {
            return Some(Start::Late);
        }
        if is_slowed {
            return Some(if is_strained { Start::Early } else { Start::InTime });
        }
        // Until a queue has had the time to fill, it is not known how much of one there is to keep.
        let has_queue = self.trust.frames_unseen() >= Some(QUEUED);
        let awaits_queue = has_queue && moment.frame < SETTLED_AT && !moment.is_planned;
        (is_strained && is_fixed && !awaits_queue).then_some(Start::Early)
    }
}
