//! The flags that several commands take.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::unit::Unit;
use crate::demo::loops::pacing::Pacing;
use crate::demo::loops::settings::{Scenario, Settings};
use crate::demo::loops::values;
use crate::demo::loops::values::{Modes, StampUse};
use crate::{Pace, Rate};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Loops")]
pub struct LoopArgs {
    /// The loops to compare: naive, compensated, locked, accumulator, frame-stamp, interpolated, snapped, smoothed,
    /// fixed, ahead, or all
    #[arg(long, value_name = "A,B,...", value_parser = values::modes)]
    pub mode: Option<Modes>,
    /// Ticks a second, such as 59.94 or 60000/1001 [default: 60]
    #[arg(long, value_name = "R", value_parser = values::tick_rate)]
    pub tick_hz: Option<Rate>,
    /// Start every lane this share of a tick in, from 0 to below 1
    #[arg(long, value_name = "F", value_parser = values::phase)]
    pub phase: Option<f64>,
    /// Whether the frame clock may see the display's stamps [default: auto]
    #[arg(long)]
    pub stamps: Option<StampUse>,
}

impl LoopArgs {
    /// `defaults`, with what the flags say instead.
    pub fn apply(&self, defaults: Settings) -> Settings {
        Settings {
            modes: self.mode.clone().map_or(defaults.modes, |modes| modes.0),
            tick_rate: self.tick_hz.unwrap_or(defaults.tick_rate),
            phase: self.phase.or(defaults.phase),
            use_stamps: self.stamps.map_or(defaults.use_stamps, |stamps| stamps == StampUse::Auto),
            ..defaults
        }
    }
}

/// How to read the file of `replay` or of `--load-from`.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Capture")]
pub struct CaptureArgs {
    /// The capture's process [default: the busiest that is not the desktop compositor]
    #[arg(long, value_name = "NAME|ID")]
    pub process: Option<String>,
    /// The column that times the frames, by its name or its number from 1, where a log has several
    #[arg(long, value_name = "NAME|N")]
    pub column: Option<String>,
    /// The unit of the times, where the file leaves it unclear
    #[arg(long)]
    pub unit: Option<Unit>,
}

impl CaptureArgs {
    /// Each flag that was given, followed by its value.
    pub fn arguments(&self) -> Vec<String> {
        let unit = self.unit.and_then(|unit| unit.to_possible_value()).map(|value| value.get_name().to_owned());
        let flags = [("--process", self.process.clone()), ("--column", self.column.clone()), ("--unit", unit)];
        flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write a row for each frame and mode
    #[arg(long, value_name = "F.csv")]
    pub frames: Option<PathBuf>,
    /// Write the verdict, the table and plots as one web page
    #[arg(long, value_name = "F.html")]
    pub report: Option<PathBuf>,
    /// Log each tick: time since the last, total drift, count
    #[arg(long)]
    pub log_ticks: bool,
    /// Log each frame that did not run exactly one tick
    #[arg(long)]
    pub log_irregular: bool,
}

/// For the commands that make frames of their own.
#[derive(Args, Clone, Debug)]
pub struct RunArgs {
    #[command(flatten)]
    pub loops: LoopArgs,
    /// Start from the conditions of a published bug
    #[arg(long, help_heading = "Run")]
    pub scenario: Option<Scenario>,
    /// Stop after this long [default: never in the window, 60 in sim]
    #[arg(long, value_name = "S", value_parser = values::seconds, help_heading = "Run")]
    pub seconds: Option<Duration>,
    /// Random work, up to this long, before the clock is read [default: 0 in the window, 1 in sim]
    #[arg(long, value_name = "MS", value_parser = values::work, help_heading = "Run")]
    pub jitter: Option<Duration>,
    /// Work after the clock is read
    #[arg(long, value_name = "MS|MIN:MAX", value_parser = values::load, help_heading = "Run")]
    pub load: Option<(Duration, Duration)>,
    /// Work for the GPU
    #[arg(long, value_name = "MS|MIN:MAX", value_parser = values::load, help_heading = "Run")]
    pub gpu_load: Option<(Duration, Duration)>,
    /// Work in each tick
    #[arg(long, value_name = "MS", value_parser = values::work, help_heading = "Run")]
    pub tick_load: Option<Duration>,
    /// More work: what each frame of this capture or list cost, in turn
    #[arg(long, value_name = "FILE", help_heading = "Run")]
    pub load_from: Option<PathBuf>,
    /// Where --load-from has no GPU times, each frame's time is the GPU's, and the CPU takes 0.3 of it
    #[arg(long, requires = "load_from", help_heading = "Run")]
    pub gpu_bound: bool,
    #[command(flatten)]
    pub capture: CaptureArgs,
    /// Round the wall clock down to this
    #[arg(long, value_name = "MS", value_parser = values::work, help_heading = "Run")]
    pub clock_res: Option<Duration>,
    /// off; steady, which holds an even rate under load; or low-lag, which also starts each frame as late as is safe
    #[arg(long, value_name = "PACE", default_value = "off", value_parser = values::pace, help_heading = "Pacing")]
    pub pace: Pace,
    /// The fastest even rate up to this; implies --pace steady
    #[arg(long, value_name = "N", value_parser = values::refresh_rate, help_heading = "Pacing")]
    pub max_fps: Option<Rate>,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Write every event, for `framestamp replay`
    #[arg(long, value_name = "F.csv", help_heading = "Output")]
    pub record: Option<PathBuf>,
}

impl RunArgs {
    /// The flags, else the scenario, else the command's `defaults`.
    pub fn settings(&self, defaults: Settings) -> Settings {
        let mut settings = self.loops.apply(self.scenario.map_or(defaults, Scenario::settings));
        settings.pacing = Pacing::new(self.pace, self.max_fps);
        let disturbances = &mut settings.disturbances;
        disturbances.jitter = self.jitter.unwrap_or(disturbances.jitter);
        disturbances.load = self.load.unwrap_or(disturbances.load);
        disturbances.gpu_load = self.gpu_load.unwrap_or(disturbances.gpu_load);
        disturbances.tick_load = self.tick_load.unwrap_or(disturbances.tick_load);
        disturbances.clock_resolution = self.clock_res.unwrap_or(disturbances.clock_resolution);
        settings
    }
}
