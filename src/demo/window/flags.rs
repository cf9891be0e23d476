//! The flags of plain `framestamp`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::tour::Stop;
use crate::Pace;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Settings;
use crate::demo::loops::values;
use crate::demo::session::flags::{LoopArgs, RunArgs};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Window")]
pub struct WindowArgs {
    /// Window pixels a second, sideways [default: 240, times the scale factor]
    #[arg(long, value_name = "PX", value_parser = |text: &str| values::number(text, 0.0..=10_000.0))]
    pub speed: Option<f64>,
    /// Only the lanes: no text, no plots
    #[arg(long)]
    pub no_hud: bool,
    /// Scroll this Tiled map or image instead of the built-in world
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Window pixels to a map pixel [default: 2, times the scale factor; less if the overlay leaves no room]
    #[arg(long, value_name = "N", value_parser = values::zoom)]
    pub zoom: Option<f64>,
    /// Scroll by whole pixels, to see how rounding looks like judder
    #[arg(long)]
    pub snap_pixels: bool,
    /// The window's size in pixels [default: 1280x720, times the scale factor]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<(u32, u32)>,
    /// Fill the monitor
    #[arg(long)]
    pub fullscreen: bool,
    /// Open on this monitor, by its number or name in `framestamp monitors`
    #[arg(long, value_name = "N|NAME")]
    pub monitor: Option<String>,
    /// How frames are handed to the display
    #[arg(long, value_name = "MODE", default_value = "fifo")]
    pub present_mode: PresentMode,
    /// On macOS, ask Metal when each frame was shown. Not yet tried on a Mac
    #[arg(long)]
    pub metal_stamps: bool,
    /// Pick the smoother of two unlabelled lanes, ten times
    #[arg(long, value_name = "A,B", value_parser = two_modes, conflicts_with_all = ["mode", "no_hud"])]
    pub blind: Option<[Mode; 2]>,
    /// Open on the guided tour, or on one of its stops
    #[arg(long, value_name = "STOP", num_args = 0..=1, default_missing_value = "drift", conflicts_with_all = ["blind", "no_hud"])]
    pub tour: Option<Stop>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum PresentMode {
    /// Vsync
    Fifo,
    /// Vsync, but a late frame tears
    FifoRelaxed,
    /// Draw without waiting, and show the newest frame
    Mailbox,
    /// No vsync
    Immediate,
}

impl PresentMode {
    pub fn waits_for_refresh(self) -> bool {
        matches!(self, Self::Fifo | Self::FifoRelaxed)
    }
}

impl WindowArgs {
    pub fn default_settings(&self) -> Settings {
        Settings { modes: Mode::WINDOW_DEFAULT.to_vec(), ..Settings::default() }
    }

    pub fn settings(&self) -> Settings {
        let settings = self.run.settings(self.default_settings());
        Settings { modes: self.blind.map_or(settings.modes, Vec::from), ..settings }
    }

    /// These flags, without those that a page's address follows.
    pub fn without_settings(self) -> Self {
        let run = RunArgs {
            loops: LoopArgs { mode: None, tick_hz: None, phase: None, ..self.run.loops },
            scenario: None,
            jitter: None,
            load: None,
            gpu_load: None,
            tick_load: None,
            clock_res: None,
            pace: Pace::Off,
            max_fps: None,
            ..self.run
        };
        Self { speed: None, no_hud: false, snap_pixels: false, blind: None, tour: None, run, ..self }
    }

    pub fn names_lanes(&self) -> bool {
        self.run.loops.mode.is_some() || self.run.scenario.is_some() || self.blind.is_some()
    }

    /// The settings, with only the lanes that the window opens on.
    pub fn shown_settings(&self) -> Settings {
        let mut settings = self.settings();
        if !self.names_lanes() && !self.no_hud {
            settings.modes = Mode::FIRST_SHOWN.to_vec();
        }
        settings
    }
}

fn two_modes(text: &str) -> values::Parsed<[Mode; 2]> {
    values::modes(text)?.0.try_into().map_err(|_| "expected two modes, such as interpolated,fixed".into())
}
