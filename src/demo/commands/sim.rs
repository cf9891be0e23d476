//! `framestamp sim`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use crate::Rate;
use crate::demo::loops::settings::{Disturbances, Scenario, Settings};
use crate::demo::loops::values;
use crate::demo::milliseconds;
use crate::demo::session::Session;
use crate::demo::session::flags::RunArgs;
use crate::demo::sources::sim::{Advertised, Blocking, Presentation, Simulation, StampKind, Trouble, TroubleKind};
use crate::demo::sources::workload::{Work, Workload};

#[derive(Args, Debug)]
#[command(next_help_heading = "Display")]
pub struct SimArgs {
    /// The refresh rate
    #[arg(long, value_name = "R", default_value = "60", value_parser = values::refresh_rate)]
    hz: Rate,
    /// The rate that the display claims: a rate, `none`, or `true` for the one that it has
    #[arg(long, value_name = "R", default_value = "true", value_parser = advertised)]
    advertise: Advertised,
    /// How frames reach the display
    #[arg(long, value_name = "MODE", default_value = "fifo")]
    present_mode: Presentation,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| values::whole(text, 0..=u64::MAX))]
    seed: u64,
    /// Extra refreshes from present to screen
    #[arg(long, value_name = "N", default_value = "0", value_parser = |text: &str| values::whole(text, 0..=15))]
    queue: u64,
    /// Take each frame this long before its refresh, as a compositor does
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::work, conflicts_with = "vrr")]
    deadline: Duration,
    /// Stamps are off by up to this, either way
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::work)]
    stamp_noise: Duration,
    /// Variable refresh between two rates, instead of --hz
    #[arg(long, value_name = "MIN:MAX", value_parser = values::vrr, conflicts_with = "switch")]
    vrr: Option<(Rate, Rate)>,
    /// Change the refresh rate after S seconds
    #[arg(long, value_name = "S:HZ", value_parser = values::switch)]
    switch: Option<(Duration, Rate)>,
    /// Make one frame hang after S seconds
    #[arg(long, value_name = "S:MS", value_parser = values::stall)]
    stall: Option<(Duration, Duration)>,
    /// What the system reports of the display
    #[arg(long, value_name = "KIND", default_value = "shown")]
    stamp_kind: StampKind,
    /// Round stamps down to this
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::work)]
    stamp_res: Duration,
    /// Stamps arrive this late
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::work)]
    stamp_delay: Duration,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Game")]
struct GameArgs {
    /// Where the game waits for the display [default: callback, or acquire if the GPU has work]
    #[arg(long, value_name = "WHERE")]
    blocking: Option<Blocking>,
    /// How many frames may wait for the display [default: 2 for acquire and mid-frame, else 1]
    #[arg(long, value_name = "N", value_parser = |text: &str| values::whole(text, 1..=3))]
    depth: Option<u64>,
    /// Draw on a second thread, which takes this long for a frame
    #[arg(long, value_name = "MS", value_parser = values::work)]
    render_thread: Option<Duration>,
    /// Sleeps end up to this late
    #[arg(long, value_name = "MS", default_value = "0", value_parser = values::work)]
    oversleep: Duration,
    /// After S seconds, for LENGTH more, add this much work to each frame
    #[arg(long, value_name = "S:LENGTH:MS", value_parser = values::burst)]
    burst: Option<(Duration, (Duration, Duration))>,
    /// After S seconds, hide the window for LENGTH more
    #[arg(long, value_name = "S:LENGTH", value_parser = values::stretch)]
    hide: Option<(Duration, Duration)>,
    /// After S seconds, ignore the pacer's waits for LENGTH more
    #[arg(long, value_name = "S:LENGTH", value_parser = values::stretch)]
    skip_sleeps: Option<(Duration, Duration)>,
    /// Do not tell the pacer the GPU's times
    #[arg(long)]
    hide_gpu_time: bool,
    /// Do not tell the pacer the ticks' times
    #[arg(long)]
    hide_tick_time: bool,
    /// Tell the pacer that the refresh is variable
    #[arg(long, requires = "vrr")]
    tell_vrr: bool,
    /// Meet --max-fps exactly, and not in whole refreshes
    #[arg(long, requires = "max_fps")]
    exact_cap: bool,
}

impl GameArgs {
    fn apply(&self, usual: Simulation) -> Simulation {
        let blocking = self.blocking.unwrap_or(usual.blocking);
        let usual_depth = if matches!(blocking, Blocking::Acquire | Blocking::MidFrame) { 2 } else { 1 };
        let trouble = |kind| move |(at, length)| Trouble { at, length, kind };
        let troubles = [
            self.burst
                .map(|(at, (length, cpu))| trouble(TroubleKind::Load(Work { cpu, gpu: Duration::ZERO }))((at, length))),
            self.hide.map(trouble(TroubleKind::Hidden)),
            self.skip_sleeps.map(trouble(TroubleKind::SkippedSleeps)),
        ];
        Simulation {
            blocking,
            depth: self.depth.map_or(usual_depth, |depth| depth as usize),
            render_thread: self.render_thread,
            oversleep: self.oversleep,
            troubles: usual.troubles.iter().copied().chain(troubles.into_iter().flatten()).collect(),
            tells_gpu_time: !self.hide_gpu_time,
            tells_tick_time: !self.hide_tick_time,
            tells_variable_refresh: self.tell_vrr,
            exact_cap: self.exact_cap,
            ..usual
        }
    }
}

fn advertised(text: &str) -> Result<Advertised, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" => Ok(Advertised::TrueRate),
        "none" => Ok(Advertised::Claim(None)),
        rate => values::refresh_rate(rate).map(|rate| Advertised::Claim(Some(rate))),
    }
}

/// The settings that `run` asks for on a simulated display, and the length of the run.
pub fn plan(run: &RunArgs, defaults: Settings) -> (Settings, Duration) {
    let disturbances = Disturbances { jitter: Duration::from_millis(1), ..Disturbances::default() };
    let length = run.seconds.or(run.scenario.map(Scenario::simulated_length)).unwrap_or(Duration::from_secs(60));
    (run.settings(Settings { disturbances, ..defaults }), length)
}

impl SimArgs {
    pub fn run(&self) -> Result<()> {
        let Self { hz, advertise, present_mode, seed, queue, deadline, stamp_noise, vrr, switch, ref run, .. } = *self;
        for rate in [hz, switch.map_or(hz, |(_, rate)| rate)] {
            let period = milliseconds(rate.period());
            ensure!(
                deadline < rate.period(),
                "--deadline must be under one refresh, {period:.2} ms; --queue adds whole ones"
            );
        }
        let (settings, length) = plan(run, Settings::default());
        let simulation = self.game.apply(Simulation {
            advertised: advertise,
            presentation: present_mode,
            seed,
            queue: queue as usize,
            deadline,
            stamp_noise,
            vrr,
            switch,
            stamps: self.stamp_kind,
            stamp_resolution: self.stamp_res,
            stamp_delay: self.stamp_delay,
            troubles: Vec::from_iter(self.stall.map(|(at, length)| Trouble { at, length, kind: TroubleKind::Stall })),
            ..Simulation::of(hz, length, &settings, Workload::of(run)?)
        });
        let mut session = Session::new(&run.output, run.record.as_deref(), run.load_from.as_deref().as_slice())?;
        simulation.run(&settings, |event| session.handle(event));
        session.finish()
    }
}
