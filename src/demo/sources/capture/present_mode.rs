//! The ways in which Windows takes a frame to the screen, by PresentMon's names.

use std::fmt;

const NAMES: [&str; 8] = [
    "Hardware Composed: Independent Flip",
    "Hardware: Independent Flip",
    "Hardware: Legacy Flip",
    "Hardware: Legacy Copy to front buffer",
    "Composed: Flip",
    "Composed: Copy with GPU GDI",
    "Composed: Copy with CPU GDI",
    "Composed: Composition Atlas",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PresentMode(usize);

impl PresentMode {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)).map(Self)
    }

    pub fn to_cell(self) -> f64 {
        self.0 as f64
    }

    pub fn from_cell(cell: f64) -> Option<Self> {
        (0.0..NAMES.len() as f64).contains(&cell).then_some(Self(cell as usize))
    }

    /// Whether the desktop's compositor takes the frames, the newest at each refresh.
    pub fn is_composed(self) -> bool {
        NAMES[self.0].starts_with("Composed")
    }
}

impl fmt::Display for PresentMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[self.0])
    }
}
