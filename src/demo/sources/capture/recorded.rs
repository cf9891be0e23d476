//! Our own recordings, read as leniently as any other table.

use std::io::BufRead;

use anyhow::{Result, ensure};

use super::fields::{Dialect, normalised, unquoted};
use super::rows::BadRows;
use super::table::{Header, cut_short, is_comment};
use super::text::{Lines, printable};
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
        let names = Dialect::of_header(HEADER).fields(HEADER).into_iter().map(normalised);
        let names: Vec<String> = names.collect();
        let layout = head.windows(2).find_map(|pair| {
            let dialect = Dialect::of_header(&pair[0].1);
            let header = Header::new(&dialect.fields(&pair[0].1));
            let columns: Option<Vec<usize>> = names.iter().map(|name| Some(header.find(&[name])?.index)).collect();
            Some((Self { header_line: pair[0].0, dialect, columns: columns?.try_into().ok()? }, &pair[1].1))
        });
        let Some((layout, first_row)) = layout else { return Ok(None) };
        let fields = layout.dialect.fields(first_row);
        let cells = layout.columns.map(|index| fields.get(index).copied().unwrap_or_default());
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
        let (mut lines, mut ranges) = (Lines::new(self.input), Vec::new());
        let (mut bad, mut notes, mut last_reading) = (BadRows::new(), Vec::new(), None);
        while let Some(line) = lines.next()? {
            if line.number <= header_line || is_comment(&line.text) {
                continue;
            }
            dialect.split(&line.text, &mut ranges);
            let cells = columns.map(|index| ranges.get(index).map_or("", |range| unquoted(&line.text[range.clone()])));
            // A spreadsheet may have turned whole numbers into decimals.
            let cells = [cells[0], whole(cells[1]), whole(cells[2]), cells[3]];
            let [kind, .., detail] = cells;
            // Every row has all its fields, so only a detail can have lost its end unseen.
            if !line.has_end && (ranges.len() < columns.len() || !detail.is_empty()) {
                notes.push(cut_short(line.number));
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
        let bad = bad.describe();
        ensure!(
            last_reading.is_some(),
            "too few frames: the recording has none{}",
            bad.map_or(String::new(), |bad| format!("; {bad}"))
        );
        notes.extend(bad);
        Ok(notes)
    }
}

fn whole(number: &str) -> &str {
    number.strip_suffix(".0").unwrap_or(number)
}
