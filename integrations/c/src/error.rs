//! Statuses and messages, and the guard that keeps panics out of C.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a call returns. Later versions may add errors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum framestamp_status {
    FRAMESTAMP_OK = 0,
    /// A pointer was NULL.
    FRAMESTAMP_ERROR_NULL = 1,
    /// A value was out of range.
    FRAMESTAMP_ERROR_ARGUMENT = 2,
    /// The call came at the wrong point.
    FRAMESTAMP_ERROR_ORDER = 3,
    /// The loop or timer was destroyed, or the loop is another thread's.
    FRAMESTAMP_ERROR_HANDLE = 4,
    /// The log could not be written.
    FRAMESTAMP_ERROR_IO = 5,
    /// A bug in this library. Destroy the loop.
    FRAMESTAMP_ERROR_INTERNAL = 6,
}

pub use framestamp_status::*;

#[derive(Debug)]
pub struct Error(pub framestamp_status, pub String);

pub type Result<T = ()> = std::result::Result<T, Error>;

const MESSAGE_SIZE: usize = 1024;

thread_local! {
    /// It has no destructor, so it still works in those of a C++ program's globals.
    static MESSAGE: Cell<[u8; MESSAGE_SIZE]> = const { Cell::new([0; MESSAGE_SIZE]) };
}

/// Why this thread's last failed call failed, or "". The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn framestamp_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// For wrappers such as framestamp_sdl.h: makes "`what` is NULL" the last error, and returns FRAMESTAMP_ERROR_NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn framestamp_report_null(what: *const c_char) -> framestamp_status {
    // SAFETY: the caller's text ends in a zero.
    let what = if what.is_null() { c"a pointer" } else { unsafe { CStr::from_ptr(what) } };
    set_message(&format!("{} is NULL", what.to_string_lossy()));
    FRAMESTAMP_ERROR_NULL
}

pub fn fail<T>(status: framestamp_status, why: impl Display) -> Result<T> {
    Err(Error(status, why.to_string()))
}

/// Runs the body of `framestamp_{name}`.
pub fn guard(name: &str, body: impl FnOnce() -> Result) -> framestamp_status {
    let result = catch_unwind(AssertUnwindSafe(body));
    let Err(Error(status, why)) = result.unwrap_or_else(|_| fail(FRAMESTAMP_ERROR_INTERNAL, "a bug: see stderr"))
    else {
        return FRAMESTAMP_OK;
    };
    set_message(&format!("framestamp_{name}: {why}"));
    status
}

fn set_message(text: &str) {
    let mut message = [0; MESSAGE_SIZE];
    copy_text(text, &mut message);
    MESSAGE.set(message);
}

/// Copies as many whole characters as fit before a closing zero.
pub fn copy_text(text: &str, buffer: &mut [u8]) {
    let length = text.floor_char_boundary(buffer.len() - 1);
    buffer[..length].copy_from_slice(&text.as_bytes()[..length]);
    buffer[length] = 0;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard("wait", || panic!()), FRAMESTAMP_ERROR_INTERNAL);
        assert!(MESSAGE.get().starts_with(b"framestamp_wait: a bug"));
    }

    #[test]
    fn text_is_cut_between_characters() {
        let mut buffer = [1; 3];
        copy_text("aé", &mut buffer);
        assert_eq!(&buffer, b"a\0\x01");
    }
}
