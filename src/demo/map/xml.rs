//! TMX, TSX and TX files.

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::cells::parse_gid;
use super::limits::{NESTING, NODES};
use super::tree::{ElementId, GIDS, TEXT, Tree};

pub fn parse(text: &str) -> Result<Tree> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    build(&mut reader).with_context(|| {
        let before = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
        format!("the XML is not valid at line {}", 1 + before.iter().filter(|&&byte| byte == b'\n').count())
    })
}

/// An element whose end has not come yet.
#[derive(Clone, Copy)]
enum Open {
    Plain(ElementId),
    /// `<data>` or `<chunk>`, the only ones whose text matters.
    Cells(ElementId),
    /// A `<tile>` in one of those, which is not kept as an element.
    Cell,
}

fn build(reader: &mut Reader<&[u8]>) -> Result<Tree> {
    let mut tree = Tree::default();
    let mut open = Vec::new();
    let mut nodes = 0;
    loop {
        let event = reader.read_event()?;
        nodes += u32::from(!matches!(event, Event::End(_)));
        ensure!(nodes <= NODES, "it has more nodes than the limit of {NODES}");
        let in_cells = matches!(open.last(), Some(Open::Cells(_)));
        match event {
            Event::Start(tag) => {
                ensure!(open.len() < NESTING, "elements are nested deeper than the limit of {NESTING}");
                let is_cell = in_cells && tag.name().as_ref() == b"tile";
                open.push(if is_cell { add_cell(&mut tree, &tag)? } else { add_element(&mut tree, &tag)? });
            }
            Event::End(_) => {
                if let Open::Plain(id) | Open::Cells(id) = open.pop().context("an element ends that never began")? {
                    tree.close(id);
                }
                if open.is_empty() {
                    return Ok(tree);
                }
            }
            Event::Text(text) if in_cells && !text.trim_ascii().is_empty() => {
                tree.extend_attribute(TEXT, text.decode()?)
            }
            Event::CData(text) if in_cells => tree.extend_attribute(TEXT, text.decode()?),
            Event::GeneralRef(reference) if in_cells => {
                let character = reference.resolve_char_ref()?.context("there is an entity among the cells")?;
                tree.extend_attribute(TEXT, character);
            }
            // Maps from before Tiled 0.9 name a DTD, which is never fetched. One that defines entities would be misread.
            Event::DocType(dtd) if dtd.contains(&b'[') => bail!("it has a DTD of its own, which Tiled never writes"),
            Event::Eof => bail!("it is cut short"),
            _ => {}
        }
    }
}

fn add_element(tree: &mut Tree, tag: &BytesStart) -> Result<Open> {
    let name = str::from_utf8(tag.local_name().into_inner())?;
    let id = tree.open(name);
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        tree.add_attribute(str::from_utf8(attribute.key.as_ref())?, value);
    }
    Ok(if matches!(name, "data" | "chunk") { Open::Cells(id) } else { Open::Plain(id) })
}

fn add_cell(tree: &mut Tree, tag: &BytesStart) -> Result<Open> {
    let gid = tag.try_get_attribute("gid")?.map_or(Ok(0), |gid| parse_gid(str::from_utf8(&gid.value)?))?;
    tree.extend_attribute(GIDS, format_args!("{gid},"));
    Ok(Open::Cell)
}
