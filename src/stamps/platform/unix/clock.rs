//! The system's clocks. The wall clock is `CLOCK_MONOTONIC`.

use rustix::time::{ClockId, clock_gettime};

use crate::Timestamp;

pub fn now() -> Timestamp {
    read(ClockId::Monotonic)
}

pub fn read(clock: ClockId) -> Timestamp {
    let time = clock_gettime(clock);
    Timestamp::default() + time.try_into().unwrap_or_default()
}
