//! A flaw in a part of a map that is never drawn gets a warning, and the map opens.

use std::fs;
use std::time::Duration;

use framestamp::demo::map::Map;

use crate::cases::{Case, LETTERS, layer, tmx};
use crate::pictures::{from_text, png, rasterise, to_text};

/// A map whose first layer shows tile 1, and then nothing.
fn with(body: &str) -> Case {
    Case::new("", tmx([2, 1], "", &format!("{LETTERS}{}{body}", layer("", "1,0"))), "")
}

fn drawn(map: &Map) -> String {
    to_text(&rasterise(map, map.bounds(), Duration::ZERO))
}

#[track_caller]
fn opens(case: Case, words: &[&str]) {
    let map = case.load().unwrap();
    assert_eq!(drawn(&map), "ab.. cd..");
    let warnings = map.warnings().join("\n");
    assert!(words.iter().all(|word| warnings.contains(word)) && warnings.is_empty() == words.is_empty(), "{warnings}");
}

#[test]
fn a_hidden_layer_may_hold_anything() {
    let sketch = r#"<image source="ref.bmp"/></imagelayer>"#;
    for hidden in [r#"visible="0""#, r#"opacity="0""#] {
        opens(with(&format!("<imagelayer {hidden}>{sketch}")).file("ref.bmp", "BM"), &["ref.bmp", "BMP"]);
        opens(with(&format!("<group {hidden}><imagelayer>{sketch}</group>")), &["ref.bmp"]);
    }
    let gone = r#"<tileset firstgid="9" source="gone.tsx"/>"#;
    opens(with(&format!("{gone}{}", layer(r#"visible="0""#, "9,9"))), &["gone.tsx"]);
    opens(with(&format!(r#"{gone}<objectgroup visible="0"><object gid="9"/></objectgroup>"#)), &["gone.tsx"]);
    opens(with(&format!(r#"{gone}<objectgroup><object gid="9" visible="0"/></objectgroup>"#)), &["gone.tsx"]);
    let broken = with(r#"<objectgroup visible="0"><object template="t.tx"/></objectgroup>"#).file("t.tx", "<");
    opens(broken, &["t.tx", "XML is not valid"]);
}

#[test]
fn a_tileset_or_image_that_no_cell_uses_may_be_missing() {
    opens(with(""), &[]);
    opens(with(r#"<tileset firstgid="9" source="gone.tsx"/>"#), &["gone.tsx, which map.tmx asks for"]);
    opens(with(&LETTERS.replace("\"1\"", "\"9\"").replace("letters.png", "gone.png")), &["gone.png"]);
    opens(with(r#"<objectgroup><object template="gone.tx"/></objectgroup>"#), &["gone.tx is missing"]);

    let gone: String = (1..=30).map(|id| format!(r#"<tile id="{id}"><image source="{id}.png"/></tile>"#)).collect();
    let collection = format!(r#"<tileset firstgid="9"><tile id="0"><image source="t.png"/></tile>{gone}</tileset>"#);
    opens(with(&(collection + &layer("", "9,0"))).image("t.png", "ab cd"), &["10.png", "20 more"]);
}

#[test]
fn an_unknown_tile_is_left_out() {
    opens(with(&layer("", "0,5")), &["tile id 5 is unknown"]);
    opens(with(&layer("", "2147483654,5")), &["2 tile ids are unknown", "5, 6"]);
    opens(with(r#"<objectgroup><object gid="77"/></objectgroup>"#), &["tile id 77 is unknown"]);
    let animation = r#"<tile id="0"><animation><frame tileid="9" duration="1"/></animation></tile></tileset>"#;
    let animated = LETTERS.replace("\"1\"", "\"9\"").replace("</tileset>", animation);
    opens(with(&(animated + &layer("", "0,9"))), &["tile 0 of \"letters\" has frames that are no tile"]);
}

#[test]
fn what_is_built_into_tiled_is_left_out() {
    let rules = r#"<tileset firstgid="9" source=":/automap-tiles.tsx"/>"#;
    opens(with(&format!("{rules}{}", layer("", "0,9"))), &[":/automap-tiles.tsx is a part of Tiled"]);
    opens(with(r#"<imagelayer><image source="qrc:/logo.png"/></imagelayer>"#), &["qrc:/logo.png"]);
}

#[test]
fn a_file_url_is_a_path_and_an_unused_image_is_still_a_source() {
    let folder = tempfile::tempdir().unwrap();
    let [image, unused, path] = ["my art.png", "unused.png", "map.tmx"].map(|name| folder.path().join(name));
    fs::write(&image, png(&from_text("ab cd"))).unwrap();
    let in_url = image.to_str().unwrap().trim_start_matches('/').replace(' ', "%20");
    for host in ["", "localhost"] {
        let tileset = LETTERS.replace("letters.png", &format!("file://{host}/{in_url}"));
        let hidden = r#"<imagelayer visible="0"><image source="unused.png"/></imagelayer>"#;
        fs::write(&path, tmx([1, 1], "", &(tileset + &layer("", "1") + hidden))).unwrap();
        let map = Map::load(&path).unwrap();
        assert_eq!(drawn(&map), "ab cd");
        assert!(map.sources().any(|source| source == unused));
    }
}
