//! Reads whatever `replay` is given: our recordings, other tools' captures, plain lists and games' own logs.
//!
//! [`Input::read`] parses a capture, picks a stream and settles its units, so that whatever makes a file unfit is
//! known before anything is written. [`Capture::play`] then hands over the frames.

mod capframex;
mod causal;
mod columns;
mod detect;
mod fields;
mod file_clock;
mod format;
mod frame;
mod game_log;
mod line_kinds;
mod list;
mod mangohud;
mod names;
mod order;
mod present_mode;
mod presentmon;
mod presentmon_times;
mod progress;
mod recorded;
mod refusals;
mod rows;
mod streams;
mod table;
mod text;
mod tokens;

use std::io::Read;

use anyhow::{Result, bail, ensure};

use crate::demo::judge::median::median;
use crate::demo::judge::metrics::STALL;
use crate::demo::milliseconds;
use crate::demo::session::flags::CaptureArgs;
pub use crate::demo::session::unit::Unit;
pub use causal::CausalOrder;
use detect::Kind;
use file_clock::FileClock;
use format::{Calibration, Format};
pub use frame::{CapturedFrame, Contents, Cost, OwnLoop, Present};
use order::InOrder;
pub use present_mode::PresentMode;
pub use recorded::Recording;
use recorded::RecordingLayout;
use rows::{BadRows, Row, Rows};
use text::Decoded;
pub use text::printable;

/// Fewer cannot tell frame times from timestamps.
const MIN_FRAMES: u64 = 5;
/// How many of a stream's first rows settle its units.
const SAMPLE_ROWS: usize = 4096;
/// 10,000 frames a second.
const MIN_FRAME_MS: f64 = 0.1;
const MIN_TRUE_FRAMES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub process: Option<String>,
    /// The name of the column to time frames by, or its number from 1.
    pub column: Option<String>,
    pub unit: Option<Unit>,
    /// The file's size in bytes, if it is known beforehand.
    pub size: Option<u64>,
}

impl Options {
    pub fn new(flags: &CaptureArgs, size: Option<u64>) -> Self {
        Self { process: flags.process.clone(), column: flags.column.clone(), unit: flags.unit, size }
    }
}

pub enum Input<'a> {
    Recording(Recording<'a>),
    Capture(Box<Capture>),
}

impl<'a> Input<'a> {
    pub fn read(bytes: impl Read + 'a, options: &Options) -> Result<Self> {
        let text = Decoded::decode(progress::bar("reading", options.size).wrap_read(bytes))?;
        Ok(match RecordingLayout::detect(&text.head())? {
            Some(layout) => Self::Recording(Recording { layout, input: Box::new(text.into_reader()) }),
            None => Self::Capture(Box::new(Capture::read(text, options)?)),
        })
    }
}

pub struct Capture {
    rows: Rows,
    stream: u64,
    calibration: Calibration,
    /// How many rows the chosen stream has.
    length: u64,
    /// What kind of file it is, and which of its streams was chosen.
    pub description: String,
    /// What the user should know about how it was read.
    pub notes: Vec<String>,
}

impl Capture {
    fn read(text: Decoded<'_>, options: &Options) -> Result<Self> {
        ensure!(
            !text.is_binary(),
            "it is not text in UTF-8, or in UTF-16 with a byte-order mark. Unpack an archive, and export a trace or a \
             spreadsheet as CSV"
        );
        let kind = detect::detect(&text.head(), options.column.as_deref(), options.unit)?;
        let input = text.into_reader();
        let mut rows = Rows::new();
        let format: Box<dyn Format> = match kind {
            Kind::Json => Box::new(capframex::read(input, options.size, &mut rows)?),
            Kind::Table(format, table) => table.read(input, &mut rows).map(|()| format)?,
            Kind::List(format, list) => list.read(input, &mut rows).map(|()| format)?,
        };
        ensure_enough(rows.streams.rows(), &rows.bad)?;

        let stream = rows.streams.choose(options.process.as_deref())?;
        let description = match stream.is_named() {
            true => format!("{stream}, from {}", format.name()),
            false => format!("{} ({} rows)", format.name(), stream.rows),
        };
        ensure!(stream.rows >= MIN_FRAMES, "too few frames in {stream}: replay needs {MIN_FRAMES} or more");
        let mut notes = Vec::from_iter(rows.streams.describe_choice(stream, options.process.is_some()));
        let (stream, length) = (stream.index, stream.rows);

        let sample: Vec<Row> = rows.read(stream)?.take(SAMPLE_ROWS).collect::<Result<_>>()?;
        ensure_believable(format.calibrate(&sample, options.unit)?, &sample, options.unit.is_some())?;
        let mut calibration = format.calibrate(&sample, options.unit)?;
        notes.append(&mut calibration.notes);
        Ok(Self { rows, stream, calibration, length, description, notes })
    }

    pub fn contents(&self) -> Contents {
        self.calibration.contents
    }

    /// Hands each frame to `take`, in order. Returns notes on the rows that were left out.
    pub fn play(mut self, mut take: impl FnMut(CapturedFrame)) -> Result<Vec<String>> {
        let mut bad = self.rows.bad.clone();
        let (mut in_order, mut clock) = (InOrder::new(self.calibration.order), FileClock::default());
        if let Some(first) = self.calibration.first.and_then(|first| clock.place(first, 0)) {
            take(first);
        }
        let mut frames = 0;
        let unreadable = bad.count;
        let mut convert = |row: Row, bad: &mut BadRows| {
            frames += 1;
            clock.note_bad_rows(bad.count - unreadable);
            match (self.calibration.frame)(&row.cells).map(|frame| clock.place(frame, row.line)) {
                Some(Some(frame)) => take(frame),
                Some(None) => bad.add(row.line, "its times or ticks are too large to be true"),
                None => {}
            }
        };
        for row in progress::bar("replaying", Some(self.length)).wrap_iter(self.rows.read(self.stream)?) {
            if let Some(row) = in_order.push(row?, &mut bad) {
                convert(row, &mut bad);
            }
        }
        while let Some(row) = in_order.pop(&mut bad) {
            convert(row, &mut bad);
        }
        ensure_enough(frames.min(clock.placed + 1), &bad)?;
        Ok(bad.notes().into_iter().chain(clock.note()).collect())
    }
}

/// Refuses frames that no game makes, since the wrong number or unit must have been read.
fn ensure_believable(mut calibration: Calibration, sample: &[Row], is_unit_given: bool) -> Result<()> {
    let frames = sample.iter().filter_map(|row| (calibration.frame)(&row.cells));
    let readings: Vec<f64> = frames.map(|frame| frame.now_ms).collect();
    let deltas: Vec<f64> = readings.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let nearly_all = |test: fn(f64) -> bool| deltas.iter().filter(|ms| test(**ms)).count() * 10 > deltas.len() * 9;
    let typical_ms = median(deltas.iter().copied()).unwrap_or(0.0) as f32;
    // Where vsync stops, any number of quick frames can follow the true ones.
    let has_true_frames = deltas.windows(MIN_TRUE_FRAMES).any(|run| run.iter().all(|ms| *ms > 10.0 * MIN_FRAME_MS));
    let how = calibration.notes.first().map_or(String::new(), |note| format!(" ({note})"));
    ensure!(
        !nearly_all(|ms| ms < 0.0),
        "its times run backwards, so its rows are in reverse order, the newest first. Put the oldest first"
    );
    ensure!(
        !nearly_all(|ms| ms > milliseconds(STALL)),
        "every frame would be a stall, of about {typical_ms} ms{how}. Either it is sampled and skips frames, or that \
         is the wrong number or unit. Log every frame, or give --column or --unit"
    );
    ensure!(
        is_unit_given || has_true_frames || !nearly_all(|ms| ms < MIN_FRAME_MS),
        "frames would be {typical_ms} ms apart{how}. Either its times are too coarse to tell frames apart, or that is \
         the wrong number or unit. Log each frame's delta, or give --column or --unit"
    );
    Ok(())
}

fn ensure_enough(good_rows: u64, bad: &BadRows) -> Result<()> {
    match bad.describe() {
        Some(bad) if good_rows < MIN_FRAMES => bail!("too few frames: only {good_rows} rows are good; {bad}"),
        None if good_rows < MIN_FRAMES => bail!("too few frames: it has {good_rows}, and replay needs {MIN_FRAMES}"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests;
