//! The options menu, and the state of the window.

use framestamp_rust::Pace;

use crate::arguments::rate_or_none;
use crate::error::{FRAMESTAMP_ERROR_ARGUMENT, fail, framestamp_status};
use crate::game::{call, framestamp_loop, tell};

/// How much the loop may decide.
#[repr(C)]
pub enum framestamp_pace {
    /// Nothing: frames start and are swapped as soon as they can be.
    FRAMESTAMP_PACE_OFF = 0,
    /// It holds the fastest even rate that the frames' costs allow.
    FRAMESTAMP_PACE_STEADY = 1,
    /// The same, and it starts each frame as late as is safe, to show newer input. That needs stamps.
    FRAMESTAMP_PACE_LOW_LAG = 2,
}

const PACES: [(i32, Pace); 3] = [
    (framestamp_pace::FRAMESTAMP_PACE_OFF as i32, Pace::Off),
    (framestamp_pace::FRAMESTAMP_PACE_STEADY as i32, Pace::Steady),
    (framestamp_pace::FRAMESTAMP_PACE_LOW_LAG as i32, Pace::LowLag),
];

/// Takes a framestamp_pace. Like every setter, it may be called at any point of every frame.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_pace(r#loop: *mut framestamp_loop, pace: i32) -> framestamp_status {
    call("set_pace", r#loop, |game| {
        let Some(&(_, pace)) = PACES.iter().find(|&&(number, _)| number == pace) else {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, format!("pace is {pace}, which is no framestamp_pace"));
        };
        game.inner.set_pace(pace);
        Ok(())
    })
}

/// Caps the frame rate, or with 0 does not. With vsync it is rounded down to an even rate: 60 at 144 Hz gives 48.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_max_fps(r#loop: *mut framestamp_loop, fps: f64) -> framestamp_status {
    call("set_max_fps", r#loop, |game| {
        game.inner.set_max_fps(rate_or_none("fps", fps)?);
        Ok(())
    })
}

/// Meets the cap exactly, at the price of uneven frames. With vsync off or variable refresh it always is.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_exact_cap(r#loop: *mut framestamp_loop, exact: bool) -> framestamp_status {
    tell("set_exact_cap", r#loop, |game| game.set_exact_cap(exact))
}

/// Says whether swaps wait for the display, as is assumed at first. If not, only a cap holds the loop.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_vsync(r#loop: *mut framestamp_loop, vsync: bool) -> framestamp_status {
    tell("set_vsync", r#loop, |game| game.set_vsync(vsync))
}

/// Says that the display has variable refresh, which not every system's stamps can show.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_variable_refresh(r#loop: *mut framestamp_loop, variable: bool) -> framestamp_status {
    tell("set_variable_refresh", r#loop, |game| game.set_variable_refresh(variable))
}

/// Says that the window is hidden. The loop then neither spins nor learns from slow frames.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_hidden(r#loop: *mut framestamp_loop, hidden: bool) -> framestamp_status {
    tell("set_hidden", r#loop, |game| game.set_hidden(hidden))
}

/// Gives the rate that the monitor claims, or 0 if it is unknown. It is a hint, and may be rounded or stale.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_set_advertised_rate(r#loop: *mut framestamp_loop, hz: f64) -> framestamp_status {
    call("set_advertised_rate", r#loop, |game| {
        game.inner.set_advertised_rate(rate_or_none("hz", hz)?);
        Ok(())
    })
}

/// Forgets what was measured, and the time since the last frame, as after loading a level. The settings are kept.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_reset(r#loop: *mut framestamp_loop) -> framestamp_status {
    tell("reset", r#loop, |game| game.reset())
}
