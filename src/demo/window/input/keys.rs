//! What each key means.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use super::command::{Command, Panel};
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Scenario;
use crate::demo::window::stage::scene::Heading;

/// For the first nine modes.
const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

#[derive(Default)]
pub struct Keys {
    pub shift: bool,
    /// The steering keys that are down, oldest first.
    held: Vec<Heading>,
}

impl Keys {
    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// Steering keys and digits go by their place on the keyboard, and letters by what is printed on them.
    pub fn command(&mut self, event: &KeyEvent) -> Option<Command> {
        let code = if let PhysicalKey::Code(code) = event.physical_key { Some(code) } else { None };
        let pressed = event.state.is_pressed();
        if let Some(heading) = code.and_then(heading) {
            return self.steer(heading, pressed).filter(|_| !event.repeat).map(Command::Steer);
        }
        let command = match (DIGITS.iter().position(|&digit| Some(digit) == code), &event.logical_key) {
            (_, Key::Character(sign)) if sign == "?" => Command::Panel(Panel::Help),
            (Some(index), _) => self.lane_command(Mode::ALL[index]),
            (_, Key::Character(letter)) if letter.eq_ignore_ascii_case("e") => self.lane_command(Mode::Ahead),
            _ if code == Some(KeyCode::Digit0) => Command::Reset,
            (_, Key::Named(NamedKey::Space)) => Command::Pause,
            (_, Key::Named(NamedKey::Tab)) => Command::Panel(Panel::Settings),
            (_, Key::Named(NamedKey::F1)) => Command::Panel(Panel::Help),
            (_, Key::Named(NamedKey::Enter)) => Command::Next,
            (_, Key::Named(NamedKey::Backspace)) => Command::Back,
            (_, Key::Named(NamedKey::F11)) => Command::Fullscreen,
            (_, Key::Named(NamedKey::Escape)) => Command::Escape,
            (_, Key::Character(letter)) => letter_command(&letter.to_lowercase())?,
            _ => return None,
        };
        (pressed && (!event.repeat || command == Command::Step)).then_some(command)
    }

    fn lane_command(&self, mode: Mode) -> Command {
        if self.shift { Command::Only(mode) } else { Command::Toggle(mode) }
    }

    /// The walker keeps going when the last key is let go.
    fn steer(&mut self, heading: Heading, pressed: bool) -> Option<Heading> {
        self.held.retain(|&held| held != heading);
        self.held.extend(pressed.then_some(heading));
        let along = |axis: usize| self.held.iter().rev().map(|held| held[axis]).find(|&sign| sign != 0).unwrap_or(0);
        (!self.held.is_empty()).then(|| [along(0), along(1)])
    }
}

fn heading(code: KeyCode) -> Option<Heading> {
    Some(match code {
        KeyCode::ArrowLeft | KeyCode::KeyA => [-1, 0],
        KeyCode::ArrowRight | KeyCode::KeyD => [1, 0],
        KeyCode::ArrowUp | KeyCode::KeyW => [0, -1],
        KeyCode::ArrowDown | KeyCode::KeyS => [0, 1],
        _ => return None,
    })
}

fn letter_command(letter: &str) -> Option<Command> {
    Some(match letter {
        "t" => Command::Tour,
        "b" => Command::BlindTest,
        "u" => Command::Panel(Panel::Library),
        "m" => Command::AllLanes,
        "n" => Command::Step,
        "l" => Command::LineUp,
        "c" => Command::Scenario(Scenario::Cocos2d),
        "r" => Command::Scenario(Scenario::RpgMaker),
        "p" => Command::SnapPixels,
        "v" => Command::Pace,
        "f" => Command::Fullscreen,
        "h" => Command::Overlay,
        "q" => Command::Quit,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_keys_steer_diagonally_and_the_newer_of_two_opposites_wins() {
        let mut keys = Keys::default();
        let events =
            [([1, 0], true), ([0, 1], true), ([-1, 0], true), ([-1, 0], false), ([1, 0], false), ([0, 1], false)];
        let headings = events.map(|(heading, pressed)| keys.steer(heading, pressed));
        assert_eq!(headings, [Some([1, 0]), Some([1, 1]), Some([-1, 1]), Some([1, 1]), Some([0, 1]), None]);
    }
}
