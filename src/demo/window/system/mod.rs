//! What the system provides: monitors, a window and a surface, and what happens when it does not.

#[cfg(all(unix, not(target_vendor = "apple")))]
pub mod lost_server;
pub mod monitors;
pub mod no_screen;
pub mod screen;
pub mod visibility;
