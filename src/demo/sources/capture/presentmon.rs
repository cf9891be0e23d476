//! PresentMon's three column sets. OCAT, FrameView and CapFrameX write the first.

use anyhow::Result;

use super::format::{Calibration, Format, Order, RawFrame, share_of, steps};
use super::frame::{Contents, Cost, Present};
use super::names::Header;
use super::present_mode::PresentMode;
use super::presentmon_times::{self as times, Span, Times};
use super::rows::{Cells, Row};
use super::table::Layout;
use crate::demo::judge::median::median;
use crate::demo::session::unit::Unit;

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
/// 0 for a frame that the driver generated, or else how many presents there are to each of the game's frames.
const MULTIPLIER: usize = 8;
/// Milliseconds that the GPU worked on the frame, and a sensor's percentage of use.
const GPU_BUSY: usize = 9;
const GPU_USE: usize = 10;
const SYNC_INTERVAL: usize = 11;
const ALLOWS_TEARING: usize = 12;
const MODE: usize = 13;

/// No part of a frame takes an hour.
const MAX_COST_MS: f64 = 3.6e6;

/// Rounding explains no longer gap between two presents than this.
const GAP_MS: f64 = 0.5;

pub struct PresentMon {
    layout: Layout,
}

impl PresentMon {
    pub fn detect(header: &Header) -> Option<(Self, Layout)> {
        let start = header.0.iter().find(|column| column.key.starts_with("cpustart")).cloned();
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
            details: vec![GPU_BUSY, GPU_USE, SYNC_INTERVAL, ALLOWS_TEARING, MODE],
            written_by_tool: true,
            ..Layout::default()
        };
        let cells = &mut layout.cells;
        cells[START_DELTA] = header.find(&["msbetweenappstart", "frametime"]);
        cells[BUSY] = header.find(&["mscpubusy", "cpubusy", "cpuactive"]);
        cells[MULTIPLIER] = header.find(&["frametype", "framegenmultiplier"]);
        cells[WAIT] = header.find(&["msinpresentapi", "mscpuwait", "cpuwait"]);
        cells[PRESENT_DELTA] = present_delta;
        cells[GPU_BUSY] = header.find(&["msgpubusy", "gpubusy", "msgpuactive", "gpuactive"]);
        cells[GPU_USE] = header.find(&["gpuutilization", "gpu0util"]);
        cells[SYNC_INTERVAL] = header.find(&["syncinterval"]);
        cells[ALLOWS_TEARING] = header.find(&["allowstearing"]);
        cells[MODE] = header.find(&["presentmode"]);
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

    /// `others` are further spans in the column's unit, which hold even where rows were left out.
    fn times(&self, cell: usize, steps: &[Span], others: Vec<Span>, unit: Option<Unit>) -> Result<Times> {
        let Some(column) = &self.layout.cells[cell] else { return Times::new(1.0, &[]) };
        let others = if column.key.ends_with("qpc") { others } else { Vec::new() };
        Times::new(times::scale(column, &[steps, &others].concat(), unit)?, steps)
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
        let start_steps: Vec<Span> =
            steps(sample, START).zip(sample.iter().map(|row| start_delta(&row.cells))).collect();
        let present_deltas = sample.iter().skip(1).map(|row| row.cells[PRESENT_DELTA]);
        let present_steps: Vec<Span> = steps(sample, PRESENT).zip(present_deltas).collect();
        let others: Vec<Span> = match has_present {
            true => sample.iter().map(|row| (row.cells[PRESENT] - row.cells[START], row.cells[BUSY])).collect(),
            // A frame is on the screen until the next one that is shown.
            false => (steps(sample, START).zip(steps(sample, LATENCY)).zip(sample))
                .map(|((step, later_ms), row)| (step, row.cells[FATE] - later_ms))
                .collect(),
        };
        let starts = self.times(START, &start_steps, others.clone(), unit)?;
        let presents = self.times(PRESENT, &present_steps, others, unit)?;

        let (clock, steps, times) =
            if has_start { (START, start_steps, &starts) } else { (PRESENT, present_steps, &presents) };
        let name = self.layout.cells[clock].as_ref().map_or("MsBetweenPresents", |column| &column.name);
        let mut notes = vec![match times.are_rounded() {
            true => format!("frames are timed by the deltas beside {name}, which is rounded"),
            false => format!("frames are timed by {name}"),
        }];
        let gaps = steps.iter().filter(|(step, ms)| step * times.scale > 1.5 * ms + 1.0 && *ms > 0.0).count();
        let holds_starts = !has_start && holds_starts(sample, presents.scale);
        let lacks_rows = gaps * 20 > steps.len() && !times.are_rounded() && !holds_starts;
        if holds_starts {
            notes[0] += ", which holds the CPU's starts";
        }
        if lacks_rows {
            notes.push("it lacks rows, as with --exclude_dropped, so the game drew more frames than these".into());
        }
        let (contents, generated) = generated_frames(sample);
        notes.extend(generated);

        let calibration = match (has_start, holds_starts) {
            (true, _) => by_starts(sample, starts, has_present.then_some(presents)),
            (false, true) => Calibration::new(Order::NearlyRising { cell: PRESENT }, move |cells| {
                let now_ms = cells[PRESENT] * presents.scale;
                frame(now_ms, now_ms + or(cells[BUSY], 0.0), cells)
            }),
            (false, false) => by_presents(presents, has_present, lacks_rows),
        };
        // A capture that did not follow frames to the screen has these columns too, but empty.
        let tells_fates = sample.iter().any(|row| row.cells[LATENCY] > 0.0);
        let mut timed = calibration.frame;
        let frame = Box::new(move |cells: &Cells| {
            let frame = timed(cells)?;
            let is_dropped = frame.displayed_ms.is_none() && (tells_fates || !has_start && cells[FATE] == 1.0);
            Some(RawFrame { is_dropped, cost: cost(&frame, cells), present: present(cells), ..frame })
        });
        Ok(Calibration { frame, contents, notes, ..calibration })
    }
}

fn cost(frame: &RawFrame, cells: &Cells) -> Cost {
    // Tools write 0 for what they did not measure.
    let measured = |ms: f64| (ms > 0.0 && ms < MAX_COST_MS).then_some(ms);
    let outside_present =
        frame.presented_ms.filter(|_| cells[WAIT] >= 0.0).map(|ms| ((ms - frame.now_ms) * 1e6).round() / 1e6);
    Cost {
        cpu_ms: measured(cells[BUSY]).or(outside_present.and_then(measured)),
        gpu_ms: measured(cells[GPU_BUSY]),
        gpu_use: share_of(cells[GPU_USE]),
    }
}

fn present(cells: &Cells) -> Present {
    Present {
        // Direct3D 9 and OpenGL have -1.
        sync_interval: (0.0..=4.0).contains(&cells[SYNC_INTERVAL]).then_some(cells[SYNC_INTERVAL] as u8),
        allows_tearing: cells[ALLOWS_TEARING] == 1.0,
        mode: PresentMode::from_cell(cells[MODE]),
    }
}

/// Since CapFrameX 1.7.6, `TimeInSeconds` is the CPU's start: it fits the deltas only with the CPU's time added.
fn holds_starts(sample: &[Row], scale: f64) -> bool {
    let misfit = |busy_share: f64| {
        let changes = steps(sample, PRESENT).zip(steps(sample, BUSY)).zip(&sample[1..]);
        median(
            changes.map(|((step, busier), row)| (step * scale + busy_share * busier - row.cells[PRESENT_DELTA]).abs()),
        )
    };
    misfit(1.0).zip(misfit(0.0)).is_some_and(|(as_starts, as_presents)| as_starts < as_presents / 2.0)
}

fn generated_frames(sample: &[Row]) -> (Contents, Option<String>) {
    let multipliers = || sample.iter().map(|row| row.cells[MULTIPLIER]);
    let marked = multipliers().filter(|multiplier| *multiplier == 0.0).count();
    let unmarked: f64 =
        multipliers().filter(|multiplier| *multiplier > 1.0).map(|multiplier| 1.0 - 1.0 / multiplier).sum();
    let percent = (100.0 * unmarked / sample.len() as f64).round();
    if percent > 0.0 {
        let share = if percent == 50.0 { "half".into() } else { format!("{percent}%") };
        let note = format!(
            "{share} of its presents are generated frames, which it does not mark. The figures count them, so the game \
             itself draws fewer frames"
        );
        return (Contents::FramesOnly, Some(note));
    }
    let note = format!("left out {marked} generated frames in {} rows, as no game loop drew them", sample.len());
    (Contents::Readings, (marked > 0).then_some(note))
}

/// The game reads its clock when the last present returns, so the first row only dates the second.
fn by_presents(mut presents: Times, has_times: bool, lacks_rows: bool) -> Calibration {
    let order = match has_times {
        true => Order::NearlyRising { cell: PRESENT },
        false => Order::Deltas { cell: PRESENT_DELTA, unit: Unit::Milliseconds },
    };
    let mut last: Option<(f64, f64)> = None;
    Calibration::new(order, move |cells| {
        let present_ms = presents.next(cells[PRESENT], cells[PRESENT_DELTA]);
        let (last_ms, wait_ms) = last.replace((present_ms, or(cells[WAIT], 0.0)))?;
        // Where rows were left out, the present before this one is not the last row's.
        let before_ms = present_ms - cells[PRESENT_DELTA];
        let is_after_gap = lacks_rows && cells[PRESENT_DELTA] > 0.0 && before_ms > last_ms + GAP_MS;
        frame(if is_after_gap { present_ms.min(before_ms + wait_ms) } else { last_ms + wait_ms }, present_ms, cells)
    })
}

fn by_starts(sample: &[Row], mut starts: Times, mut presents: Option<Times>) -> Calibration {
    // With --qpc_time_ms, starts count from the machine's boot and presents from the start of the capture.
    let present_scale = presents.as_ref().map_or(f64::NAN, |presents| presents.scale);
    let gap = |row: &Row| row.cells[PRESENT] * present_scale - row.cells[START] * starts.scale - row.cells[BUSY];
    let origin_gap_ms = median(sample.iter().map(gap)).filter(|gap| gap.abs() > 250.0).unwrap_or(0.0);
    let mut last_delta_ms = f64::NAN;
    Calibration::new(Order::NearlyRising { cell: START }, move |cells| {
        let now_ms = starts.next(cells[START], std::mem::replace(&mut last_delta_ms, start_delta(cells)));
        let Some(presents) = &mut presents else {
            // The second column set counts the latency from the start, and gives no time on screen to a dropped frame.
            let displayed_ms = (cells[FATE] != 0.0 && cells[LATENCY] > 0.0).then_some(now_ms + cells[LATENCY]);
            return Some(RawFrame { displayed_ms, ..frame(now_ms, now_ms + or(cells[BUSY], 0.0), cells)? });
        };
        let written_ms = presents.next(cells[PRESENT], cells[PRESENT_DELTA]) - origin_gap_ms;
        frame(now_ms, if presents.are_rounded() { or(now_ms + cells[BUSY], written_ms) } else { written_ms }, cells)
    })
}

/// `None` if the driver generated it.
fn frame(now_ms: f64, present_ms: f64, cells: &Cells) -> Option<RawFrame> {
    let displayed_ms = (cells[FATE] != 1.0 && cells[LATENCY] > 0.0).then_some(present_ms + cells[LATENCY]);
    (cells[MULTIPLIER] != 0.0).then_some(RawFrame {
        presented_ms: Some(present_ms),
        displayed_ms,
        ..RawFrame::at(now_ms)
    })
}

fn start_delta(cells: &Cells) -> f64 {
    or(cells[START_DELTA], cells[BUSY] + cells[WAIT])
}

fn or(value: f64, otherwise: f64) -> f64 {
    if value.is_nan() { otherwise } else { value }
}
