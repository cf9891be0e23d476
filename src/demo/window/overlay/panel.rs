//! The sheet that a panel is shown on.

use egui::{Area, Color32, Frame, Id, Rect, ScrollArea, pos2, vec2};

use super::buttons::{self, Button};
use super::style::{BRIGHT, LARGE, MARGIN, Text};
use super::{help, library, sliders};
use crate::demo::window::controls::Controls;
use crate::demo::window::input::command::{Command, Panel};

const GROUND: Color32 = Color32::from_rgb(22, 24, 32);
const PADDING: f32 = 8.0;
const CLOSE_WIDTH: f32 = 80.0;

/// At the right of the `room`, where it hides the plots and not the lanes' names. What does not fit scrolls.
pub fn show(context: &egui::Context, room: Rect, panel: Panel, controls: &mut Controls) {
    let (title, width) = match panel {
        Panel::Settings => ("Settings", 340.0),
        Panel::Help => ("Help", 630.0),
        Panel::Library => ("The library", 400.0),
    };
    let room = room.shrink(MARGIN);
    // A sliver of the lanes beside it would only be clutter.
    let width = if room.width() < 1.25 * width { room.width() } else { width };
    let width = (width - 2.0 * PADDING).max(CLOSE_WIDTH);
    let bar_height = buttons::height(context.content_rect()).min(32.0);
    let height = (room.height() - 2.0 * PADDING - bar_height - buttons::GAP).max(bar_height);
    let corner = pos2(room.right() - width - 2.0 * PADDING, room.top());
    Area::new(Id::unique(panel)).fixed_pos(corner).constrain(false).fade_in(false).show(context, |ui| {
        Frame::new().fill(GROUND).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = buttons::GAP;
            let (_, bar) = ui.allocate_space(vec2(width, bar_height));
            let title = Text::new(LARGE + 2.0).add(BRIGHT, title).whole(ui.painter());
            ui.painter().galley(pos2(bar.left(), bar.center().y - title.size().y / 2.0), title, BRIGHT);
            let close = Button::new("Close", "Esc", Command::Panel(panel));
            close.show(ui, bar.with_min_x(bar.right() - CLOSE_WIDTH), controls);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| match panel {
                Panel::Settings => sliders::show(ui, controls),
                Panel::Help => help::show(ui, controls),
                Panel::Library => library::show(ui),
            });
        });
    });
}
