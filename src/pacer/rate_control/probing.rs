//! The states `Probing` and `Measuring`: a slow rate is a guess, and is put to the test.

use super::evidence::Evidence;
use super::{FIRST_PROBE, RateControl, Situation, State};
use crate::clock::math::{Nanos, SECOND};
use crate::pacer::costs::{MARKEDLY_LESS, RUN};
use crate::pacer::rates::Rates;

/// The longest wait for a trial where no cost would show that a load has ended.
const BLIND_PROBE: Nanos = 3.0 * SECOND;

impl RateControl {
    /// Tries a faster rate, if the costs give hope for one.
    pub(super) fn probe(&mut self, at: Situation, frame_time: Nanos, fallback: Nanos) {
        let fastest = at.rates.covering(at.cap);
        let one_step = at.rates.markedly_faster(frame_time).max(fastest);
        let least = if self.is_for_unseen_work(at) { one_step } else { fastest };
        let by_costs = at.fastest_safe(frame_time, least, false);
        // Only a load that has passed can leave a loop slow for no other reason than its ticks.
        let has_hope = by_costs >= frame_time && (self.costs_have_fallen || self.has_been_faster(at, frame_time));
        let by_hope = if has_hope { at.fastest_safe(frame_time, one_step, true) } else { by_costs };
        if by_hope < frame_time {
            let hoped_cost = (by_hope < by_costs).then(|| at.costs.mean() * (1.0 + by_hope / frame_time) / 2.0);
            self.enter(State::Probing { frame_time: by_hope, fallback, hoped_cost }, at.next_frame);
        } else {
            self.next_probe.last_until(at.now + FIRST_PROBE / 2.0);
        }
    }

    /// Goes back a step at the first late frame, and on to a still faster rate after a few even ones.
    pub(super) fn review_probe(
        &mut self,
        mut at: Situation,
        frame_time: Nanos,
        fallback: Nanos,
        hoped_cost: Option<Nanos>,
    ) {
        let costs = at.costs.starting_at(self.evidence.first_frame);
        let is_in_vain = costs.len() >= RUN && hoped_cost.is_some_and(|most| costs.mean() > most);
        if self.evidence.share > 0.0 || is_in_vain {
            self.step_back(at, frame_time, fallback);
        } else if self.evidence.frames * frame_time > SECOND {
            self.state = State::Paced { frame_time };
        } else if self.evidence.frames >= RUN as f64 && !self.next_probe.is_running(at.now) {
            if hoped_cost.is_some() {
                at.costs = costs;
                self.first_cost = costs.first();
            }
            self.probe(at, frame_time, fallback);
        }
    }

    pub(super) fn review_measurement(&mut self, mut at: Situation) {
        at.costs = at.costs.starting_at(self.evidence.first_frame);
        let interval = at.costs.interval();
        let is_uneven = self.evidence.has_missed() && self.evidence.frames >= RUN as f64;
        if is_uneven && at.is_slower_than(at.rates.shortest()) {
            let is_unexplained = at.costs.mean() < MARKEDLY_LESS * interval;
            let at = if is_unexplained { at.with_unseen_work() } else { at };
            self.slow_down(at, at.slowest_worthwhile(interval), is_unexplained);
        } else if self.evidence.frames * interval > SECOND {
            self.restart(at.next_frame);
        }
    }

    pub(super) fn wait_to_probe(&mut self, at: Situation, frame_time: Nanos) {
        self.next_probe.start(at.now, if self.is_unexplained { 2.0 * FIRST_PROBE } else { FIRST_PROBE });
        if self.is_unexplained && self.has_been_faster(at, frame_time) {
            self.next_probe.end_by(at.now + BLIND_PROBE);
        }
    }

    /// Whether the loop has kept a faster rate, which makes this one likely to be for a load that will pass.
    pub(super) fn has_been_faster(&self, at: Situation, frame_time: Nanos) -> bool {
        self.fastest_kept.is_some_and(|kept| match at.rates {
            Rates::Fixed(_) => at.rates.has_faster(frame_time, kept),
            // Here pacing itself may cost half the rate.
            Rates::Variable { .. } => kept < frame_time / 2.0,
        })
    }

    fn step_back(&mut self, at: Situation, frame_time: Nanos, fallback: Nanos) {
        let slower = at.rates.markedly_slower(frame_time);
        self.state = if at.rates.has_faster(fallback, slower) {
            State::Probing { frame_time: slower, fallback, hoped_cost: None }
        } else {
            State::Paced { frame_time: fallback }
        };
        self.evidence = Evidence::after_late_frames(at.next_frame);
        self.wait_to_probe(at, fallback);
    }
}
