//! Colours, sizes, and lines of text in several colours.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Color32, FontId, Galley, Painter, Pos2, Rect, vec2};

pub const CHIP: Color32 = Color32::from_rgba_premultiplied(17, 19, 26, 222);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const DIM: Color32 = Color32::from_rgb(190, 196, 210);
pub const OFF: Color32 = Color32::from_rgb(128, 134, 150);
pub const KEY: Color32 = Color32::from_rgb(255, 226, 130);
/// Blue and orange stay apart for colour-blind eyes.
pub const GOOD: Color32 = Color32::from_rgb(130, 205, 255);
pub const BAD: Color32 = Color32::from_rgb(255, 166, 87);

pub const TEXT: f32 = 11.0;
pub const MARGIN: f32 = 5.0;

pub struct Text {
    job: LayoutJob,
    size: f32,
}

impl Text {
    pub fn new(size: f32) -> Self {
        Self { job: LayoutJob::default(), size }
    }

    pub fn add(mut self, colour: Color32, text: &str) -> Self {
        self.job.append(text, 0.0, TextFormat::simple(FontId::proportional(self.size), colour));
        self
    }

    /// A word in a lit box.
    pub fn badge(self, colour: Color32, word: &str) -> Self {
        let mut text = self.add(Color32::BLACK, &format!(" {word} "));
        if let Some(section) = text.job.sections.last_mut() {
            section.format.background = colour;
        }
        text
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

/// Text on a dark ground of its own, to be read over the map.
pub fn chip(painter: &Painter, corner: Pos2, text: Arc<Galley>) {
    painter.rect_filled(Rect::from_min_size(corner, text.size() + vec2(2.0 * MARGIN, 2.0)), 0.0, CHIP);
    painter.galley(corner + vec2(MARGIN, 1.0), text, BRIGHT);
}
