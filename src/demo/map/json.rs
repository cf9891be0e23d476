//! Tiled's JSON, reshaped as TMX.
//!
//! It is read straight into elements: a `serde_json::Value` would take eighteen times the memory for each cell.

use std::{cell::Cell, fmt, mem};

use anyhow::{Context, Result};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::element::Element;
use super::limits::{CELLS, NESTING, NODES};

/// Tiled has no longer key. One that was kept would be copied for each item of its array.
const LONGEST_KEY: usize = 32;

/// `kind` is assumed for old files that do not say what they are.
pub fn parse(text: &str, kind: &str) -> Result<Element> {
    let mut holder = Element::default();
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let field = Field { owner: &mut holder, key: kind, depth: 0, nodes: &Cell::new(0) };
    field.deserialize(&mut deserializer).and_then(|()| deserializer.end()).context("the JSON is not valid")?;
    let mut root = holder.children.pop().context("the JSON holds no object")?;
    root.name = root.get("type").unwrap_or(kind).to_owned();
    reshape(&mut root);
    Ok(root)
}

/// Adds one JSON value to its owner: a scalar as an attribute, an object as a child, an array as each of its items.
struct Field<'a> {
    owner: &'a mut Element,
    key: &'a str,
    depth: usize,
    nodes: &'a Cell<u32>,
}

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.nodes.set(self.nodes.get() + 1);
        if self.nodes.get() > NODES {
            return Err(de::Error::custom(format!("it has more values than the limit of {NODES}")));
        }
        if self.depth > NESTING {
            return Err(de::Error::custom(format!("values are nested deeper than the limit of {NESTING}")));
        }
        if self.key.ends_with("properties") || self.key.len() > LONGEST_KEY {
            return deserializer.deserialize_ignored_any(IgnoredAny).map(drop);
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Field<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        match self.key {
            "data" => value.clone_into(&mut self.owner.text),
            key => self.owner.attributes.push((key.to_owned(), value.to_owned())),
        }
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.visit_str(&value.to_string())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { owner, key, depth, nodes } = self;
        if key == "data" {
            let gids = owner.gids.insert(Vec::new());
            // Scripts that write maps often write 1 as 1.0.
            while let Some(number) = items.next_element::<f64>()? {
                let gid = number as u32;
                if f64::from(gid) != number {
                    return Err(de::Error::custom(format!("{number} is not a tile id")));
                }
                if gids.len() as u64 == CELLS {
                    return Err(de::Error::custom(format!("a layer has more cells than the limit of {CELLS}")));
                }
                gids.push(gid);
            }
        } else {
            while items.next_element_seed(Field { owner, key, depth: depth + 1, nodes })?.is_some() {}
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut element = Element::named(self.key);
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(Field {
                owner: &mut element,
                key: &key,
                depth: self.depth + 1,
                nodes: self.nodes,
            })?;
        }
        self.owner.children.push(element);
        Ok(())
    }
}

fn reshape(element: &mut Element) {
    let mut data = Element::named("data");
    let mut animation = Element::named("animation");
    for mut child in mem::take(&mut element.children) {
        let (name, owner) = match child.name.as_str() {
            "layers" if child.get("type") == Some("tilelayer") => ("layer", &mut *element),
            "layers" => (child.get("type").unwrap_or("layer"), &mut *element),
            "tilesets" => ("tileset", &mut *element),
            "objects" => ("object", &mut *element),
            "chunks" => ("chunk", &mut data),
            "animation" => ("frame", &mut animation),
            "tiles" if child.get("id").is_none() => {
                element.children.extend(child.children.into_iter().map(keyed_tile));
                continue;
            }
            "tiles" => ("tile", &mut *element),
            name => (name, &mut *element),
        };
        child.name = name.to_owned();
        reshape(&mut child);
        owner.children.push(child);
    }

    if element.name == "layer" {
        data.attributes = renamed(element, &[("encoding", "encoding"), ("compression", "compression")]);
        (data.text, data.gids) = (mem::take(&mut element.text), element.gids.take());
        element.children.push(data);
    }
    if !animation.children.is_empty() {
        element.children.push(animation);
    }
    if element.get("image").is_some() {
        let attributes = renamed(element, &[("image", "source"), ("transparentcolor", "trans")]);
        element.children.push(Element { attributes, ..Element::named("image") });
    }
}

/// Before Tiled 1.2, `tiles` was an object whose keys were the ids.
fn keyed_tile(mut tile: Element) -> Element {
    let id = mem::replace(&mut tile.name, "tile".to_owned());
    tile.attributes.push(("id".to_owned(), id));
    reshape(&mut tile);
    tile
}

fn renamed(element: &Element, names: &[(&str, &str)]) -> Vec<(String, String)> {
    names.iter().filter_map(|(old, new)| Some(((*new).to_owned(), element.get(old)?.to_owned()))).collect()
}
