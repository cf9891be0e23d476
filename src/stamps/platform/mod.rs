//! Thin shells around each system's calls.
//!
//! A system supplies `now` and `open`. Whatever can be decided without it belongs in [`logic`](super::logic).

#![allow(unsafe_code)]

#[cfg_attr(all(unix, not(target_vendor = "apple"), not(target_family = "wasm")), path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "browser.rs")]
mod system;

#[cfg(not(target_os = "macos"))]
pub(super) use system::open as open_with_metal_layer;
#[cfg(target_os = "macos")]
pub(super) use system::open_with_metal_layer;
pub(super) use system::{now, open};
