//! TMX, TSX and TX files.

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};

use super::cells::parse_gid;
use super::element::Element;
use super::limits::{NESTING, NODES};

pub fn parse(text: &str) -> Result<Element> {
    check_nesting(text)?;
    // Maps from before Tiled 0.9 name a DTD. It is never fetched.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).context("the XML is not valid")?;
    convert(document.root_element())
}

fn convert(node: Node) -> Result<Element> {
    let mut element = Element::named(node.tag_name().name());
    element.attributes = node.attributes().map(|pair| (pair.name().to_owned(), pair.value().to_owned())).collect();
    let holds_cells = matches!(element.name.as_str(), "data" | "chunk");
    for child in node.children() {
        if holds_cells && child.is_text() {
            element.text.push_str(child.text().unwrap_or_default());
        } else if holds_cells && child.has_tag_name("tile") {
            element.gids.get_or_insert_default().push(child.attribute("gid").map_or(Ok(0), parse_gid)?);
        } else if child.is_element() && !child.has_tag_name("properties") {
            element.children.push(convert(child)?);
        }
    }
    Ok(element)
}

/// The parser recurses and has no limit of its own, so a deep file would overflow the stack.
fn check_nesting(mut text: &str) -> Result<()> {
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<') {
        let mut unparsed = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter();
        if let Some((body, end)) = unparsed.find_map(|(start, end)| Some((tag.strip_prefix(start)?, end))) {
            text = body.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }
        let (inside, rest) = tag.split_at(end_of_tag(tag));
        if inside.starts_with('!') {
            // Entities could hide elements from this count.
            ensure!(!inside.contains('['), "the XML has a DTD of its own, which Tiled never writes");
        } else if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
            ensure!(depth <= NESTING, "elements are nested deeper than the limit of {NESTING}");
        }
        text = rest;
    }
    Ok(())
}

/// The position of the first `>` outside quotes.
fn end_of_tag(tag: &str) -> usize {
    let mut quote = None;
    let closes = |byte| {
        match byte {
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    };
    tag.bytes().position(closes).unwrap_or(tag.len())
}
