//! Reads the rows under a header, for every format that has one.

use std::io::BufRead;

use anyhow::{Result, bail};

use super::fields::{Dialect, RowShapes, date_time_ms, normalised, unquoted};
use super::rows::{CELLS, Cells, Rows};
use super::text::{Lines, printable};

/// The names of a table's columns.
#[derive(Clone, Debug)]
pub struct Header {
    written: Vec<String>,
    normalised: Vec<String>,
}

impl Header {
    pub fn new(names: &[&str]) -> Self {
        Self {
            written: names.iter().map(|name| printable(name)).collect(),
            normalised: names.iter().map(|name| normalised(name)).collect(),
        }
    }

    /// The column with the first of these normalised names that the table has.
    pub fn find(&self, names: &[&str]) -> Option<Column> {
        names.iter().find_map(|name| self.find_by(|other| other == *name))
    }

    pub fn find_by(&self, matches: impl Fn(&str) -> bool) -> Option<Column> {
        let index = self.normalised.iter().position(|name| matches(name))?;
        Some(Column { index, name: self.written[index].clone(), key: self.normalised[index].clone() })
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub index: usize,
    /// As the file writes it.
    pub name: String,
    /// Normalised.
    pub key: String,
}

/// Which columns a format reads.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub cells: [Option<Column>; CELLS],
    /// The cells without which a row is bad, if the table has their columns.
    pub required: Vec<usize>,
    /// The process name, process id and swap chain.
    pub stream: [Option<Column>; 3],
    /// Tells frames that the game drew from frames that the driver generated.
    pub frame_type: Option<Column>,
    /// Tools write every field that we read, and free text after them. A game's log may leave off its last ones.
    pub written_by_tool: bool,
}

impl Layout {
    pub fn has(&self, cell: usize) -> bool {
        self.cells[cell].is_some()
    }

    /// Gathers a row's cells from `value`, which reads one column, or says why the row is bad.
    pub fn gather(&self, mut value: impl FnMut(&Column) -> Result<f64, String>) -> Result<Cells, String> {
        let mut cells = [f64::NAN; CELLS];
        for (index, column) in self.cells.iter().enumerate() {
            let Some(column) = column else { continue };
            cells[index] = value(column)?;
            if cells[index].is_nan() && self.required.contains(&index) {
                return Err(format!("{} has no value", column.name));
            }
        }
        Ok(cells)
    }
}

/// Where a table starts and how it is written.
pub struct Table {
    pub header_line: u64,
    pub header_text: String,
    pub dialect: Dialect,
    pub layout: Layout,
}

impl Table {
    /// Reads every row into `rows`, and returns what the user should know of those that it passed over.
    pub fn read(&self, input: impl BufRead, rows: &mut Rows) -> Result<Vec<String>> {
        let Self { layout, dialect, .. } = self;
        let width = dialect.fields(&self.header_text).len();
        let (mut lines, mut ranges, mut shapes) = (Lines::new(input), Vec::new(), RowShapes::default());
        let (mut notes, mut generated) = (Vec::new(), 0_u64);
        while let Some(line) = lines.next()? {
            let text = &*line.text;
            if line.number <= self.header_line || text == self.header_text || is_comment(text) {
                continue;
            }
            dialect.split(text, &mut ranges);
            let field = |index: usize| ranges.get(index).map(|range| unquoted(&text[range.clone()]));
            let text_of = |column: &Option<Column>| column.as_ref().and_then(|c| field(c.index)).unwrap_or_default();

            let last_field = field(ranges.len().saturating_sub(1)).unwrap_or_default();
            if shapes.is_cut_short(ranges.len(), last_field, line.has_end) {
                notes.push(cut_short(line.number));
            } else if !layout.written_by_tool && (width..ranges.len()).any(|index| field(index) != Some("")) {
                rows.bad.add(line.number, "it has more fields than the header; decimal commas need ; between fields");
            } else {
                match layout.gather(|column| self.value(column, field(column.index))) {
                    Ok(_) if is_generated(text_of(&layout.frame_type)) => generated += 1,
                    Ok(cells) => rows.push(line.number, layout.stream.each_ref().map(text_of), cells)?,
                    Err(cause) => rows.bad.add(line.number, cause),
                }
            }
        }
        if let Some(bad) = rows.bad.describe().filter(|_| rows.bad.count > rows.streams.rows()) {
            bail!("most of its rows are bad: {bad}");
        }
        if generated > 0 {
            notes.push(format!("left out {generated} generated frames, which no game loop drew"));
        }
        Ok(notes)
    }

    fn value(&self, column: &Column, field: Option<&str>) -> Result<f64, String> {
        match field {
            Some(field) => (self.dialect.value(field).or_else(|| date_time_ms(field)))
                .ok_or_else(|| format!("{} is \"{}\", which is no number", column.name, printable(field))),
            None if self.layout.written_by_tool => Err(format!("it ends before {}", column.name)),
            None => Ok(f64::NAN),
        }
    }
}

pub fn cut_short(line: u64) -> String {
    format!("left out the last row, line {line}, which is cut short")
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("# ")
}

fn is_generated(frame_type: &str) -> bool {
    let drawn = ["Application", "", "NA", "NotSet", "Unspecified", "Repeated", "Unknown"];
    !drawn.iter().any(|name| frame_type.eq_ignore_ascii_case(name))
}
