//! What recent frames cost, and which frame times those costs would have kept.

use super::deadline::MARGIN;
use crate::clock::history::{FRAMES_KEPT, History, JUDDER, Record, Start, is_judder};
use crate::clock::math::{Nanos, SECOND};

/// How long a cost counts. A load that has ended must be forgotten well within four seconds.
const MEMORY: Nanos = 2.5 * SECOND;
/// Costs have changed when they stay changed for this long, and for this many frames. Less may be chance.
const LATELY: Nanos = 0.3 * SECOND;
pub const RUN: usize = 4;
/// A cost is markedly lower than another when it is under this share of it.
pub const MARKEDLY_LESS: f64 = 0.85;

/// One frame's work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The slower thread's.
    pub cpu: Nanos,
    /// The other thread's, which makes a frame later but the loop no slower.
    pub overlap: Nanos,
    pub gpu: Nanos,
}

impl Cost {
    /// What limits the rate.
    pub fn bottleneck(self) -> Nanos {
        self.cpu.max(self.gpu)
    }
}

/// What the planner needs to know of the costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    pub typical: Cost,
    /// How long before it must be ready a frame has to start, to be sure of it.
    pub head_start: Nanos,
}

/// The frames whose costs count.
#[derive(Clone, Copy)]
pub struct Costs<'a> {
    history: &'a History,
    first: u64,
    /// For the frames whose own is not told.
    pub gpu: Nanos,
}

impl<'a> Costs<'a> {
    /// Those from the frame `first` on, if they are recent.
    pub fn new(history: &'a History, first: u64, now: Nanos) -> Self {
        let mut costs = Self { history, first, gpu: 0.0 }.since(now - MEMORY, 0);
        let told = history.range(0..history.pushed()).rev().take(8 * RUN).filter_map(|frame| frame.work.gpu);
        costs.gpu = median(told);
        costs
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    pub fn len(&self) -> usize {
        self.frames().count()
    }

    pub fn starting_at(self, first: u64) -> Self {
        Self { first: self.first.max(first), ..self }
    }

    /// The last moments, or `None` if there are no more than those.
    pub fn lately(self, now: Nanos) -> Option<Self> {
        Some(self.since(now - LATELY, RUN + 1)).filter(|lately| lately.first > self.first)
    }

    pub fn mean(&self) -> Nanos {
        self.costs().map(Cost::bottleneck).sum::<f64>() / self.len().max(1) as f64
    }

    /// Whether even the dearest of the frames `lately` cost markedly less than the earlier ones did.
    pub fn have_fallen(&self, lately: &Self) -> bool {
        let earlier = self.len() - lately.len();
        let earlier_mean = self.costs().take(earlier).map(Cost::bottleneck).sum::<f64>() / earlier.max(1) as f64;
        lately.costs().all(|cost| cost.bottleneck() < MARKEDLY_LESS * earlier_mean)
    }

    /// A loop that waits and yet is slow is held up by work that it has not told of, most likely the GPU's.
    ///
    /// Beside a light CPU that work takes the whole frame time. After a heavy one it may be only the wait.
    pub fn with_unseen_work(self) -> Self {
        let interval = self.interval();
        Self { gpu: (interval * (1.0 + JUDDER / 2.0)).min(1.5 * (interval - self.mean())), ..self }
    }

    /// The mean time between the frames' starts.
    pub fn interval(&self) -> Nanos {
        let Some((first, last)) = self.history.get(self.first).zip(self.history.last()) else { return 0.0 };
        (last.begun() - first.begun()) / (self.history.pushed() - 1 - self.first).max(1) as f64
    }

    /// The share of frames that would judder on a display which shows each when it comes.
    pub fn unevenness(&self, shortest: Nanos) -> f64 {
        let gaps = self.costs().map(|cost| cost.bottleneck().max(shortest));
        let uneven = gaps.clone().zip(gaps.skip(1)).filter(|&(before, gap)| is_judder(before, gap));
        uneven.count() as f64 / self.len().max(1) as f64
    }

    pub fn forecast(&self) -> Option<Forecast> {
        let newest = self.costs().rev();
        newest.clone().next()?;
        let typical = Cost {
            cpu: median(newest.clone().map(|cost| cost.cpu)),
            overlap: median(newest.map(|cost| cost.overlap)),
            gpu: self.gpu,
        };
        let mut needs = [0.0; FRAMES_KEPT];
        let count = needs.iter_mut().zip(self.frames()).map(|(need, frame)| *need = self.latency_of(frame)).count();
        let (below, &mut second_most, _) = needs[..count].select_nth_unstable_by(count.max(2) - 2, f64::total_cmp);
        let usual =
            (count * 9 / 10 < below.len()).then(|| *below.select_nth_unstable_by(count * 9 / 10, f64::total_cmp).1);
        // One hitch is left out. The further the dearest frames stand out, the further the next will.
        let head_start = second_most + (second_most - usual.unwrap_or(second_most)) / 2.0;
        Some(Forecast { typical, head_start })
    }

    /// How long after its turn to be presented a frame can be ready and still be in time.
    ///
    /// A swap chain that is one frame deep leaves less than the display does. Frames that started early show that.
    pub fn room(&self, period: Nanos, least_notice: Nanos) -> Nanos {
        let leads = self.frames().filter_map(|frame| {
            let plan = frame.plan.filter(|plan| plan.timing == Start::Early)?;
            Some(plan.seen_at - plan.gap - least_notice - frame.begun() - frame.work.waited)
        });
        let most = (period - MARGIN / 2.0).max(0.0);
        leads.reduce(f64::max).map_or(most, |lead| lead.clamp(0.0, most))
    }

    /// The share of the frames that would have been late at `frame_time`, if each had started when the one before was presented.
    ///
    /// The CPU and the GPU work at once, on different frames. A shorter frame runs fewer ticks: with `hopeful`, all of
    /// a frame's work is taken for ticks unless the game has said otherwise.
    pub fn late_share(&self, frame_time: Nanos, room: Nanos, hopeful: bool) -> f64 {
        let interval = self.interval();
        let mut misses = 0;
        // Both count from the frame's turn to be presented.
        let mut submitted = 0.0_f64;
        let mut drawn = f64::MIN;
        for frame in self.frames() {
            let cost = self.cost_of(frame);
            let ticks = frame.work.ticks.unwrap_or(if hopeful { cost.cpu } else { 0.0 }).min(cost.cpu);
            let saved = ticks * (1.0 - frame_time / frame.plan.map_or(interval, |plan| plan.gap).max(MARGIN));
            submitted = submitted.max(0.0) + cost.cpu - saved - frame_time;
            drawn = submitted.max(drawn - frame_time) + cost.gpu;
            if drawn > room {
                misses += 1;
                submitted = 0.0;
                drawn = f64::MIN;
            }
        }
        f64::from(misses) / self.len().max(1) as f64
    }

    /// The frames that began after `time`, and at least the last `count`.
    fn since(self, time: Nanos, count: usize) -> Self {
        let end = self.history.pushed();
        let recent = self.history.range(self.first..end).rev().take_while(|frame| frame.begun() > time).count();
        self.starting_at(end.saturating_sub(recent.max(count) as u64))
    }

    fn frames(&self) -> impl DoubleEndedIterator<Item = &'a Record> + Clone + use<'a> {
        self.history.range(self.first..self.history.pushed()).filter(|frame| frame.work.submitted.is_some())
    }

    fn costs(&self) -> impl DoubleEndedIterator<Item = Cost> + Clone {
        self.frames().map(|frame| self.cost_of(frame))
    }

    fn cost_of(&self, frame: &Record) -> Cost {
        let work = &frame.work;
        Cost { cpu: work.cpu(), overlap: work.first_stage.min(work.last_stage), gpu: work.gpu.unwrap_or(self.gpu) }
    }

    /// From when a frame was due to start until it was ready.
    fn latency_of(&self, frame: &Record) -> Nanos {
        let cost = self.cost_of(frame);
        let Some(plan) = frame.plan.filter(|plan| plan.timing == Start::Late) else {
            return cost.cpu + cost.overlap + cost.gpu;
        };
        // Waking late and presenting count too, unless they took so long that they were waits for the display.
        let overhead = |span: Nanos| span.clamp(0.0, 2.0 * MARGIN);
        let unqueued = frame.work.submitted.filter(|&submitted| submitted > plan.seen_at - plan.gap);
        let presenting = frame.work.presented.zip(unqueued).map_or(0.0, |(end, start)| end - start);
        // A software driver draws inside the present, which must not count twice.
        overhead(frame.begun() - plan.start) + cost.cpu + cost.overlap + cost.gpu.max(overhead(presenting))
    }
}

/// Of the first few `values`, or zero.
fn median(values: impl Iterator<Item = Nanos>) -> Nanos {
    let mut few = [0.0; 2 * RUN + 1];
    let count = few.iter_mut().zip(values).map(|(slot, value)| *slot = value).count();
    few[..count].sort_unstable_by(f64::total_cmp);
    few[count / 2]
}
