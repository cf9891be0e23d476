//! The pacer's inputs as values, so that a log can hold them.

use core::fmt::{self, Display};
use core::time::Duration;

use crate::Timestamp;

/// One call to a [`Pacer`](crate::Pacer), for [`Pacer::apply`](crate::Pacer::apply) and
/// [`FrameLog::call`](crate::FrameLog::call). Each has the arguments of the method that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the methods' arguments")]
pub enum PacerCall {
    /// [`hand_over`](crate::Pacer::hand_over)
    HandOver { frame: u64, now: Timestamp },
    /// [`waited`](crate::Pacer::waited)
    Waited { frame: u64, span: Duration },
    /// [`ticked`](crate::Pacer::ticked)
    Ticked { frame: u64, span: Duration },
    /// [`wait_before_present`](crate::Pacer::wait_before_present)
    Submitted { frame: u64, now: Timestamp },
    /// [`presented`](crate::Pacer::presented)
    Presented { frame: u64, now: Timestamp },
    /// [`gpu_time`](crate::Pacer::gpu_time)
    GpuTime { frame: u64, busy: Duration },
    /// [`cancel_frame`](crate::Pacer::cancel_frame)
    Cancel { frame: u64 },
    /// [`reset`](crate::Pacer::reset)
    Reset,
}

impl PacerCall {
    /// Its row in a log that numbers frames from `first`. `None` for a frame before that.
    pub(crate) fn row(self, first: u64) -> Option<impl Display> {
        let span_of = |span| Some(Timestamp::from_duration(span).as_nanos());
        let (event, frame, nanos) = match self {
            Self::HandOver { frame, now } => ("handed-over", Some(frame), Some(now.as_nanos())),
            Self::Waited { frame, span } => ("waited", Some(frame), span_of(span)),
            Self::Ticked { frame, span } => ("ticked", Some(frame), span_of(span)),
            Self::Submitted { frame, now } => ("submitted", Some(frame), Some(now.as_nanos())),
            Self::Presented { frame, now } => ("returned", Some(frame), Some(now.as_nanos())),
            Self::GpuTime { frame, busy } => ("gpu", Some(frame), span_of(busy)),
            Self::Cancel { frame } => ("cancelled", Some(frame), None),
            Self::Reset => ("reset", None, None),
        };
        let number = frame.map_or(Some(None), |frame| frame.checked_sub(first).map(Some))?;
        let cell = |value: Option<u64>| fmt::from_fn(move |f| value.map_or(Ok(()), |value| value.fmt(f)));
        Some(fmt::from_fn(move |f| write!(f, "{event},{},{},", cell(number), cell(nanos))))
    }
}
