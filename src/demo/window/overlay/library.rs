//! The panel that says where to find the way into a game. A page shows the snippets themselves instead.

use egui::Ui;

use super::style::{BRIGHT, DIM, GOOD, TEXT, Text, paragraph};

const GUIDES: [(&str, &str); 5] = [
    ("Rust", "docs/library.md"),
    ("Bevy", "integrations/bevy/README.md"),
    ("C", "integrations/c/README.md"),
    ("JavaScript, Phaser, cocos2d-js", "integrations/js/README.md"),
    ("RPG Maker MV", "integrations/rpg-maker-mv/README.md"),
];

pub fn show(ui: &mut Ui) {
    let prose = |colour, words| Text::new(TEXT + 1.0).add(colour, words);
    let lead = "The lane called fixed is the library framestamp. \
                Its source has a snippet to copy for each engine, with the install line:";
    paragraph(ui, prose(BRIGHT, lead));
    for (engine, guide) in GUIDES {
        paragraph(ui, prose(DIM, engine).add(DIM, "\n").sized(TEXT).code(GOOD, guide));
    }
    paragraph(ui, prose(DIM, "On the web page, which scripts/build-web builds, this panel holds them all."));
}
