//! A keyboard on which one key at a time is held.

use std::io::{self, Write};
use std::os::fd::AsFd;

use wayland_server::Resource;
use wayland_server::protocol::wl_keyboard::{EVT_REPEAT_INFO_SINCE, KeyState, KeymapFormat, WlKeyboard};
use wayland_server::protocol::wl_surface::WlSurface;

use super::event_time;

const KEYMAP: &str = "xkb_keymap { xkb_keycodes { include \"evdev\" }; xkb_types { include \"complete\" };
    xkb_compat { include \"complete\" }; xkb_symbols { include \"pc+us\" }; };\0";

pub struct Keyboard {
    object: WlKeyboard,
    held: Option<u32>,
}

impl Keyboard {
    pub fn new(object: WlKeyboard) -> io::Result<Self> {
        let mut keymap = tempfile::tempfile()?;
        keymap.write_all(KEYMAP.as_bytes())?;
        object.keymap(KeymapFormat::XkbV1, keymap.as_fd(), KEYMAP.len() as u32);
        if object.version() >= EVT_REPEAT_INFO_SINCE {
            object.repeat_info(0, 0);
        }
        Ok(Self { object, held: None })
    }

    /// Lets go of the key that is held, and holds the one with this evdev code.
    pub fn hold(&mut self, code: u32, surface: &WlSurface) {
        if !self.object.id().same_client_as(&surface.id()) {
            return;
        }
        // The time serves as the serial too.
        let time = event_time();
        match self.held.replace(code) {
            Some(held) => self.object.key(time, time, held, KeyState::Released),
            None => {
                self.object.enter(time, surface, Vec::new());
                self.object.modifiers(time, 0, 0, 0, 0);
            }
        }
        self.object.key(time, time, code, KeyState::Pressed);
    }
}
