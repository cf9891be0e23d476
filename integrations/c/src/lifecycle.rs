//! Making and ending a loop.

use framestamp_rust::{GameLoop, VirtualTime};

use crate::arguments::{Out, rate};
use crate::error::{Result, framestamp_status, guard};
use crate::game::{GAMES, Game, Phase, framestamp_loop};
use crate::report::finish_log;

/// Makes a loop that runs `tick_hz` ticks a second, with FRAMESTAMP_PACE_STEADY. Attach a window to it if you have one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_create(tick_hz: f64, r#loop: *mut *mut framestamp_loop) -> framestamp_status {
    // SAFETY: the caller's pointer is valid or null.
    guard("create", || create(tick_hz, None, unsafe { Out::new("loop", r#loop) }?))
}

/// Makes a loop for tests. Its clock starts at 0, and moves only when it sleeps or by framestamp_advance_time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_create_virtual(
    tick_hz: f64,
    r#loop: *mut *mut framestamp_loop,
) -> framestamp_status {
    // SAFETY: the caller's pointer is valid or null.
    guard("create_virtual", || create(tick_hz, Some(VirtualTime::new()), unsafe { Out::new("loop", r#loop) }?))
}

/// Ends a loop, before its window is destroyed. NULL is allowed. With FRAMESTAMP_ERROR_IO, only the log has failed.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_destroy(r#loop: *mut framestamp_loop) -> framestamp_status {
    guard("destroy", || {
        if r#loop.is_null() {
            return Ok(());
        }
        finish_log(&mut GAMES.with(|games| games.borrow_mut().remove(r#loop))?)
    })
}

fn create(tick_hz: f64, virtual_time: Option<VirtualTime>, out: Out<*mut framestamp_loop>) -> Result {
    let tick_rate = rate("tick_hz", tick_hz)?;
    let inner = match &virtual_time {
        Some(time) => GameLoop::on_virtual_time(time, tick_rate),
        None => GameLoop::without_window(tick_rate),
    };
    let game = Game { inner, virtual_time, phase: Phase::Waited, is_logging: false };
    out.set(GAMES.with(|games| games.borrow_mut().insert(game)))
}
