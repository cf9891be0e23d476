//! Outlives the X server, so that a run that it ends still gets its summary.
//!
//! Left alone, Xlib ends the process at the first call after its connection breaks, and winit panics.

#![allow(unsafe_code, reason = "only Xlib can be told not to end the process")]

use std::ffi::{c_int, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, ptr, thread};

use libloading::Library;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;

/// How long a frame may still take after the server has gone.
const GRACE: Duration = Duration::from_secs(10);

static IS_LOST: AtomicBool = AtomicBool::new(false);
static LOOP_HAS_ENDED: AtomicBool = AtomicBool::new(false);

type ErrorHandler = extern "C" fn(display: *mut c_void) -> c_int;
type ExitHandler = extern "C" fn(display: *mut c_void, data: *mut c_void);
type SetErrorHandler = unsafe extern "C" fn(ErrorHandler) -> Option<ErrorHandler>;
type SetExitHandler = unsafe extern "C" fn(display: *mut c_void, ExitHandler, data: *mut c_void);

pub fn is_lost() -> bool {
    IS_LOST.load(Ordering::Relaxed)
}

/// From here on, the end of `display`'s server sets [`is_lost`], and the panics that follow from it are silent.
pub fn watch(display: &impl HasDisplayHandle) {
    let Ok(RawDisplayHandle::Xlib(handle)) = display.display_handle().map(|handle| handle.as_raw()) else { return };
    let (Some(display), Ok((witness, _))) = (handle.display, RustConnection::connect(None)) else { return };
    // SAFETY: the handle is to winit's open `Display`.
    if let Err(error) = unsafe { keep_running(display.as_ptr()) } {
        log::debug!("Xlib will end the run if the X server does: {error}");
    }
    let witness = Arc::new(witness);
    let watchdog = witness.clone();
    thread::spawn(move || end_a_stuck_run(&watchdog));
    let print_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // winit also talks to the server past Xlib, and can find out first.
        if witness.get_input_focus().is_ok_and(|cookie| cookie.reply().is_ok()) {
            print_panic(panic);
        } else {
            IS_LOST.store(true, Ordering::Relaxed);
        }
    }));
}

/// `None` if the loss of the server made the `event_loop` panic.
pub fn survive<T>(event_loop: impl FnOnce() -> T) -> Option<T> {
    let result = panic::catch_unwind(AssertUnwindSafe(event_loop));
    LOOP_HAS_ENDED.store(true, Ordering::Relaxed);
    match result {
        Err(panic) if !is_lost() => panic::resume_unwind(panic),
        result => result.ok(),
    }
}

/// Mesa's software GL spins for ever in a present that finds the connection broken.
fn end_a_stuck_run(witness: &RustConnection) {
    while witness.wait_for_event().is_ok() {}
    IS_LOST.store(true, Ordering::Relaxed);
    thread::sleep(GRACE);
    if !LOOP_HAS_ENDED.load(Ordering::Relaxed) {
        log::error!("the X server has gone, and the graphics driver is stuck, so there is no summary");
        process::exit(1);
    }
}

/// # Safety
///
/// `display` must be an open Xlib `Display`.
unsafe fn keep_running(display: *mut c_void) -> Result<(), libloading::Error> {
    extern "C" fn note_loss(_: *mut c_void) -> c_int {
        IS_LOST.store(true, Ordering::Relaxed);
        0
    }
    extern "C" fn do_not_exit(_: *mut c_void, _: *mut c_void) {}

    // SAFETY: winit has loaded this library already, and keeps it. The types are those of Xlib.h, since version 1.7.
    unsafe {
        let xlib = Library::new("libX11.so.6")?;
        xlib.get::<SetExitHandler>(b"XSetIOErrorExitHandler")?(display, do_not_exit, ptr::null_mut());
        xlib.get::<SetErrorHandler>(b"XSetIOErrorHandler")?(note_loss);
    }
    Ok(())
}
