//! Reads the rows under a header, for every format that has one.

use std::io::BufRead;

use anyhow::{Result, bail};

use super::fields::{Dialect, RowShapes, Splitter};
use super::names::Column;
use super::present_mode::PresentMode;
use super::rows::{CELLS, Cells, Rows};
use super::text::{Lines, is_comment, printable};

/// Which columns a format reads.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub cells: [Option<Column>; CELLS],
    /// The cells without which a row is bad, if the table has their columns.
    pub required: Vec<usize>,
    /// The cells that only add detail. A row is good whatever they hold.
    pub details: Vec<usize>,
    /// The process name, process id and swap chain.
    pub stream: [Option<Column>; 3],
    /// Tools write every field that we read, and free text after them. A game's log may leave off its last ones.
    pub written_by_tool: bool,
}

impl Layout {
    pub fn has(&self, cell: usize) -> bool {
        self.cells[cell].is_some()
    }

    /// Whether a cell comes from the column with this index.
    pub fn reads(&self, index: usize) -> bool {
        self.cells.iter().flatten().any(|column| column.index == index)
    }

    /// Gathers a row's cells from `value`, which reads one column, or says why the row is bad.
    pub fn gather(&self, mut value: impl FnMut(&Column) -> Result<f64, String>) -> Result<Cells, String> {
        let mut cells = [f64::NAN; CELLS];
        for (index, column) in self.cells.iter().enumerate() {
            let Some(column) = column else { continue };
            cells[index] = match value(column) {
                Err(_) if self.details.contains(&index) => f64::NAN,
                value => value?,
            };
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
    pub fn read(&self, input: impl BufRead, rows: &mut Rows) -> Result<()> {
        let layout = &self.layout;
        let mut splitter = Splitter::new(self.dialect);
        let width = splitter.split(&self.header_text).count();
        let mut lines = Lines::new(input);
        let mut shapes = RowShapes::default();
        while let Some(line) = lines.next()? {
            let text = &*line.text;
            if line.number <= self.header_line || text == self.header_text || is_comment(text) {
                continue;
            }
            let fields = splitter.split(text);
            let last_field = fields.get(fields.count().saturating_sub(1)).unwrap_or_default();
            if shapes.is_cut_short(fields.count(), last_field, line.has_end) {
                rows.bad.cut_short = Some(line.number);
            } else if !layout.written_by_tool && (width..fields.count()).any(|index| fields.get(index) != Some("")) {
                rows.bad.add(line.number, "it has more fields than the header; decimal commas need ; between fields");
            } else {
                let stream = layout.stream.each_ref().map(|column| fields.get(column.as_ref()?.index));
                let cells = layout.gather(|column| self.value(column, fields.get(column.index)));
                rows.push(line.number, stream.map(Option::unwrap_or_default), cells)?;
            }
        }
        match rows.bad.describe() {
            Some(bad) if rows.bad.count > rows.streams.rows() => bail!("most of its rows are bad: {bad}"),
            _ => Ok(()),
        }
    }

    fn value(&self, column: &Column, field: Option<&str>) -> Result<f64, String> {
        match field {
            Some(field) if column.key == "frametype" => Ok(f64::from(is_drawn(field))),
            Some(field) if column.key == "presentmode" => {
                Ok(PresentMode::named(field).map_or(f64::NAN, PresentMode::to_cell))
            }
            // Here 0 does not mark a generated frame.
            Some(field) if column.key == "framegenmultiplier" => {
                Ok(self.dialect.value(field).map_or(1.0, |n| n.max(1.0)))
            }
            Some(field) => (self.dialect.value(field))
                .ok_or_else(|| format!("{} is \"{}\", which is no number", column.name, printable(field))),
            None if self.layout.written_by_tool => Err(format!("it ends before {}", column.name)),
            None => Ok(f64::NAN),
        }
    }
}

/// Whether the game drew a frame of this type, and not the driver.
fn is_drawn(frame_type: &str) -> bool {
    let drawn = ["Application", "", "NA", "NotSet", "Unspecified", "Repeated", "Unknown"];
    drawn.iter().any(|name| frame_type.eq_ignore_ascii_case(name))
}
