//! A lane's running plot of animation error, with its 0-tick and 2-tick frames marked.

use egui::{Mesh, Painter, Rect, pos2};

use super::history::History;
use super::style::{BAD, BRIGHT, CHIP, DIM, GOOD, OFF, TEXT, Text};
use crate::demo::judge::metrics::is_judder;
use crate::demo::judge::summary::DisplaySummary;
use crate::demo::loops::mode::Mode;

pub const WIDTH: f32 = 172.0;
pub const MAX_HEIGHT: f32 = 56.0;
const LABEL: &str = "each frame's error: flat is smooth";
const LABEL_HEIGHT: f32 = 14.0;
const FRAME_WIDTH: f32 = 2.0;
const MARK: f32 = 4.0;

/// The error at the edge of every strip: one tick or one refresh, whichever is longer.
fn scale_ms(display: &DisplaySummary) -> f64 {
    1e3 / display.tick_hz.min(display.hz.unwrap_or(display.tick_hz))
}

pub fn show(painter: &Painter, area: Rect, (lane, mode): (usize, Mode), history: &History, display: &DisplaySummary) {
    if area.height() < 3.0 * MARK || area.width() < FRAME_WIDTH {
        return;
    }
    painter.rect_filled(area, 0.0, CHIP);
    let has_label = area.height() >= LABEL_HEIGHT + 5.0 * MARK;
    if has_label {
        let label = Text::new(TEXT - 1.0).add(DIM, LABEL).line(painter, area.width());
        painter.galley(pos2(area.center().x - label.size().x / 2.0, area.top()), label, DIM);
    }
    let area = if has_label { area.with_min_y(area.top() + LABEL_HEIGHT) } else { area };
    let pixel = 1.0 / painter.pixels_per_point();
    let (middle, reach) = (area.center().y, area.height() / 2.0 - MARK - 1.0);
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(Rect::from_x_y_ranges(area.x_range(), middle..=middle + pixel), OFF);

    let columns = (area.width() / FRAME_WIDTH) as usize - 1;
    for (age, frame) in history.newest_first().take(columns).enumerate() {
        let left = area.right() - (age as f32 + 1.5) * FRAME_WIDTH;
        if let Some((errors, interval_ms)) = frame.errors_ms.zip(frame.interval_ms) {
            // A square root, so that half a millisecond shows on the same scale as a whole tick.
            let share = (errors[lane].abs() / scale_ms(display)).min(1.0).sqrt().copysign(errors[lane]);
            let bar = Rect::from_two_pos(pos2(left, middle), pos2(left + FRAME_WIDTH, middle - share as f32 * reach));
            let colour = if is_judder(errors[lane], interval_ms) { BAD } else { GOOD };
            mesh.add_colored_rect(bar.with_max_y(bar.bottom() + pixel), colour);
        }
        match frame.drawn.lanes[lane].ticks {
            // It moves in every frame, however its ticks fall.
            _ if mode.interpolates() => {}
            0 => mesh.add_colored_rect(
                Rect::from_x_y_ranges(left..=left + 1.0, area.bottom() - 3.0..=area.bottom() - 1.0),
                BRIGHT,
            ),
            1 => {}
            _ => {
                let (first, centre) = (mesh.vertices.len() as u32, left + FRAME_WIDTH / 2.0);
                for (x, y) in [(-0.6, 0.0), (0.6, 0.0), (0.0, 1.0)] {
                    mesh.colored_vertex(pos2(centre + x * MARK, area.top() + 1.0 + y * MARK), BRIGHT);
                }
                mesh.add_triangle(first, first + 1, first + 2);
            }
        }
    }
    painter.add(mesh);
}
