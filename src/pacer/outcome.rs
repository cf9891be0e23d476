//! What became of a frame: whether it was even, and what it shows of the display and its deadline.

use super::deadline::{Deadline, MARGIN};
use super::planner::Progress;
use super::rates::Rates;
use crate::clock::display::Sighting;
use crate::clock::history::{Fate, JUDDER, Plan, Record, Start, is_judder};
use crate::clock::math::{MILLISECOND, Nanos, instant};

/// A longer frame is a stall, a loading screen or a hidden window, and says nothing about the next.
pub const LONGEST_FRAME: Nanos = 80.0 * MILLISECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Even,
    /// An unplanned frame moved the picture by the wrong amount.
    Judder,
    /// A planned one came this long after the one before, which is more than the frame time.
    Late(Nanos),
    /// A planned one began too late for its turn, and was drawn for a later one.
    Skipped,
    /// The game did not keep to the plan: it skipped a sleep, or had one of its own.
    Unheeded,
    Stall,
}

/// A frame of which no more is to be heard, and the one before it.
#[derive(Clone, Copy)]
pub struct Settled<'a> {
    pub frame: &'a Record,
    pub progress: Progress,
    pub before: &'a Record,
    pub progress_before: Progress,
    /// The step in game time that led to `before`.
    pub step_before: Option<Nanos>,
    /// The last start that the swap chain set.
    pub last_released: Option<Nanos>,
}

impl Settled<'_> {
    pub fn outcome(&self, rates: Option<Rates>) -> Outcome {
        let longest = LONGEST_FRAME.max(self.frame.plan.map_or(0.0, |plan| 2.0 * plan.frame_time));
        let work = self.frame.work.cpu().max(self.frame.work.gpu.unwrap_or(0.0));
        if self.interval().max(work).max(self.stamped_gap().unwrap_or(0.0)) > longest {
            return Outcome::Stall;
        }
        match self.frame.plan.zip(rates) {
            Some((plan, rates)) if self.before.plan.is_some() => self.planned_outcome(plan, rates),
            None if self.judders() && !self.was_idle() => Outcome::Judder,
            _ => Outcome::Even,
        }
    }

    /// Whether the loop stood still before this frame, and not for the pacer: so, most likely, for the swap chain.
    pub fn was_released(&self) -> bool {
        let was_held = self.frame.work.was_delayed || self.before.plan.is_some_and(|plan| plan.release.is_some());
        !was_held && self.before.work.submitted.is_some() && self.interval() - self.before.work.cpu() > MARGIN
    }

    pub fn interval(&self) -> Nanos {
        self.frame.begun() - self.before.begun()
    }

    pub fn sighting(&self, sees_frames: bool) -> Option<Sighting> {
        let plan = self.frame.plan;
        let is_slowed = plan.is_some_and(|plan| plan.refreshes > Some(1));
        if !sees_frames {
            let gap = self.frame.begun() - self.last_released?;
            let sighting = Sighting {
                at: self.frame.reading,
                gap,
                moved: 0.0,
                has_waited: true,
                is_early: false,
                was_held: false,
                is_slowed,
            };
            return (self.was_released() && gap < LONGEST_FRAME).then_some(sighting);
        }
        let at = self.frame.shown()?;
        let gap = self.stamped_gap()?;
        let held = plan.filter(|plan| plan.refreshes.is_some() && plan.release.is_some());
        let moved = (gap - (self.progress.released - self.progress_before.released)).abs();
        let is_early = held.is_some_and(|plan| instant(at) < (plan.seen_at + self.progress.released) / 2.0);
        let has_waited = self.was_released() || held.is_some() && !is_early;
        Some(Sighting { at, gap, moved, has_waited, is_early, was_held: held.is_some(), is_slowed })
    }

    pub fn teach(&self, deadline: &mut Deadline, rates: Rates, typical_gpu: Option<Nanos>) {
        let Some((shown, gap)) = self.frame.shown().map(instant).zip(self.stamped_gap()) else { return };
        let period = rates.shortest();
        let ready = self.progress.ready();
        let may_have_queued = !rates.is_fixed() || gap < 1.5 * period;
        // A GPU that has not reported on this frame may have been slower than usual, and one that never does, much slower.
        let doubt = self.frame.work.gpu.map(|_| 0.0).or(typical_gpu.map(|typical| typical / 2.0));
        let surely_ready = doubt.filter(|_| !may_have_queued).map(|doubt| ready.max(self.progress.drawn + doubt));
        let notice = self.progress.seen.max(shown) - ready;
        deadline.learn(notice.max(0.0), surely_ready.map(|ready| self.progress.seen - period - ready));

        let Some(plan) = self.frame.plan.filter(|plan| plan.timing == Start::Late) else { return };
        let tolerance = (JUDDER * period).max(MARGIN / 2.0);
        let is_behind = |frame: &Record| {
            frame.shown().zip(frame.plan).is_some_and(|(at, plan)| instant(at) > plan.seen_at + tolerance)
        };
        if !is_behind(self.frame) {
            deadline.aim_was_met(shown);
        } else if !is_behind(self.before) {
            deadline.aim_was_missed(plan.seen_at - ready, shown);
        }
    }

    fn planned_outcome(&self, plan: Plan, rates: Rates) -> Outcome {
        let tolerance = match rates {
            Rates::Fixed(refreshes) => refreshes.period / 2.0,
            Rates::Variable { .. } => JUDDER * plan.frame_time,
        };
        let presented = self.frame.work.presented.zip(plan.release);
        if presented.is_some_and(|(at, due)| at < due - MARGIN) {
            return Outcome::Unheeded;
        }
        let gap = self.stamped_gap().unwrap_or(self.progress.seen - self.progress_before.seen);
        if self.frame.fate == Fate::Dropped || gap < plan.frame_time + tolerance {
            let is_off = self.stamped_gap().is_some_and(|gap| is_seen_to_judder(plan.gap, gap));
            return if is_off { Outcome::Judder } else { Outcome::Even };
        }
        if self.was_idle() && self.frame.begun() > plan.start + MARGIN + tolerance.max(MARGIN) {
            return Outcome::Unheeded;
        }
        if gap < plan.gap + tolerance { Outcome::Skipped } else { Outcome::Late(gap) }
    }

    /// Without stamps, a loop that waits shows each frame's time in the next delta, and one that does not, in its present.
    fn judders(&self) -> bool {
        let step = self.frame.step_from(self.before);
        if let Some(gap) = self.stamped_gap() {
            return is_seen_to_judder(step, gap);
        }
        let presents = self.frame.work.presented.zip(self.before.work.presented);
        let is_off_present = presents.is_some_and(|(now, before)| is_judder(step, now - before));
        self.step_before.is_some_and(|before| is_judder(before, step)) && (self.was_released() || is_off_present)
    }

    /// Whether the frame began well after the one before was shown, so that the swap chain cannot have kept it.
    fn was_idle(&self) -> bool {
        self.before.shown().is_some_and(|shown| self.frame.begun() > instant(shown) + 2.0 * MARGIN)
    }

    fn stamped_gap(&self) -> Option<Nanos> {
        Some(self.frame.shown()?.nanos_after(self.before.shown()?))
    }
}

/// Stamps may be rounded to a millisecond, or wobble by half of one.
fn is_seen_to_judder(step: Nanos, gap: Nanos) -> bool {
    is_judder(step, gap) && (step - gap).abs() > MILLISECOND
}
