//! The state `Paced`: late frames lead to a cure, and even ones to the trial of a faster rate.

use super::evidence::TOO_MANY;
use super::situation::HYSTERESIS;
use super::{FIRST_PROBE, RateControl, Situation, State};
use crate::clock::math::Nanos;
use crate::pacer::rates::{LATE_SHARE, Rates};

impl RateControl {
    pub(super) fn review_paced(&mut self, at: Situation, frame_time: Nanos) {
        let capped = frame_time.max(at.cap);
        let cannot_keep_up = |load: Nanos| load > capped * (1.0 + LATE_SHARE / 2.0);
        let is_overloaded = cannot_keep_up(at.forecast.typical.bottleneck()) && cannot_keep_up(at.costs.mean());
        if self.evidence.excess > TOO_MANY {
            self.cure_late_frames(at, at.rates.covering(capped));
        } else if self.evidence.has_missed() && is_overloaded {
            let (at, _) = self.since_change(at);
            self.slow_down(at, at.slowest_worthwhile(frame_time), false);
        } else if at.has_enough_costs && !self.next_probe.is_running(at.now) {
            self.review_even_frames(at, at.rates.nearest(frame_time));
        }
    }

    /// Tries an earlier start if the costs leave room for one, the rate that they suggest, and then a slower rate on trust.
    fn cure_late_frames(&mut self, whole: Situation, frame_time: Nanos) {
        let trouble = self.evidence.trouble;
        let (at, share) = self.since_change(whole);
        let slower = at.slowest_worthwhile(frame_time);
        // Hitches explain a few late frames, but not a quarter of them all.
        let unexplained = share - at.late_share(frame_time, false).min(8.0 * LATE_SHARE);
        let may_only_need_room = !at.starts_early && at.costs.mean() < frame_time;
        if trouble.unheeded > trouble.late / 2.0 {
            self.give_up(at, FIRST_PROBE);
        } else if slower > frame_time && !may_only_need_room {
            self.slow_down(at, slower, false);
        } else if !at.starts_early {
            self.start_frames_early(at.now);
            self.enter(self.state, at.next_frame);
        } else if unexplained > LATE_SHARE && !at.is_display_in_doubt {
            self.slow_down_on_trust(at, self.in_trouble(whole), frame_time);
        }
    }

    fn slow_down_on_trust(&mut self, at: Situation, troubled: Situation, frame_time: Nanos) {
        let is_slowed = troubled.is_slower_than(frame_time);
        // At the full rate, frames that are really late slow the loop down. Stamps that only say so do not.
        if !is_slowed && frame_time <= at.rates.shortest() {
            return;
        }
        let by_evidence = match at.rates {
            Rates::Fixed(_) if is_slowed => troubled.with_unseen_work().slowest_worthwhile(troubled.costs.interval()),
            Rates::Fixed(_) => frame_time,
            // Below its range a panel repeats the picture, and takes no frame until that is over.
            Rates::Variable { .. } => self.evidence.trouble.shortest_late_gap.unwrap_or(frame_time),
        };
        self.cures_tried += 1;
        self.slow_down(at, by_evidence.max(at.rates.slower(frame_time)), true);
    }

    /// Leaves the loop to vsync if that now does as well, or else tries a faster rate.
    fn review_even_frames(&mut self, at: Situation, frame_time: Nanos) {
        if self.evidence.excess == 0.0 {
            self.cures_tried = 0;
        }
        let is_fastest = !at.rates.has_faster(frame_time, at.rates.covering(at.cap));
        self.is_unexplained &= !is_fastest;
        let needs_no_plan = match at.rates {
            Rates::Fixed(_) => is_fastest && at.strain() < 0.5,
            Rates::Variable { shortest } => {
                let gain = at.uneven_share() - at.late_share(frame_time, false);
                !self.is_unexplained && gain <= HYSTERESIS * at.price(at.costs.mean().max(shortest), frame_time)
            }
        };
        // Steps could not be checked without stamps, and would stop at the slowest rate of a variable display's range.
        let has_been_faster = self.has_been_faster(at, frame_time);
        let cannot_step = at.is_blind || !at.rates.is_fixed() && has_been_faster;
        let may_let_go = at.cap == 0.0;
        if may_let_go && needs_no_plan && !at.may_start_late && !self.early_starts.is_running(at.now) {
            self.restart(at.next_frame);
        } else if may_let_go && self.is_for_unseen_work(at) && cannot_step {
            self.enter(State::Measuring { runs_ahead: has_been_faster }, at.next_frame);
        } else {
            self.probe(at, frame_time, frame_time);
        }
    }
}
