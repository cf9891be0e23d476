//! What became of a frame, compared with its plan, and what that teaches.

use super::deadline::Deadline;
use super::display::Sighting;
use super::record::{Plan, Record};
use super::tempo::Late;
use super::units::Nanos;

/// With variable refresh, a frame is late when its time on the screen is off by this share, as a judder's is.
const UNEVEN: f64 = 0.1;

/// A frame that was shown, as the one before it was.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aftermath {
    plan: Option<Plan>,
    cost: Nanos,
    released: Nanos,
    handed_in: Nanos,
    presented: Nanos,
    shown: Nanos,
    /// From the frame before, on the screen and at the present.
    gap: Nanos,
    present_gap: Nanos,
}

impl Aftermath {
    pub fn of(frame: &Record, before: &Record) -> Option<Self> {
        Some(Self {
            plan: frame.plan,
            cost: frame.cost()?.slowest_stage,
            released: frame.released?,
            handed_in: frame.handed_in()?,
            presented: frame.presented?,
            shown: frame.shown?,
            gap: frame.shown? - before.shown?,
            present_gap: frame.presented? - before.presented?,
        })
    }

    pub fn sighting(&self, period: Nanos) -> Sighting {
        let unpaced_cost = self.plan.is_none().then_some(self.cost);
        let idle = unpaced_cost.map_or(0.0, |cost| self.gap - cost);
        let was_held_past_refresh = |plan: &Plan| plan.refreshes.is_some() && plan.seen_at - plan.release < period;
        let held = self.plan.filter(was_held_past_refresh);
        Sighting {
            at: self.shown,
            gap: self.gap,
            imposed: (self.gap - self.present_gap).abs().max(idle),
            was_early: held.is_some_and(|plan| self.shown < plan.seen_at - period / 2.0),
            unpaced_cost,
        }
    }

    /// Only unevenness that the costs do not explain counts, since the frame time follows those anyway.
    pub fn late_on_variable(&self, usual_gap: Nanos) -> Option<Late> {
        let Some(plan) = self.plan else {
            return (self.gap > self.cost.max(usual_gap) * (1.0 + UNEVEN)).then_some(Late::Unexplained);
        };
        let is_late = self.released <= plan.release && (self.gap - plan.gap).abs() > UNEVEN * self.gap;
        is_late.then_some(if self.gap > plan.gap { Late::HeldUp(self.gap) } else { Late::Unexplained })
    }

    /// A frame that only queued behind a late one is not late itself.
    pub fn late_on_fixed(&self, period: Nanos) -> Option<Late> {
        let Some(plan) = self.plan else { return (self.gap > 1.5 * period).then_some(Late::NotReady) };
        let is_late = self.is_behind(&plan, period) && self.gap > plan.gap + period / 2.0;
        let was_ready = self.released <= plan.release.max(plan.seen_at - period / 2.0);
        is_late.then_some(if was_ready { Late::Unexplained } else { Late::NotReady })
    }

    pub fn teach(&self, deadline: &mut Deadline, period: Nanos) {
        // Otherwise the frame may have queued behind the one before.
        if self.gap > 1.5 * period {
            deadline.was_too_little(self.shown - period - self.presented, self.shown);
        }
        let Some(plan) = self.plan.filter(|plan| plan.starts_late) else { return };
        if !self.is_behind(&plan, period) {
            deadline.aim_was_met(self.shown);
        } else if self.late_on_fixed(period).is_some() {
            deadline.aim_was_missed(plan.seen_at - self.handed_in, self.shown);
        }
    }

    fn is_behind(&self, plan: &Plan, period: Nanos) -> bool {
        self.shown > plan.seen_at + period / 2.0
    }
}
