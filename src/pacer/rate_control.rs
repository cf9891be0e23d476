//! Chooses whether frames are paced, and how long each lasts. It acts on what the frames did, and checks the result.

use super::backoff::Backoff;
use super::costs::{Forecast, MARKEDLY_LESS, RUN};
use super::evidence::{Evidence, TOO_MANY};
use super::outcome::{LONGEST_FRAME, Outcome};
use super::rates::{LATE_SHARE, Rates};
use super::situation::{HYSTERESIS, Situation};
use super::status::PaceReason;
use crate::clock::math::{Nanos, SECOND};

/// The first wait before a faster rate is tried, and the longest where no cost would show that a load has ended.
const FIRST_PROBE: Nanos = 0.5 * SECOND;
const BLIND_PROBE: Nanos = 3.0 * SECOND;
/// The first wait before something that failed is tried again.
const REST: Nanos = 4.0 * SECOND;
/// How many slower rates in a row are tried against late frames that the costs do not explain.
const CURES_TO_TRY: u32 = 2;
/// Pacing is given up when it has cost this many judders more than it saved. It can save up three times as many.
const PATIENCE: f64 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    /// The loop is left to vsync.
    #[default]
    Free,
    Paced {
        frame_time: Nanos,
    },
    /// A faster rate is on trial for a second, and one late frame ends it.
    Probing {
        frame_time: Nanos,
        fallback: Nanos,
        /// What frames must now cost at most, if only their running fewer ticks spoke for the trial.
        hoped_cost: Option<Nanos>,
    },
    /// Where nothing would show a held frame to be late, the trial is to let the loop go, and see how fast it is.
    Measuring,
}

#[derive(Clone, Debug, Default)]
pub struct RateControl {
    state: State,
    /// Whether the frame time is longer than the costs that are told call for.
    is_unexplained: bool,
    /// The share of frames that juddered when the loop was last left to vsync.
    baseline: f64,
    /// The judders that pacing has saved since.
    saved: f64,
    cures_tried: u32,
    failed_baseline: f64,
    /// The shortest frame time that the loop has kept by itself.
    fastest_kept: Option<Nanos>,
    evidence: Evidence,
    /// The costs of earlier frames no longer count.
    first_cost: u64,
    next_probe: Backoff,
    early_starts: Backoff,
    rest: Backoff,
}

impl RateControl {
    pub fn frame_time(&self) -> Option<Nanos> {
        match self.state {
            State::Free | State::Measuring => None,
            State::Paced { frame_time } | State::Probing { frame_time, .. } => Some(frame_time),
        }
    }

    pub fn is_probing(&self) -> bool {
        matches!(self.state, State::Probing { .. } | State::Measuring)
    }

    pub fn is_unexplained(&self) -> bool {
        self.is_unexplained
    }

    pub fn first_cost(&self) -> u64 {
        self.first_cost
    }

    pub fn reason(&self, now: Nanos, forecast: Forecast) -> PaceReason {
        match self.state {
            State::Free if self.rest.is_running(now) => PaceReason::NoGain,
            State::Free => PaceReason::Even,
            _ if self.is_unexplained => PaceReason::LateFrames,
            _ if forecast.typical.gpu > forecast.typical.cpu => PaceReason::Gpu,
            _ => PaceReason::Cpu,
        }
    }

    pub fn must_start_early(&self, frame: u64, now: Nanos) -> bool {
        let follows_stall = frame < self.first_cost;
        follows_stall || self.early_starts.is_running(now) || self.is_unexplained || self.is_probing()
    }

    /// Leaves the loop to vsync. Frames that were uneven still count.
    pub fn let_go(&mut self) {
        self.state = State::Free;
        self.cures_tried = 0;
        self.is_unexplained = false;
    }

    /// Leaves the loop to vsync, to see afresh what it does.
    pub fn restart(&mut self, next_frame: u64) {
        self.let_go();
        self.enter(State::Free, next_frame);
    }

    pub fn count(&mut self, id: u64, outcome: Outcome, tolerated: f64) {
        if outcome == Outcome::Stall {
            // The next few frames catch up on their ticks.
            self.first_cost = id + 2 * RUN as u64;
            self.evidence = Evidence::starting_at(self.first_cost.max(self.evidence.first_frame));
            self.next_probe = Backoff::default();
            self.fastest_kept.get_or_insert(0.0);
        }
        if self.state == State::Free {
            // A few frames say little, least of all the first.
            self.baseline =
                2.0 * self.evidence.share * self.evidence.frames / (self.evidence.frames + 2.0 * RUN as f64);
            // The worse that is, the less there is to lose.
            self.saved = 3.0 * PATIENCE * self.baseline;
        } else {
            let judders = f64::from(matches!(outcome, Outcome::Judder | Outcome::Late(_) | Outcome::Unheeded));
            self.saved = (self.saved + MARKEDLY_LESS * self.baseline + LATE_SHARE / 4.0 - judders).min(3.0 * PATIENCE);
        }
        self.evidence.add(id, outcome, tolerated);
    }

    pub fn review(&mut self, mut at: Situation) {
        let lately = at.costs.lately(at.now);
        if let Some(lately) = lately.filter(|lately| at.costs.have_fallen(lately)) {
            at.costs = lately;
            self.first_cost = lately.first();
            self.next_probe = Backoff::default();
            self.evidence.excess = 0.0;
        }
        if let Some(lately) = lately
            .filter(|_| self.evidence.excess == 0.0 && self.evidence.frames >= 8.0 * RUN as f64 && !self.is_probing())
        {
            let kept = at.rates.nearest(lately.interval());
            self.fastest_kept = Some(kept.min(self.fastest_kept.unwrap_or(kept)));
        }
        match self.state {
            State::Free if self.rest.is_running(at.now) && self.baseline < self.failed_baseline => {}
            _ if self.saved < -PATIENCE => self.give_up(at, REST),
            State::Free => self.review_free(at),
            State::Paced { frame_time } if self.evidence.excess > TOO_MANY => {
                self.review_late_frames(at, at.rates.covering(frame_time.max(at.cap)));
            }
            State::Paced { frame_time }
                if self.evidence.excess > TOO_MANY / 3.0
                    && at.forecast.typical.bottleneck().min(at.costs.mean())
                        > frame_time.max(at.cap) * (1.0 + LATE_SHARE / 2.0) =>
            {
                let (at, _) = self.since_change(at);
                self.slow_down(at, at.slowest_worthwhile(frame_time), false);
            }
            State::Paced { .. } if lately.is_none() || self.next_probe.is_running(at.now) => {}
            State::Paced { frame_time } => self.review_even_frames(at, at.rates.nearest(frame_time)),
            State::Probing { frame_time, fallback, hoped_cost } => {
                self.review_probe(at, frame_time, fallback, hoped_cost)
            }
            State::Measuring => self.review_measurement(at),
        }
    }

    /// An even loop is left alone. An uneven one is paced if that gains more than it costs.
    fn review_free(&mut self, whole: Situation) {
        let (at, share) = self.since_change(whole);
        let shortest = at.rates.shortest();
        let interval = at.costs.interval();
        let is_fixed = at.rates.is_fixed();
        let has_unseen_work = at.has_unseen_work();
        // A load just over a refresh still gains by running ahead, and shows by its late frames whether that will do.
        let least = at.rates.covering(at.costs.mean() * (1.0 - LATE_SHARE));
        let is_slowed = self.in_trouble(whole).costs.interval() > shortest * (1.0 + LATE_SHARE);
        let has_missed = self.evidence.excess > TOO_MANY / 3.0;
        let is_troubled = is_slowed && self.evidence.excess > if is_fixed { TOO_MANY / 2.0 } else { TOO_MANY };
        let loses_nothing = least <= shortest || least < interval * (1.0 + LATE_SHARE) && !has_unseen_work;

        if at.cap > 0.0 && at.is_limited {
            self.enter(State::Paced { frame_time: shortest }, at.next_frame);
        } else if is_fixed
            && loses_nothing
            && !at.may_vary_unseen
            && !at.is_display_in_doubt
            && (is_troubled || has_missed && at.strain() > 0.5)
        {
            self.early_starts.start(at.now, REST);
            let frame_time = least.max(at.rates.nearest(interval));
            self.is_unexplained = has_unseen_work && frame_time > least;
            self.enter(State::Paced { frame_time }, at.next_frame);
            if self.is_unexplained {
                self.wait_to_probe(at, frame_time);
            }
        } else if is_troubled && !(has_unseen_work && at.is_display_in_doubt && !at.is_as_advertised) {
            let at = at.with_unseen_work();
            let frame_time = at.slowest_worthwhile(if has_unseen_work { interval } else { 0.0 });
            if share - at.late_share(frame_time, false) > at.price(interval, frame_time)
                && frame_time < at.longest_frame()
            {
                self.slow_down(at, frame_time, has_unseen_work);
            }
        } else if self.evidence.share < LATE_SHARE || self.evidence.excess == 0.0 {
            self.review_even_loop(self.in_trouble(whole));
        }
    }

    /// An even loop is planned only to start late, or if it may be slow merely because slow frames run more ticks.
    fn review_even_loop(&mut self, at: Situation) {
        if self.evidence.frames < 2.0 * RUN as f64 || !at.rates.is_fixed() || at.costs.interval() > LONGEST_FRAME {
            return;
        }
        let frame_time = at.rates.nearest(at.costs.interval());
        let is_explained = frame_time - at.rates.shortest() <= at.forecast.head_start + at.least_notice;
        let has_been_faster = self.has_been_faster(at, frame_time);
        if is_explained && has_been_faster && !self.next_probe.is_running(at.now) {
            self.probe(at, frame_time, frame_time);
            if self.is_probing() {
                self.early_starts.start(at.now, REST);
            }
        }
        // A frame that starts late can never show that what seems one refresh is really two.
        let knows_rate = at.is_as_advertised || at.strain() < 0.5;
        if is_explained
            && knows_rate
            && at.may_start_late
            && self.state == State::Free
            && self.evidence.frames >= 8.0 * RUN as f64
        {
            if at.has_unseen_work() {
                self.next_probe.start(at.now, f64::MAX);
            }
            self.enter(State::Paced { frame_time }, at.next_frame);
        }
    }

    /// Tries the cure that the costs suggest, then an earlier start, then a slower rate, and then gives up.
    fn review_late_frames(&mut self, whole: Situation, frame_time: Nanos) {
        let trouble = self.evidence.trouble;
        let (at, share) = self.since_change(whole);
        let slower = at.slowest_worthwhile(frame_time);
        let mut troubled = self.in_trouble(whole);
        // At the full rate, frames that are really late slow the loop down. Stamps that only say so do not.
        let is_slowed = troubled.costs.interval() > frame_time * (1.0 + LATE_SHARE);
        let is_real = is_slowed || frame_time > at.rates.shortest();
        // Late frames may be the first sign that the display is fixed after all, and it takes some to find its grid.
        let may_be_fixed = at.is_display_in_doubt;
        if trouble.unheeded > trouble.late / 2.0 {
            self.give_up(at, FIRST_PROBE);
        } else if slower > frame_time {
            self.slow_down(at, slower, false);
        } else if !at.starts_early {
            self.early_starts.start(at.now, REST);
            self.enter(self.state, at.next_frame);
        } else if is_real
            && !may_be_fixed
            && share - at.late_share(frame_time, false).min(8.0 * LATE_SHARE) > LATE_SHARE
        {
            troubled.costs = troubled.costs.with_unseen_work();
            let by_evidence = match at.rates {
                Rates::Fixed(_) if is_slowed => troubled.slowest_worthwhile(troubled.costs.interval()),
                Rates::Fixed(_) => frame_time,
                // Below its range a panel repeats the picture, and takes no frame until that is over.
                Rates::Variable { .. } => trouble.shortest_late_gap.unwrap_or(frame_time),
            };
            self.cures_tried += 1;
            self.slow_down(at, by_evidence.max(at.rates.slower(frame_time)), true);
        }
    }

    /// Leaves the loop to vsync if that now does as well, or else tries a faster rate.
    fn review_even_frames(&mut self, at: Situation, frame_time: Nanos) {
        if self.evidence.excess == 0.0 {
            self.cures_tried = 0;
        }
        let is_fastest = !at.rates.has_faster(frame_time, at.rates.covering(at.cap));
        self.is_unexplained &= !is_fastest;
        let is_fixed = at.rates.is_fixed();
        let needs_no_plan = match at.rates {
            Rates::Fixed(_) => is_fastest && at.strain() < 0.5,
            Rates::Variable { shortest } => {
                let gain = at.costs.unevenness(shortest) / 2.0 - at.late_share(frame_time, false);
                !self.is_unexplained && gain <= HYSTERESIS * at.price(at.costs.mean().max(shortest), frame_time)
            }
        };
        if needs_no_plan && at.cap == 0.0 && !at.may_start_late && !self.early_starts.is_running(at.now) {
            self.restart(at.next_frame);
        } else if self.is_unexplained
            && at.costs.gpu == 0.0
            && at.cap == 0.0
            && (at.is_blind || !is_fixed && self.has_been_faster(at, frame_time))
        {
            self.enter(State::Measuring, at.next_frame);
        } else {
            self.probe(at, frame_time, frame_time);
        }
    }

    /// Goes back a step at the first late frame, and on to a still faster rate after a few even ones.
    fn review_probe(&mut self, mut at: Situation, frame_time: Nanos, fallback: Nanos, hoped_cost: Option<Nanos>) {
        let costs = at.costs.starting_at(self.evidence.first_frame);
        let is_in_vain = costs.len() >= RUN && hoped_cost.is_some_and(|most| costs.mean() > most);
        if self.evidence.share > 0.0 || is_in_vain {
            let slower = at.rates.markedly_slower(frame_time);
            let probing = State::Probing { frame_time: slower, fallback, hoped_cost: None };
            let is_still_faster = at.rates.has_faster(fallback, slower);
            self.enter(if is_still_faster { probing } else { State::Paced { frame_time: fallback } }, at.next_frame);
            self.evidence = Evidence::starting_at(at.next_frame + 2);
            self.wait_to_probe(at, fallback);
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

    fn review_measurement(&mut self, mut at: Situation) {
        at.costs = at.costs.starting_at(self.evidence.first_frame);
        let is_slowed = at.costs.interval() > at.rates.shortest() * (1.0 + LATE_SHARE);
        if is_slowed && self.evidence.excess > TOO_MANY / 3.0 && self.evidence.frames >= RUN as f64 {
            let is_unexplained = at.costs.mean() < MARKEDLY_LESS * at.costs.interval();
            at.costs = if is_unexplained { at.costs.with_unseen_work() } else { at.costs };
            self.slow_down(at, at.slowest_worthwhile(at.costs.interval()), is_unexplained);
        } else if self.evidence.frames * at.costs.interval() > SECOND {
            self.restart(at.next_frame);
        }
    }

    /// Tries a faster rate, if the costs give hope for one.
    fn probe(&mut self, at: Situation, frame_time: Nanos, fallback: Nanos) {
        let fastest = at.rates.covering(at.cap);
        let one_step = at.rates.markedly_faster(frame_time).max(fastest);
        let by_costs = at.fastest_safe(
            frame_time,
            if self.is_unexplained && at.costs.gpu == 0.0 { one_step } else { fastest },
            false,
        );
        let by_hope = if by_costs < frame_time { by_costs } else { at.fastest_safe(frame_time, one_step, true) };
        if by_hope < frame_time {
            let hoped_cost = (by_hope < by_costs).then(|| at.costs.mean() * (1.0 + by_hope / frame_time) / 2.0);
            self.enter(State::Probing { frame_time: by_hope, fallback, hoped_cost }, at.next_frame);
        } else {
            self.next_probe.last_until(at.now + FIRST_PROBE / 2.0);
        }
    }

    fn slow_down(&mut self, at: Situation, frame_time: Nanos, is_unexplained: bool) {
        if self.cures_tried > CURES_TO_TRY || frame_time > at.longest_frame() {
            return self.give_up(at, REST);
        }
        self.first_cost = at.costs.first();
        self.is_unexplained = is_unexplained;
        self.enter(State::Paced { frame_time }, at.next_frame);
        self.wait_to_probe(at, frame_time);
    }

    fn wait_to_probe(&mut self, at: Situation, frame_time: Nanos) {
        self.next_probe.start(at.now, if self.is_unexplained { 2.0 * FIRST_PROBE } else { FIRST_PROBE });
        if self.is_unexplained && self.has_been_faster(at, frame_time) {
            self.next_probe.end_by(at.now + BLIND_PROBE);
        }
    }

    /// Whether the loop has kept a faster rate, which makes this one likely to be for a load that will pass.
    fn has_been_faster(&self, at: Situation, frame_time: Nanos) -> bool {
        self.fastest_kept.is_some_and(|kept| match at.rates {
            Rates::Fixed(_) => at.rates.has_faster(frame_time, kept),
            // Here pacing itself may cost half the rate.
            Rates::Variable { .. } => kept < frame_time / 2.0,
        })
    }

    fn give_up(&mut self, at: Situation, rest: Nanos) {
        self.restart(at.next_frame);
        self.rest.start(at.now, rest);
        self.saved = 0.0;
        self.failed_baseline = 2.0 * self.baseline + 4.0 * LATE_SHARE;
    }

    fn enter(&mut self, state: State, next_frame: u64) {
        self.state = state;
        // A frame that is late by now may hold up the next two, which says nothing against a slower rate.
        let skipped = if matches!(state, State::Probing { .. }) { 0 } else { 2 };
        self.evidence = Evidence::starting_at(next_frame + skipped);
    }

    /// The frames since the trouble began, and enough of them to go by.
    fn in_trouble<'a>(&self, at: Situation<'a>) -> Situation<'a> {
        let enough = at.next_frame.saturating_sub(2 * RUN as u64);
        let first = self.evidence.trouble.first_frame.saturating_sub(2).min(enough);
        Situation { costs: at.costs.starting_at(first), ..at }
    }

    /// The frames to go by, and the share of them that were late: all recent ones, unless the trouble is a new load.
    fn since_change<'a>(&self, whole: Situation<'a>) -> (Situation<'a>, f64) {
        let troubled = self.in_trouble(whole);
        let trouble = self.evidence.trouble;
        let is_dearer = whole.costs.mean() < MARKEDLY_LESS * troubled.costs.mean();
        let is_slower = whole.costs.interval() < MARKEDLY_LESS * troubled.costs.interval() && trouble.late > TOO_MANY;
        if is_dearer || is_slower { (troubled, trouble.late / trouble.frames) } else { (whole, self.evidence.share) }
    }
}
