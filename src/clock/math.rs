//! The little arithmetic that `core` lacks.

pub(crate) fn round(value: f64) -> f64 {
    (value + 0.5_f64.copysign(value)) as i64 as f64
}

/// How far `value` lies from the nearest multiple of `period`.
pub(crate) fn fold(value: f64, period: f64) -> f64 {
    value - round(value / period) * period
}

/// One step of an exponential moving average.
pub(crate) fn follow(average: &mut f64, sample: f64, weight: f64) {
    *average += (sample - *average) * weight;
}

pub(crate) fn median_of_three([a, b, c]: [f64; 3]) -> f64 {
    c.clamp(a.min(b), a.max(b))
}
