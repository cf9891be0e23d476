//! One lane's caption, and what lies over its map: a complaint, a large figure and the plot.

use egui::{Color32, Painter, Rect, pos2, vec2};

use super::history::History;
use super::spotlight::{self, Spotlight};
use super::style::{BAD, BRIGHT, DIM, GOOD, MARGIN, TEXT, Text, chip};
use super::{status, strip};
use crate::demo::judge::summary::{DisplaySummary, ModeSummary};
use crate::demo::judge::verdict;
use crate::demo::loops::mode::Mode;

pub const LINE_HEIGHT: f32 = 18.0;
/// The figures stand in columns of these widths, so that they can be compared down the lanes.
const SPEED_WIDTH: f32 = 86.0;
const DRIFT_WIDTH: f32 = 92.0;
const JUDDERS_WIDTH: f32 = 82.0;
/// A narrower lane leaves out the drift, which the speed implies.
const WIDTH_FOR_DRIFT: f32 = 760.0;
/// A narrower lane has no room for its rule beside its name.
const WIDTH_FOR_RULE: f32 = 580.0;
/// Below this height a lane cannot spare a second line for it either.
const HEIGHT_FOR_RULE: f32 = 110.0;
/// Room for the walker, who stands in the middle.
const WALKER_REACH: f32 = 20.0;

pub struct LaneView<'a> {
    pub mode: Mode,
    /// Among the lanes that run.
    pub index: usize,
    pub summary: &'a ModeSummary,
    pub display: &'a DisplaySummary,
    pub is_cure: bool,
    pub spotlight: Option<&'a Spotlight>,
}

pub fn caption_height(lane: Rect) -> f32 {
    let has_second_line = lane.width() < WIDTH_FOR_RULE && lane.height() >= HEIGHT_FOR_RULE;
    if has_second_line { 2.0 * LINE_HEIGHT } else { LINE_HEIGHT }
}

/// Writes one line of a caption, from the left of its `area`.
pub fn write(painter: &Painter, area: Rect, text: Text) {
    let line = text.line(painter, area.width());
    painter.galley(pos2(area.left(), area.center().y - line.size().y / 2.0), line, BRIGHT);
}

impl LaneView<'_> {
    pub fn show(&self, painter: &Painter, caption: Rect, map: Rect, history: &History) {
        let complaint = verdict::complaint(self.display, self.mode, self.summary);
        let complaint = complaint.filter(|_| status::has_measured(self.display));
        let name_colour = if complaint.is_some() { BAD } else { GOOD };
        // A map that is too low for the complaint leaves it to the caption.
        let remark = complaint.filter(|_| map.height() < LINE_HEIGHT);
        let remark = remark.map_or((DIM, self.mode.rule()), |complaint| (BAD, complaint));
        self.show_caption(painter, caption, name_colour, remark);

        let complaint = complaint.filter(|_| map.height() >= LINE_HEIGHT);
        let complaint = complaint.map(|complaint| Text::new(TEXT).add(BAD, complaint));
        let mut taken = Rect::from_min_size(map.min, vec2(0.0, 0.0));
        for text in complaint.into_iter().chain(self.spotlight.map(spotlight::text)) {
            let text = text.wrapped(painter, map.width() - 2.0 * MARGIN);
            if taken.bottom() + text.size().y <= map.bottom() {
                taken = taken.union(chip(painter, taken.left_bottom(), text));
            }
        }

        let width = strip::WIDTH.min(map.width() / 2.0 - WALKER_REACH);
        let mut plot = map.with_min_x(map.right() - width).with_min_y(map.top().max(map.bottom() - strip::MAX_HEIGHT));
        if taken.right() > plot.left() {
            plot = plot.with_min_y(plot.top().max(taken.bottom()));
        }
        strip::show(painter, plot, (self.index, self.mode), history, self.display);
    }

    fn show_caption(&self, painter: &Painter, caption: Rect, name_colour: Color32, (ink, remark): (Color32, &str)) {
        let (first, second) = caption.with_min_x(MARGIN).split_top_bottom_at_y(caption.top() + LINE_HEIGHT);
        let mut right = first.right();
        for (width, label, value, colour) in self.figures(caption.width()).into_iter().rev() {
            let column = first.with_min_x(right - width).with_max_x(right);
            write(painter, column, Text::new(TEXT).add(DIM, label).add(colour, &value));
            right -= width;
        }

        let mut name = Text::new(TEXT + 2.0).add(name_colour, self.mode.name()).sized(TEXT);
        if self.is_cure {
            name = name.add(DIM, "   ").badge(GOOD, "THE CURE");
        }
        if caption.width() >= WIDTH_FOR_RULE {
            name = name.add(DIM, "   ").add(ink, remark);
        } else if second.height() >= LINE_HEIGHT / 2.0 {
            write(painter, second, Text::new(TEXT).add(ink, remark));
        }
        write(painter, first.with_max_x(right - MARGIN), name);
    }

    fn figures(&self, lane_width: f32) -> Vec<(f32, &'static str, String, Color32)> {
        let colour = |bad: bool| if bad { BAD } else { BRIGHT };
        let speed_colour = colour(verdict::speed_fault(self.display, self.summary).is_some());
        let has_measured = status::has_measured(self.display);
        let speed =
            self.summary.speed_percent.filter(|_| has_measured).map_or("-".into(), |speed| format!("{speed:.1}%"));
        let mut figures = vec![(SPEED_WIDTH, "speed ", speed, speed_colour)];
        if lane_width >= WIDTH_FOR_DRIFT {
            let drift = match self.summary.drift_ms.round() + 0.0 {
                ms if ms.abs() < 10_000.0 => format!("{ms} ms"),
                ms => format!("{:.1} s", ms / 1e3),
            };
            figures.push((DRIFT_WIDTH, "drift ", drift, speed_colour));
        }
        let judders = match self.summary.judders {
            None => "-".into(),
            Some(judders) if judders < 10_000 => judders.to_string(),
            Some(judders) => format!("{}k", judders / 1000),
        };
        let judders_often = has_measured && self.summary.judder_share() > Some(verdict::JUDDER_TOLERANCE);
        figures.push((JUDDERS_WIDTH, "judders ", judders, colour(judders_often)));
        figures
    }
}
