//! The plugin in a headless `App`, on virtual time.

mod display;
mod log_file;
mod pacing;
mod rig;
mod settings;
mod time;
mod virtual_clock;
mod windows;
