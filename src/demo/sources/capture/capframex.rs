//! CapFrameX's JSON, which keeps PresentMon's v1 columns as arrays.

use std::fmt;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::fields::normalised;
use super::presentmon::PresentMon;
use super::rows::Rows;
use super::table::Header;

/// Each column comes whole before the next, so JSON cannot be streamed by the frame.
pub const MAX_JSON_BYTES: u64 = 64 << 20;

const COLUMNS: [&str; 5] = ["timeinseconds", "msbetweenpresents", "msinpresentapi", "msuntildisplayed", "dropped"];

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Session {
    #[serde(alias = "info")]
    info: Option<Info>,
    #[serde(alias = "runs")]
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Info {
    #[serde(rename = "ProcessName", alias = "processName", alias = "processname")]
    process_name: Option<String>,
}

#[derive(Deserialize)]
struct Run {
    #[serde(rename = "CaptureData", alias = "captureData", alias = "capturedata")]
    columns: Columns,
}

/// The arrays that we read, by name. The rest are never held in memory.
#[derive(Default)]
struct Columns(Vec<(String, Vec<Cell>)>);

impl<'de> Deserialize<'de> for Columns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Columns {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of columns")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if !COLUMNS.contains(&normalised(&name).as_str()) {
                map.next_value::<IgnoredAny>()?;
            } else if let Some(cells) = map.next_value::<Option<Vec<Cell>>>()?.filter(|cells| !cells.is_empty()) {
                self.0.push((name, cells));
            }
        }
        Ok(self)
    }
}

/// A number, or NaN for anything else.
#[derive(Deserialize)]
#[serde(from = "serde_json::Value")]
struct Cell(f64);

impl From<serde_json::Value> for Cell {
    fn from(value: serde_json::Value) -> Self {
        let quoted = || value.as_str()?.trim().parse().ok().filter(|number: &f64| number.is_finite());
        Self(value.as_f64().or(value.as_bool().map(f64::from)).or_else(quoted).unwrap_or(f64::NAN))
    }
}

/// Reads each run as a stream of its own. `size` is the file's, if that is known beforehand.
pub fn read(input: impl BufRead, size: Option<u64>, rows: &mut Rows) -> Result<PresentMon> {
    let too_large = || format!("it is larger than the limit for JSON, {} MiB", MAX_JSON_BYTES >> 20);
    ensure!(size.is_none_or(|size| size <= MAX_JSON_BYTES), too_large());
    let mut input = input.take(MAX_JSON_BYTES + 1);
    // Whatever stands around the object, such as a title or a code fence, is passed over.
    input.skip_until(b'{')?;
    let object = BufReader::new(b"{".chain(&mut input));
    let session = Session::deserialize(&mut serde_json::Deserializer::from_reader(object));
    ensure!(input.limit() > 0, too_large());
    let session = match session {
        Err(error) if error.is_eof() => bail!("the JSON is cut short at line {}", error.line()),
        Err(error) if error.is_syntax() => bail!("it is not valid JSON: {error}"),
        session => session.context("it is JSON, but not a CapFrameX capture")?,
    };

    rows.bad.place = "frame";
    let process = session.info.and_then(|info| info.process_name).unwrap_or_default();
    let mut first_format = None;
    for (number, Run { columns: Columns(columns) }) in (1..).zip(&session.runs) {
        let names: Vec<&str> = columns.iter().map(|(name, _)| name.as_str()).chain(["Application"]).collect();
        let Some((format, layout)) = PresentMon::detect(&Header::new(&names)) else { continue };
        first_format.get_or_insert(format);
        let run = if session.runs.len() > 1 { format!("run{number}") } else { String::new() };
        for index in 0..columns.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0) {
            let row = layout.gather(|column| match columns[column.index].1.get(index) {
                Some(cell) => Ok(cell.0),
                None => Err(format!("{} ends before it", column.name)),
            });
            match row {
                Ok(cells) => rows.push(index as u64 + 1, [&process, "", &run], cells)?,
                Err(cause) => rows.bad.add(index as u64 + 1, cause),
            }
        }
    }
    first_format.context("too few frames: no run in it has TimeInSeconds or MsBetweenPresents")
}
