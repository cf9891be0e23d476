//! What games call the times and frame times that they log.

use super::units::Unit;

pub const TIME_NAMES: &[&str] = &["now", "timestamp", "time", "elapsed", "t"];
pub const DELTA_NAMES: &[&str] = &["delta", "deltatime", "dt", "frametime", "framedelta", "frameduration"];

/// If the normalised `name` is one of `stems`, with or without a unit after it: that unit.
pub fn unit_after(stems: &[&str], name: &str) -> Option<Option<Unit>> {
    stems.iter().find_map(|stem| match name.strip_prefix(stem)? {
        "" => Some(None),
        unit => Unit::named(unit.strip_prefix("in").unwrap_or(unit)).map(Some),
    })
}
