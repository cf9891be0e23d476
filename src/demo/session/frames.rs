//! `--frames`: a row for each frame and mode.

use std::fmt;

use super::file::LineWriter;
use crate::demo::judge::metrics::JudgedFrame;
use crate::demo::loops::mode::Mode;

pub const HEADER: &str = "frame,mode,ticks,animation_ms,displayed_ms,error_ms";

pub fn write(file: &mut LineWriter, modes: &[Mode], frame: &JudgedFrame) {
    let displayed = MillisCell(frame.displayed.map(|at| at.as_nanos() as f64 / 1e6));
    for (index, (mode, lane)) in modes.iter().zip(&frame.drawn.lanes).enumerate() {
        let (animation, error) =
            (MillisCell(Some(lane.animation_ms)), MillisCell(frame.errors_ms.map(|errors| errors[index])));
        file.line(format_args!("{},{mode},{},{animation},{displayed},{error}", frame.drawn.id, lane.ticks));
    }
}

/// Milliseconds to the nanosecond, or nothing.
struct MillisCell(Option<f64>);

impl fmt::Display for MillisCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |ms| write!(f, "{ms:.6}"))
    }
}
