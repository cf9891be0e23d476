//! Plain `framestamp`: the window, or a simulation on a machine that cannot show one.

use anyhow::{Error, Result, bail};

use super::{sim, terminal};
use crate::Rate;
use crate::demo::judge::summary::Summary;
use crate::demo::session::{Session, print};
use crate::demo::sources::sim::Simulation;
use crate::demo::sources::workload::Workload;
use crate::demo::window::flags::WindowArgs;
use crate::demo::window::{self, NoScreen};

pub fn run(args: &WindowArgs) -> Result<()> {
    match window::show(args, Box::new(exit_on_failure)) {
        Err(error) if error.is::<NoScreen>() => simulate(args, error),
        result => result,
    }
}

fn exit_on_failure(outcome: Result<Option<Summary>>) {
    if let Err(error) = outcome {
        let _ = terminal::print_line(format_args!("error: {error:#}"));
        std::process::exit(1);
    }
}

fn simulate(args: &WindowArgs, why: Error) -> Result<()> {
    let output = &args.run.output;
    // A program or a file would pass the simulation off as a measurement.
    if output.json || output.frames.is_some() || output.report.is_some() || args.run.record.is_some() {
        bail!("{why}; `framestamp sim` needs no window");
    }
    log::warn!("{why}, so what follows is simulated");
    let (mut settings, length) = sim::plan(&args.run, args.default_settings());
    settings.modes = args.settings().modes;
    let workload = Workload::of(&args.run)?;
    for hz in [60, 144] {
        print(&format!("\n== Simulated {hz} Hz display ==\n"))?;
        let mut session = Session::new(output, None, &[])?;
        let simulation = Simulation::of(Rate::hz(hz), length, &settings, workload.clone());
        simulation.run(&settings, |event| session.handle(event));
        session.finish()?;
    }
    Ok(())
}
