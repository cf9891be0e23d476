//! PresentMon's three column sets. OCAT, FrameView and CapFrameX write the first.

use anyhow::{Result, bail};

use super::format::{Calibration, Format, Order, RawFrame, steps};
use super::rows::{Cells, Row};
use super::table::{Header, Layout};
use super::units::{Unit, median};

/// When the CPU began the frame. The first column set lacks it.
const START: usize = 0;
/// Milliseconds from this frame's start to the next one's.
const START_DELTA: usize = 1;
/// When the frame was presented. The second column set lacks it.
const PRESENT: usize = 2;
/// Milliseconds since the last present.
const PRESENT_DELTA: usize = 3;
/// Milliseconds from the start to the present, and from then until the call returned.
const BUSY: usize = 4;
const WAIT: usize = 5;
/// Milliseconds to the screen: from the present, or else from the start.
const LATENCY: usize = 6;
/// `Dropped`, or else `DisplayedTime`.
const FATE: usize = 7;

/// The rate of the performance counter on nearly all Windows machines.
const USUAL_QPC_TICK_MS: f64 = 1e-4;

pub struct PresentMon {
    layout: Layout,
}

impl PresentMon {
    pub fn detect(header: &Header) -> Option<(Self, Layout)> {
        let start = header.find_by(|name| name.starts_with("cpustart"));
        let present = header.find(&["timeinseconds", "timeinms", "timeinqpc", "timeindatetime", "qpctime"]);
        let until_displayed = header.find(&["msuntildisplayed"]);
        let present_delta = header.find(&["msbetweenpresents"]);
        let process = header.find(&["application"]);
        // A lone `TimeInSeconds` could head anybody's list.
        let is_presentmon = [&start, &until_displayed, &present_delta, &process].iter().any(|column| column.is_some());
        if !is_presentmon || (start.is_none() && present.is_none() && present_delta.is_none()) {
            return None;
        }

        let mut layout = Layout {
            required: vec![START, PRESENT],
            stream: [process, header.find(&["processid"]), header.find(&["swapchainaddress"])],
            frame_type: header.find(&["frametype"]),
            written_by_tool: true,
            ..Layout::default()
        };
        let cells = &mut layout.cells;
        cells[START_DELTA] = header.find(&["msbetweenappstart", "frametime"]);
        cells[BUSY] = header.find(&["mscpubusy", "cpubusy"]);
        cells[WAIT] = header.find(&["msinpresentapi", "mscpuwait", "cpuwait"]);
        cells[PRESENT_DELTA] = present_delta;
        if start.is_some() && (until_displayed.is_none() || present.is_none()) {
            cells[LATENCY] = header.find(&["displaylatency"]);
            cells[FATE] = header.find(&["displayedtime"]);
        } else {
            if present.is_none() {
                layout.required.push(PRESENT_DELTA);
            }
            cells[PRESENT] = present;
            cells[LATENCY] = until_displayed;
            cells[FATE] = header.find(&["dropped"]);
        }
        cells[START] = start;
        Some((Self { layout: layout.clone() }, layout))
    }

    /// Milliseconds in one unit of the time in `cell`. A name can mislead, so the `deltas_ms` beside it come first.
    fn scale(
        &self,
        cell: usize,
        sample: &[Row],
        deltas_ms: impl Iterator<Item = f64>,
        unit: Option<Unit>,
    ) -> Result<f64> {
        let Some(column) = &self.layout.cells[cell] else { return Ok(1.0) };
        let pairs: Vec<_> = steps(sample, cell).zip(deltas_ms).filter(|(step, ms)| *step > 0.0 && *ms > 0.0).collect();
        if let Some(rough) = median(pairs.iter().map(|(step, ms)| ms / step)) {
            let is_near = |a: f64, b: f64, tolerance: f64| (a / b - 1.0).abs() < tolerance;
            let agreeing = pairs.iter().filter(|(step, ms)| is_near(ms / step, rough, 0.01));
            let (total, total_ms) = agreeing.fold((0.0, 0.0), |sum, (step, ms)| (sum.0 + step, sum.1 + ms));
            let scale = total_ms / total;
            // A counter can tick at any rate, so only a very near miss is taken for a round one.
            let tolerance = if column.key.ends_with("qpc") || column.key == "qpctime" { 1e-4 } else { 0.5 };
            let mut round = Unit::ALL.map(Unit::in_ms).into_iter().chain([USUAL_QPC_TICK_MS]);
            return Ok(round.find(|round| is_near(scale, *round, tolerance)).unwrap_or(scale));
        }
        match unit {
            Some(unit) => Ok(unit.in_ms()),
            None if column.key.ends_with("inms") || column.key.ends_with("datetime") => Ok(1.0),
            None if column.key.ends_with("qpc") => bail!(
                "the unit of {} is unclear: no column of frame times gives the rate of its ticks. \
                 Capture again without --qpc_time, or give it with --unit",
                column.name
            ),
            None => Ok(Unit::guess(steps(sample, cell))?.in_ms()),
        }
    }
}

impl Format for PresentMon {
    fn name(&self) -> &'static str {
        match (self.layout.has(START), self.layout.has(PRESENT)) {
            (false, _) => "PresentMon v1 columns",
            (true, false) => "PresentMon v2 columns",
            (true, true) => "PresentMon's current columns",
        }
    }

    fn calibrate(&self, sample: &[Row], unit: Option<Unit>) -> Result<Calibration> {
        let (has_start, has_present) = (self.layout.has(START), self.layout.has(PRESENT));
        let start_deltas = sample.iter().map(|row| or(row.cells[START_DELTA], row.cells[BUSY] + row.cells[WAIT]));
        let present_deltas = sample.iter().skip(1).map(|row| row.cells[PRESENT_DELTA]);
        let start_scale = self.scale(START, sample, start_deltas, unit)?;
        let present_scale = self.scale(PRESENT, sample, present_deltas, unit)?;

        if !has_start {
            // The game reads its clock when the last present returns, so the first row only dates the second.
            let (mut present_ms, mut returned_ms) = (0.0, None);
            let order = match has_present {
                true => Order::NearlyRising { cell: PRESENT },
                false => Order::Deltas { cell: PRESENT_DELTA, unit: Unit::Milliseconds },
            };
            return Ok(Calibration::new(order, move |cells| {
                present_ms = or(cells[PRESENT] * present_scale, present_ms + cells[PRESENT_DELTA]);
                let now_ms = returned_ms.replace(present_ms + or(cells[WAIT], 0.0))?;
                Some(frame(now_ms, present_ms, cells, cells[FATE] == 1.0))
            }));
        }

        let order = Order::NearlyRising { cell: START };
        if !has_present {
            return Ok(Calibration::new(order, move |cells| {
                let now_ms = cells[START] * start_scale;
                Some(frame(now_ms, now_ms, cells, cells[FATE] == 0.0))
            }));
        }

        // With --qpc_time_ms, starts count from the machine's boot and presents from the start of the capture.
        let gap = |row: &Row| row.cells[PRESENT] * present_scale - row.cells[START] * start_scale - row.cells[BUSY];
        let origin_gap_ms = median(sample.iter().map(gap)).filter(|gap| gap.abs() > 250.0).unwrap_or(0.0);
        Ok(Calibration::new(order, move |cells| {
            let present_ms = cells[PRESENT] * present_scale - origin_gap_ms;
            Some(frame(cells[START] * start_scale, present_ms, cells, cells[FATE] == 1.0))
        }))
    }
}

fn frame(now_ms: f64, latency_from_ms: f64, cells: &Cells, is_dropped: bool) -> RawFrame {
    let is_shown = !is_dropped && cells[LATENCY] > 0.0;
    RawFrame {
        presented_ms: Some(latency_from_ms),
        displayed_ms: is_shown.then(|| latency_from_ms + cells[LATENCY]),
        ..RawFrame::at(now_ms)
    }
}

fn or(value: f64, otherwise: f64) -> f64 {
    if value.is_nan() { otherwise } else { value }
}
