//! Ctrl-C and SIGTERM end a run in good order: its files are completed and its summary is printed.

use std::sync::atomic::{AtomicBool, Ordering};

/// What a shell reports for a process that was ended by writing to a closed pipe.
const BROKEN_PIPE_STATUS: i32 = 141;

/// Whether the command looks at [`requested`].
static CAUGHT: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// A second signal ends the process at once, in case the first found it stuck.
#[cfg(not(target_family = "wasm"))]
pub fn catch() {
    CAUGHT.store(true, Ordering::Relaxed);
    let handler = || {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        log::warn!("Ctrl-C will not print the summary: {error}");
    }
}

#[cfg(target_family = "wasm")]
pub fn catch() {}

/// Whoever read the log of ticks has gone, as `head` does. The run ends as it would on Ctrl-C.
pub fn reader_left() {
    if !CAUGHT.load(Ordering::Relaxed) {
        std::process::exit(BROKEN_PIPE_STATUS);
    }
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
