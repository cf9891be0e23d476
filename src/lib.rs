//! A fixed-timestep loop that draws each frame for the moment at which it will be seen.
//!
//! Most games want `GameLoop`, which the feature `stamps` adds: a whole loop in three calls. It is made of these parts.
//! [`FrameClock`] says how much time a frame stands for, and [`FixedStep`] turns that into ticks and a blend.
//! A [`Pacer`] takes the clock's place where frames are heavy, capped or should lag less: it also says when to start
//! and present them. [`Interval`] is a timer that does not drift.
//!
//! Time comes in as an argument: with no features this crate is `no_std`, has no dependencies, and never reads a
//! clock, sleeps or allocates.
//!
//! ```
//! use framestamp::{FixedStep, FrameClock, Rate, Timestamp};
//!
//! let (mut clock, mut step) = (FrameClock::new(), FixedStep::new(Rate::hz(60)));
//! let (mut previous, mut current) = (0.0, 0.0);
//! let start = std::time::Instant::now();
//! # for _ in 0..3 {
//! // Each frame, after waiting for the swap chain:
//! let frame = clock.begin_frame(Timestamp::from(start.elapsed()));
//! let advance = step.advance(frame.delta);
//! for _ in 0..advance.ticks {
//!     previous = current;
//!     current += 4.0;
//! }
//! let drawn = previous + (current - previous) * advance.blend;
//! assert!(previous <= drawn && drawn <= current);
//! # }
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `stamps` | `GameLoop`, and the module `stamps`, which asks the window system when frames were shown |
//! | `stamps-wayland`, `stamps-x11`, `stamps-core` | The same, but on Linux with only Wayland, only X11, or neither |
//! | `stamps-wgpu` | DXGI's stamps on Windows, through wgpu, and `GpuTimer` |
//! | `demo`, on by default | The `framestamp` program. Turn it off with `default-features = false` |

#![cfg_attr(not(any(test, feature = "stamps-core")), no_std)]
#![deny(unsafe_code)]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod clock;
#[cfg(feature = "stamps-wgpu")]
mod gpu_timer;
mod interval;
mod pacer;
mod step;
mod time;

#[cfg(feature = "_demo-core")]
#[doc(hidden)]
pub mod demo;
#[cfg(feature = "stamps-core")]
mod game_loop;
#[cfg(feature = "stamps-core")]
pub mod stamps;

pub use clock::{Basis, ClockStats, Frame, FrameClock, Placement, RefreshGrid, RefusedStamps, Stamp};
#[cfg(feature = "stamps-core")]
pub use game_loop::{GameFrame, GameLoop, OpenFrame, Tick, Ticks, VirtualTime};
#[cfg(feature = "stamps-wgpu")]
pub use gpu_timer::GpuTimer;
pub use interval::{Interval, Missed};
pub use pacer::{
    Backstop, FrameLog, Pace, PaceChoice, PaceReason, PaceState, PaceStatus, Pacer, PacerCall, ParsePaceError,
};
/// The version whose traits a window must have.
#[cfg(feature = "stamps-core")]
pub use raw_window_handle;
pub use step::{Advance, FixedStep, TickSpans};
pub use time::{ParseRateError, Rate, Timestamp};

/// Compiles and runs the manual's snippets.
#[cfg(all(doctest, feature = "stamps"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
#[cfg_attr(feature = "stamps-wgpu", doc = include_str!("../docs/recipes.md"))]
struct Manual;
