//! The list of keys.

use super::style::{BRIGHT, DIM, KEY, OFF, TEXT, Text};
use crate::demo::loops::mode::Mode;
use crate::demo::window::controls::Controls;

const KEYS: [(&str, &str); 13] = [
    ("Space", "pause"),
    ("N", "step"),
    ("L", "line up"),
    ("C", "cocos2d"),
    ("R", "rpg-maker"),
    ("0", "reset"),
    ("V", "pace"),
    ("P", "snap pixels"),
    ("Arrows", "steer"),
    ("Tab", "settings"),
    ("F", "fullscreen"),
    ("H", "hide"),
    ("Esc", "quit"),
];
pub const BLIND_KEYS: [(&str, &str); 3] = [("Arrows", "steer"), ("F", "fullscreen"), ("Esc", "quit")];
const SIZE: f32 = TEXT - 0.5;

pub fn lines(controls: &Controls) -> [Text; 2] {
    let mut modes = Text::new(SIZE);
    for (number, mode) in (1..).zip(Mode::ALL) {
        let colour = if controls.settings.modes.contains(&mode) { BRIGHT } else { OFF };
        modes = modes.add(KEY, &number.to_string()).add(colour, &label(mode.name()));
    }
    [modes.add(KEY, "Shift").add(DIM, &label("alone")), keys(&KEYS)]
}

pub fn keys(keys: &[(&str, &str)]) -> Text {
    keys.iter().fold(Text::new(SIZE), |text, (key, action)| text.add(KEY, key).add(DIM, &label(action)))
}

/// Lines break between keys, never between a key and its meaning.
fn label(action: &str) -> String {
    format!(" {action}").replace(' ', "\u{a0}") + "  "
}
