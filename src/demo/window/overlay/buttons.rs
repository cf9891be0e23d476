//! Buttons, each with the key that does the same, and the row of them that is always on the screen.

use egui::{Color32, CursorIcon, Rect, Sense, Ui, pos2, vec2};

use super::style::{BRIGHT, BUTTON, BUTTON_UNDER_POINTER, GOOD, KEY, MARGIN, TEXT, Text};
use crate::demo::loops::mode::Mode;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::input::command::{Command, Panel};
use crate::demo::window::tour::Stop;

pub const GAP: f32 = 4.0;
const MAX_WIDTH: f32 = 160.0;
const KEY_ON_LIT: Color32 = Color32::from_rgb(20, 60, 100);
pub const LIBRARY: Button = Button::new("The library", "U", Command::Panel(Panel::Library));

#[derive(Clone, Copy)]
pub struct Button {
    label: &'static str,
    key: &'static str,
    command: Command,
    lit: bool,
}

impl Button {
    pub const fn new(label: &'static str, key: &'static str, command: Command) -> Self {
        Self { label, key, command, lit: false }
    }

    /// Marks it as switched on, or as the one to press next.
    pub const fn lit_if(self, lit: bool) -> Self {
        Self { lit, ..self }
    }

    pub fn show(self, ui: &Ui, area: Rect, controls: &mut Controls) {
        // By place and not by label, so that a press survives a change of label.
        let id = ui.scope_id().with([area.left(), area.top()].map(f32::to_bits));
        let response = ui.interact(area, id, Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        if response.clicked() {
            controls.pressed.push(self.command);
        }
        let (ground, ink, key_ink) = match (self.lit, response.hovered()) {
            (true, _) => (GOOD, Color32::BLACK, KEY_ON_LIT),
            (false, true) => (BUTTON_UNDER_POINTER, BRIGHT, KEY),
            (false, false) => (BUTTON, BRIGHT, KEY),
        };
        let painter = ui.painter();
        let label = || Text::new(TEXT + 1.0).add(ink, self.label);
        let mut text = label().sized(TEXT - 1.0).add(key_ink, &format!("   {}", self.key)).whole(painter);
        // Where there is no room for the key, there is seldom a keyboard.
        if self.key.is_empty() || text.size().x > area.width() - 2.0 * GAP {
            text = label().line(painter, area.width());
        }
        painter.rect_filled(area, 0.0, ground);
        painter.galley(area.center() - text.size() / 2.0, text, ink);
    }
}

/// Tall enough for a finger, unless the window is too low to spare that.
pub fn height(screen: Rect) -> f32 {
    if screen.height() > screen.width() { 40.0 } else { 26.0 }
}

/// Shows the row at the bottom of the `screen`, and returns what is left above it.
pub fn show_row(ui: &Ui, screen: Rect, controls: &mut Controls) -> Rect {
    let mut buttons = row(controls).to_vec();
    let has_room_for_more = screen.width() >= MAX_WIDTH * (buttons.len() + 1) as f32;
    if has_room_for_more && matches!(controls.activity, Activity::Comparing | Activity::Scenario(_)) {
        buttons.push(Some(LIBRARY));
    }
    let pitch = ((screen.width() - 2.0 * MARGIN + GAP) / buttons.len() as f32).clamp(GAP, MAX_WIDTH).floor();
    let top = (screen.bottom() - MARGIN - height(screen)).floor();
    for (place, button) in buttons.into_iter().enumerate() {
        let area = Rect::from_min_size(pos2(MARGIN + pitch * place as f32, top), vec2(pitch - GAP, height(screen)));
        if let Some(button) = button {
            button.show(ui, area, controls);
        }
    }
    screen.with_max_y(top.max(screen.top()))
}

/// The way on is always first, and the way out last, so that neither moves from under a finger.
fn row(controls: &Controls) -> [Option<Button>; 4] {
    let next = |label| Button::new(label, "Enter", Command::Next).lit_if(true);
    let back = Button::new("Back", "Backspace", Command::Back);
    let help = Button::new("Help", "?", Command::Panel(Panel::Help));
    let leave = Button::new("Leave", if controls.escape() == Command::Leave { "Esc" } else { "" }, Command::Leave);
    match &controls.activity {
        Activity::Tour(Stop::End) => [next("Blind test"), LIBRARY, back, leave].map(Some),
        Activity::Tour(stop) if stop.shows_fault() => [next("Show the cure"), back, help, leave].map(Some),
        Activity::Tour(_) => [next("Next"), back, help, leave].map(Some),
        Activity::Blind(test) if test.round().is_some() => [None, None, None, Some(leave)],
        Activity::Blind(_) => [Some(next("Try again")), Some(LIBRARY), None, Some(leave)],
        Activity::Comparing | Activity::Scenario(_) => {
            let lanes = if controls.settings.modes == Mode::ALL { "Fewer lanes" } else { "All lanes" };
            let settings = Button::new("Settings", "Tab", Command::Panel(Panel::Settings));
            [next("Take the tour"), Button::new(lanes, "M", Command::AllLanes), settings, help].map(Some)
        }
    }
}

/// Lays `buttons` out in a panel, in as many columns as fit.
pub fn show_grid(ui: &mut Ui, buttons: &[Button], least_width: f32, controls: &mut Controls) {
    let (width, height) = (ui.available_width(), height(ui.ctx().content_rect()).min(32.0));
    let columns = ((width + GAP) / (least_width + GAP)).floor().max(1.0);
    let pitch = ((width + GAP) / columns).floor();
    for row in buttons.chunks(columns as usize) {
        let (_, line) = ui.allocate_space(vec2(width, height));
        for (column, button) in row.iter().enumerate() {
            let corner = line.min + vec2(pitch * column as f32, 0.0);
            button.show(ui, Rect::from_min_size(corner, vec2(pitch - GAP, height)), controls);
        }
    }
}
