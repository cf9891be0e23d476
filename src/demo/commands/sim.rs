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
use crate::demo::sources::sim::{Advertised, Presentation, Simulation};
use crate::demo::sources::workload::Workload;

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
    #[command(flatten)]
    run: RunArgs,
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
        let Self { hz, advertise, present_mode, seed, queue, deadline, stamp_noise, vrr, switch, stall, ref run } =
            *self;
        for rate in [hz, switch.map_or(hz, |(_, rate)| rate)] {
            let period = milliseconds(rate.period());
            ensure!(
                deadline < rate.period(),
                "--deadline must be under one refresh, {period:.2} ms; --queue adds whole ones"
            );
        }
        let (settings, length) = plan(run, Settings::default());
        let simulation = Simulation {
            rate: hz,
            advertised: advertise,
            presentation: present_mode,
            length,
            seed,
            queue: queue as usize,
            deadline,
            stamp_noise,
            vrr,
            switch,
            stall,
            workload: Workload::of(run)?,
        };
        let mut session = Session::new(&run.output, run.record.as_deref(), run.load_from.as_deref().as_slice())?;
        simulation.run(&settings, |event| session.handle(event));
        session.finish()
    }
}
