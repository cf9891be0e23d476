//! Parsed rows, kept between the two passes over a capture.
//!
//! The busiest stream is known only at the end of the file, and a pipe cannot be read again. So the text is parsed
//! once, into rows of a fixed size that move to a temporary file when there are many.

use std::io::{BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use tempfile::SpooledTempFile;

use super::streams::Streams;

const MAX_BYTES_IN_MEMORY: usize = 8 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// A row's numbers in the file's own units, and NaN where it has none. Each format gives the places their meaning.
pub type Cells = [f64; CELLS];
pub const CELLS: usize = 14;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub line: u64,
    pub stream: u64,
    pub cells: Cells,
}

pub struct Rows {
    spool: BufWriter<SpooledTempFile>,
    count: u64,
    pub streams: Streams,
    pub bad: BadRows,
}

impl Rows {
    pub fn new() -> Self {
        let spool = BufWriter::with_capacity(BUFFER_BYTES, SpooledTempFile::new(MAX_BYTES_IN_MEMORY));
        Self { spool, count: 0, streams: Streams::default(), bad: BadRows::default() }
    }

    /// `stream` is a process name, a process id and a swap chain, all empty if the format knows none.
    /// In place of `cells` may stand why the row is bad.
    pub fn push(&mut self, line: u64, stream: [&str; 3], cells: Result<Cells, String>) -> Result<()> {
        let Ok(cells) = cells.map_err(|cause| self.bad.add(line, cause)) else { return Ok(()) };
        let row = Row { line, stream: self.streams.count_row(stream)?, cells };
        self.count += 1;
        self.spool.write_all(bytemuck::bytes_of(&row)).with_context(spool_trouble)
    }

    /// The rows of one stream, from its first.
    pub fn read(&mut self, stream: u64) -> Result<impl Iterator<Item = Result<Row>>> {
        self.spool.rewind().with_context(spool_trouble)?;
        let mut spool = BufReader::with_capacity(BUFFER_BYTES, self.spool.get_mut());
        let rows = (0..self.count).map(move |_| {
            let mut row = Row::zeroed();
            spool.read_exact(bytemuck::bytes_of_mut(&mut row)).with_context(spool_trouble)?;
            Ok(row)
        });
        Ok(rows.filter(move |row| !matches!(row, Ok(row) if row.stream != stream)))
    }
}

fn spool_trouble() -> String {
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    format!("a long capture needs a temporary file in {}, or where {variable} says", std::env::temp_dir().display())
}

/// The rows that were left out: how many, and which came first.
#[derive(Clone, Debug, Default)]
pub struct BadRows {
    pub count: u64,
    /// Whether a row's number counts frames, and not lines.
    pub counts_frames: bool,
    /// The last line, if it was cut short.
    pub cut_short: Option<u64>,
    first: Option<(u64, String)>,
}

impl BadRows {
    pub fn add(&mut self, line: u64, cause: impl ToString) {
        self.count += 1;
        if self.first.as_ref().is_none_or(|(first, _)| line < *first) {
            self.first = Some((line, cause.to_string()));
        }
    }

    pub fn describe(&self) -> Option<String> {
        let (line, cause) = self.first.as_ref()?;
        let place = if self.counts_frames { "frame" } else { "line" };
        Some(match self.count {
            1 => format!("left out 1 bad row, {place} {line}: {cause}"),
            count => format!("left out {count} bad rows; the first is {place} {line}: {cause}"),
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let cut_short = self.cut_short.map(|line| format!("left out the last row, line {line}, which is cut short"));
        self.describe().into_iter().chain(cut_short).collect()
    }
}
