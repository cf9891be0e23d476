//! The timer that does not drift.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use framestamp_rust::{Interval, Missed, Timestamp};

use crate::arguments::Out;
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, fail, framestamp_status, guard};
use crate::handles::Handles;

/// A timer that is polled, and does not drift.
pub struct framestamp_timer;

static TIMERS: Mutex<Handles<Interval>> = Mutex::new(Handles::new("timer", "the timer was destroyed"));

/// Makes a timer that is due at each `period_ns` after `start_ns`, on any one clock, such as the game's time.
/// After a long frame it fires once, or with `catch_up` once for each period.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_timer_create(
    period_ns: u64,
    start_ns: u64,
    catch_up: bool,
    timer: *mut *mut framestamp_timer,
) -> framestamp_status {
    guard("timer_create", || {
        // SAFETY: the caller's pointer is valid or null.
        let out = unsafe { Out::new("timer", timer) }?;
        if period_ns == 0 {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, "period_ns is 0");
        }
        let missed = if catch_up { Missed::CatchUp } else { Missed::Skip };
        let interval = Interval::every(Duration::from_nanos(period_ns), Timestamp::from_nanos(start_ns), missed);
        out.set(timers().insert(interval))
    })
}

/// Says how many times to fire now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_timer_poll(
    timer: *mut framestamp_timer,
    now_ns: u64,
    count: *mut u64,
) -> framestamp_status {
    guard("timer_poll", || {
        // SAFETY: the caller's pointer is valid or null.
        let out = unsafe { Out::new("count", count) }?;
        out.set(timers().get(timer)?.poll(Timestamp::from_nanos(now_ns)))
    })
}

/// Starts again, so that the timer is next due one period after `now_ns`.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_timer_reset(timer: *mut framestamp_timer, now_ns: u64) -> framestamp_status {
    guard("timer_reset", || timers().get(timer).map(|interval| interval.reset(Timestamp::from_nanos(now_ns))))
}

/// Ends a timer. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_timer_destroy(timer: *mut framestamp_timer) -> framestamp_status {
    guard("timer_destroy", || if timer.is_null() { Ok(()) } else { timers().remove(timer).map(drop) })
}

fn timers() -> MutexGuard<'static, Handles<Interval>> {
    TIMERS.lock().unwrap_or_else(PoisonError::into_inner)
}
