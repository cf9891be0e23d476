//! Chooses how long each frame lasts, and whether frames need pacing at all.

use super::backoff::Backoff;
use super::costs::Costs;
use super::units::{Nanos, SECOND, ceil};
use crate::clock::math::round;

/// Frames are heavy once this share of them costs more than `HEAVY_COST` of the frame time, and until hardly any does.
const HEAVY_SHARE: f64 = 0.1;
const LIGHT_SHARE: f64 = 0.03;
const HEAVY_COST: f64 = 0.6;
/// The share of frames that may be late for good. Halving the rate would be the greater harm.
const LATE_SHARE: f64 = 0.02;
/// Late frames beyond that share at which to start pacing, and at which to do something more.
const LATE_TO_PACE: f64 = 2.5;
const LATE_TO_ACT: f64 = 4.5;
/// A rate that has failed before starts with this much against it.
const LATE_ON_RETRY: f64 = 3.0;
/// A faster rate must have had this much time to spare.
const SPARE: f64 = 0.02;
/// The backlog that a frame can have and be in time, in refreshes: one queued frame, less the margins.
const ROOM: f64 = 0.85;
/// A slower rate is kept at least this long.
const LEAST_STAY: Nanos = SECOND;
/// A cap of 60 is met by a display that runs at 60.05.
const CAP_TOLERANCE: f64 = 0.01;
/// With variable refresh: the share of frames that must be ready in time, how fast the frame time may fall, and by
/// how much it rises for late frames that the costs do not explain.
const IN_TIME: f64 = 0.97;
const FALL: f64 = 0.02;
const RISE: f64 = 1.15;
/// Nothing is gained by pacing frames that are slower than this.
const LONGEST_FRAME: Nanos = 0.1 * SECOND;
/// When slowing down has three times not cured late frames, the stamps that call them late are doubted.
const CURES_TO_TRY: u32 = 3;

#[derive(Clone, Debug)]
pub(super) struct Tempo {
    /// What the costs and the late frames call for, whatever the cap.
    needed: Nanos,
    slowed_at: Nanos,
    is_heavy: bool,
    was_late: bool,
    /// Late frames, less the share that is tolerated.
    lateness: f64,
    /// The frame time that late frames have called for although the costs did not, as when the GPU is the limit.
    floor: Nanos,
    lowered_at: Nanos,
    cures_tried: u32,
    keeps_floor: Backoff,
    keeps_pacing: Backoff,
    starts_early: Backoff,
    doubts_stamps: Backoff,
}

impl Default for Tempo {
    fn default() -> Self {
        Self {
            needed: 0.0,
            slowed_at: f64::NEG_INFINITY,
            is_heavy: false,
            was_late: false,
            lateness: 0.0,
            floor: 0.0,
            lowered_at: 0.0,
            cures_tried: 0,
            keeps_floor: Backoff::new(SECOND, 16.0 * SECOND),
            keeps_pacing: Backoff::new(2.0 * SECOND, 32.0 * SECOND),
            starts_early: Backoff::new(2.0 * SECOND, 128.0 * SECOND),
            doubts_stamps: Backoff::new(8.0 * SECOND, 128.0 * SECOND),
        }
    }
}

/// The frame that has just begun, for which the choice is made again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub now: Nanos,
    pub is_planned: bool,
    pub starts_late: bool,
    /// The mean time between the recent frames' starts.
    pub interval: Nanos,
    /// The shortest frame time that the game wants.
    pub cap: Nanos,
}

impl Tempo {
    /// The frame that began at `begun` stayed away longer than was meant, and not because of a hitch.
    pub fn count_late(&mut self, begun: Nanos) {
        // Frames that were on their way say nothing against the slower rate.
        if begun > self.slowed_at {
            self.was_late = true;
            self.lateness += 1.0;
        }
    }

    /// Whether frames are near enough to their limit that they gain by starting early.
    pub fn is_strained(&self, now: Nanos) -> bool {
        self.is_heavy || self.floor > 0.0 || self.keeps_pacing.is_running(now)
    }

    pub fn may_start_late(&self, now: Nanos) -> bool {
        !self.starts_early.is_running(now)
    }

    pub fn doubts_stamps(&self, now: Nanos) -> bool {
        self.doubts_stamps.is_running(now)
    }

    /// Does without stamps for a while.
    pub fn doubt_stamps(&mut self, now: Nanos) {
        self.doubts_stamps.start(now);
        self.forget_late_frames();
    }

    /// Takes back the caution that late frames caused, when what they were judged by has turned out wrong.
    pub fn forget_late_frames(&mut self) {
        self.slowed_at = f64::NEG_INFINITY;
        self.floor = 0.0;
        self.lateness = 0.0;
    }

    /// Returns the number of refreshes for each frame.
    pub fn choose_refreshes(&mut self, costs: &mut Costs, period: Nanos, moment: Moment) -> u32 {
        let covering = |span: Nanos| ceil(span / period * (1.0 - CAP_TOLERANCE)).max(1.0) * period;
        let misses = |costs: &Costs, frame_time: Nanos| {
            costs.misses(frame_time * (1.0 - SPARE), ROOM * period, frame_time + 2.0 * period)
        };
        self.lower_floor(self.floor - period, period, moment.now);
        self.needed = covering(self.needed);
        let frame_time = self.needed.max(covering(moment.cap));
        let load = costs.typical().slowest_stage.max(costs.least_of_run() / RISE);

        if core::mem::take(&mut self.was_late) && costs.has_run() && load > frame_time {
            self.slow_to(covering(load).max(frame_time + period), moment.now);
        } else if self.must_act(moment) && moment.is_planned {
            self.slow_to(frame_time + period, moment.now);
            if misses(costs, frame_time) <= 1 {
                self.needed = self.needed.max(round(moment.interval / period) * period);
                self.raise_floor(self.needed, moment.now);
            }
        } else if moment.now - self.slowed_at > LEAST_STAY {
            let least = covering(self.floor.max(load * (1.0 + SPARE)));
            while self.needed > least + period / 2.0 && misses(costs, self.needed - period) <= 1 {
                self.needed -= period;
            }
        }
        let frame_time = covering(self.needed.min(LONGEST_FRAME).max(moment.cap));
        self.weigh(costs, frame_time);
        (frame_time / period + 0.5) as u32
    }

    /// Returns the frame time for a display that follows the frames, down to `shortest`.
    pub fn choose_frame_time(&mut self, costs: &mut Costs, shortest: Nanos, moment: Moment) -> Nanos {
        self.was_late = false;
        self.lower_floor(self.floor / RISE, shortest, moment.now);
        let frame_time = self.needed.max(moment.cap).max(shortest);
        if costs.least_of_run() > frame_time * RISE {
            costs.keep_only_run();
        }
        if self.must_act(moment) {
            self.raise_floor(frame_time.max(moment.interval) * RISE, moment.now);
        }
        let wanted = costs.percentile(IN_TIME).max(self.floor);
        self.needed = wanted.max(self.needed * (1.0 - FALL)).min(LONGEST_FRAME);
        let frame_time = self.needed.max(moment.cap).max(shortest);
        self.weigh(costs, frame_time);
        frame_time
    }

    /// Tries the milder cures for late frames, and says whether only a slower rate is left.
    fn must_act(&mut self, moment: Moment) -> bool {
        self.lateness = (self.lateness - LATE_SHARE).max(0.0);
        if self.lateness <= if moment.is_planned { LATE_TO_ACT } else { LATE_TO_PACE } {
            return false;
        }
        self.lateness = 0.0;
        if moment.starts_late {
            self.starts_early.start(moment.now);
        }
        self.keeps_pacing.start(moment.now);
        !moment.starts_late
    }

    fn slow_to(&mut self, frame_time: Nanos, now: Nanos) {
        self.needed = frame_time.min(LONGEST_FRAME);
        self.slowed_at = now;
        self.lateness = 0.0;
    }

    fn raise_floor(&mut self, frame_time: Nanos, now: Nanos) {
        self.cures_tried = if self.keeps_floor.is_running(now) { self.cures_tried + 1 } else { 0 };
        if self.cures_tried == CURES_TO_TRY {
            self.doubt_stamps(now);
        } else {
            self.floor = frame_time;
            self.slowed_at = now;
            self.keeps_floor.start(now);
        }
    }

    /// Tries the next faster rate, one step at a time.
    fn lower_floor(&mut self, lower: Nanos, shortest: Nanos, now: Nanos) {
        if self.floor > 0.0 && !self.keeps_floor.is_running(now) && now - self.lowered_at > LEAST_STAY / 2.0 {
            self.floor = if lower > shortest * (1.0 + SPARE) { lower } else { 0.0 };
            self.lowered_at = now;
            self.lateness = LATE_ON_RETRY;
            self.keeps_pacing.start(now);
        }
    }

    fn weigh(&mut self, costs: &Costs, frame_time: Nanos) {
        let share = costs.share_above(HEAVY_COST * frame_time);
        self.is_heavy = share > if self.is_heavy { LIGHT_SHARE } else { HEAVY_SHARE };
    }
}
