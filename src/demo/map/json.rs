//! Tiled's JSON, reshaped as TMX while it is read.

use std::fmt::{self, Display};

use anyhow::{Context, Result};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::limits::{NESTING, NODES};
use super::tree::{ElementId, GIDS, TEXT, Tree};

/// The loader reads no longer key. One that was kept would be copied for each item of its array.
const LONGEST_KEY: usize = "transparentcolor".len();

/// `text` must begin with an object. `kind` is assumed for old files that do not say what they are.
pub fn parse(text: &str, kind: &str) -> Result<Tree> {
    let mut builder = Builder::default();
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let root = Value { builder: &mut builder, key: kind, place: Place::Root, depth: 0 };
    root.deserialize(&mut deserializer).and_then(|()| deserializer.end()).context("the JSON is not valid")?;
    Ok(builder.tree)
}

#[derive(Default)]
struct Builder {
    tree: Tree,
    values: u32,
}

/// Adds one JSON value to the open element: a scalar as an attribute, an object as a child, an array as its objects.
struct Value<'a> {
    builder: &'a mut Builder,
    key: &'a str,
    place: Place,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    Field,
    ArrayItem,
    /// Before Tiled 1.2, `tiles` was an object whose keys were the ids.
    KeyedTile,
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.builder.values += 1;
        if self.builder.values > NODES {
            return Err(de::Error::custom(format!("it has more values than the limit of {NODES}")));
        }
        if self.depth > NESTING {
            return Err(de::Error::custom(format!("values are nested deeper than the limit of {NESTING}")));
        }
        if self.key.ends_with("properties") || self.key.len() > LONGEST_KEY {
            return deserializer.deserialize_ignored_any(IgnoredAny).map(drop);
        }
        if self.key == TEXT {
            return add_cells(&mut self.builder.tree, Deserialize::deserialize(deserializer)?)
                .map_err(de::Error::custom);
        }
        deserializer.deserialize_any(self)
    }
}

/// Cells stay text until the map is known to be within its limits.
fn add_cells(tree: &mut Tree, cells: &RawValue) -> serde_json::Result<()> {
    match cells.get().strip_prefix('[').and_then(|array| array.strip_suffix(']')) {
        Some(numbers) => tree.add_attribute(GIDS, numbers),
        None => tree.add_attribute(TEXT, serde_json::from_str::<Option<String>>(cells.get())?.unwrap_or_default()),
    }
    Ok(())
}

impl Value<'_> {
    fn scalar<E>(self, value: impl Display) -> Result<(), E> {
        if self.place == Place::Field {
            self.builder.tree.add_attribute(self.key, value);
        }
        Ok(())
    }

    /// Begins the element that TMX has for this object.
    fn open(&mut self) -> ElementId {
        let tree = &mut self.builder.tree;
        if self.place == Place::KeyedTile {
            let tile = tree.open("tile");
            tree.add_attribute("id", self.key);
            return tile;
        }
        tree.open(match self.key {
            "layers" => "layer",
            "tilesets" => "tileset",
            "objects" => "object",
            "chunks" => "chunk",
            "animation" => "frame",
            "tiles" => "tile",
            key => key,
        })
    }

    fn close(self, id: ElementId) {
        let tree = &mut self.builder.tree;
        let get = |tree: &Tree, key| tree.so_far(id).get(key).map(str::to_owned);
        if let Some(source) = get(tree, "image") {
            let colour_key = get(tree, "transparentcolor").unwrap_or_default();
            let image = tree.open("image");
            tree.add_attribute("source", source);
            tree.add_attribute("trans", colour_key);
            tree.close(image);
        }
        let is_named_by_type = self.place == Place::Root || self.key == "layers";
        if let Some(kind) = get(tree, "type").filter(|kind| is_named_by_type && kind != "tilelayer") {
            tree.rename(id, &kind);
        }
        tree.close_or_discard(id);
    }

    fn fields<'de, A: MapAccess<'de>>(&mut self, mut fields: A, place: Place) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            fields.next_value_seed(Value { builder: self.builder, key: &key, place, depth: self.depth + 1 })?;
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        // `Display` would spell out every zero of 1e300.
        self.scalar(format!("{value:?}").trim_end_matches(".0"))
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { builder, key, place, depth } = self;
        let animation = (key == "animation" && place == Place::Field).then(|| builder.tree.open(key));
        while items.next_element_seed(Value { builder, key, place: Place::ArrayItem, depth: depth + 1 })?.is_some() {}
        if let Some(animation) = animation {
            builder.tree.close(animation);
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, fields: A) -> Result<(), A::Error> {
        if self.key == "tiles" && self.place == Place::Field {
            return self.fields(fields, Place::KeyedTile);
        }
        let id = self.open();
        self.fields(fields, Place::Field)?;
        self.close(id);
        Ok(())
    }
}
