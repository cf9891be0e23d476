//! Time as a number, and the little arithmetic that `core` lacks.

use core::time::Duration;

use crate::Timestamp;

/// A span or an instant in nanoseconds, which may be negative or fractional.
pub type Nanos = f64;

pub const MILLISECOND: Nanos = 1e6;
/// A display keeps time better than this, and no work does.
pub const NEGLIGIBLE: Nanos = 30e3;
pub const SECOND: Nanos = 1e9;

/// The weights of a new sample in averages that remember about 8, 32 and 100 of them.
pub const SHORT_MEMORY: f64 = 1.0 / 8.0;
pub const MEDIUM_MEMORY: f64 = 1.0 / 32.0;
pub const LONG_MEMORY: f64 = 1.0 / 100.0;

pub fn nanos(span: Duration) -> Nanos {
    Timestamp::from_duration(span).as_nanos() as f64
}

pub fn instant(at: Timestamp) -> Nanos {
    at.as_nanos() as f64
}

/// Zero for a negative span.
pub fn duration(span: Nanos) -> Duration {
    Duration::from_nanos((span + 0.5) as u64)
}

pub fn round(value: f64) -> f64 {
    (value + 0.5_f64.copysign(value)) as i64 as f64
}

pub fn ceil(value: f64) -> f64 {
    let whole = value as i64 as f64;
    if whole < value { whole + 1.0 } else { whole }
}

/// How far `value` lies from the nearest multiple of `period`.
pub fn fold(value: f64, period: f64) -> f64 {
    value - round(value / period) * period
}

/// One step of an exponential moving average.
pub fn follow(average: &mut f64, sample: f64, weight: f64) {
    *average += (sample - *average) * weight;
}

pub fn median_of_three([a, b, c]: [f64; 3]) -> f64 {
    c.clamp(a.min(b), a.max(b))
}

/// Whether `span` lies between two readings of a coarse clock.
pub fn is_whole_milliseconds(span: Nanos) -> bool {
    fold(span, MILLISECOND).abs() < MILLISECOND / 1000.0
}
