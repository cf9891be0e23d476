//! A tiny map for each feature of the format, with the picture that it must give.

use std::{io::Write, path::Path, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use framestamp::demo::map::{Map, from_memory};

use crate::pictures::{from_text, png};

/// Tiles 1 to 4 of 2×2 pixels.
pub const LETTERS: &str =
    r#"<tileset firstgid="1" name="letters" tilewidth="2" tileheight="2"><image source="letters.png"/></tileset>"#;
const LETTERS_JSON: &str = r#""name": "letters", "tilewidth": 2, "tileheight": 2, "image": "letters.png""#;
/// Tile 1 is black and tile 2 is white.
const PLAIN: &str =
    r#"<tileset firstgid="1" name="plain" tilewidth="2" tileheight="2"><image source="plain.png"/></tileset>"#;

pub struct Case {
    pub name: String,
    /// The first is the map.
    pub files: Vec<(String, Vec<u8>)>,
    pub time: Duration,
    pub expected: &'static str,
    /// False where `tmxrasterizer` 1.8 is no judge: the feature is newer, or it leaves it out or crops otherwise.
    #[allow(dead_code, reason = "tests/shared_maps.rs reads it")]
    pub tiled_agrees: bool,
}

impl Case {
    pub fn new(name: &str, map: impl Into<Vec<u8>>, expected: &'static str) -> Self {
        let map = map.into();
        let files = vec![(if map.starts_with(b"{") { "map.json" } else { "map.tmx" }.to_owned(), map)];
        let case = Self { name: name.to_owned(), files, time: Duration::ZERO, expected, tiled_agrees: true };
        case.image("letters.png", "abef cdgh ijmn klop").image("plain.png", "KKWW KKWW")
    }

    pub fn file(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((name.to_owned(), content.into()));
        self
    }

    pub fn image(self, name: &str, text: &str) -> Self {
        self.file(name, png(&from_text(text)))
    }

    fn beyond_tiled(self) -> Self {
        Self { tiled_agrees: false, ..self }
    }

    pub fn load(&self) -> anyhow::Result<Map> {
        let files: Vec<_> = self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
        Map::load_with(Path::new(files[0].0), &from_memory(&files))
    }

    /// Gives the path of the map.
    pub fn write_to(&self, folder: &Path) -> std::path::PathBuf {
        for (name, bytes) in &self.files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), bytes).unwrap();
        }
        folder.join(&self.files[0].0)
    }
}

/// A map of 2×2-pixel cells. `SIZE` in the body stands for its width and height.
pub fn tmx([width, height]: [u32; 2], attributes: &str, body: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}""#);
    let body = body.replace("SIZE", &size);
    format!(r#"<map orientation="orthogonal" {size} tilewidth="2" tileheight="2" {attributes}>{body}</map>"#)
}

pub fn json([width, height]: [u32; 2], tilesets: &str, layers: &str) -> String {
    let size = format!(r#""width": {width}, "height": {height}"#);
    let layers = layers.replace("SIZE", &format!(r#"{size}, "visible": true, "opacity": 1"#));
    let head = r#""type": "map", "orientation": "orthogonal", "tilewidth": 2, "tileheight": 2"#;
    format!(r#"{{{head}, {size}, "tilesets": [{tilesets}], "layers": [{layers}]}}"#)
}

pub fn layer(attributes: &str, cells: &str) -> String {
    format!(r#"<layer name="ground" SIZE {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

pub fn packed(compression: &str, gids: &[u32]) -> String {
    let bytes: Vec<_> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut out = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(&bytes[..], &mut out, ruzstd::encoding::CompressionLevel::Fastest),
        _ => out = bytes,
    }
    BASE64_STANDARD.encode(out)
}

pub fn packed_layer(compression: &str, data: &str) -> String {
    format!(r#"<layer SIZE><data encoding="base64" compression="{compression}"> {data} </data></layer>"#)
}

fn letters(name: &str, size: [u32; 2], body: &str, expected: &'static str) -> Case {
    Case::new(name, tmx(size, "", &format!("{LETTERS}{body}")), expected)
}

pub fn all() -> Vec<Case> {
    [encodings(), file_forms(), tilesets(), layers(), objects(), animations()].into_iter().flatten().collect()
}

fn encodings() -> Vec<Case> {
    let (gids, expected) = ([4, 0, 2, 1], "mn.. op.. efab ghcd");
    let in_json = |name: &str, data: &str| {
        let tileset = format!(r#"{{"firstgid": 1, {LETTERS_JSON}}}"#);
        Case::new(name, json([2, 2], &tileset, &format!(r#"{{"type": "tilelayer", SIZE, {data}}}"#)), expected)
    };
    let elements = r#"<layer SIZE><data><tile gid="4"/><tile/><tile gid="2"/><tile gid="1"/></data></layer>"#;
    let mut cases = vec![
        letters("CSV", [2, 2], &layer("", "\r\n4,0,\r\n2,1\r\n"), expected),
        letters("CSV in pieces", [2, 2], &layer("", "4,0,&#13;&#10;2<!-- 9 --><![CDATA[,1]]>"), expected)
            .beyond_tiled(),
        letters("tile elements", [2, 2], elements, expected),
        in_json("JSON array", r#""data": [4, 0, 2.0, 1], "properties": [{"name": "data", "value": {"data": [-1]}}]"#),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(compression, &gids);
        cases.push(letters(&format!("TMX base64 {compression}"), [2, 2], &packed_layer(compression, &data), expected));
        let fields = format!(r#""encoding": "base64", "compression": "{compression}", "data": "{data}""#);
        cases.push(in_json(&format!("JSON base64 {compression}"), &fields));
    }
    cases
}

fn file_forms() -> Vec<Case> {
    let one = layer("", "2");
    let plain = tmx([1, 1], "", &format!("{LETTERS}{one}"));
    let external = |source: &str| tmx([1, 1], "", &format!(r#"<tileset firstgid="1" source="{source}"/>{one}"#));
    let tsx = r#"<tileset name="t" tilewidth="2" tileheight="2"><image source="../letters.png"/></tileset>"#;
    let utf16: Vec<_> = format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let json_map =
        json([1, 1], r#"{"firstgid": 1, "source": "sets/t.tsx"}"#, r#"{"type": "tilelayer", SIZE, "data": [2]}"#);
    vec![
        Case::new("TSX in another folder", external("sets/t.tsx"), "ef gh").file("sets/t.tsx", tsx),
        Case::new("TSX from JSON", json_map, "ef gh").file("sets/t.tsx", tsx),
        Case::new("JSON tileset from TMX", external("t.json"), "ef gh")
            .file("t.json", format!(r#"{{"type": "tileset", {LETTERS_JSON}}}"#)),
        Case::new("backslashes", external(r"sets\t.tsx"), "ef gh")
            .file("sets/t.tsx", tsx.replace("../", r"..\"))
            .beyond_tiled(),
        Case::new("BOM", format!("\u{FEFF}{plain}"), "ef gh"),
        Case::new("UTF-16", utf16, "ef gh"),
        Case::new("old DTD", format!(r#"<!DOCTYPE map SYSTEM "map.dtd"><!-- <a> <a> -->{plain}"#), "ef gh"),
        Case::new("plain picture", png(&from_text("ab. cTd")), "ab. cTd").beyond_tiled(),
    ]
}

fn tilesets() -> Vec<Case> {
    let sheet = |name: &str, size, attributes: &str, inside: &str, cells: &str, expected| {
        let tileset = format!(r#"<tileset firstgid="1" name="t" {attributes}>{inside}</tileset>"#);
        Case::new(name, tmx(size, "", &(tileset + &layer("", cells))), expected)
    };
    let (square, image) = (r#"tilewidth="2" tileheight="2""#, r#"<image source="t.png"/>"#);
    let flips: Vec<_> = (0..8_u32).map(|flags| (flags << 29 | 1).to_string()).collect();
    let collection = r#"<tile id="0"><image source="t.png"/></tile><tile id="7"><image source="letters.png"/></tile>"#;
    let part = r#"<tile id="0" x="1" y="2" width="2" height="1"><image source="letters.png"/></tile>"#;
    let embedded = BASE64_STANDARD.encode(png(&from_text("wx yz")));
    let embedded = format!(r#"<image format="png"><data encoding="base64">{embedded}</data></image>"#);
    let second = PLAIN.replace(r#"firstgid="1""#, r#"firstgid="9""#);
    let keyed = r##"{"firstgid": 1, "name": "t", "tilewidth": 2, "tileheight": 2, "image": "t.png", "transparentcolor": "#ff00ff"}"##;
    let old_collection =
        r#"{"firstgid": 1, "name": "t", "tilewidth": 2, "tileheight": 2, "tiles": {"0": {"image": "t.png"}}}"#;
    let first_tile = r#"{"type": "tilelayer", SIZE, "data": [1]}"#;
    let mut cases = vec![
        letters("flips", [8, 1], &layer("", &flips.join(",")), "abaccdbdbacadcdb cdbdabacdcdbbaca"),
        letters("two tilesets", [2, 1], &(second + &layer("", "10,3")), "WWij WWkl"),
        sheet("margin and spacing", [2, 1], &format!(r#"{square} margin="1" spacing="2""#), image, "2,1", "efab ghcd")
            .image("t.png", "MMMMMMM MabMMef McdMMgh"),
        sheet("colour key", [1, 1], square, r#"<image source="t.png" trans="ff00ff"/>"#, "1", "a. .d")
            .image("t.png", "aM Md"),
        Case::new("JSON colour key", json([1, 1], keyed, first_tile), "a. .d").image("t.png", "aM Md"),
        Case::new("old JSON collection", json([1, 1], old_collection, first_tile), "ab cd").image("t.png", "ab cd"),
        sheet(
            "stale size",
            [1, 1],
            &format!(r#"{square} tilecount="1" columns="1""#),
            r#"<image source="letters.png" width="2" height="2"/>"#,
            "4",
            "mn op",
        ),
        sheet("tall tile", [2, 2], r#"tilewidth="2" tileheight="3""#, image, "0,1,1,0", "..cd abef cd.. ef..")
            .image("t.png", "ab cd ef"),
        sheet("tall tile turned", [2, 1], r#"tilewidth="2" tileheight="4""#, image, "536870913,0", "aceg bdfh")
            .image("t.png", "ab cd ef gh"),
        sheet(
            "tile offset",
            [2, 2],
            square,
            r#"<tileoffset x="1" y="-1"/><image source="letters.png"/>"#,
            "0,0,1,0",
            ".... .ab. .cd. ....",
        ),
        sheet(
            "collection",
            [3, 2],
            r#"tilewidth="4" tileheight="4""#,
            collection,
            "0,0,0,1,8,0",
            "..abef ..cdgh ..ijmn z.klop",
        )
        .image("t.png", "z"),
        sheet("part of an image", [1, 1], square, part, "1", ".. jm").beyond_tiled(),
        sheet("embedded image", [1, 1], square, &embedded, "1", "wx yz").beyond_tiled(),
        sheet(
            "fitted to the grid",
            [1, 1],
            r#"tilewidth="1" tileheight="1" tilerendersize="grid""#,
            image,
            "2",
            "yy yy",
        )
        .image("t.png", "xy")
        .beyond_tiled(),
    ];
    // Each tile hides a part of its neighbours, unless they are drawn later.
    let overlapping =
        r#"<tileset firstgid="1" name="t" tilewidth="4" tileheight="4"><image source="t.png"/></tileset>"#;
    let orders = [
        ("right-down", "ccdd ccdd ccdd ccdd"),
        ("left-down", "cccc cccc cccc cccc"),
        ("right-up", "aabb aabb ccdd ccdd"),
        ("left-up", "aaaa aaaa cccc cccc"),
    ];
    cases.extend(orders.map(|(order, expected)| {
        let map = tmx([2, 2], &format!(r#"renderorder="{order}""#), &format!("{overlapping}{}", layer("", "1,2,3,4")));
        Case::new(order, map, expected).image("t.png", &"aaaabbbbccccdddd ".repeat(4))
    }));
    cases
}

fn layers() -> Vec<Case> {
    let on_black = |name: &str, body: &str, expected| {
        Case::new(name, tmx([1, 1], "", &format!("{PLAIN}{}{body}", layer("", "1"))), expected)
    };
    let white = |attributes| layer(attributes, "2");
    let group = |attributes: &str, body: &str| format!("<group {attributes}>{body}</group>");
    let picture = |attributes: &str| format!(r#"<imagelayer {attributes}><image source="t.png"/></imagelayer>"#);
    let json_group = r#"{"type": "group", SIZE, "layers": [{"type": "imagelayer", SIZE, "image": "letters.png"}]}"#;
    vec![
        on_black("opacity", &white(r#"opacity="0.5""#), "HH HH"),
        on_black("opacity of a group", &group(r#"opacity="0.5""#, &white(r#"opacity="0.5""#)), "QQ QQ"),
        on_black("tint", &white(r##"tintcolor="#ff0000""##), "RR RR"),
        on_black("tint of a group", &group(r##"tintcolor="#808080""##, &white(r##"tintcolor="#ff0000""##)), "DD DD"),
        on_black("tint with no #", &white(r#"tintcolor="ff0000""#), "WW WW"),
        on_black("hidden", &white(r#"visible="0""#), "KK KK"),
        on_black("hidden group", &group(r#"visible="0""#, &white("")), "KK KK"),
        on_black("offsets add up", &group(r#"offsetx="2""#, &white(r#"offsetx="-1" offsety="0.9""#)), "KK KW")
            .beyond_tiled(),
        on_black("translucent image", &picture(""), "HK KW").image("t.png", "T. .W"),
        on_black("parallax layer", &white(r#"parallaxx="0.5" opacity="0.5""#), "HH HH"),
        Case::new("over nothing", tmx([1, 1], "", &format!("{PLAIN}{}", white(r#"opacity="0.5""#))), "TT TT"),
        Case::new("background", tmx([1, 1], r##"backgroundcolor="#ff0000""##, &picture("")), "aR RR")
            .image("t.png", "a")
            .beyond_tiled(),
        letters("image with an offset", [2, 1], &picture(r#"offsetx="1" offsety="1""#), ".... .ab.")
            .image("t.png", "ab")
            .beyond_tiled(),
        letters("repeating image", [3, 1], &picture(r#"repeatx="1" offsetx="1""#), "cabcab ......")
            .beyond_tiled()
            .image("t.png", "abc"),
        letters("image layer with no image", [1, 1], "<imagelayer/>", ".. .."),
        Case::new("JSON group", json([2, 1], "", json_group), "abef cdgh"),
    ]
}

fn objects() -> Vec<Case> {
    let objects = |name: &str, attributes: &str, body: &str, expected| {
        letters(name, [2, 2], &format!("<objectgroup {attributes}>{body}</objectgroup>"), expected)
    };
    let overlapping = r#"<object gid="1" x="1" y="3"/><object gid="2" x="0" y="2"/>"#;
    let centred = LETTERS.replace("name=", r#"objectalignment="center" name="#)
        + r#"<objectgroup><object gid="1" x="2" y="2"/></objectgroup>"#;
    // The template numbers its tiles for itself.
    let template =
        r#"<template><tileset firstgid="5" source="../t.tsx"/><object gid="6" width="4" height="2"/></template>"#;
    let json_template = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"gid": 3}}"#;
    let tsx = LETTERS.replace(r#"firstgid="1""#, "");
    vec![
        objects("sorted by y", "", overlapping, "ef.. gab. .cd. ...."),
        objects("in the order given", r#"draworder="index""#, overlapping, "ef.. ghb. .cd. ...."),
        objects("scaled", "", r#"<object gid="1" x="0" y="4" width="4" height="4"/>"#, "aabb aabb ccdd ccdd"),
        objects("flipped", "", r#"<object gid="2147483649" x="0" y="2"/>"#, "ba.. dc.. .... ...."),
        objects("rotated", "", r#"<object gid="1" x="1" y="1" rotation="90"/>"#, ".... .ca. .db. ...."),
        objects("over the edge", "", r#"<object gid="1" x="3" y="1"/>"#, "...c .... .... ...."),
        objects("hidden object", "", r#"<object gid="1" x="0" y="2" visible="0"/>"#, ".... .... .... ...."),
        objects("shape", "", r#"<object x="0" y="0" width="3" height="3"/>"#, ".... .... .... ....").beyond_tiled(),
        Case::new("aligned", tmx([2, 2], "", &centred), ".... .ab. .cd. ...."),
        objects(
            "template",
            "",
            r#"<object template="kit/t.tx" y="2"/><object template="kit/t.tx" y="4" width="2" gid="4"/>"#,
            "eeff gghh mn.. op..",
        )
        .file("kit/t.tx", template)
        .file("t.tsx", tsx.clone())
        .beyond_tiled(),
        objects("JSON template", "", r#"<object template="t.tj" x="2" y="2"/>"#, "..ij ..kl .... ....")
            .file("t.tj", json_template)
            .file("t.tsx", tsx)
            .beyond_tiled(),
    ]
}

pub fn animated() -> String {
    let frames =
        r#"<frame tileid="1" duration="100"/><frame tileid="2" duration="30"/><frame tileid="3" duration="70"/>"#;
    let tileset =
        LETTERS.replace("</tileset>", &format!(r#"<tile id="0"><animation>{frames}</animation></tile></tileset>"#));
    tmx([1, 1], "", &(tileset + &layer("", "1")))
}

fn animations() -> Vec<Case> {
    let frames = r#""tiles": [{"id": 0, "animation": [{"tileid": 1, "duration": 100}, {"tileid": 3, "duration": 0}]}]"#;
    let held = json(
        [1, 1],
        &format!(r#"{{"firstgid": 1, {LETTERS_JSON}, {frames}}}"#),
        r#"{"type": "tilelayer", SIZE, "data": [1]}"#,
    );
    let moments = [(0, "ef gh"), (99, "ef gh"), (101, "ij kl"), (131, "mn op"), (20_110, "ij kl")];
    let moments = moments.map(|(ms, expected)| (ms, Case::new(&format!("animation at {ms} ms"), animated(), expected)));
    let moments = moments.into_iter().chain([(5050, Case::new("a frame of no duration stays", held, "mn op"))]);
    moments.map(|(ms, case)| Case { time: Duration::from_millis(ms), ..case }).collect()
}
