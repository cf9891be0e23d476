//! The frame clock: vets stamps, fits the refresh grid and predicts display times. See docs/clock.md.
//!
//! Inside, a span that may be negative or fractional is an `f64` of nanoseconds.

mod cadence;
mod callbacks;
mod contest;
mod deadlines;
mod feedback;
mod frame;
mod frame_clock;
mod grid;
mod leash;
pub(crate) mod math;
mod prediction;
mod queue;
mod rhythm;
pub(crate) mod ring;
mod scores;
mod stamp;
mod stats;
mod timekeeper;
mod vetting;

pub use frame::{Basis, Frame};
pub use frame_clock::FrameClock;
pub use grid::{Placement, RefreshGrid};
pub use stamp::Stamp;
pub use stats::{ClockStats, RefusedStamps};
