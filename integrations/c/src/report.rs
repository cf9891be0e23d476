//! What a loop says about itself: statistics, a line of text, and the log.

use std::ffi::{CStr, c_char};
use std::fs::File;

use framestamp_rust::{GameLoop, PaceState};

use crate::arguments::{Out, nanos, non_null};
use crate::error::{
    FRAMESTAMP_ERROR_ARGUMENT, FRAMESTAMP_ERROR_IO, FRAMESTAMP_ERROR_ORDER, Result, copy_text, fail, framestamp_status,
    guard,
};
use crate::game::{Game, call, framestamp_loop, with_game};

/// Whether the loop is working, and how well. The first five counts start again at a reset. What is unknown is 0.
#[repr(C)]
pub struct framestamp_stats {
    /// Frames begun.
    pub frames: u64,
    /// Frames that stamps reported as shown. The next two counts need these.
    pub shown: u64,
    /// Refreshes that repeated a frame, other than by plan or in a stall.
    pub missed_refreshes: u64,
    /// Frames whose motion was over 10% off.
    pub judders: u64,
    /// Stamps that could not be true, such as those on another clock.
    pub refused_stamps: u64,
    /// The display's rate, as measured.
    pub refresh_hz: f64,
    /// The recent time from a frame's start to the screen.
    pub latency_ns: u64,
    /// Ticks handed out.
    pub ticks: u64,
    /// The time that has passed in the game. It stops in a pause.
    pub game_time_ns: u64,
    /// How far the game is behind the server that it follows. Negative if it is ahead.
    pub ticks_behind: f64,
    /// How many refreshes each frame lasts, while frames are paced on a fixed rate.
    pub refreshes_per_frame: u32,
    /// Whether the loop decides when frames are shown, and does not leave it to vsync.
    pub paced: bool,
    /// Whether ticks are locked to frames.
    pub locked: bool,
    /// Whether the attached window has a source of stamps.
    pub has_stamps: bool,
    /// Whether the window is said to be hidden.
    pub hidden: bool,
}

const FIRST_STATS_SIZE: usize = 88;

/// Reads the statistics. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_get_stats(
    r#loop: *const framestamp_loop,
    stats: *mut framestamp_stats,
    size: usize,
) -> framestamp_status {
    guard("get_stats", || {
        // SAFETY: the caller's pointer is valid for `size` bytes, or null.
        let out = unsafe { Out::sized("stats", stats, size, FIRST_STATS_SIZE) }?;
        with_game(r#loop, |game| out.set(stats_of(&game.inner)))
    })
}

/// Writes a line for people, such as "paced: the cap sets the rate; stamps from wayland", cut to fit `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_describe(
    r#loop: *const framestamp_loop,
    text: *mut c_char,
    size: usize,
) -> framestamp_status {
    guard("describe", || {
        let text = non_null("text", text)?.cast::<u8>();
        if size == 0 {
            return fail(FRAMESTAMP_ERROR_ARGUMENT, "size is 0");
        }
        // SAFETY: the caller's pointer is valid for `size` bytes, and they are initialised first.
        let buffer = unsafe {
            text.write_bytes(0, size);
            std::slice::from_raw_parts_mut(text.as_ptr(), size)
        };
        copy_text(&with_game(r#loop, |game| Ok(describe(&game.inner)))?, buffer);
        Ok(())
    })
}

/// Starts writing a log for `framestamp replay`, over any file at `path`, which is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_start_log(r#loop: *mut framestamp_loop, path: *const c_char) -> framestamp_status {
    call("start_log", r#loop, |game| {
        // SAFETY: the caller's text ends in a zero.
        let path = unsafe { CStr::from_ptr(non_null("path", path.cast_mut())?.as_ptr()) };
        let path = path.to_str().or_else(|_| fail(FRAMESTAMP_ERROR_ARGUMENT, "path is not UTF-8"))?;
        if game.is_logging {
            return fail(FRAMESTAMP_ERROR_ORDER, "a log is being written: call framestamp_finish_log first");
        }
        let file =
            File::create(path).or_else(|why| fail(FRAMESTAMP_ERROR_IO, format!("cannot write {path}: {why}")))?;
        game.inner.start_log(file);
        game.is_logging = true;
        Ok(())
    })
}

/// Ends the log, if there is one, and says whether all of it was written.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_finish_log(r#loop: *mut framestamp_loop) -> framestamp_status {
    call("finish_log", r#loop, finish_log)
}

pub fn finish_log(game: &mut Game) -> Result {
    game.is_logging = false;
    game.inner.finish_log().or_else(|why| fail(FRAMESTAMP_ERROR_IO, format!("the log is incomplete: {why}")))
}

fn stats_of(game: &GameLoop) -> framestamp_stats {
    let (stats, step, pacer) = (game.stats(), game.step(), game.pacer());
    framestamp_stats {
        frames: stats.frames,
        shown: stats.shown,
        missed_refreshes: stats.missed_refreshes,
        judders: stats.judders,
        refused_stamps: stats.refused.total(),
        refresh_hz: stats.refresh_hz.unwrap_or_default(),
        latency_ns: nanos(stats.latency.unwrap_or_default()),
        ticks: step.ticks(),
        game_time_ns: nanos(step.game_time()),
        ticks_behind: step.ticks_behind().unwrap_or_default(),
        refreshes_per_frame: pacer.choice().and_then(|choice| choice.refreshes).unwrap_or_default(),
        paced: pacer.status().state != PaceState::Free,
        locked: step.is_locked(),
        has_stamps: game.stamps().is_some_and(|stamps| stamps.source().is_some()),
        hidden: pacer.hidden(),
    }
}

fn describe(game: &GameLoop) -> String {
    let status = game.pacer().status();
    let Some(stamps) = game.stamps() else { return format!("{status}; no window") };
    match stamps.source() {
        Some(source) => format!("{status}; stamps from {source}"),
        None => format!("{status}; no stamps: {}", stamps.why_no_source().unwrap_or_default()),
    }
}
