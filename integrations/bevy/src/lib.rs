//! Even time, a frame cap that fits the display, and less input lag for Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_framestamp::FramestampPlugin;
//!
//! App::new().add_plugins((DefaultPlugins, FramestampPlugin::default())).run();
//! ```
//!
//! With [`FramestampPlugin`], `Time` advances by the time from one frame being seen to the next.
//! The [`Pacing`] resource says how frames are paced, and [`diagnostics`] says how well it goes.
//!
//! | Feature | Adds |
//! |---|---|
//! | `wayland`, `x11`, both on by default | Presentation timestamps there. Enable those that you enable in Bevy |
//! | `winit`, on by default | The monitor's current rate, where Bevy's `Monitor` keeps the first that it read |

#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod diagnostics;
#[cfg(not(target_family = "wasm"))]
mod gpu_timer;
mod log_file;
mod monitor;
mod overstep;
mod pacing;
mod plugin;
mod render;
#[cfg(test)]
mod tests;
mod ticks;
mod time;
mod timing;
mod window;

pub use framestamp::{Pace, Rate};
pub use pacing::Pacing;
pub use plugin::FramestampPlugin;

/// Compiles the README's snippets.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
