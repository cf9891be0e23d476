//! Everything that the user can change while the window is open, and how each command changes it.

pub mod blind;
mod edge;
#[cfg(test)]
pub mod tests;

use super::flags::WindowArgs;
use super::input::command::{Command, Panel};
use super::tour::{self, Stop};
use crate::demo::judge::blind_score::BlindScore;
use crate::demo::judge::comparison::Comparison;
use crate::demo::judge::metrics::is_same_rate;
use crate::demo::judge::summary::DisplaySummary;
use crate::demo::loops::event::Event;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::{Scenario, Settings};
use blind::BlindTest;
use edge::EdgeWatch;

/// Window pixels a second at scale factor 1: fast enough to show judder, slow enough for the eye to follow.
const DEFAULT_SPEED: f64 = 240.0;
/// On a fast monitor the tour scrolls up to this much faster, since a step of one pixel is hard to see.
const MAX_TOUR_SPEED_UP: f64 = 2.0;
/// Until the monitor has been measured.
const ASSUMED_HZ: f64 = 60.0;
const FRAMES_BETWEEN_MEASUREMENTS: u64 = 30;

pub enum Activity {
    Comparing,
    Scenario(Scenario),
    Tour(Stop),
    Blind(BlindTest),
}

pub struct Controls {
    /// Its modes are the lanes that are shown. More may run: see `settings_to_run`.
    pub settings: Settings,
    pub activity: Activity,
    pub speed: f64,
    pub snap_pixels: bool,
    pub paused: bool,
    pub show_overlay: bool,
    pub panel: Option<Panel>,
    /// Frames to run in a pause.
    pub steps: u32,
    /// What was pressed in the overlay, for the next frame to obey.
    pub pressed: Vec<Command>,
    /// Of the latest blind test in which a lane was picked. `--blind` always has one.
    pub blind_score: Option<BlindScore>,
    pub default_speed: f64,
    pub flags: WindowArgs,
    pub is_in_page: bool,
    restart: Restart,
    /// While the 2-1-0 judder is on show.
    edge: Option<EdgeWatch>,
    /// The lanes that were shown before all of them were.
    few_modes: Vec<Mode>,
    measured_hz: Option<f64>,
    random: fastrand::Rng,
}

/// What the next frame starts afresh, even if the settings are as they were.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Restart {
    Nothing,
    Counters,
    Lanes,
}

impl Controls {
    pub fn new(flags: &WindowArgs, scale_factor: f64, random: fastrand::Rng) -> Self {
        let mut controls = Self {
            settings: Settings::default(),
            activity: Activity::Comparing,
            speed: 0.0,
            snap_pixels: false,
            paused: false,
            show_overlay: true,
            panel: None,
            steps: 0,
            pressed: Vec::new(),
            blind_score: None,
            default_speed: DEFAULT_SPEED * scale_factor,
            flags: flags.clone(),
            is_in_page: cfg!(target_family = "wasm"),
            restart: Restart::Nothing,
            edge: None,
            few_modes: Mode::FIRST_SHOWN.to_vec(),
            measured_hz: None,
            random,
        };
        controls.obey_flags();
        if flags.blind.is_some() {
            controls.shuffle_blind_test();
        }
        if let Some(stop) = flags.tour {
            controls.go_to(stop);
        }
        controls.restart = Restart::Nothing;
        controls
    }

    /// Unless a flag names the lanes, the usual six run whichever are shown, since programs read them in `--json`.
    pub fn settings_to_run(&self) -> Settings {
        if self.flags.names_lanes() {
            return self.settings.clone();
        }
        let runs = |mode: &Mode| Mode::WINDOW_DEFAULT.contains(mode) || self.settings.modes.contains(mode);
        Settings { modes: Mode::ALL.into_iter().filter(runs).collect(), ..self.settings.clone() }
    }

    /// From top to bottom.
    pub fn modes_on_screen(&self) -> Vec<Mode> {
        let modes = &self.settings.modes;
        match &self.activity {
            Activity::Blind(test) => (0..modes.len()).map(|place| modes[test.lane_at(place)]).collect(),
            _ => modes.clone(),
        }
    }

    /// The events that bring a session from its `running` settings to these.
    pub fn take_changes(&mut self, running: &Settings) -> Vec<Event> {
        let settings = self.settings_to_run();
        match std::mem::replace(&mut self.restart, Restart::Nothing) {
            Restart::Nothing if settings == *running => Vec::new(),
            Restart::Lanes => vec![Event::NewLanes, Event::Settings(settings)],
            _ => vec![Event::Settings(settings)],
        }
    }

    /// Whether the tick rate is being fitted to the monitor, and so is no choice of the user's.
    #[cfg(any(target_family = "wasm", test))]
    pub fn fits_tick_rate(&self) -> bool {
        self.edge.is_some()
    }

    /// What Esc does now.
    pub fn escape(&self) -> Command {
        match (self.panel, &self.activity) {
            (Some(panel), _) if self.show_overlay => Command::Panel(panel),
            (_, Activity::Tour(_)) => Command::Leave,
            (_, Activity::Blind(_)) if self.is_in_page || self.flags.blind.is_none() => Command::Leave,
            _ if self.is_in_page => Command::ShowOverlay,
            _ => Command::Quit,
        }
    }

    /// Steering, fullscreen, Esc and quitting are the window's to carry out.
    pub fn apply(&mut self, command: Command) {
        if matches!(self.activity, Activity::Blind(_)) {
            return self.apply_in_blind_test(command);
        }
        match command {
            Command::Toggle(mode) => self.show_lanes(toggled(&self.settings.modes, mode)),
            Command::Only(mode) => self.show_lanes(vec![mode]),
            Command::AllLanes if self.settings.modes == Mode::ALL => self.show_lanes(self.few_modes.clone()),
            Command::AllLanes => {
                self.few_modes.clone_from(&self.settings.modes);
                self.show_lanes(Mode::ALL.to_vec());
            }
            Command::Scenario(scenario) => {
                self.begin(
                    Activity::Scenario(scenario),
                    Settings { pacing: self.settings.pacing, ..scenario.settings() },
                );
            }
            Command::Tour => self.go_to(Stop::FIRST),
            Command::Next => match self.activity {
                Activity::Tour(stop) => match stop.next() {
                    Some(next) => self.go_to(next),
                    None => self.begin_blind_test(),
                },
                _ => self.go_to(Stop::FIRST),
            },
            Command::Back => {
                if let Activity::Tour(stop) = self.activity {
                    match stop.previous() {
                        Some(previous) => self.go_to(previous),
                        None => self.leave(),
                    }
                }
            }
            Command::BlindTest => self.begin_blind_test(),
            Command::Leave => self.leave(),
            Command::Reset => self.reset(),
            Command::Pause => {
                self.paused = !self.paused;
                self.steps = 0;
            }
            Command::Step => {
                self.paused = true;
                self.steps += 1;
            }
            Command::LineUp => self.line_up(),
            Command::SnapPixels => self.snap_pixels = !self.snap_pixels,
            Command::Pace => {
                self.settings.pacing = self.settings.pacing.next();
                self.take_over();
            }
            Command::Panel(panel) => self.toggle_panel(panel),
            Command::Overlay => self.show_overlay = !self.show_overlay,
            Command::ShowOverlay => self.show_overlay = true,
            Command::Pick(_) | Command::Steer(_) | Command::Fullscreen | Command::Escape | Command::Quit => {}
        }
    }

    /// The user has changed a setting, so the tour's words no longer hold, and the tick rate is theirs to keep.
    pub fn take_over(&mut self) {
        self.edge = None;
        if matches!(self.activity, Activity::Tour(_)) {
            self.activity = Activity::Comparing;
        }
    }

    /// Looks at the frame that has just run, to keep what is on show true to this monitor.
    pub fn watch(&mut self, comparison: &Comparison) {
        let Some(frame) = comparison.last_frame().filter(|frame| frame.ran) else { return };
        if let Activity::Blind(test) = &mut self.activity {
            test.shown_at(frame.reading);
        }
        if frame.id % FRAMES_BETWEEN_MEASUREMENTS == 0 {
            self.measure_monitor(&comparison.summary().display);
        }
        let Some(lane) = comparison.lane_of(Mode::Accumulator) else { return };
        if self.edge.as_mut().is_some_and(|edge| edge.wants_new_start(frame.lanes[lane].ticks)) {
            if let Some(hz) = self.measured_hz.filter(|&hz| is_same_rate(self.settings.tick_rate.as_hz(), hz)) {
                self.settings.tick_rate = tour::tick_rate(hz);
            }
            self.restart = Restart::Lanes;
        }
    }

    fn measure_monitor(&mut self, display: &DisplaySummary) {
        // Frames that are heavy or paced can keep to a rate that is not the monitor's.
        let is_light = self.settings.disturbances.load.1.is_zero() && self.flags.run.load_from.is_none();
        let runs_free = is_light && !self.settings.pacing.is_on();
        let measured = display.hz.filter(|_| display.steady && runs_free);
        let before = self.monitor_hz();
        self.measured_hz = measured.or(self.measured_hz).or(display.advertised_hz);
        if let Activity::Tour(stop) = self.activity
            && !is_same_rate(before, self.monitor_hz())
        {
            self.stage(stop);
        }
    }

    fn monitor_hz(&self) -> f64 {
        self.measured_hz.unwrap_or(ASSUMED_HZ)
    }

    /// Any other control could give the answer away.
    fn apply_in_blind_test(&mut self, command: Command) {
        let Activity::Blind(test) = &self.activity else { return };
        let is_over = test.round().is_none();
        match command {
            Command::Toggle(mode) if mode == Mode::ALL[0] => self.pick(0),
            Command::Toggle(mode) if mode == Mode::ALL[1] => self.pick(1),
            Command::Pick(place) if test.has_been_seen() => self.pick(place),
            Command::Next | Command::BlindTest if is_over => self.shuffle_blind_test(),
            Command::Panel(Panel::Library) => self.toggle_panel(Panel::Library),
            Command::Leave => self.leave(),
            Command::Reset => self.reset(),
            _ => {}
        }
    }

    fn pick(&mut self, place: usize) {
        if let Activity::Blind(test) = &mut self.activity
            && test.round().is_some()
        {
            test.pick(place);
            self.blind_score = Some(test.score());
            self.line_up();
        }
    }

    fn reset(&mut self) {
        self.leave();
        if self.flags.blind.is_some() {
            self.shuffle_blind_test();
        }
    }

    /// Back to the first screen. A page's flags are its address, which holds whatever was on show before a reload.
    fn leave(&mut self) {
        if self.is_in_page {
            self.flags = self.flags.clone().without_settings();
            self.blind_score.take_if(|score| score.rounds == 0);
        }
        self.obey_flags();
    }

    /// All but their tour or blind test.
    fn obey_flags(&mut self) {
        let settings = self.flags.shown_settings();
        let scenario = self.flags.run.scenario;
        let conditions = |settings: &Settings| (settings.tick_rate, settings.phase, settings.disturbances);
        let is_as_published =
            scenario.is_some_and(|scenario| conditions(&scenario.settings()) == conditions(&settings));
        self.begin(scenario.map_or(Activity::Comparing, Activity::Scenario), settings);
        if !is_as_published || self.flags.blind.is_some() {
            self.edge = None;
        }
        self.speed = self.flags.speed.unwrap_or(self.default_speed);
        self.snap_pixels = self.flags.snap_pixels;
        self.show_overlay = !self.flags.no_hud;
        self.clear_the_view();
    }

    fn begin(&mut self, activity: Activity, settings: Settings) {
        let needs_edge = match activity {
            Activity::Scenario(scenario) => scenario == Scenario::RpgMaker,
            Activity::Tour(stop) => stop.needs_tick_edge(),
            _ => false,
        };
        self.edge = needs_edge.then(EdgeWatch::default);
        self.activity = activity;
        self.settings = Settings { use_stamps: self.flags.settings().use_stamps, ..settings };
        self.restart = Restart::Lanes;
    }

    fn go_to(&mut self, stop: Stop) {
        self.stage(stop);
        self.show_overlay = true;
        self.clear_the_view();
    }

    fn stage(&mut self, stop: Stop) {
        self.begin(Activity::Tour(stop), stop.settings(self.monitor_hz()));
        self.scroll_for_the_eye();
    }

    fn begin_blind_test(&mut self) {
        self.begin(Activity::Comparing, tour::blind_test_settings(self.monitor_hz()));
        self.scroll_for_the_eye();
        self.show_overlay = true;
        self.shuffle_blind_test();
    }

    fn shuffle_blind_test(&mut self) {
        let modes = [0, 1].map(|lane| self.settings.modes[lane]);
        let test = BlindTest::new(modes, &mut self.random);
        if self.flags.blind.is_some() {
            self.blind_score.get_or_insert_with(|| test.score());
        }
        self.activity = Activity::Blind(test);
        self.line_up();
        self.clear_the_view();
    }

    fn scroll_for_the_eye(&mut self) {
        let speed_up = (self.monitor_hz() / ASSUMED_HZ).clamp(1.0, MAX_TOUR_SPEED_UP);
        self.speed = self.flags.speed.unwrap_or((self.default_speed * speed_up).round());
        self.snap_pixels = false;
    }

    fn clear_the_view(&mut self) {
        self.panel = None;
        self.paused = false;
        self.steps = 0;
    }

    pub fn line_up(&mut self) {
        self.restart = self.restart.max(Restart::Counters);
    }

    fn show_lanes(&mut self, modes: Vec<Mode>) {
        if modes != self.settings.modes {
            self.settings.modes = modes;
            self.line_up();
            self.take_over();
        }
    }

    fn toggle_panel(&mut self, panel: Panel) {
        let is_open = self.panel == Some(panel) && self.show_overlay;
        self.panel = (!is_open).then_some(panel);
        self.show_overlay = true;
    }
}

/// The last lane stays.
fn toggled(modes: &[Mode], mode: Mode) -> Vec<Mode> {
    let mut modes = modes.to_vec();
    if !modes.contains(&mode) {
        let place = modes.iter().position(|&other| other as usize > mode as usize);
        modes.insert(place.unwrap_or(modes.len()), mode);
    } else if modes.len() > 1 {
        modes.retain(|&other| other != mode);
    }
    modes
}
