//! What a clock says about itself.

use core::time::Duration;

use super::frame::Basis;
use super::history::Record;
use super::math::round;

/// Whether the clock is working, and how well: the result of [`FrameClock::stats`](crate::FrameClock::stats).
///
/// The counts run from the clock's making or its last reset. For a recent figure, subtract an earlier count.
///
/// ```
/// use framestamp::{FrameClock, Stamp, Timestamp};
///
/// let mut clock = FrameClock::new();
/// for refresh in 0..100 {
///     let frame = clock.begin_frame(Timestamp::from_nanos(refresh * 10_000_000 + 2_000_000));
///     clock.observe(Stamp::Shown { frame: frame.id, at: Timestamp::from_nanos((refresh + 1) * 10_000_000) });
/// }
/// let stats = clock.stats();
/// assert_eq!(stats.refresh_hz.map(f64::round), Some(100.0));
/// assert_eq!(stats.latency.map(|latency| latency.as_millis()), Some(8));
/// assert_eq!((stats.missed_refreshes, stats.judders, stats.refused.total()), (0, 0, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClockStats {
    /// What the last frame's timing rested on.
    pub basis: Basis,
    /// Refreshes a second, as measured. `None` whenever [`refresh_period`](crate::FrameClock::refresh_period) is.
    pub refresh_hz: Option<f64>,
    /// The recent time from a frame's start to the screen. `None` unless frames are reported as shown.
    pub latency: Option<Duration>,
    /// Frames begun.
    pub frames: u64,
    /// Frames reported as shown. The next two counts need these reports, and say nothing while this is zero.
    pub shown: u64,
    /// Refreshes that repeated a frame, other than by plan or in a stall.
    pub missed_refreshes: u64,
    /// Shown frames whose step in game time was over 10% off the time since the frame shown before.
    pub judders: u64,
    /// Stamps that could not be true.
    pub refused: RefusedStamps,
}

impl ClockStats {
    /// Counts a `frame` that was shown `interval` after `before`. The `unreported` ones between may each have had a refresh.
    pub(super) fn count_step(
        &mut self,
        before: &Record,
        frame: &Record,
        interval: Duration,
        unreported: u64,
        period: Option<Duration>,
    ) {
        self.judders += u64::from(frame.judders(before, interval));
        let Some(period) = period else { return };
        let refreshes_in = |span: Duration| round(span.div_duration_f64(period)) as u64;
        let planned = frame.planned.zip(before.planned);
        let expected = planned.map_or(1 + unreported, |(now, before)| refreshes_in(now.since(before)));
        self.missed_refreshes += refreshes_in(interval).saturating_sub(expected);
    }
}

/// How many stamps the clock has refused, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedStamps {
    /// Of a frame that was not begun, or was begun too long ago.
    pub unknown_frame: u64,
    /// Not later than the stamp before: repeated, frozen or backwards.
    pub out_of_order: u64,
    /// Earlier than the start of its frame.
    pub before_frame: u64,
    /// In the future, and so probably on another clock.
    pub future: u64,
    /// Over a quarter of a second old, or that long after the start of its frame.
    pub stale: u64,
}

/// One for each count in [`RefusedStamps`].
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    UnknownFrame,
    OutOfOrder,
    BeforeFrame,
    Future,
    Stale,
}

impl RefusedStamps {
    pub(super) fn count(&mut self, refusal: Refusal) {
        match refusal {
            Refusal::UnknownFrame => self.unknown_frame += 1,
            Refusal::OutOfOrder => self.out_of_order += 1,
            Refusal::BeforeFrame => self.before_frame += 1,
            Refusal::Future => self.future += 1,
            Refusal::Stale => self.stale += 1,
        }
    }

    /// The count for all reasons together.
    pub fn total(&self) -> u64 {
        self.unknown_frame + self.out_of_order + self.before_frame + self.future + self.stale
    }
}
