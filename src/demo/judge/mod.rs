//! Runs the loops side by side, and says how well each did.

pub mod blind_score;
pub mod comparison;
pub mod finding;
pub mod frame_times;
pub mod median;
pub mod metrics;
pub mod pipeline;
pub mod series;
pub mod spread;
pub mod summary;
pub mod verdict;
