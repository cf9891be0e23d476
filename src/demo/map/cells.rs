//! The encodings of a layer's cells.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::tree::{Element, GIDS, TEXT};

/// What zstd's strongest level asks for, and what its own decoder accepts by default.
const ZSTD_WINDOW: u64 = 1 << 27;

/// Appends up to so many more global tile ids to a row.
type Source<'a> = Box<dyn FnMut(&mut Vec<u32>, usize) -> Result<()> + 'a>;

#[derive(Clone, Copy)]
pub struct Encoding<'a> {
    name: Option<&'a str>,
    compression: Option<&'a str>,
}

impl<'a> Encoding<'a> {
    pub fn of(data: Element<'a>) -> Self {
        Self { name: data.get("encoding"), compression: data.get("compression") }
    }

    /// Gives `take` each row of global tile ids in `holder`, which is a layer's data or one of its chunks.
    ///
    /// Only one row is unpacked at a time, so data that would inflate without end is never held.
    pub fn for_each_row(
        self,
        holder: Element,
        [width, height]: [usize; 2],
        mut take: impl FnMut(usize, &[u32]) -> Result<()>,
    ) -> Result<()> {
        let text = holder.get(TEXT).unwrap_or_default();
        let mut source = match (holder.get(GIDS), self.name) {
            (Some(gids), _) => listed(gids),
            (None, None | Some("csv")) => listed(text),
            (None, Some("base64")) => unpacked(from_base64(text)?, self.compression)?,
            (None, Some(other)) => bail!("the encoding {other:?} is unknown: it must be csv or base64"),
        };
        let count = width * height;
        let mut row = Vec::new();
        for index in 0..height {
            source(&mut row, width)?;
            ensure!(row.len() == width, "the data is short: it has {} cells of {count}", index * width + row.len());
            take(index, &row)?;
            row.clear();
        }
        source(&mut row, 1)?;
        ensure!(row.is_empty(), "the data is long: it has more than the {count} cells that its size calls for");
        Ok(())
    }
}

fn listed(csv: &str) -> Source<'_> {
    let mut gids = csv.split([',', '\n']).map(str::trim_ascii).filter(|field| !field.is_empty()).map(parse_gid);
    Box::new(move |row, count| gids.by_ref().take(count).try_for_each(|gid| gid.map(|gid| row.push(gid))))
}

pub fn parse_gid(text: &str) -> Result<u32> {
    // Scripts that write maps often write 1 as 1.0.
    let from_decimal =
        || text.parse().ok().filter(|&number: &f64| f64::from(number as u32) == number).map(|n: f64| n as u32);
    text.parse()
        .ok()
        .or_else(from_decimal)
        .with_context(|| format!("{:?} is not a tile id", text.chars().take(20).collect::<String>()))
}

pub fn from_base64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let compact: String = text.split_ascii_whitespace().collect();
    GeneralPurpose::new(&alphabet::STANDARD, config).decode(compact).context("the base64 data is damaged")
}

fn unpacked(packed: Vec<u8>, compression: Option<&str>) -> Result<Source<'_>> {
    let damaged = move || format!("the {} data is damaged", compression.unwrap_or("base64"));
    let packed = Cursor::new(packed);
    let mut reader: Box<dyn Read> = match compression {
        None => Box::new(packed),
        Some("gzip") => Box::new(GzDecoder::new(packed)),
        Some("zlib") => Box::new(ZlibDecoder::new(packed)),
        Some("zstd") => {
            Box::new(StreamingDecoder::new_with_max_window_size(packed, ZSTD_WINDOW).with_context(damaged)?)
        }
        Some(other) => bail!("the compression {other:?} is unknown: it must be gzip, zlib or zstd"),
    };
    let mut bytes = Vec::new();
    Ok(Box::new(move |row, count| {
        bytes.clear();
        reader.by_ref().take(4 * count as u64).read_to_end(&mut bytes).with_context(damaged)?;
        row.extend(bytes.as_chunks().0.iter().map(|cell| u32::from_le_bytes(*cell)));
        Ok(())
    }))
}
