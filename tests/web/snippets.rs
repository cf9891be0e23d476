//! From the page to one's own game.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::{TRACE, WITNESS, draw_frames};

const ESCAPE: char = '\u{e00c}';
const GUIDES: [(&str, &str); 7] = [
    ("rust", "docs/library.md"),
    ("bevy", "integrations/bevy/README.md"),
    ("c", "integrations/c/README.md"),
    ("javascript", "integrations/js/README.md"),
    ("phaser", "integrations/js/README.md"),
    ("cocos2d-js", "integrations/js/README.md"),
    ("rpg-maker", "integrations/rpg-maker-mv/README.md"),
];

fn snippet_in(guide: &str, engine: &str) -> String {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(guide)).unwrap();
    let after_marker = text.split_once(&format!("<!-- snippet: {engine} -->")).expect(engine).1;
    after_marker.split("```").nth(1).unwrap().split_once('\n').unwrap().1.into()
}

#[test]
fn each_engines_snippet_is_copied_whole_and_its_links_work() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("mode=fixed&size=64x64&{TRACE}"));
    draw_frames(&browser, 3);
    browser.press('u');
    browser.wait_until("library.open");
    for (engine, guide) in GUIDES {
        browser.click(&format!("label:has([value={engine}])"));
        let snippet = format!("[data-engine={engine}] .block:last-child");
        browser.click(&format!("{snippet} button"));
        browser.wait_until(&format!("document.querySelector('{snippet} output').textContent == 'Copied'"));
        assert_eq!(browser.clipboard(), snippet_in(guide, engine));
    }
    let links = browser.evaluate("[...library.querySelectorAll('a')].map((link) => link.href)");
    assert!(links.as_array().unwrap().len() >= GUIDES.len());
    for link in links.as_array().unwrap() {
        let text = browser.evaluate(&format!("fetch({link}).then((reply) => reply.text())"));
        assert!(text.as_str().unwrap().to_lowercase().contains("framestamp"), "{link}");
    }

    browser.press(ESCAPE);
    browser.wait_until("!library.open && document.activeElement.tagName == 'CANVAS'");
    draw_frames(&browser, 3);
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn the_desktops_panel_names_the_same_guides() {
    let panel = include_str!("../../src/demo/window/overlay/library.rs");
    GUIDES.iter().for_each(|(_, guide)| assert!(panel.contains(guide), "{guide}"));
}

#[test]
fn a_screen_reader_gets_the_name_a_sentence_and_the_way_in() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=64x64&{TRACE}"));
    draw_frames(&browser, 3);
    let tree = browser.devtools("Accessibility.getFullAXTree", json!({}));
    let node =
        |role: &str| tree["nodes"].as_array().unwrap().iter().find(|node| node["role"]["value"] == role).expect(role);
    assert_eq!(node("application")["name"]["value"], "framestamp");
    assert!(node("application")["description"]["value"].as_str().unwrap().contains("Game loops"));
    assert_eq!(node("button")["name"]["value"], "Use it in your game");
}
