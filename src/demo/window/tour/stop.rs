//! The stops of the tour, in order.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Stop {
    Drift,
    DriftCure,
    Judder,
    JudderCure,
    #[value(name = "144-hz")]
    FastMonitor,
    #[value(name = "144-hz-cure")]
    FastMonitorCure,
    Load,
    LoadCure,
    Lag,
    LagCure,
    End,
}

impl Stop {
    pub const FIRST: Self = Self::Drift;
    /// A step is a fault and its cure.
    pub const STEPS: usize = Self::End as usize / 2;

    pub fn next(self) -> Option<Self> {
        Self::value_variants().get(self as usize + 1).copied()
    }

    pub fn previous(self) -> Option<Self> {
        Some(Self::value_variants()[(self as usize).checked_sub(1)?])
    }

    /// From 1.
    pub fn step(self) -> usize {
        self as usize / 2 + 1
    }

    pub fn shows_fault(self) -> bool {
        matches!(self, Self::Drift | Self::Judder | Self::FastMonitor | Self::Load | Self::Lag)
    }
}
