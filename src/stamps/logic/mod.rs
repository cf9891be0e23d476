//! Each platform's arithmetic and state, free of system calls, so that all of it is tested on any system.

#[cfg(any(test, target_os = "macos", all(target_family = "wasm", target_os = "unknown")))]
pub mod callbacks;
#[cfg(any(test, target_os = "macos"))]
pub mod drawables;
#[cfg(any(test, windows))]
mod dxgi_refreshes;
#[cfg(any(test, all(feature = "stamps-wayland", unix, not(target_vendor = "apple"), not(target_family = "wasm"))))]
pub mod wayland;
#[cfg(any(test, windows))]
pub mod windows;
#[cfg(any(test, all(feature = "stamps-x11", unix, not(target_vendor = "apple"), not(target_family = "wasm"))))]
pub mod x11;
