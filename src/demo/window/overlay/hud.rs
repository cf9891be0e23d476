//! The layout: a status bar, the lanes with their captions, and the keys.

use std::sync::Arc;
use std::time::Duration;

use egui::{Galley, Painter, Rect, Ui, pos2, vec2};

use super::readings::Readings;
use super::style::{BAD, BRIGHT, DIM, KEY, MARGIN, TEXT, Text, chip};
use super::{help, lanes, panel, status};
use crate::demo::judge::metrics::Span;
use crate::demo::judge::summary::Summary;
use crate::demo::window::blind::{BlindTest, ROUNDS};
use crate::demo::window::controls::Controls;
use crate::{Timestamp, stamps};

/// Figures that changed every frame could not be read.
const FIGURES_LAST: Duration = Duration::from_millis(250);
const CAPTION_HEIGHT: f32 = 15.0;

#[derive(Default)]
pub struct Hud {
    figures: Option<(Summary, Timestamp)>,
}

impl Hud {
    /// Returns where the map goes in each lane, unless the overlay is hidden.
    pub fn show(&mut self, ui: &mut Ui, readings: &Readings, controls: &mut Controls) -> Option<Vec<Rect>> {
        let (painter, screen) = (ui.painter().clone(), ui.ctx().content_rect());
        let lanes = controls.show_overlay.then(|| match &controls.blind {
            Some(blind) => show_blind(&painter, screen, blind),
            None => self.show_comparison(&painter, screen, readings, controls),
        });
        if let Some(notice) = readings.notice {
            let text = Text::new(TEXT + 2.0).add(BAD, "The map was not opened: ").add(BRIGHT, notice);
            let text = text.wrapped(&painter, screen.width() * 0.8);
            chip(&painter, screen.center() - text.size() / 2.0, text);
        }
        if controls.show_panel && controls.show_overlay {
            panel::show(ui.ctx(), controls);
        }
        lanes
    }

    fn show_comparison(
        &mut self,
        painter: &Painter,
        screen: Rect,
        readings: &Readings,
        controls: &Controls,
    ) -> Vec<Rect> {
        let (now, modes) = (stamps::now(), &readings.comparison.settings().modes);
        self.figures.take_if(|(summary, until)| now > *until || !summary.modes.iter().map(|(mode, _)| mode).eq(modes));
        let (summary, _) =
            self.figures.get_or_insert_with(|| (readings.comparison.summary_of(Span::SinceReturn), now + FIGURES_LAST));

        let width = screen.width() - 2.0 * MARGIN;
        let top = status::lines(summary, readings.history, controls).map(|text| text.line(painter, width));
        let bottom = help::lines(controls).map(|text| text.wrapped(painter, width));
        let places = divide(painter, between_bars(painter, screen, &top, &bottom), modes.len());
        for (lane, &(caption, map)) in places.iter().enumerate() {
            lanes::show(painter, (caption, map), lane, summary, readings.history, controls.show_counts);
        }
        places.into_iter().map(|(_, map)| map).collect()
    }
}

fn show_blind(painter: &Painter, screen: Rect, blind: &BlindTest) -> Vec<Rect> {
    let text = Text::new(TEXT + 4.0);
    let text = match blind.round() {
        Some(round) => {
            let question =
                text.add(DIM, &format!("Round {round} of {ROUNDS}.  ")).add(BRIGHT, "Which is smoother?  Press ");
            question.add(KEY, "1").add(BRIGHT, " or ").add(KEY, "2")
        }
        None => text.add(BRIGHT, &blind.score().to_string()),
    };
    let width = screen.width() - 2.0 * MARGIN;
    let keys = help::keys(&help::BLIND_KEYS).wrapped(painter, width);
    let places = divide(painter, between_bars(painter, screen, &[text.wrapped(painter, width)], &[keys]), 2);
    for (number, (caption, _)) in (1..).zip(&places) {
        let label = Text::new(TEXT + 1.0).add(KEY, &number.to_string()).line(painter, width);
        painter.galley(pos2(MARGIN, caption.center().y - label.size().y / 2.0), label, BRIGHT);
    }
    places.into_iter().map(|(_, map)| map).collect()
}

/// Writes text at the top and the bottom, on the renderer's backdrop, and returns what lies between.
fn between_bars(painter: &Painter, screen: Rect, top: &[Arc<Galley>], bottom: &[Arc<Galley>]) -> Rect {
    let height = |lines: &[Arc<Galley>]| lines.iter().map(|line| line.size().y).sum::<f32>() + MARGIN;
    let top_bar = screen.with_max_y(height(top));
    let bottom_bar = screen.with_min_y((screen.bottom() - height(bottom)).max(top_bar.bottom()));
    for (bar, lines) in [(top_bar, top), (bottom_bar, bottom)] {
        let mut corner = bar.min + vec2(MARGIN, MARGIN / 2.0);
        for line in lines {
            painter.galley(corner, line.clone(), BRIGHT);
            corner.y += line.size().y;
        }
    }
    Rect::from_x_y_ranges(screen.x_range(), top_bar.bottom()..=bottom_bar.top())
}

/// Equal lanes of whole pixels, each a caption bar and the map below it.
fn divide(painter: &Painter, area: Rect, lanes: usize) -> Vec<(Rect, Rect)> {
    let whole = |points: f32| (points * painter.pixels_per_point()).floor() / painter.pixels_per_point();
    let height = whole(area.height() / lanes as f32);
    let place = |lane: usize| {
        let lane = Rect::from_min_size(pos2(0.0, whole(area.top()) + height * lane as f32), vec2(area.width(), height));
        lane.split_top_bottom_at_y(lane.top() + whole(CAPTION_HEIGHT).min(height))
    };
    (0..lanes).map(place).collect()
}
