//! When a frame starts, and when it is presented.

pub mod pacer;
pub mod schedule;
