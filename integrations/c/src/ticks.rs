//! How game time runs: its rate and scale, an emulator's lock, and a server's tick.

use std::time::Duration;

use crate::arguments::{rate, within};
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, fail, framestamp_status};
use crate::game::{call, framestamp_loop, tell};

/// Changes the tick rate, without a jump in the picture.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_tick_rate(r#loop: *mut framestamp_loop, tick_hz: f64) -> framestamp_status {
    call("set_tick_rate", r#loop, |game| {
        game.inner.step_mut().set_rate(rate("tick_hz", tick_hz)?);
        Ok(())
    })
}

/// Makes game time pass `scale` times as fast, from 0, which pauses it, to 1000.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_time_scale(r#loop: *mut framestamp_loop, scale: f64) -> framestamp_status {
    call("set_time_scale", r#loop, |game| {
        game.inner.step_mut().set_time_scale(within("scale", scale, 0.0..=1000.0)?);
        Ok(())
    })
}

/// Limits how much of a long frame is caught up on: 250 ms at first. An emulator gives its sound buffer's length.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_max_delta(r#loop: *mut framestamp_loop, limit_ns: u64) -> framestamp_status {
    call("set_max_delta", r#loop, |game| {
        if limit_ns == 0 {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, "limit_ns is 0, so no time would pass");
        }
        game.inner.step_mut().set_max_delta(Duration::from_nanos(limit_ns));
        Ok(())
    })
}

/// Saves up to a tick of lag where ticks and frames nearly agree, by running the game at most 0.5% fast or slow.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_hold_blend(r#loop: *mut framestamp_loop, hold: bool) -> framestamp_status {
    tell("set_hold_blend", r#loop, |game| game.step_mut().set_hold_blend(hold))
}

/// For an emulator: bends its speed by up to `share`, such as 0.01, so that each tick lasts as many frames as the next.
/// It is from 0, which is off, to 0.1. Resample sound by the frame's `speed`.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_lock_tolerance(r#loop: *mut framestamp_loop, share: f64) -> framestamp_status {
    call("set_lock_tolerance", r#loop, |game| {
        game.inner.step_mut().set_lock_tolerance(within("share", share, 0.0..=0.1)?);
        Ok(())
    })
}

/// Counts on from `ticks` without running any, as on joining a server.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_ticks(r#loop: *mut framestamp_loop, ticks: u64) -> framestamp_status {
    tell("set_ticks", r#loop, |game| game.step_mut().set_ticks(ticks))
}

/// Names the server's tick, with its fraction, at which the next frame should be. The loop eases there.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_follow(r#loop: *mut framestamp_loop, tick: f64) -> framestamp_status {
    call("follow", r#loop, |game| {
        game.inner.step_mut().follow(within("tick", tick, -1e18..=1e18)?);
        Ok(())
    })
}

/// Ends framestamp_follow.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_stop_following(r#loop: *mut framestamp_loop) -> framestamp_status {
    tell("stop_following", r#loop, |game| game.step_mut().stop_following())
}
