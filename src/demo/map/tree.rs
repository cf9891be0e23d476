//! One tree, shaped like TMX, for both of Tiled's formats, so that the rest of the loader is written once.
//!
//! It is two flat lists, which take at most a few times the size of the file, whatever that holds.

use std::fmt::{Display, Write};

/// The attribute for the text of `<data>`: CSV or base64.
pub const TEXT: &str = "data";
/// The attribute for cells that were written as `<tile>` elements or as a JSON array. It holds them as CSV.
pub const GIDS: &str = "#gids";

#[derive(Default)]
pub struct Tree {
    /// Every name and value.
    text: String,
    /// Each element is followed by all that is inside it.
    nodes: Vec<Node>,
}

/// A part of the tree's text, which the limit on files keeps below 4 GiB.
#[derive(Clone, Copy)]
struct TextRange {
    start: u32,
    end: u32,
}

struct Node {
    name: TextRange,
    body: Body,
}

enum Body {
    Attribute(TextRange),
    OpenElement,
    Element { nodes_inside: u32 },
}

/// Names an element while the tree is built.
#[derive(Clone, Copy)]
pub struct ElementId(usize);

impl Tree {
    /// What is added from now until [`Self::close`] lies inside the new element.
    pub fn open(&mut self, name: &str) -> ElementId {
        let name = self.store(name);
        self.nodes.push(Node { name, body: Body::OpenElement });
        ElementId(self.nodes.len() - 1)
    }

    pub fn close(&mut self, ElementId(index): ElementId) {
        self.nodes[index].body = Body::Element { nodes_inside: (self.nodes.len() - index - 1) as u32 };
    }

    /// Like [`Self::close`], but an element with nothing inside is left out, unless it is the root.
    pub fn close_or_discard(&mut self, id: ElementId) {
        self.close(id);
        let is_empty = id.0 == self.nodes.len() - 1;
        if let Some(empty) = self.nodes.pop_if(|_| is_empty && id.0 > 0) {
            self.text.truncate(empty.name.start as usize);
        }
    }

    pub fn rename(&mut self, ElementId(index): ElementId, name: &str) {
        self.nodes[index].name = self.store(name);
    }

    pub fn add_attribute(&mut self, name: &str, value: impl Display) {
        let name = self.store(name);
        let value = self.store(value);
        self.nodes.push(Node { name, body: Body::Attribute(value) });
    }

    /// Lengthens the attribute if it was the last thing added, and adds it otherwise.
    pub fn extend_attribute(&mut self, name: &str, more: impl Display) {
        match self.nodes.last_mut() {
            Some(Node { name: last, body: Body::Attribute(value) }) if last.of(&self.text) == name => {
                let _ = write!(self.text, "{more}");
                value.end = self.text.len() as u32;
            }
            _ => self.add_attribute(name, more),
        }
    }

    fn store(&mut self, text: impl Display) -> TextRange {
        let start = self.text.len() as u32;
        let _ = write!(self.text, "{text}");
        TextRange { start, end: self.text.len() as u32 }
    }

    /// The innermost open element, as far as it goes.
    pub fn so_far(&self, ElementId(index): ElementId) -> Element<'_> {
        Element { name: self.nodes[index].name.of(&self.text), text: &self.text, inside: &self.nodes[index + 1..] }
    }

    /// The tree must have one.
    pub fn root(&self) -> Element<'_> {
        self.so_far(ElementId(0))
    }
}

impl TextRange {
    fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub name: &'a str,
    text: &'a str,
    inside: &'a [Node],
}

impl<'a> Element<'a> {
    /// An attribute. An empty one counts as missing, as it does in Tiled.
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.members().find_map(|(node, _)| match node.body {
            Body::Attribute(value) if value.start < value.end && node.name.of(self.text) == key => {
                Some(value.of(self.text))
            }
            _ => None,
        })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let elements = self.members().filter(|(node, _)| matches!(node.body, Body::Element { .. }));
        elements.map(move |(node, inside)| Self { name: node.name.of(self.text), text: self.text, inside })
    }

    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// Each attribute and child, with the nodes inside it.
    fn members(self) -> impl Iterator<Item = (&'a Node, &'a [Node])> {
        let mut rest = self.inside;
        std::iter::from_fn(move || {
            let node = rest.split_off_first()?;
            let count = if let Body::Element { nodes_inside } = node.body { nodes_inside as usize } else { 0 };
            Some((node, rest.split_off(..count)?))
        })
    }
}
