//! Where frames come from when there is no window.

pub mod capture;
pub mod diagnosis;
pub mod pacer_replay;
pub mod sim;
pub mod workload;
