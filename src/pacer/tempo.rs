//! Chooses how long each frame lasts, and whether frames need pacing at all.

use super::backoff::Backoff;
use super::costs::{Costs, LATELY, MEMORY, RUN};
use super::units::{Nanos, SECOND, ceil};
use crate::clock::math::round;

/// Frames are heavy once this share of them costs more than `HEAVY_COST` of the frame time, and until hardly any does.
const HEAVY_SHARE: f64 = 0.1;
const LIGHT_SHARE: f64 = 0.03;
const HEAVY_COST: f64 = 0.5;
/// The share of frames that may be late for good. Halving the rate would be the greater harm.
const LATE_SHARE: f64 = 0.02;
/// Late frames beyond that share at which to start pacing, and at which to do something more.
const LATE_TO_PACE: f64 = 2.5;
const LATE_TO_ACT: f64 = 4.5;
/// A rate is given up when the next slower one would have saved this share of its frames from being late, and taken
/// up again at the smaller share.
const CURABLE_TO_SLOW: f64 = 0.03;
const CURABLE_TO_SPEED_UP: f64 = 0.012;
/// The share of frames that may be late although they were ready in time. A busy machine does that at any rate.
const UNEXPLAINED_SHARE: f64 = 0.1;
/// The frames in which a game compiles its shaders are forgotten once there are this many frames.
pub(super) const SETTLED_AT: u64 = 2 * LATELY as u64;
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
/// How many slower rates in a row are tried against late frames that the costs do not explain.
const CURES_TO_TRY: u32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Tempo {
    /// What the costs and the late frames call for, whatever the cap.
    needed: Nanos,
    slowed_at: Nanos,
    is_heavy: bool,
    was_late: bool,
    /// Late frames, less the share that is tolerated.
    lateness: f64,
    /// The same for those that were ready in time.
    unexplained: f64,
    /// The shortest time on the screen that was too long, since frames were last even.
    least_held_gap: Option<Nanos>,
    /// The frame time that late frames have called for although the costs did not, as when the GPU is the limit.
    floor: Nanos,
    lowered_at: Nanos,
    cures_tried: u32,
    keeps_floor: Backoff,
    keeps_pacing: Backoff,
    starts_early: Backoff,
}

impl Default for Tempo {
    fn default() -> Self {
        Self {
            needed: 0.0,
            slowed_at: f64::NEG_INFINITY,
            is_heavy: false,
            was_late: false,
            lateness: 0.0,
            unexplained: 0.0,
            least_held_gap: None,
            floor: 0.0,
            lowered_at: 0.0,
            cures_tried: 0,
            keeps_floor: Backoff::new(2.0 * SECOND, 16.0 * SECOND),
            keeps_pacing: Backoff::new(2.0 * SECOND, 32.0 * SECOND),
            starts_early: Backoff::new(2.0 * SECOND, 128.0 * SECOND),
        }
    }
}

/// The frame that has just begun, for which the choice is made again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub frame: u64,
    pub now: Nanos,
    pub is_planned: bool,
    pub starts_late: bool,
    /// The mean time between the recent frames' starts.
    pub interval: Nanos,
    /// The time since the frame before began, if its cost does not explain that.
    pub idle_gap: Option<Nanos>,
    /// How long frames waited for their refresh when they were last left to vsync.
    pub queue: Nanos,
    /// The shortest frame time that the game wants.
    pub cap: Nanos,
}

/// Why a frame stayed away longer than was meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Late {
    NotReady,
    /// It was presented in time, so the GPU or the compositor held it up.
    Unexplained,
    /// The same with variable refresh, where it came this long after the frame before.
    HeldUp(Nanos),
}

impl Tempo {
    pub fn count_late(&mut self, begun: Nanos, late: Late) {
        // Frames that were on their way say nothing against the slower rate.
        if begun > self.slowed_at {
            self.was_late = true;
            self.lateness += 1.0;
            self.unexplained += f64::from(late != Late::NotReady);
            if let Late::HeldUp(gap) = late {
                self.least_held_gap = Some(self.least_held_gap.map_or(gap, |least| least.min(gap)));
            }
        }
    }

    /// Whether frames are near enough to their limit that they gain by starting early.
    pub fn is_strained(&self, now: Nanos) -> bool {
        self.is_heavy || self.floor > 0.0 || self.keeps_pacing.is_running(now)
    }

    pub fn may_start_late(&self, now: Nanos) -> bool {
        !self.starts_early.is_running(now)
    }

    /// Whether slowing down has failed so often to cure late frames that they may not be late at all.
    pub fn blames_stamps(&self) -> bool {
        self.cures_tried > CURES_TO_TRY
    }

    /// Takes back the caution that late frames caused, when what they were judged by has turned out wrong.
    pub fn forget_late_frames(&mut self) {
        self.slowed_at = f64::NEG_INFINITY;
        self.cures_tried = 0;
        self.floor = 0.0;
        self.lateness = 0.0;
        self.unexplained = 0.0;
    }

    /// Returns the number of refreshes for each frame.
    pub fn choose_refreshes(&mut self, costs: &mut Costs, period: Nanos, moment: Moment) -> u32 {
        let was_late = core::mem::take(&mut self.was_late);
        let is_often_late = self.review(costs, moment);
        self.lower_floor(self.floor - period, period, moment.now);

        let covering = |span: Nanos| ceil(span / period * (1.0 - CAP_TOLERANCE)).max(1.0) * period;
        self.needed = covering(self.needed);
        let frame_time = self.needed.max(covering(moment.cap));
        let load = costs.typical().slowest_stage.max(costs.least_of_run() / RISE);
        // Over the whole memory, so that the first few frames cannot make a large share.
        let would_lose = |costs: &Costs| curable(costs, frame_time, period, moment.queue) * frame_time / MEMORY;
        if was_late && costs.has_run() && load > frame_time {
            self.slow_to(covering(load).max(frame_time + period), moment.now);
        } else if is_often_late && would_lose(costs) > CURABLE_TO_SLOW {
            self.slow_to(frame_time + period, moment.now);
        } else if self.unexplained > LATE_TO_ACT && moment.is_planned {
            self.slow_to((frame_time + period).max(round(moment.interval / period) * period), moment.now);
            self.raise_floor(moment.now);
        } else if moment.now - self.slowed_at > LEAST_STAY {
            let least = covering(self.floor.max(load * (1.0 + SPARE))) + period / 2.0;
            let most_lost = CURABLE_TO_SPEED_UP * costs.len() as f64;
            let would_keep = |faster: Nanos| curable(costs, faster * (1.0 - SPARE), period, moment.queue) <= most_lost;
            while self.needed > least && would_keep(self.needed - period) {
                self.needed -= period;
            }
        }

        let frame_time = covering(self.needed.max(moment.cap));
        self.weigh(costs, frame_time);
        round(frame_time / period) as u32
    }

    /// Returns the frame time for a display that follows the frames, down to `shortest`.
    pub fn choose_frame_time(&mut self, costs: &mut Costs, shortest: Nanos, moment: Moment) -> Nanos {
        self.was_late = false;
        self.review(costs, moment);
        self.lower_floor(self.floor / RISE, shortest, moment.now);

        let frame_time = self.needed.max(moment.cap).max(shortest);
        if costs.least_of_run() > frame_time * RISE {
            costs.keep_only_newest(RUN);
        }
        if self.unexplained > LATE_TO_ACT {
            // Below its range a panel repeats the picture, and takes no frame until that is over, however long it is.
            let kept_by_display = self.least_held_gap.take().unwrap_or(0.0);
            self.slow_to((frame_time.max(moment.interval) * RISE).max(kept_by_display), moment.now);
            self.raise_floor(moment.now);
        }
        let wanted = costs.percentile(IN_TIME).max(self.floor);
        self.needed = wanted.max(self.needed * (1.0 - FALL)).min(LONGEST_FRAME);

        let frame_time = self.needed.max(moment.cap).max(shortest);
        self.weigh(costs, frame_time);
        frame_time
    }

    /// Tries the milder cures for late frames, and says whether only a slower rate is left.
    fn review(&mut self, costs: &mut Costs, moment: Moment) -> bool {
        if moment.frame == SETTLED_AT {
            costs.keep_only_newest(LATELY);
            *self = Self { needed: self.needed, unexplained: self.unexplained, ..Self::default() };
        }
        self.unexplained = (self.unexplained - UNEXPLAINED_SHARE).max(0.0);
        self.least_held_gap = self.least_held_gap.filter(|_| self.unexplained > 0.0);
        self.lateness = (self.lateness - LATE_SHARE).max(0.0);
        if self.lateness <= if moment.is_planned { LATE_TO_ACT } else { LATE_TO_PACE } {
            return false;
        }
        self.lateness = 0.0;
        self.keeps_pacing.start(moment.now);
        if moment.starts_late {
            self.starts_early.start(moment.now);
            self.unexplained = 0.0;
        }
        moment.is_planned && !moment.starts_late
    }

    fn slow_to(&mut self, frame_time: Nanos, now: Nanos) {
        self.needed = frame_time.min(LONGEST_FRAME);
        self.slowed_at = now;
        self.lateness = 0.0;
        self.unexplained = 0.0;
    }

    fn raise_floor(&mut self, now: Nanos) {
        self.cures_tried += 1;
        self.floor = self.needed;
        self.keeps_floor.start(now);
    }

    /// Tries the next faster rate, one step at a time.
    fn lower_floor(&mut self, lower: Nanos, shortest: Nanos, now: Nanos) {
        if self.floor > 0.0 && !self.keeps_floor.is_running(now) && now - self.lowered_at > LEAST_STAY / 2.0 {
            self.floor = if lower > shortest * (1.0 + SPARE) { lower } else { 0.0 };
            self.lowered_at = now;
            let was_cure = self.unexplained < 0.5;
            self.cures_tried = if was_cure { 0 } else { self.cures_tried };
            // A rate that has failed before gets less patience.
            self.unexplained = LATE_TO_ACT / 2.0;
            self.keeps_pacing.start(now);
        }
    }

    fn weigh(&mut self, costs: &Costs, frame_time: Nanos) {
        let share = costs.share_above(HEAVY_COST * frame_time);
        self.is_heavy = share > if self.is_heavy { LIGHT_SHARE } else { HEAVY_SHARE };
    }
}

/// How many recent frames would be late at `frame_time`, and in time with one refresh more.
fn curable(costs: &Costs, frame_time: Nanos, period: Nanos, queue: Nanos) -> f64 {
    let room = ROOM * period.max(queue - period);
    let misses = |frame_time: Nanos| costs.misses(frame_time, room);
    // One hitch is no reason.
    misses(frame_time).saturating_sub(misses(frame_time + period) + 1) as f64
}
