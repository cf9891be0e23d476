//! The span of real time that each tick stands for.

use core::iter::FusedIterator;
use core::ops::Range;
use core::time::Duration;

use crate::Timestamp;

/// For each tick of a frame, the real time that it stands for: see [`FixedStep::advance_at`](crate::FixedStep::advance_at).
///
/// Each span starts where the last one ended, from frame to frame too, so an event with a timestamp belongs to exactly
/// one tick. A pause goes to the tick that ends it, and a stall is shared out among the ticks that were run.
#[derive(Clone, Debug, Default)]
pub struct TickSpans {
    first_start: Timestamp,
    /// From the last frame's `now` to this one's.
    frame: Range<Timestamp>,
    /// Where the accumulator stood at those two moments, in ticks from the start of the first span.
    progress: Range<f64>,
    left: Range<u32>,
}

/// Where the last frame and the last tick ended.
#[derive(Clone, Debug)]
pub(super) struct TickTimeline(Option<(Timestamp, Timestamp)>);

impl TickTimeline {
    pub const fn new() -> Self {
        Self(None)
    }

    /// `phases` are the accumulator's before and after the frame.
    pub fn add_frame(&mut self, now: Timestamp, delta: Duration, phases: Range<f64>, ticks: u32) -> TickSpans {
        let (frame_end, tick_end) = self.0.unwrap_or((now - delta, now - delta));
        let spans = TickSpans {
            first_start: tick_end,
            frame: frame_end..now.max(frame_end),
            progress: phases.start..f64::from(ticks) + phases.end,
            left: 0..ticks,
        };
        self.0 = Some((spans.frame.end, spans.edge(ticks)));
        spans
    }
}

impl TickSpans {
    /// The moment at which so many of the frame's ticks were over.
    fn edge(&self, ticks: u32) -> Timestamp {
        if ticks == 0 {
            return self.first_start;
        }
        let share = (f64::from(ticks) - self.progress.start) / (self.progress.end - self.progress.start);
        let nanos = share * self.frame.end.nanos_after(self.frame.start);
        (self.frame.start + Duration::from_nanos((nanos + 0.5) as u64)).min(self.frame.end)
    }
}

impl Iterator for TickSpans {
    type Item = Range<Timestamp>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        let tick = self.left.nth(skipped)?;
        Some(self.edge(tick)..self.edge(tick + 1))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl ExactSizeIterator for TickSpans {}

impl FusedIterator for TickSpans {}
