//! CapFrameX's JSON, which keeps PresentMon's v1 columns as arrays.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::names::Header;
use super::presentmon::PresentMon;
use super::rows::Rows;

/// Each column comes whole before the next, so JSON cannot be streamed by the frame.
pub const MAX_JSON_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SavedCapture {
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

/// The arrays that we read. The rest are never held in memory.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Columns {
    #[serde(alias = "timeInSeconds", alias = "timeinseconds")]
    time_in_seconds: Option<Vec<Figure>>,
    #[serde(alias = "msBetweenPresents", alias = "msbetweenpresents")]
    ms_between_presents: Option<Vec<Figure>>,
    #[serde(rename = "MsInPresentAPI", alias = "msInPresentAPI", alias = "msinpresentapi")]
    ms_in_present_api: Option<Vec<Figure>>,
    #[serde(alias = "msUntilDisplayed", alias = "msuntildisplayed")]
    ms_until_displayed: Option<Vec<Figure>>,
    #[serde(alias = "dropped")]
    dropped: Option<Vec<Figure>>,
    #[serde(alias = "cpuActive", alias = "cpuactive")]
    cpu_active: Option<Vec<Figure>>,
    #[serde(alias = "gpuActive", alias = "gpuactive")]
    gpu_active: Option<Vec<Figure>>,
    #[serde(alias = "syncInterval", alias = "syncinterval")]
    sync_interval: Option<Vec<Figure>>,
    #[serde(alias = "allowsTearing", alias = "allowstearing")]
    allows_tearing: Option<Vec<Figure>>,
}

impl Columns {
    fn filled(self) -> (Vec<&'static str>, Vec<Vec<Figure>>) {
        let all = [
            ("TimeInSeconds", self.time_in_seconds),
            ("MsBetweenPresents", self.ms_between_presents),
            ("MsInPresentAPI", self.ms_in_present_api),
            ("MsUntilDisplayed", self.ms_until_displayed),
            ("Dropped", self.dropped),
            ("CpuActive", self.cpu_active),
            ("GpuActive", self.gpu_active),
            ("SyncInterval", self.sync_interval),
            ("AllowsTearing", self.allows_tearing),
        ];
        all.into_iter().filter_map(|(name, cells)| Some((name, cells.filter(|cells| !cells.is_empty())?))).unzip()
    }
}

/// A number, or NaN for anything else.
#[derive(Deserialize)]
#[serde(from = "serde_json::Value")]
struct Figure(f64);

impl From<serde_json::Value> for Figure {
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
    let session = SavedCapture::deserialize(&mut serde_json::Deserializer::from_reader(object));
    ensure!(input.limit() > 0, too_large());
    let session = match session {
        Err(error) if error.is_eof() => bail!("the JSON is cut short at line {}", error.line()),
        Err(error) if error.is_syntax() => bail!("it is not valid JSON: {error}"),
        session => session.context("it is JSON, but not a CapFrameX capture")?,
    };

    rows.bad.counts_frames = true;
    let process = session.info.and_then(|info| info.process_name).unwrap_or_default();
    let has_several = session.runs.len() > 1;
    let mut first_format = None;
    for (number, run) in (1..).zip(session.runs) {
        let (mut names, columns) = run.columns.filled();
        names.push("Application");
        let Some((format, layout)) = PresentMon::detect(&Header::new(&names)) else { continue };
        first_format.get_or_insert(format);
        let run = if has_several { format!("run{number}") } else { String::new() };
        for index in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let row = layout.gather(|column| match columns[column.index].get(index) {
                Some(cell) => Ok(cell.0),
                None => Err(format!("{} ends before it", column.name)),
            });
            rows.push(index as u64 + 1, [&process, "", &run], row)?;
        }
    }
    first_format.context("too few frames: no run in it has TimeInSeconds or MsBetweenPresents")
}
