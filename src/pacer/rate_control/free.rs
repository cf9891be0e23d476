//! The state `Free`: an even loop is left alone, and an uneven one is paced if that gains more than it costs.

use super::evidence::TOO_MANY;
use super::{RateControl, Situation, State};
use crate::clock::math::Nanos;
use crate::pacer::costs::RUN;
use crate::pacer::outcome::LONGEST_FRAME;
use crate::pacer::rates::LATE_SHARE;

impl RateControl {
    pub(super) fn review_free(&mut self, whole: Situation) {
        let (at, share) = self.since_change(whole);
        let is_slowed = self.in_trouble(whole).is_slower_than(at.rates.shortest());
        let limit = if at.rates.is_fixed() { TOO_MANY / 2.0 } else { TOO_MANY };
        let is_troubled = is_slowed && self.evidence.excess > limit;
        let is_strained = self.evidence.has_missed() && at.strain() > 0.5;
        // With no claim to go by, a loop that waits for a fixed display looks like one that waits for its GPU.
        let awaits_grid = at.has_unseen_work() && at.is_display_in_doubt && !at.is_as_advertised;

        if at.cap > 0.0 && at.is_limited {
            self.enter(State::Paced { frame_time: at.rates.shortest() }, at.next_frame);
        } else if let Some(least) = rate_that_loses_nothing(at).filter(|_| is_troubled || is_strained) {
            self.run_ahead(at, least);
        } else if is_troubled && !awaits_grid {
            self.slow_down_if_worthwhile(at, share);
        } else if self.evidence.share < LATE_SHARE || self.evidence.excess == 0.0 {
            self.review_even_loop(self.in_trouble(whole));
        }
    }

    /// Keeps the loop's rate, and lets a cheap frame leave time for a dear one.
    fn run_ahead(&mut self, at: Situation, least: Nanos) {
        let frame_time = least.max(at.rates.nearest(at.costs.interval()));
        self.is_unexplained = at.has_unseen_work() && frame_time > least;
        self.start_frames_early(at.now);
        self.enter(State::Paced { frame_time }, at.next_frame);
        if self.is_unexplained {
            self.wait_to_probe(at, frame_time);
        }
    }

    fn slow_down_if_worthwhile(&mut self, at: Situation, late_share: f64) {
        let interval = at.costs.interval();
        let is_unexplained = at.has_unseen_work();
        let at = if is_unexplained { at.with_unseen_work() } else { at };
        let frame_time = at.slowest_worthwhile(if is_unexplained { interval } else { 0.0 });
        // With variable refresh, pacing ends where the costs are even. To begin there would only make it flap.
        let is_up_to_costs = !at.rates.is_fixed() && !is_unexplained;
        let curable = if is_up_to_costs { late_share.min(at.uneven_share()) } else { late_share };
        let gain = curable - at.late_share(frame_time, false);
        if gain > at.price(interval, frame_time) && frame_time < at.longest_frame() {
            self.slow_down(at, frame_time, is_unexplained);
        }
    }

    /// An even loop is planned only to start late, or if it may be slow merely because slow frames run more ticks.
    fn review_even_loop(&mut self, at: Situation) {
        let interval = at.costs.interval();
        let frame_time = at.rates.nearest(interval);
        let is_explained = frame_time - at.rates.shortest() <= at.forecast.head_start + at.least_notice;
        let is_known = self.evidence.frames >= 2.0 * RUN as f64 && interval <= LONGEST_FRAME;
        if !at.rates.is_fixed() || !is_explained || !is_known {
            return;
        }
        if self.has_been_faster(at, frame_time) && self.evidence.excess == 0.0 && !self.next_probe.is_running(at.now) {
            self.probe(at, frame_time, frame_time);
        }
        // A frame that starts late can never show that what seems one refresh is really two.
        let knows_rate = at.is_as_advertised || at.strain() < 0.5;
        // Nor can it leave the right time for work of which nothing is known.
        let knows_costs = !at.has_unseen_work() || frame_time <= at.rates.shortest();
        if self.is_probing() {
            self.start_frames_early(at.now);
        } else if at.may_start_late && knows_rate && knows_costs && self.evidence.is_ample() {
            self.enter(State::Paced { frame_time }, at.next_frame);
        }
    }
}

/// The shortest frame time that the costs allow on a fixed display, if the loop is no faster than that now.
fn rate_that_loses_nothing(at: Situation) -> Option<Nanos> {
    // A load just over a refresh still gains by running ahead, and shows by its late frames whether that will do.
    let least = at.rates.covering(at.costs.mean() * (1.0 - LATE_SHARE));
    let is_as_fast = least < at.costs.interval() * (1.0 + LATE_SHARE) && !at.has_unseen_work();
    let is_surely_fixed = at.rates.is_fixed() && !at.may_vary_unseen && !at.is_display_in_doubt;
    Some(least).filter(|_| is_surely_fixed && (least <= at.rates.shortest() || is_as_fast))
}
