//! MangoHud's logs, which have no display times.

use anyhow::{Result, ensure};

use super::format::{Calibration, Format, RawFrame, share_of, steps};
use super::frame::Cost;
use super::names::Header;
use super::rows::{Cells, Row};
use super::table::Layout;
use crate::demo::judge::median::median;
use crate::demo::session::unit::Unit;

const FPS: usize = 0;
const FRAME_TIME: usize = 1;
/// In nanoseconds.
const ELAPSED: usize = 2;
const GPU_USE: usize = 3;

pub struct MangoHud;

impl MangoHud {
    pub fn detect(header: &Header) -> Option<(Self, Layout)> {
        header.find(&["cpuload", "gpuload", "elapsed"])?;
        let mut layout = Layout {
            required: vec![FRAME_TIME, ELAPSED],
            details: vec![GPU_USE],
            written_by_tool: true,
            ..Layout::default()
        };
        layout.cells[FPS] = Some(header.find(&["fps"])?);
        layout.cells[FRAME_TIME] = Some(header.find(&["frametime"])?);
        layout.cells[ELAPSED] = header.find(&["elapsed"]);
        layout.cells[GPU_USE] = header.find(&["gpuload"]);
        Some((Self, layout))
    }
}

impl Format for MangoHud {
    fn name(&self) -> &'static str {
        "a MangoHud log"
    }

    fn calibrate(&self, sample: &[Row], unit: Option<Unit>) -> Result<Calibration> {
        // `frametime` is in microseconds up to 0.6.8 and in milliseconds after. Times `fps`, it makes one second.
        let second = median(sample.iter().map(|row| row.cells[FPS] * row.cells[FRAME_TIME])).unwrap_or(0.0);
        let settled = Unit::ALL.into_iter().find(|unit| (500.0..2000.0).contains(&(second * unit.in_ms())));
        let frame_times = sample.iter().map(|row| row.cells[FRAME_TIME]);
        let unit = settled.or(unit).map_or_else(|| Unit::guess(frame_times.clone()), Ok)?;

        let gaps_ms = steps(sample, ELAPSED).map(|step| step * Unit::Nanoseconds.in_ms());
        let frames_a_row = gaps_ms.clone().zip(frame_times.skip(1)).map(|(gap, time)| gap / (time * unit.in_ms()));
        let Some(frames_a_row) = median(frames_a_row) else {
            return Ok(with_gpu_use(Calibration::of_deltas(FRAME_TIME, unit)).noting("frames are timed by frametime"));
        };
        ensure!(
            (0.8..1.2).contains(&frames_a_row),
            "this MangoHud log is sampled, so it skips frames: it has a row every {:.0} ms, or {frames_a_row:.1} \
             frames. Log again with log_interval=0 in MANGOHUD_CONFIG",
            median(gaps_ms).unwrap_or_default()
        );
        Ok(with_gpu_use(Calibration::of_timestamps(ELAPSED, Unit::Nanoseconds)).noting("frames are timed by elapsed"))
    }
}

fn with_gpu_use(calibration: Calibration) -> Calibration {
    let mut timed = calibration.frame;
    let frame = Box::new(move |cells: &Cells| {
        let cost = Cost { gpu_use: share_of(cells[GPU_USE]), ..Cost::default() };
        Some(RawFrame { cost, ..timed(cells)? })
    });
    Calibration { frame, ..calibration }
}
