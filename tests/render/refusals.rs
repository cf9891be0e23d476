//! Bad maps get an error that names the file and the cause.

use framestamp::demo::map::{Image, Map};

use crate::{
    cases::{Case, LETTERS, json, layer, packed, packed_layer, tmx},
    pictures::png,
};

fn map(text: impl Into<Vec<u8>>) -> Case {
    Case::new("", text, "")
}

/// A map of two cells with the four lettered tiles.
fn with(body: &str) -> Case {
    map(tmx([2, 1], "", &format!("{LETTERS}{body}")))
}

#[track_caller]
fn refused(case: Case, words: &[&str]) {
    let message = format!("{:#}", case.load().err().expect("it should not load"));
    assert!(words.iter().all(|word| message.contains(word)) && message.contains(&case.files[0].0), "{message}");
}

#[test]
fn other_orientations_are_refused_by_name() {
    for name in ["isometric", "staggered", "hexagonal"] {
        refused(map(tmx([1, 1], "", "").replace("orthogonal", name)), &[name]);
        refused(map(json([1, 1], "", "").replace("orthogonal", name)), &[name]);
    }
}

#[test]
fn a_missing_file_is_named_with_the_one_that_asked_for_it() {
    let external = &format!(r#"<tileset firstgid="9" source="sets/t.tsx"/>{}"#, layer("", "1,9"));
    refused(with(external), &["t.tsx, which map.tmx asks for"]);
    refused(with(external).file("sets/t.tsx", LETTERS), &["letters.png, which sets", "t.tsx asks for"]);
    refused(
        with(r#"<imagelayer name="sky"><image source="sky.png"/></imagelayer>"#),
        &["\"sky\"", "sky.png, which map.tmx"],
    );
    refused(
        with(r#"<objectgroup><object id="4" template="t.tx"/></objectgroup>"#).file("t.tx", "<template/>"),
        &["object 4", "t.tx, which map.tmx"],
    );
}

#[test]
fn what_is_not_a_map_is_told_apart() {
    refused(map(""), &["empty"]);
    refused(map("hello"), &["not a Tiled map"]);
    refused(map(LETTERS), &["\"tileset\", not a map"]);
    refused(map("<map"), &["XML is not valid"]);
    refused(map("<map>\n<layer>"), &["line 2", "cut short"]);
    refused(map("<map><a></b></map>"), &["XML is not valid"]);
    refused(map("{\"width\": }"), &["JSON is not valid", "line 1"]);
    refused(map("{}"), &["no tilewidth"]);
    refused(map("GIF89a"), &["GIF", "save it as PNG"]);
    refused(map(&png(&Image::new([9, 9]))[..40]), &[]);
    let folder = tempfile::tempdir().unwrap();
    assert!(format!("{:#}", Map::load(folder.path()).err().unwrap()).contains("it is a folder"));
}

#[test]
fn cells_must_fill_their_layer_exactly() {
    refused(with(&layer("", "1")), &["\"ground\"", "short", "1 cells of 2"]);
    refused(with(&layer("", "")), &["no data"]);
    refused(with(&layer("", "1,2,3")), &["long"]);
    refused(with(&layer("", "1,x")), &["\"x\" is not a tile id"]);
    refused(map(json([2, 1], "", r#"{"type": "tilelayer", "data": [0, -1]}"#)), &["\"-1\" is not a tile id"]);
    refused(with("<layer/>"), &["no data"]);
    refused(map(json([2, 1], "", r#"{"type": "tilelayer", "data": [0]}"#)), &["short"]);
    refused(with(&packed_layer("", "!!")), &["base64 data is damaged"]);
    refused(with(&packed_layer("lzma", "AAAA")), &["\"lzma\" is unknown"]);
    for compression in ["gzip", "zlib", "zstd"] {
        refused(with(&packed_layer(compression, &packed(compression, &[1]))), &["short"]);
        refused(with(&packed_layer(compression, &packed(compression, &[0; 100_000]))), &["long"]);
        refused(with(&packed_layer(compression, &packed("", &[1, 2]))), &[compression, "damaged"]);
    }
}

#[test]
fn files_that_refer_to_themselves_are_errors() {
    let user = || with(r#"<objectgroup><object template="a.tx"/></objectgroup>"#);
    let template = |next: &str| format!(r#"<template><object template="{next}"/></template>"#);
    refused(user().file("a.tx", template("./a.tx")), &["a.tx", "refers to itself"]);
    refused(user().file("a.tx", template("b.tx")).file("b.tx", template("x/../a.tx")), &["refers to itself"]);
    let tileset = r#"<tileset firstgid="9" source="t.tsx"/>"#;
    refused(with(&format!("{tileset}{}", layer("", "1,9"))).file("t.tsx", tileset), &["t.tsx", "only refers"]);
}

#[test]
fn bad_values_are_named() {
    refused(map(tmx([0, 1], "", "")), &["width is \"0\""]);
    refused(with(&layer(r#"offsetx="NaN""#, "1,1")), &["offsetx is \"NaN\""]);
    refused(with(&layer(r#"tintcolor="red""#, "1,1")), &["tintcolor is \"red\"", "#RRGGBB"]);
    refused(
        with(&(LETTERS.replace(r#"tilewidth="2""#, r#"tilewidth="0""#) + &layer("", "1,1"))),
        &["tilewidth is \"0\""],
    );
    refused(map(tmx([1, 1], r#"renderorder="up""#, "")), &["right-down"]);
}

#[test]
fn limits_are_enforced_before_the_work_is_done() {
    refused(map(tmx([100_000, 100_000], "", "")), &["cells", "limit"]);
    refused(
        with(r#"<layer width="4000000000" height="4000000000"><data encoding="csv">1</data></layer>"#),
        &["cells", "limit"],
    );
    refused(map(png(&Image::new([16_385, 1]))), &["16385×1", "limit"]);
    refused(with(&"<group>".repeat(100_000)), &["nested", "limit"]);
    refused(with(&r#"<group name="/>">"#.repeat(100_000)), &["nested", "limit"]);
    refused(map(r#"{"layers": ["#.repeat(100_000)), &["nested", "limit"]);
    refused(map(format!(r#"<!DOCTYPE map [<!ENTITY a "<group>">]>{}"#, tmx([1, 1], "", "&a;"))), &["DTD"]);
    let planes: String = (0..200).map(|n| layer(&format!(r#"parallaxx="{n}""#), "1,1")).collect();
    refused(with(&planes), &["parallax", "limit"]);
}

#[test]
fn nesting_up_to_the_limit_fits_a_small_stack() {
    with(&format!("{}{}{}", "<group>".repeat(97), layer("", "1,2"), "</group>".repeat(97))).load().unwrap();
}
