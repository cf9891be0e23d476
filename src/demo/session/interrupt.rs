//! Ctrl-C and SIGTERM end a run in good order: its files are completed and its summary is printed.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// A second signal ends the process at once, in case the first found it stuck.
#[cfg(not(target_family = "wasm"))]
pub fn catch() {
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

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
