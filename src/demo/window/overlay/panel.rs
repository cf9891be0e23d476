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
const SETTINGS_WIDTH: f32 = 340.0;
/// Room for a lane's name and figures.
const LEAST_LANE_WIDTH: f32 = 290.0;

/// Shows the open panel, if there is one, and returns the part of the `room` that the lanes are to take.
pub fn show(context: &egui::Context, room: Rect, controls: &mut Controls) -> Rect {
    #[cfg(target_family = "wasm")]
    if controls.panel.take_if(|panel| *panel == Panel::Library).is_some() {
        crate::demo::window::browser::page::open_library();
    }
    let Some(panel) = controls.panel else { return room };
    let inner = room.shrink(MARGIN);
    let at_right = |width: f32| inner.with_min_x(inner.right() - width);
    // A sliver of the lanes beside it would only be clutter.
    let over_lanes = |width: f32| if inner.width() < 1.25 * width { inner } else { at_right(width) };
    let mut sheet = |title, area| show_sheet(context, area, title, panel, controls);
    match panel {
        // The lanes make way for it, since it changes their figures.
        Panel::Settings if room.width() >= SETTINGS_WIDTH + LEAST_LANE_WIDTH => {
            room.with_max_x((sheet("Settings", at_right(SETTINGS_WIDTH)).left() - MARGIN).floor())
        }
        Panel::Settings => room.with_min_y(sheet("Settings", inner.with_max_y(inner.center().y)).bottom().ceil()),
        Panel::Help => {
            sheet("Help", over_lanes(630.0));
            room
        }
        Panel::Library => {
            sheet("The library", over_lanes(400.0));
            room
        }
    }
}

/// Returns what it covers of the `area`. What does not fit scrolls.
fn show_sheet(context: &egui::Context, area: Rect, title: &str, panel: Panel, controls: &mut Controls) -> Rect {
    let width = (area.width() - 2.0 * PADDING).max(CLOSE_WIDTH);
    let bar_height = buttons::height(context.content_rect()).min(32.0);
    let height = (area.height() - 2.0 * PADDING - bar_height - buttons::GAP).max(bar_height);
    let sheet = Area::new(Id::unique(panel)).fixed_pos(area.min).constrain(false).fade_in(false).show(context, |ui| {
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
    sheet.response.rect
}
