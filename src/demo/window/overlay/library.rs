//! The panel that says how to put the cure in a game.

use egui::Ui;

use super::style::{BRIGHT, DIM, GOOD, TEXT, Text, paragraph};

const LOOP: &str = "\
let frame = clock.begin_frame(now);
let advance = step.advance(frame.delta);
for _ in 0..advance.ticks {
    game.tick();
}
game.draw(advance.blend);";

pub fn show(ui: &mut Ui) {
    let prose = |colour, words| Text::new(TEXT + 1.0).add(colour, words);
    paragraph(ui, prose(BRIGHT, "The lane called fixed is the Rust crate framestamp. Your game keeps its own loop:"));
    paragraph(ui, Text::new(TEXT).code(GOOD, LOOP));
    let more = "Its core needs no other crate. There are plugins for Bevy and RPG Maker MV. \
                The README has the lines to copy, and docs/library.md the rest.";
    paragraph(ui, prose(DIM, more));
}
