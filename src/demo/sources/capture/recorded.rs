//! Our own recordings, read as leniently as any other table.

use std::io::BufRead;

use anyhow::{Result, ensure};

use super::fields::{Dialect, Splitter};
use super::names::{Header, normalised};
use super::rows::BadRows;
use super::text::{Lines, is_comment, printable};
use crate::demo::loops::event::Event;
use crate::demo::loops::recording::{HEADER, SIGNATURE, parse_row};

/// Where a recording's rows start, and which of their fields is which.
pub struct RecordingLayout {
    header_line: u64,
    dialect: Dialect,
    columns: [usize; 4],
}

impl RecordingLayout {
    /// Fails on a recording whose version is too new.
    pub fn detect(head: &[(u64, String)]) -> Result<Option<Self>> {
        let layout = head.windows(2).filter(|pair| normalised(&pair[0].1).contains("timens")).find_map(|pair| {
            let dialect = Dialect::of_header(&pair[0].1);
            let header = Header::new(&Splitter::new(dialect).all(&pair[0].1));
            let index_of = |name| Some(header.find(&[&normalised(name)])?.index);
            let columns: Option<Vec<usize>> = HEADER.split(',').map(index_of).collect();
            Some((Self { header_line: pair[0].0, dialect, columns: columns?.try_into().ok()? }, &pair[1].1))
        });
        let Some((layout, first_row)) = layout else { return Ok(None) };
        let fields = Splitter::new(layout.dialect).all(first_row);
        let cells = layout.columns.map(|index| fields.get(index).map_or("", String::as_str));
        ensure!(cells[0].eq_ignore_ascii_case(SIGNATURE), "the recording lacks its first row, {SIGNATURE}");
        parse_row(cells)?;
        Ok(Some(layout))
    }
}

pub struct Recording<'a> {
    pub(super) layout: RecordingLayout,
    pub(super) input: Box<dyn BufRead + 'a>,
}

impl Recording<'_> {
    /// Hands each event to `take`. Returns notes on the rows that were left out.
    pub fn play(self, mut take: impl FnMut(Event)) -> Result<Vec<String>> {
        let RecordingLayout { header_line, dialect, columns } = self.layout;
        let mut lines = Lines::new(self.input);
        let mut splitter = Splitter::new(dialect);
        let mut bad = BadRows::default();
        let mut last_reading = None;
        while let Some(line) = lines.next()? {
            if line.number <= header_line || is_comment(&line.text) {
                continue;
            }
            let fields = splitter.split(&line.text);
            let cells = columns.map(|index| fields.get(index).unwrap_or_default());
            // A spreadsheet may have turned whole numbers into decimals.
            let cells = [cells[0], whole(cells[1]), whole(cells[2]), cells[3]];
            let [kind, .., detail] = cells;
            // Every row has all its fields, so only a detail can have lost its end unseen.
            if !line.has_end && (fields.count() < columns.len() || !detail.is_empty()) {
                bad.cut_short = Some(line.number);
                break;
            }
            match parse_row(cells) {
                Ok(Some(event)) => {
                    if let Event::Frame(now) = event {
                        last_reading = Some(now);
                    }
                    take(event);
                }
                Ok(None) => {}
                Err(cause) => {
                    bad.add(line.number, printable(&cause.to_string()));
                    // Stamps name frames by their count, so a frame whose time is lost still has to take its turn.
                    if kind.eq_ignore_ascii_case("frame") {
                        take(Event::Frame(last_reading.unwrap_or_default()));
                    }
                }
            }
        }
        let cause = bad.describe().map_or(String::new(), |bad| format!("; {bad}"));
        ensure!(last_reading.is_some(), "too few frames: the recording has none{cause}");
        Ok(bad.notes())
    }
}

fn whole(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}
