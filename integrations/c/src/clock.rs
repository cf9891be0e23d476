//! The library's clock, and virtual time.

use std::time::Duration;

use framestamp_rust::stamps;

use crate::arguments::Out;
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, fail, framestamp_status, guard};
use crate::game::{call, framestamp_loop, with_game};

/// Reads the monotonic clock that stamps are on, in nanoseconds.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_now() -> u64 {
    stamps::now().as_nanos()
}

/// Reads a loop's clock: framestamp_now, unless its time is virtual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_get_time(r#loop: *const framestamp_loop, now_ns: *mut u64) -> framestamp_status {
    guard("get_time", || {
        // SAFETY: the caller's pointer is valid or null.
        let out = unsafe { Out::new("now_ns", now_ns) }?;
        with_game(r#loop, |game| out.set(game.inner.now().as_nanos()))
    })
}

/// Lets virtual time pass, in place of the work or the swap that would take so long.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_advance_time(r#loop: *mut framestamp_loop, span_ns: u64) -> framestamp_status {
    call("advance_time", r#loop, |game| {
        let Some(time) = &game.virtual_time else {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, "the loop was not made by framestamp_create_virtual");
        };
        time.advance(Duration::from_nanos(span_ns));
        Ok(())
    })
}
