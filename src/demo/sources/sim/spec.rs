//! What a simulation is of.

use std::time::Duration;

use crate::Rate;
use crate::demo::sources::workload::Workload;

#[derive(Clone, Debug)]
pub struct Simulation {
    pub rate: Rate,
    pub advertised: Advertised,
    pub presentation: Presentation,
    pub length: Duration,
    pub seed: u64,
    /// Extra refreshes from present to screen.
    pub queue: usize,
    /// How long before its refresh a frame is taken.
    pub deadline: Duration,
    pub stamp_noise: Duration,
    /// The slowest and fastest rate of a variable display.
    pub vrr: Option<(Rate, Rate)>,
    pub switch: Option<(Duration, Rate)>,
    /// When one frame hangs, and for how long.
    pub stall: Option<(Duration, Duration)>,
    pub workload: Workload,
}

/// The rate that a simulated display claims.
#[derive(Clone, Copy, Debug)]
pub enum Advertised {
    /// With variable refresh, the fastest.
    TrueRate,
    Claim(Option<Rate>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Presentation {
    /// Each frame waits for a refresh of its own, and the next starts then
    Fifo,
    /// The loop runs free, and each refresh takes the newest frame
    Mailbox,
}

impl Simulation {
    pub fn new(rate: Rate, length: Duration) -> Self {
        Self {
            rate,
            advertised: Advertised::TrueRate,
            presentation: Presentation::Fifo,
            length,
            seed: 1,
            queue: 0,
            deadline: Duration::ZERO,
            stamp_noise: Duration::ZERO,
            vrr: None,
            switch: None,
            stall: None,
            workload: Workload::default(),
        }
    }
}
