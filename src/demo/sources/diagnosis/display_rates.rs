//! The rates that displays have.

use std::ops::RangeInclusive;

/// From a cinema's rate to the fastest common monitor's.
pub const POSSIBLE_HZ: RangeInclusive<f64> = 23.0..=545.0;
/// A steady rate below this is more likely a share of a display's than a display's own.
pub const LEAST_USUAL_HZ: f64 = 47.0;
const COMMON_HZ: [u16; 20] =
    [48, 50, 60, 72, 75, 85, 90, 100, 120, 144, 160, 165, 170, 175, 180, 200, 240, 360, 480, 500];
/// A display is this near to its nominal rate: 59.94 Hz, or 164.8.
pub const TOLERANCE: f64 = 0.003;

/// Rates that differ by this factor are no drift in what frames cost.
pub const FAR_APART: f64 = 1.2;

pub fn is_common(hz: f64, tolerance: f64) -> bool {
    COMMON_HZ.iter().any(|common| (hz / f64::from(*common) - 1.0).abs() < tolerance)
}

/// Whether a rate that was measured over this many frames could be a common one.
pub fn may_be_common(hz: f64, frames: usize) -> bool {
    is_common(hz, TOLERANCE + 0.3 / frames as f64)
}
