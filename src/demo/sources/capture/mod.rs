//! Reads whatever `replay` is given: our recordings, other tools' captures, plain lists and games' own logs.
//!
//! [`Input::read`] parses a capture, picks a stream and settles its units, so that whatever makes a file unfit is
//! known before anything is written. [`Capture::play`] then hands over the frames.

mod capframex;
mod causal;
mod columns;
mod detect;
mod fields;
mod format;
mod frame;
mod game_log;
mod list;
mod mangohud;
mod names;
mod order;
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
mod units;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::Timestamp;
use crate::demo::judge::metrics::STALL;
use crate::demo::milliseconds;
pub use causal::CausalOrder;
use detect::Kind;
use format::{Calibration, Format, RawFrame};
pub use frame::{CapturedFrame, Contents, OwnLoop};
use order::InOrder;
pub use recorded::Recording;
use recorded::RecordingLayout;
use rows::{BadRows, Row, Rows};
use text::Decoded;
pub use text::printable;
pub use units::{Unit, median};

/// Fewer cannot tell frame times from timestamps.
const MIN_FRAMES: u64 = 5;
/// How many of a stream's first rows settle its units.
const SAMPLE_ROWS: usize = 4096;
/// Ten years: beyond any capture, and well within a [`Timestamp`].
const MAX_SPAN_MS: f64 = 3.2e11;
/// Animation time may count from 1970. Far beyond that, its squared errors would overflow.
const MAX_ANIMATION_MS: f64 = 1e14;
/// 10,000 frames a second.
const MIN_FRAME_MS: f64 = 0.1;
/// No frame runs more.
const MAX_TICKS: u32 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub process: Option<String>,
    /// The name of the column to time frames by, or its number from 1.
    pub column: Option<String>,
    pub unit: Option<Unit>,
    /// The file's size in bytes, if it is known beforehand.
    pub size: Option<u64>,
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

/// The times between the presents of a capture's busiest stream, in order. There is always one at least.
///
/// A file that does not say when frames were presented gives the times between its clock readings.
pub fn times_between_presents(path: &Path) -> Result<Vec<Duration>> {
    let read = || {
        let Input::Capture(capture) = Input::read(File::open(path)?, &Options::default())? else {
            bail!("it is a recording, which does not hold what its frames cost. Give a capture or a list");
        };
        let mut presents = Vec::new();
        capture.play(|frame| presents.push(frame.presented))?;
        Ok(presents.windows(2).map(|pair| pair[1].since(pair[0])).collect())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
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
        if let Some(first) = self.calibration.first.and_then(|first| clock.place(first)) {
            take(first);
        }
        let mut frames = 0;
        let mut convert = |row: Row, bad: &mut BadRows| {
            frames += 1;
            match (self.calibration.frame)(&row.cells).map(|frame| clock.place(frame)) {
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
        Ok(bad.notes())
    }
}

/// Refuses frames that no game makes, since the wrong number or unit must have been read.
fn ensure_believable(mut calibration: Calibration, sample: &[Row], is_unit_given: bool) -> Result<()> {
    let frames = sample.iter().filter_map(|row| (calibration.frame)(&row.cells));
    let readings: Vec<f64> = frames.map(|frame| frame.now_ms).collect();
    let deltas: Vec<f64> = readings.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let nearly_all = |test: fn(f64) -> bool| deltas.iter().filter(|ms| test(**ms)).count() * 10 > deltas.len() * 9;
    let typical_ms = median(deltas.iter().copied()).unwrap_or(0.0) as f32;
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
        is_unit_given || !nearly_all(|ms| ms < MIN_FRAME_MS),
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

/// Moves frames from the file's origin to that of its first reading.
#[derive(Default)]
struct FileClock {
    origin_ms: Option<f64>,
    last: Timestamp,
    placed: u64,
}

impl FileClock {
    fn place(&mut self, frame: RawFrame) -> Option<CapturedFrame> {
        let origin_ms = *self.origin_ms.get_or_insert(frame.now_ms);
        let timestamp = |ms: f64| {
            let ms = ms - origin_ms;
            (ms.abs() < MAX_SPAN_MS).then(|| Timestamp::from_nanos((ms * 1e6 + 0.5) as u64))
        };
        if frame.own.is_some_and(|own| own.animation_ms.abs() > MAX_ANIMATION_MS || own.ticks > MAX_TICKS) {
            return None;
        }
        self.last = self.last.max(timestamp(frame.now_ms)?);
        self.placed += 1;
        let presented = frame.presented_ms.and_then(timestamp).unwrap_or(self.last);
        Some(CapturedFrame {
            now: self.last,
            presented,
            displayed: frame.displayed_ms.and_then(timestamp),
            own: frame.own,
        })
    }
}

#[cfg(test)]
mod tests;
