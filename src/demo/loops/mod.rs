//! The game loops that are compared, their settings, and the events that drive them.

pub mod event;
pub mod filters;
pub mod label;
pub mod lane;
pub mod mode;
pub mod origin;
pub mod pacing;
pub mod recording;
pub mod settings;
pub mod values;
