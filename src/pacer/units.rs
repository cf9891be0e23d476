//! The pacer's own time: instants and spans in `f64` nanoseconds, which subtract and scale without ceremony.

use core::time::Duration;

use crate::clock::math::round;

/// A span, or an instant counted from the first frame.
pub(super) type Nanos = f64;

pub(super) const MILLISECOND: Nanos = 1e6;
pub(super) const SECOND: Nanos = 1e9;

pub(super) fn nanos(span: Duration) -> Nanos {
    span.as_nanos() as f64
}

/// Zero for a negative span.
pub(super) fn duration(span: Nanos) -> Duration {
    Duration::from_nanos((span + 0.5) as u64)
}

pub(super) fn ceil(value: f64) -> f64 {
    let nearest = round(value);
    if nearest < value { nearest + 1.0 } else { nearest }
}
