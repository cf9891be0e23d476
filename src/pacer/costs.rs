//! What recent frames cost, and which frame times those costs would have kept.

use super::units::{Nanos, SECOND};
use crate::clock::ring::Ring;

/// How long a cost counts. A load that has ended must be forgotten well within four seconds.
pub(super) const MEMORY: Nanos = 2.5 * SECOND;
const CAPACITY: usize = 512;
/// Enough frames for a mean that chance hardly moves, and few enough to follow a new scene in a quarter of a second.
pub(super) const LATELY: usize = 16;
/// This many dear frames in a row are a load. Fewer may be one hitch.
pub(super) const RUN: usize = 4;
/// A frame that costs this many times the median is a hitch, which no frame time should be fitted to.
const HITCH: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub at: Nanos,
    /// What limits the rate. It is less than `total` only where two threads overlap.
    pub slowest_stage: Nanos,
    /// What says how early to start.
    pub total: Nanos,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Costs {
    ring: Ring<Cost, CAPACITY>,
    /// The number of the oldest cost that still counts.
    first: u64,
}

impl Costs {
    pub fn add(&mut self, cost: Cost) {
        self.ring.push(cost);
        while self.len() > RUN && self.ring.get(self.first).is_none_or(|old| cost.at - old.at > MEMORY) {
            self.first += 1;
        }
    }

    pub fn keep_only_newest(&mut self, count: usize) {
        self.first = self.first.max(self.ring.pushed().saturating_sub(count as u64));
    }

    pub fn has_run(&self) -> bool {
        self.len() >= RUN
    }

    /// With two threads, this is the cost of an earlier frame than the one that began last.
    pub fn last(&self) -> Option<Nanos> {
        self.ring.last().map(|cost| cost.slowest_stage)
    }

    /// What each of the last few frames cost at the least.
    pub fn least_of_run(&self) -> Nanos {
        let least = self.newest(RUN).map(|cost| cost.slowest_stage).reduce(f64::min);
        least.filter(|_| self.has_run()).unwrap_or(0.0)
    }

    /// The mean cost lately, hitches cut short.
    pub fn typical(&self) -> Cost {
        let median = self.rank::<LATELY>(0.5, f64::INFINITY);
        let count = self.len().min(LATELY) as f64;
        let mut typical = Cost::default();
        for cost in self.newest(LATELY) {
            let kept = if cost.slowest_stage > HITCH * median { median / cost.slowest_stage } else { 1.0 };
            typical.slowest_stage += cost.slowest_stage * kept / count;
            typical.total += cost.total * kept / count;
        }
        typical
    }

    /// The cost that `share` of the frames stay within, hitches left out.
    pub fn percentile(&self, share: f64) -> Nanos {
        self.rank::<CAPACITY>(share, HITCH * self.rank::<CAPACITY>(0.5, f64::INFINITY))
    }

    pub fn share_above(&self, limit: Nanos) -> f64 {
        let above = self.newest(CAPACITY).filter(|cost| cost.slowest_stage > limit).count();
        // One dear frame among the first few is no share of anything.
        above.saturating_sub(1) as f64 / self.len().max(LATELY) as f64
    }

    /// How many frames would have been late at `frame_time`, if a backlog of up to `room` does no harm.
    pub fn misses(&self, frame_time: Nanos, room: Nanos) -> usize {
        let mut backlog = 0.0_f64;
        let mut misses = 0;
        for cost in self.newest(CAPACITY).map(|cost| cost.slowest_stage) {
            backlog = (backlog + cost - frame_time).max(0.0);
            if backlog > room {
                misses += 1;
                backlog = 0.0;
            }
        }
        misses
    }

    /// How long before it must be presented a frame has to start: the most that frames needed, but for one hitch.
    pub fn head_start(&self, frame_time: Nanos) -> Nanos {
        let mut backlog = 0.0_f64;
        let mut most = 0.0_f64;
        let mut second_most = 0.0_f64;
        for cost in self.newest(CAPACITY) {
            let needed = backlog + cost.total;
            second_most = second_most.max(needed.min(most));
            most = most.max(needed);
            backlog = (backlog + cost.slowest_stage - frame_time).max(0.0);
            // That frame was late whatever its start, and the next one started afresh.
            if backlog > frame_time / 2.0 {
                backlog = 0.0;
            }
        }
        second_most
    }

    /// By chance, over one frame in a hundred needs more than the head start. The further the dearest frames stand out,
    /// the further the next will: with spiky costs this much more halves the misses. With even ones it is near 0.
    pub fn room_for_spikes(&self) -> Nanos {
        let all_but_one = self.len().saturating_sub(2) as f64 + 0.5;
        let second_dearest = self.rank::<CAPACITY>(all_but_one / self.len() as f64, f64::INFINITY);
        (second_dearest - self.rank::<CAPACITY>(0.9, f64::INFINITY)).max(0.0) / 2.0
    }

    pub fn len(&self) -> usize {
        (self.ring.pushed() - self.first) as usize
    }

    /// Oldest first.
    fn newest(&self, count: usize) -> impl Iterator<Item = &Cost> {
        let end = self.ring.pushed();
        (end - self.len().min(count) as u64..end).filter_map(|number| self.ring.get(number))
    }

    /// The cost that lies `share` of the way up the newest `N`, of those that are at most `limit`.
    fn rank<const N: usize>(&self, share: f64, limit: Nanos) -> Nanos {
        let mut values = [0.0; N];
        let mut count = 0;
        for cost in self.newest(N).map(|cost| cost.slowest_stage).filter(|&cost| cost <= limit) {
            values[count] = cost;
            count += 1;
        }
        if count == 0 {
            return 0.0;
        }
        let index = ((count as f64 * share) as usize).min(count - 1);
        *values[..count].select_nth_unstable_by(index, f64::total_cmp).1
    }
}
