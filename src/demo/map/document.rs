//! Turns a file of either of Tiled's formats into a tree.

use anyhow::{Result, bail, ensure};

use super::tree::Tree;
use super::{json, xml};

/// Parses XML or JSON whose root must be a `kind`.
pub fn parse(bytes: &[u8], kind: &str) -> Result<Tree> {
    // A byte order mark overrules UTF-8. A name in a legacy encoding is no reason to refuse a map.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_start();
    let tree = match text.chars().next() {
        Some('<') => xml::parse(text)?,
        Some('{') => json::parse(text, kind)?,
        Some(_) if kind == "map" => bail!("it is not a Tiled map (TMX or JSON), nor a PNG or JPEG picture"),
        Some(_) => bail!("it is neither XML nor JSON"),
        None => bail!("the file is empty"),
    };
    let found = tree.root().name;
    ensure!(found == kind, "it holds a {found:?}, not a {kind}");
    Ok(tree)
}
