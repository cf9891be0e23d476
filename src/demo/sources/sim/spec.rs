//! What a simulation is of.

use std::time::Duration;

use crate::demo::loops::settings::Settings;
use crate::demo::sources::workload::{Work, Workload};
use crate::{Backstop, Rate, Stamp, Timestamp};

/// Not zero, so that noise can put a stamp before it. Not a whole millisecond either: no real display refreshes
/// exactly on a coarse clock's steps, and one that did would hide the jitter.
pub const START: Timestamp = Timestamp::from_nanos(1_000_500_000);

#[derive(Clone, Debug)]
pub struct Simulation {
    pub length: Duration,
    pub seed: u64,

    pub rate: Rate,
    pub advertised: Advertised,
    /// The slowest and fastest rate of a variable display.
    pub vrr: Option<(Rate, Rate)>,
    pub switch: Option<(Duration, Rate)>,
    /// Extra refreshes from present to screen.
    pub queue: usize,
    /// How long before its refresh a frame is taken.
    pub deadline: Duration,

    pub presentation: Presentation,
    pub blocking: Blocking,
    /// How many frames may wait for the display before the game must.
    pub depth: usize,

    pub stamps: StampKind,
    pub stamp_noise: Duration,
    /// Stamps are rounded down to this, unless it is zero.
    pub stamp_resolution: Duration,
    pub stamp_delay: Duration,
    /// What the system makes of a true stamp, given a random number from 0 to 1.
    pub report: fn(Stamp, f64) -> Option<Stamp>,

    pub workload: Workload,
    /// With a cost, a second thread draws each frame while the first starts the next.
    pub render_thread: Option<Duration>,
    /// A sleep ends up to this late.
    pub oversleep: Duration,
    pub troubles: Vec<Trouble>,

    pub tells_gpu_time: bool,
    pub tells_tick_time: bool,
    /// What the game says of its vsync, if not the truth.
    pub claims_vsync: Option<bool>,
    pub tells_variable_refresh: bool,
    pub exact_cap: bool,
    pub backstop: Backstop,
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
    /// Each frame waits for a refresh of its own
    Fifo,
    /// The loop runs free, and each refresh takes the newest frame
    Mailbox,
}

/// Where the game waits for the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Blocking {
    /// For a frame callback, which comes when the frame before is taken, as on Wayland
    Callback,
    /// Before the frame, as wgpu does on DX12, Metal and Vulkan
    Acquire,
    /// Between the ticks and the drawing, as Bevy does
    MidFrame,
    /// In the swap, as OpenGL does
    Swap,
    /// In the swap, and for the drawing too, as a software driver does
    Software,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum StampKind {
    /// When each frame was shown
    Shown,
    /// Only when the display refreshed
    Refresh,
    /// Only the newest refresh, once a frame
    LastRefresh,
    /// Nothing
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Trouble {
    pub at: Duration,
    pub length: Duration,
    pub kind: TroubleKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TroubleKind {
    /// One frame hangs.
    Stall,
    /// Each frame has this much more work, as in a burst or on a loading screen.
    Load(Work),
    /// Nothing is shown, and each present times out.
    Hidden,
    /// The game does not sleep when the pacer says so.
    SkippedSleeps,
    /// Presents do not wait, whatever the game asked for.
    NoVsync,
}

impl Simulation {
    pub fn new(rate: Rate, length: Duration) -> Self {
        Self {
            length,
            seed: 1,
            rate,
            advertised: Advertised::TrueRate,
            vrr: None,
            switch: None,
            queue: 0,
            deadline: Duration::ZERO,
            presentation: Presentation::Fifo,
            blocking: Blocking::Callback,
            depth: 1,
            stamps: StampKind::Shown,
            stamp_noise: Duration::ZERO,
            stamp_resolution: Duration::ZERO,
            stamp_delay: Duration::ZERO,
            report: |stamp, _| Some(stamp),
            workload: Workload::default(),
            render_thread: None,
            oversleep: Duration::ZERO,
            troubles: Vec::new(),
            tells_gpu_time: true,
            tells_tick_time: true,
            claims_vsync: None,
            tells_variable_refresh: false,
            exact_cap: false,
            backstop: Backstop::default(),
        }
    }

    /// The usual machine for this work.
    pub fn of(rate: Rate, length: Duration, settings: &Settings, workload: Workload) -> Self {
        let has_gpu_work = !(settings.disturbances.gpu_load.1 + workload.work_of(1).gpu).is_zero();
        let simulation = Self { workload, ..Self::new(rate, length) };
        if has_gpu_work { simulation.pipelined() } else { simulation }
    }

    /// The usual machine for work on a GPU: it overlaps with the CPU's, two frames deep.
    pub fn pipelined(self) -> Self {
        Self { blocking: Blocking::Acquire, depth: 2, ..self }
    }

    pub(super) fn troubles_at(&self, now: Timestamp) -> impl Iterator<Item = TroubleKind> {
        let elapsed = now.since(START);
        let current =
            self.troubles.iter().filter(move |trouble| (trouble.at..trouble.at + trouble.length).contains(&elapsed));
        current.map(|trouble| trouble.kind)
    }

    pub(super) fn has_trouble(&self, kind: TroubleKind, now: Timestamp) -> bool {
        self.troubles_at(now).any(|other| other == kind)
    }
}
