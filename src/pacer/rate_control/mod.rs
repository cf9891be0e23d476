//! Chooses whether frames are paced, and how long each lasts. It acts on what the frames did, and checks the result.

mod evidence;
mod free;
mod paced;
mod payoff;
mod probing;
mod situation;

use super::backoff::Backoff;
use super::costs::{Forecast, MARKEDLY_LESS, RUN};
use super::outcome::Outcome;
use super::status::PaceReason;
use crate::clock::math::{Nanos, SECOND};
use evidence::{Evidence, TOO_MANY};
use payoff::Payoff;
pub use situation::Situation;

/// The first wait before a faster rate is tried.
const FIRST_PROBE: Nanos = 0.5 * SECOND;
/// The first wait before something that failed is tried again.
const REST: Nanos = 4.0 * SECOND;
/// How many slower rates in a row are tried against late frames that the costs do not explain.
const CURES_TO_TRY: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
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
    Measuring {
        /// Running ahead hides an untold GPU's work, so it is tried only in a loop that has been faster.
        runs_ahead: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct RateControl {
    state: State,
    /// Whether the frame time is longer than the costs that are told call for.
    is_unexplained: bool,
    cures_tried: u32,
    payoff: Payoff,
    /// The shortest frame time that the loop has kept by itself.
    fastest_kept: Option<Nanos>,
    costs_have_fallen: bool,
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
            State::Free | State::Measuring { .. } => None,
            State::Paced { frame_time } | State::Probing { frame_time, .. } => Some(frame_time),
        }
    }

    pub fn is_probing(&self) -> bool {
        matches!(self.state, State::Probing { .. } | State::Measuring { .. })
    }

    /// Whether a frame that has no plan should start before the display has taken the one before.
    pub fn runs_ahead(&self) -> bool {
        !matches!(self.state, State::Free | State::Measuring { runs_ahead: false })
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

    /// For a while, which is longer each time.
    pub fn start_frames_early(&mut self, now: Nanos) {
        self.early_starts.start(now, REST);
    }

    /// Leaves the loop to vsync, to see afresh what it does.
    pub fn restart(&mut self, next_frame: u64) {
        self.cures_tried = 0;
        self.is_unexplained = false;
        self.enter(State::Free, next_frame);
    }

    /// The display is not what it was taken for, so what failed on it may be tried again.
    ///
    /// Uneven frames are what shows a display to be variable, and then they still count.
    pub fn change_display(&mut self, is_variable: bool, next_frame: u64) {
        let evidence = self.evidence;
        self.restart(next_frame);
        self.rest.end_by(0.0);
        if is_variable {
            self.evidence = evidence;
        }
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
            self.payoff.count_free(&self.evidence);
        } else {
            self.payoff.count_paced(outcome);
        }
        self.evidence.add(id, outcome, tolerated);
    }

    pub fn review(&mut self, mut at: Situation) {
        if let Some(lately) = at.costs.lately(at.now) {
            at.has_enough_costs = true;
            if at.costs.have_fallen(&lately) {
                at.costs = lately;
                self.costs_have_fallen = true;
                self.first_cost = lately.first();
                self.next_probe = Backoff::default();
                self.evidence.excess = 0.0;
            }
            if self.evidence.excess == 0.0 && self.evidence.is_ample() && !self.is_probing() {
                let kept = at.rates.nearest(lately.interval());
                self.fastest_kept = Some(kept.min(self.fastest_kept.unwrap_or(kept)));
            }
        }
        match self.state {
            State::Free if self.rest.is_running(at.now) && !self.payoff.is_worth_another_try() => {}
            _ if self.payoff.has_failed() => self.give_up(at, REST),
            State::Free => self.review_free(at),
            State::Paced { frame_time } => self.review_paced(at, frame_time),
            State::Probing { frame_time, fallback, hoped_cost } => {
                self.review_probe(at, frame_time, fallback, hoped_cost)
            }
            State::Measuring { .. } => self.review_measurement(at),
        }
    }

    /// Whether the rate is slow for a reason that no cost would show the end of.
    fn is_for_unseen_work(&self, at: Situation) -> bool {
        self.is_unexplained && at.costs.gpu == 0.0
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

    fn give_up(&mut self, at: Situation, rest: Nanos) {
        self.restart(at.next_frame);
        self.rest.start(at.now, rest);
        self.payoff.give_up();
    }

    fn enter(&mut self, state: State, next_frame: u64) {
        self.state = state;
        self.evidence = match state {
            State::Probing { .. } => Evidence::starting_at(next_frame),
            _ => Evidence::after_late_frames(next_frame),
        };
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
