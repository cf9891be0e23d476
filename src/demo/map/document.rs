//! Turns a file of either of Tiled's formats into elements.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;

use super::element::Element;
use super::{json, xml};

/// Parses XML or JSON whose root must be a `kind`.
pub fn parse(bytes: &[u8], kind: &str) -> Result<Element> {
    let mut transcoded = Vec::new();
    let bytes = if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        DecodeReaderBytes::new(bytes).read_to_end(&mut transcoded)?;
        &transcoded
    } else {
        bytes
    };
    // A name in a legacy encoding is no reason to refuse a map.
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{FEFF}').trim_start();
    let root = match text.chars().next() {
        Some('<') => xml::parse(text)?,
        Some('{') => json::parse(text, kind)?,
        Some(_) if kind == "map" => bail!("it is not a Tiled map (TMX or JSON), nor a PNG or JPEG picture"),
        Some(_) => bail!("it is neither XML nor JSON"),
        None => bail!("the file is empty"),
    };
    ensure!(root.name == kind, "it holds a {:?}, not a {kind}", root.name);
    Ok(root)
}
