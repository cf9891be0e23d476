//! The library, through its public API, on virtual time.

mod controls;
mod displays;
mod free_loops;
mod lying_stamps;
mod properties;
mod rates;
mod rig;
mod runaway;
