//! Colours, sizes, and lines of text in several colours.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Color32, FontId, Galley, Painter, Pos2, Rect, Ui, vec2};

pub const CHIP: Color32 = Color32::from_rgba_premultiplied(17, 19, 26, 222);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const DIM: Color32 = Color32::from_rgb(190, 196, 210);
pub const OFF: Color32 = Color32::from_rgb(128, 134, 150);
pub const KEY: Color32 = Color32::from_rgb(255, 226, 130);
/// Blue and orange stay apart for colour-blind eyes.
pub const GOOD: Color32 = Color32::from_rgb(130, 205, 255);
pub const BAD: Color32 = Color32::from_rgb(255, 166, 87);

pub const BUTTON: Color32 = Color32::from_rgb(58, 63, 80);
pub const BUTTON_UNDER_POINTER: Color32 = Color32::from_rgb(80, 87, 110);

pub const TEXT: f32 = 12.0;
pub const LARGE: f32 = 14.0;
pub const MARGIN: f32 = 5.0;

pub struct Text {
    job: LayoutJob,
    size: f32,
}

impl Text {
    pub fn new(size: f32) -> Self {
        Self { job: LayoutJob::default(), size }
    }

    /// The size of what is added from here on.
    pub fn sized(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn add(self, colour: Color32, text: &str) -> Self {
        let font = FontId::proportional(self.size);
        self.add_in(font, colour, text)
    }

    pub fn code(self, colour: Color32, text: &str) -> Self {
        let font = FontId::monospace(self.size);
        self.add_in(font, colour, text)
    }

    fn add_in(mut self, font: FontId, colour: Color32, text: &str) -> Self {
        self.job.append(text, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) });
        self
    }

    /// A word in a lit box.
    pub fn badge(self, colour: Color32, word: &str) -> Self {
        let mut text = self.add(Color32::BLACK, &unbroken(&format!(" {word} ")));
        if let Some(section) = text.job.sections.last_mut() {
            section.format.background = colour;
        }
        text
    }

    pub fn whole(self, painter: &Painter) -> Arc<Galley> {
        painter.layout_job(self.job)
    }

    /// One line, cut short with an ellipsis if it is too long.
    pub fn line(mut self, painter: &Painter, width: f32) -> Arc<Galley> {
        self.job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
        painter.layout_job(self.job)
    }

    pub fn wrapped(mut self, painter: &Painter, width: f32) -> Arc<Galley> {
        self.job.wrap.max_width = width.max(1.0);
        painter.layout_job(self.job)
    }
}

/// The `words`, with no place at which a line may break.
pub fn unbroken(words: &str) -> String {
    words.replace(' ', "\u{a0}")
}

/// Text on a dark ground of its own, to be read over the map. Returns what it covers.
pub fn chip(painter: &Painter, corner: Pos2, text: Arc<Galley>) -> Rect {
    let ground = Rect::from_min_size(corner, text.size() + vec2(2.0 * MARGIN, 2.0));
    painter.rect_filled(ground, 0.0, CHIP);
    painter.galley(corner + vec2(MARGIN, 1.0), text, BRIGHT);
    ground
}

pub fn paragraph(ui: &mut Ui, text: Text) {
    let text = text.wrapped(ui.painter(), ui.available_width());
    let (_, area) = ui.allocate_space(text.size());
    ui.painter().galley(area.min, text, BRIGHT);
}
