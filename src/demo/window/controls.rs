//! Everything that the user can change while the window is open, and the commands that change it.

use super::blind::BlindTest;
use super::flags::WindowArgs;
use super::scene::Heading;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::{Scenario, Settings};

/// Window pixels a second at scale factor 1: fast enough to show judder, slow enough for the eye to follow.
const DEFAULT_SPEED: f64 = 240.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Steer(Heading),
    Toggle(Mode),
    Only(Mode),
    Scenario(Scenario),
    Reset,
    Pause,
    Step,
    LineUp,
    SnapPixels,
    Pace,
    Panel,
    Overlay,
    Fullscreen,
    Quit,
}

pub struct Controls {
    pub settings: Settings,
    pub speed: f64,
    pub snap_pixels: bool,
    pub paused: bool,
    pub show_overlay: bool,
    pub show_panel: bool,
    /// Show each lane's tick count beside the count that is due.
    pub show_counts: bool,
    /// Whether a capture's frame costs are played back as work.
    pub has_workload: bool,
    pub blind: Option<BlindTest>,
    /// Requests that the next frame takes.
    pub steps: u32,
    pub line_up: bool,
    initial: (Settings, bool),
}

impl Controls {
    pub fn new(args: &WindowArgs, scale_factor: f64, random: &mut fastrand::Rng) -> Self {
        let show_counts = args.run.scenario == Some(Scenario::Cocos2d);
        Self {
            settings: args.settings(),
            speed: args.speed.unwrap_or(DEFAULT_SPEED * scale_factor),
            snap_pixels: args.snap_pixels,
            paused: false,
            show_overlay: !args.no_hud,
            show_panel: false,
            show_counts,
            has_workload: args.run.load_from.is_some(),
            blind: args.blind.map(|modes| BlindTest::new(modes, random)),
            steps: 0,
            line_up: false,
            initial: (args.settings(), show_counts),
        }
    }

    /// Steering, fullscreen and quitting are the window's to carry out.
    pub fn apply(&mut self, command: Command) {
        if let Some(blind) = &mut self.blind {
            // The keys 1 and 2 pick a lane. Any other control could give the answer away.
            if let Command::Toggle(mode) = command
                && let Some(place) = Mode::ALL[..2].iter().position(|&key| key == mode)
            {
                blind.pick(place);
                self.line_up = true;
            }
            return;
        }
        match command {
            Command::Toggle(mode) => self.toggle(mode),
            Command::Only(mode) => self.settings.modes = vec![mode],
            Command::Scenario(scenario) => {
                let Settings { use_stamps, pacing, .. } = self.settings;
                self.settings = Settings { use_stamps, pacing, ..scenario.settings() };
                (self.show_counts, self.line_up) = (scenario == Scenario::Cocos2d, true);
            }
            Command::Reset => ((self.settings, self.show_counts), self.line_up) = (self.initial.clone(), true),
            Command::Pause => (self.paused, self.steps) = (!self.paused, 0),
            Command::Step => (self.paused, self.steps) = (true, self.steps + 1),
            Command::LineUp => self.line_up = true,
            Command::SnapPixels => self.snap_pixels ^= true,
            Command::Pace => self.settings.pacing = self.settings.pacing.next(),
            Command::Panel => (self.show_panel, self.show_overlay) = (!(self.show_panel && self.show_overlay), true),
            Command::Overlay => self.show_overlay ^= true,
            Command::Steer(_) | Command::Fullscreen | Command::Quit => {}
        }
    }

    fn toggle(&mut self, mode: Mode) {
        let modes = &mut self.settings.modes;
        if !modes.contains(&mode) {
            let place = modes.iter().position(|&other| other as usize > mode as usize);
            modes.insert(place.unwrap_or(modes.len()), mode);
        } else if modes.len() > 1 {
            modes.retain(|&other| other != mode);
        }
    }
}
