//! Cuts pictures into a tileset and a Tiled map.

use std::collections::HashMap;

use framestamp::demo::map::Image;

use crate::terrain::{COLUMNS, ROWS, START, TILE};

const SHEET_COLUMNS: u32 = 32;
const SIDE: u32 = TILE as u32;

/// The TMX of a map with the named layers, and its tileset's image. Equal tiles are stored once.
pub fn cut(layers: &[(&str, Image)]) -> (String, Image) {
    let mut gids = HashMap::from([(Image::new([SIDE; 2]), 0)]);
    let mut layer_elements = String::new();
    for ((name, picture), id) in layers.iter().zip(1..) {
        let mut gid = |column, row| {
            let next = gids.len() as u32;
            gids.entry(picture.part([column * SIDE, row * SIDE], [SIDE; 2])).or_insert(next).to_string()
        };
        let rows = (0..ROWS as u32)
            .map(|row| (0..COLUMNS as u32).map(|column| gid(column, row)).collect::<Vec<_>>().join(","));
        layer_elements += &format!(
            " <layer id=\"{id}\" name=\"{name}\" width=\"{COLUMNS}\" height=\"{ROWS}\">\n  <data encoding=\"csv\">\n{}\n</data>\n </layer>\n",
            rows.collect::<Vec<_>>().join(",\n")
        );
    }

    let sheet_rows = (gids.len() as u32 - 1).div_ceil(SHEET_COLUMNS);
    let (width, height, count) = (SHEET_COLUMNS * SIDE, sheet_rows * SIDE, SHEET_COLUMNS * sheet_rows);
    let mut sheet = Image::new([width, height]);
    for (tile, index) in gids.iter().filter_map(|(tile, gid)| Some((tile, gid.checked_sub(1)?))) {
        sheet.copy([index % SHEET_COLUMNS * SIDE, index / SHEET_COLUMNS * SIDE], tile, [0; 2], [SIDE; 2]);
    }

    let ([x, y], markers_id) = (START, layers.len() + 1);
    let tile_size = format!(r#"tilewidth="{TILE}" tileheight="{TILE}""#);
    let map = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- Made by `cargo run` with the example make_world. Change that, not this. -->
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{COLUMNS}" height="{ROWS}" {tile_size}>
 <tileset firstgid="1" name="world" {tile_size} tilecount="{count}" columns="{SHEET_COLUMNS}">
  <image source="world.png" width="{width}" height="{height}"/>
 </tileset>
{layer_elements} <objectgroup id="{markers_id}" name="Markers" visible="0">
  <object id="1" name="start" x="{x}" y="{y}">
   <point/>
  </object>
 </objectgroup>
</map>
"#
    );
    (map, sheet)
}
