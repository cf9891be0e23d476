//! The frame clock: vets stamps, fits the refresh grid and predicts display times. See docs/clock.md.
//!
//! Its history of frames and its model of the display serve the pacer too.

pub(crate) mod display;
pub(crate) mod drift_limit;
mod frame;
mod frame_clock;
mod grid;
pub(crate) mod history;
pub(crate) mod math;
mod predictor;
mod ring;
mod stamp;
mod stats;

pub use frame::{Basis, Frame};
pub use frame_clock::FrameClock;
pub use grid::{Placement, RefreshGrid};
pub use stamp::Stamp;
pub use stats::{ClockStats, RefusedStamps};
