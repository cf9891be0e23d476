//! One lane's name, figures and complaint.

use egui::{Color32, Painter, Rect, pos2, vec2};

use super::history::History;
use super::strip;
use super::style::{BAD, BRIGHT, DIM, GOOD, MARGIN, TEXT, Text, chip};
use crate::demo::judge::summary::{ModeSummary, Summary};
use crate::demo::judge::verdict;

/// The figures stand in columns of these widths, so that they can be compared down the lanes.
const COLUMNS: [f32; 3] = [82.0, 92.0, 76.0];
/// Room for the walker, who stands in the middle.
const WALKER_REACH: f32 = 20.0;

pub fn show(
    painter: &Painter,
    (caption, map): (Rect, Rect),
    index: usize,
    summary: &Summary,
    history: &History,
    show_counts: bool,
) {
    let (mode, lane) = &summary.modes[index];
    let complaint = verdict::complaint(&summary.display, *mode, lane);
    let wrong_speed = verdict::speed_fault(&summary.display, lane).is_some();
    let place = |left: f32, text: Text, width: f32| {
        let line = text.line(painter, width);
        painter.galley(pos2(left, caption.center().y - line.size().y / 2.0), line, BRIGHT);
    };

    // In a narrow window the name comes first, and figures that do not fit are left out from the right.
    let shown = if caption.width() < 400.0 { 1 } else { COLUMNS.len() };
    let mut left = caption.right() - COLUMNS[..shown].iter().sum::<f32>();
    let name = Text::new(TEXT + 1.0).add(if complaint.is_some() { BAD } else { GOOD }, mode.name());
    place(MARGIN, name.add(DIM, "   ").add(DIM, mode.rule()), left - 2.0 * MARGIN);
    for ((label, value, colour), width) in
        figures(lane, wrong_speed, complaint.is_some()).into_iter().zip(COLUMNS).take(shown)
    {
        place(left, Text::new(TEXT).add(DIM, label).add(colour, &value), width);
        left += width;
    }

    let half = map.width() / 2.0 - WALKER_REACH;
    let mut corner = map.min;
    let counts = show_counts
        .then(|| Text::new(TEXT + 5.0).add(BRIGHT, &format!("fired {} of {} due", lane.ticks, lane.expected_ticks)));
    let complaint = complaint.map(|complaint| Text::new(TEXT).add(BAD, complaint));
    for text in counts.into_iter().chain(complaint) {
        let line = text.line(painter, half - 2.0 * MARGIN);
        let height = line.size().y + 2.0;
        if corner.y + height <= map.bottom() {
            chip(painter, corner, line);
        }
        corner.y += height;
    }
    let size = vec2(strip::WIDTH.min(half), map.height().min(strip::MAX_HEIGHT));
    strip::show(
        painter,
        Rect::from_min_size(pos2(map.right() - size.x, map.top()), size),
        index,
        history,
        &summary.display,
    );
}

fn figures(lane: &ModeSummary, wrong_speed: bool, does_badly: bool) -> [(&'static str, String, Color32); 3] {
    let colour = |bad: bool| if bad { BAD } else { BRIGHT };
    let drift = match lane.drift_ms.round() + 0.0 {
        ms if ms.abs() < 10_000.0 => format!("{ms} ms"),
        ms => format!("{:.1} s", ms / 1e3),
    };
    [
        ("speed ", lane.speed_percent.map_or("-".into(), |speed| format!("{speed:.1}%")), colour(wrong_speed)),
        ("drift ", drift, colour(wrong_speed)),
        (
            "judders ",
            lane.judders.map_or("-".into(), |judders| judders.to_string()),
            colour(does_badly && !wrong_speed),
        ),
    ]
}
