//! One run, its flags, and everything that it writes.

pub mod answer;
pub mod file;
pub mod flags;
pub mod frames;
pub mod interrupt;
mod report;
mod run;
pub mod table;
pub mod tick_log;
pub mod unit;

pub use run::{Session, print};
