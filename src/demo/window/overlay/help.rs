//! The panel behind `?`: every control as a button with its key, and how to read the lanes.

use egui::Ui;

use super::buttons::{Button, LIBRARY, show_grid};
use super::style::{BRIGHT, DIM, TEXT, Text, paragraph};
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Scenario;
use crate::demo::window::controls::Controls;
use crate::demo::window::input::command::{Command, Panel};

const LANE_KEYS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "E"];
const TERMS: [(&str, &str); 6] = [
    ("Tick", "one step of the game. Each lane is one way to turn time into ticks."),
    ("Judder", "a frame that moves over 10% too far, or not far enough."),
    ("Drift", "how far the game is ahead of real time, or behind it."),
    (
        "Plot",
        "each frame's error, newest on the right, and orange for a judder. A dot below is a frame with no tick, and \
         a wedge above one with two or more.",
    ),
    ("Stamps", "where the times at which frames reached the screen come from."),
    ("Missed", "refreshes of the screen for which no new frame was ready."),
];

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let actions = [
        Button::new("Tour", "T", Command::Tour),
        Button::new("Blind test", "B", Command::BlindTest),
        LIBRARY,
        Button::new("Settings", "Tab", Command::Panel(Panel::Settings)),
        Button::new("Reset all", "0", Command::Reset),
        Button::new("Pause", "Space", Command::Pause).lit_if(controls.paused),
        Button::new("One frame", "N", Command::Step),
        Button::new("Line up", "L", Command::LineUp),
        Button::new("Whole pixels", "P", Command::SnapPixels).lit_if(controls.snap_pixels),
        Button::new("Pacing", "V", Command::Pace).lit_if(controls.settings.pacing.is_on()),
        Button::new("cocos2d bug", "C", Command::Scenario(Scenario::Cocos2d)),
        Button::new("RPG Maker bug", "R", Command::Scenario(Scenario::RpgMaker)),
        Button::new("Fullscreen", "F", Command::Fullscreen),
        Button::new("Hide text", "H", Command::Overlay),
        Button::new("Quit", "Q", Command::Quit),
    ];
    show_grid(ui, &actions, 112.0, controls);
    paragraph(
        ui,
        Text::new(TEXT).add(DIM, "Steer with the arrows, WASD or a tap on the map. Shift shows a lane alone:"),
    );
    let lane = |(mode, key): (Mode, &'static str)| {
        Button::new(mode.name(), key, Command::Toggle(mode)).lit_if(controls.settings.modes.contains(&mode))
    };
    let lanes: Vec<_> = Mode::ALL.into_iter().zip(LANE_KEYS).map(lane).collect();
    show_grid(ui, &lanes, 112.0, controls);
    for (term, meaning) in TERMS {
        paragraph(ui, Text::new(TEXT).add(BRIGHT, term).add(DIM, ": ").add(DIM, meaning));
    }
}
