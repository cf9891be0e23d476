//! What the rate is chosen from, and what it says of each frame time.

use crate::clock::history::JUDDER;
use crate::clock::math::{Nanos, SECOND};
use crate::pacer::costs::{Costs, Forecast, MARKEDLY_LESS};
use crate::pacer::outcome::LONGEST_FRAME;
use crate::pacer::rates::{LATE_SHARE, Rates};

/// A faster rate is taken up only when it loses under this part of what would end it, so that the rate does not flap.
pub const HYSTERESIS: f64 = 0.3;
/// Below 48 Hz many variable panels repeat the picture by themselves, which holds up the next frame.
const SLOWEST_IN_RANGE: Nanos = SECOND / 48.5;

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub now: Nanos,
    pub next_frame: u64,
    pub rates: Rates,
    pub costs: Costs<'a>,
    /// Whether they cover more than the last moments.
    pub has_enough_costs: bool,
    pub forecast: Forecast,
    pub least_notice: Nanos,
    /// The shortest frame time that the game allows, or zero.
    pub cap: Nanos,
    pub may_start_late: bool,
    pub starts_early: bool,
    /// Whether the limiter held the last frame back.
    pub is_limited: bool,
    pub is_display_in_doubt: bool,
    /// Whether nothing would show a held frame to be late: neither a stamp nor the GPU's time.
    pub is_blind: bool,
    pub is_as_advertised: bool,
    /// Whether the display may be a variable one whose doings no stamp shows.
    pub may_vary_unseen: bool,
}

impl Situation<'_> {
    /// The share of late frames that it is worth to go from the frame time `fast` to `slow`.
    pub fn price(&self, fast: Nanos, slow: Nanos) -> f64 {
        2.0 * self.rates.tolerated_share() * (1.0 - fast / slow)
    }

    /// The share of a refresh that a frame may need, if it does not run ahead.
    pub fn strain(&self) -> f64 {
        (self.forecast.head_start + self.least_notice % self.rates.shortest()) / self.rates.shortest()
    }

    /// Whether the loop is slower than the costs that are told explain, so most likely for the GPU.
    pub fn has_unseen_work(&self) -> bool {
        let rounding = if self.rates.is_fixed() { self.rates.shortest() / 2.0 } else { 0.0 };
        self.costs.gpu == 0.0 && self.costs.mean() < MARKEDLY_LESS * (self.costs.interval() - rounding)
    }

    /// The same, with that work taken for the GPU's.
    pub fn with_unseen_work(self) -> Self {
        Self { costs: self.costs.with_unseen_work(), ..self }
    }

    pub fn is_slower_than(&self, frame_time: Nanos) -> bool {
        self.costs.interval() > frame_time * (1.0 + LATE_SHARE)
    }

    pub fn longest_frame(&self) -> Nanos {
        if self.may_vary_unseen { SLOWEST_IN_RANGE } else { LONGEST_FRAME }
    }

    /// The share of the frames that would have been late at `frame_time`. See [`Costs::late_share`].
    pub fn late_share(&self, frame_time: Nanos, hopeful: bool) -> f64 {
        // Where lateness cannot be seen, a held frame keeps its last refresh for whatever is not known.
        let is_unsure = self.is_blind && self.costs.gpu == 0.0 || self.may_vary_unseen;
        let room = match self.rates {
            Rates::Fixed(refreshes) if !is_unsure || frame_time < 1.5 * refreshes.period => {
                self.costs.room(refreshes.period, self.least_notice)
            }
            // A slow GPU cannot be seen in time to put the next frame off, so it costs two judders and gets a margin.
            Rates::Variable { .. } => -2.0 * JUDDER * self.forecast.typical.gpu,
            _ => 0.0,
        };
        self.costs.late_share(frame_time, room, hopeful)
    }

    /// What the costs would do to a free loop with variable refresh, in late frames: each is two judders.
    pub fn uneven_share(&self) -> f64 {
        self.costs.unevenness(self.rates.shortest()) / 2.0
    }

    /// The frame time from `least` up at which late frames and lost frames together count for least.
    pub fn slowest_worthwhile(&self, least: Nanos) -> Nanos {
        let cpu = self.forecast.typical.cpu;
        let mut best = self.rates.covering(least.max(cpu).max(self.costs.gpu));
        let mut best_share = self.late_share(best, false);
        // One hitch is no reason, and nor are a few that cost nearly twice what the others do.
        let one_frame = 1.0 / self.costs.len() as f64;
        let slowest = self.rates.slower(best.max(1.75 * (cpu + self.costs.gpu))).min(LONGEST_FRAME);
        let mut slower = self.rates.slower(best);
        while best_share > one_frame && slower < slowest * (1.0 + LATE_SHARE) {
            let share = self.late_share(slower, false);
            if best_share - share > self.price(best, slower).max(1.5 * one_frame) {
                best = slower;
                best_share = share;
            }
            slower = self.rates.slower(slower);
        }
        best
    }

    /// The shortest frame time, from `frame_time` down to `least`, at which hardly more frames would have been late.
    pub fn fastest_safe(&self, frame_time: Nanos, least: Nanos, hopeful: bool) -> Nanos {
        let share_now = self.late_share(frame_time, hopeful);
        let mut safe = frame_time;
        while self.rates.has_faster(safe, least) {
            let faster = self.rates.faster(safe).max(least);
            let allowed = share_now + HYSTERESIS * self.price(faster, frame_time);
            if self.late_share(faster * (1.0 - LATE_SHARE), hopeful) > allowed {
                break;
            }
            safe = faster;
        }
        safe
    }
}
