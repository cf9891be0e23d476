//! The layout, from the top: the headline, the lanes with their captions, the status, and the buttons.

use std::time::Duration;

use egui::{Painter, Rect, Sense, Ui, Vec2, pos2, vec2};

use super::lanes::{self, LaneView};
use super::situation::Situation;
use super::spotlight::{Spotlight, Spotlights};
use super::style::{BAD, BRIGHT, BUTTON, DIM, KEY, LARGE, MARGIN, TEXT, Text, chip};
use super::{buttons, headline, panel, status};
use crate::demo::judge::metrics::Span;
use crate::demo::judge::summary::Summary;
use crate::demo::loops::mode::Mode;
use crate::demo::loops::settings::Settings;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::input::command::Command;
use crate::demo::window::tour::Stop;
use crate::{Timestamp, stamps};

/// Figures that changed every frame could not be read.
const FIGURES_LAST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Hud {
    figures: Option<Figures>,
    /// The most that the status has taken at this width, so that the lanes do not jump as a caution comes and goes.
    status_size: Vec2,
    spotlights: Spotlights,
}

struct Figures {
    of: Settings,
    summary: Summary,
    /// For each lane that runs.
    spotlights: Vec<Option<Spotlight>>,
    until: Timestamp,
}

struct LaneRects {
    caption: Rect,
    map: Rect,
}

impl Hud {
    /// Returns where the map goes in each lane, unless the overlay is hidden.
    pub fn show(&mut self, ui: &mut Ui, situation: &Situation, controls: &mut Controls) -> Option<Vec<Rect>> {
        let screen = ui.ctx().content_rect();
        let maps = controls.show_overlay.then(|| self.show_all(ui, screen, situation, controls));
        if let Some(notice) = situation.notice {
            let text = Text::new(LARGE).add(BAD, "The map was not opened: ").add(BRIGHT, notice);
            let text = text.wrapped(ui.painter(), screen.width() * 0.8);
            chip(ui.painter(), screen.center() - text.size() / 2.0, text);
        }
        maps
    }

    fn show_all(&mut self, ui: &Ui, screen: Rect, situation: &Situation, controls: &mut Controls) -> Vec<Rect> {
        let painter = ui.painter();
        let above_buttons = buttons::show_row(ui, screen, controls);
        let free = panel::show(ui.ctx(), above_buttons, controls);
        let headline = headline::text(controls).wrapped(painter, free.width() - 2.0 * MARGIN);
        let room = free.with_min_y(free.top() + headline.size().y + 2.0 * MARGIN);
        painter.rect_filled(room.with_min_y(room.top() - 1.0).with_max_y(room.top()), 0.0, BUTTON);
        painter.galley(pos2(MARGIN, free.top() + MARGIN - 1.0), headline, BRIGHT);

        let is_asking = matches!(&controls.activity, Activity::Blind(test) if test.round().is_some());
        let places = if is_asking {
            show_unnamed_lanes(painter, room.with_max_y(room.bottom() - MARGIN))
        } else {
            self.show_named_lanes(painter, room, situation, controls)
        };
        for (number, place) in places.iter().enumerate() {
            let response = ui.interact(place.caption.union(place.map), ui.scope_id().with(number), Sense::CLICK);
            let Some(tap) = response.interact_pointer_pos().filter(|_| response.clicked()) else { continue };
            controls.pressed.push(match controls.panel {
                Some(panel) => Command::Panel(panel),
                None if is_asking => Command::Pick(number),
                None => steer(tap - place.map.center()),
            });
        }
        places.into_iter().map(|place| place.map).collect()
    }

    fn show_named_lanes(
        &mut self,
        painter: &Painter,
        room: Rect,
        situation: &Situation,
        controls: &Controls,
    ) -> Vec<LaneRects> {
        let Situation { comparison, history, .. } = situation;
        if self.figures.take_if(|figures| figures.of != *comparison.settings()).is_some() {
            self.status_size = Vec2::ZERO;
        }
        self.figures.take_if(|figures| stamps::now() > figures.until);
        let figures = self.figures.get_or_insert_with(|| {
            let summary = comparison.summary_of(Span::SinceReturn);
            let spotlights = self.spotlights.read(&controls.activity, &summary, history);
            Figures { of: comparison.settings().clone(), summary, spotlights, until: stamps::now() + FIGURES_LAST }
        });

        let status = status::text(&figures.summary, history, controls).wrapped(painter, room.width() - 2.0 * MARGIN);
        let height_so_far = if self.status_size.x == room.width() { self.status_size.y } else { 0.0 };
        self.status_size = vec2(room.width(), height_so_far.max(status.size().y + MARGIN));
        let room = room.with_max_y(room.bottom() - self.status_size.y);
        painter.galley(pos2(MARGIN, room.bottom() + MARGIN / 2.0), status, BRIGHT);

        let modes = controls.modes_on_screen();
        let places = divide(painter, room, modes.len(), lanes::caption_height);
        for (mode, place) in modes.into_iter().zip(&places) {
            let Some(index) = comparison.lane_of(mode) else { continue };
            let shows_fault = matches!(controls.activity, Activity::Tour(Stop::Load | Stop::Lag));
            let lane = LaneView {
                mode,
                index,
                summary: &figures.summary.modes[index].1,
                display: &figures.summary.display,
                is_cure: mode == Mode::Fixed && !shows_fault,
                spotlight: figures.spotlights[index].as_ref(),
            };
            lane.show(painter, place.caption, place.map, history);
        }
        places
    }
}

fn show_unnamed_lanes(painter: &Painter, room: Rect) -> Vec<LaneRects> {
    let places = divide(painter, room, 2, |_| lanes::LINE_HEIGHT);
    for (number, place) in (1..).zip(&places) {
        let label = Text::new(TEXT + 2.0).add(DIM, "Lane ").add(KEY, &number.to_string());
        lanes::write(painter, place.caption.with_min_x(MARGIN), label);
    }
    places
}

/// Towards a tap that is this far from the walker.
fn steer(offset: Vec2) -> Command {
    let [east, south] = [offset.x, offset.y].map(|distance| distance.signum() as i8);
    Command::Steer(if offset.x.abs() > offset.y.abs() { [east, 0] } else { [0, south] })
}

/// Equal lanes of whole pixels, each a caption bar and the map below it.
fn divide(painter: &Painter, room: Rect, lanes: usize, caption_height: fn(Rect) -> f32) -> Vec<LaneRects> {
    let whole = |points: f32| (points * painter.pixels_per_point()).floor() / painter.pixels_per_point();
    let height = whole(room.height().max(0.0) / lanes as f32);
    let place = |lane: usize| {
        let lane = Rect::from_min_size(pos2(0.0, whole(room.top()) + height * lane as f32), vec2(room.width(), height));
        let (caption, map) = lane.split_top_bottom_at_y(lane.top() + whole(caption_height(lane)).min(height));
        LaneRects { caption, map }
    };
    (0..lanes).map(place).collect()
}
