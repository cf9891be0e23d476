//! The clock that the monitor's stamps are on. All times are its nanoseconds.

use std::time::Duration;

use nix::time::ClockId;

pub const CLOCK: ClockId = ClockId::CLOCK_MONOTONIC;
pub const MILLISECOND: u64 = 1_000_000;
pub const SECOND: u64 = 1_000_000_000;

pub fn now() -> u64 {
    Duration::from(CLOCK.now().expect("Linux has a monotonic clock")).as_nanos() as u64
}

pub fn to_ms(ns: u64) -> f64 {
    ns as f64 / MILLISECOND as f64
}

pub fn to_seconds(ns: u64) -> f64 {
    ns as f64 / SECOND as f64
}

pub fn from_ms(ms: f64) -> u64 {
    (ms * MILLISECOND as f64).round() as u64
}

pub fn period_of(hz: f64) -> u64 {
    from_ms(1e3 / hz)
}
