//! The simulated machine: a display, a swap chain, a GPU and a game, with the ways in which real ones differ.
//!
//! `framestamp sim` runs it, and so do the tests of the clock and the pacer.

mod display;
mod game;
mod spec;
mod stamps;

pub use spec::{Advertised, Blocking, Presentation, START, Simulation, StampKind, Trouble, TroubleKind};
