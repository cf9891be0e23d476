//! The words at the top: what this is, and what to watch.

use super::style::{BAD, BRIGHT, DIM, GOOD, LARGE, Text};
use crate::demo::loops::settings::Scenario;
use crate::demo::window::controls::blind::ROUNDS;
use crate::demo::window::controls::{Activity, Controls};
use crate::demo::window::tour::Stop;

pub fn text(controls: &Controls) -> Text {
    let title = |title: &str| Text::new(LARGE + 2.0).add(BRIGHT, title).sized(LARGE);
    match &controls.activity {
        Activity::Comparing => {
            let subject = if controls.settings.modes.len() == 1 { "This is one" } else { "Each lane is a different" };
            let words = format!("{subject} game loop. Follow a tree with your eyes: does it glide, or judder?");
            // A page has no title bar.
            let name = if controls.is_in_page { "framestamp   " } else { "" };
            Text::new(LARGE + 2.0).add(GOOD, name).sized(LARGE).add(BRIGHT, &words)
        }
        Activity::Scenario(Scenario::Cocos2d) => {
            Text::new(LARGE).add(BRIGHT, "The 100 ms timer of cocos2d-js, which drifted. Watch the counts part.")
        }
        Activity::Scenario(Scenario::RpgMaker) => Text::new(LARGE)
            .add(BRIGHT, "The loop of RPG Maker MV, which judders at a solid 60 FPS. Follow a tree in each lane."),
        Activity::Tour(Stop::End) => title(Stop::End.title()).add(DIM, "\n").add(DIM, Stop::End.words()),
        Activity::Tour(stop) => {
            let title = title(&format!("{} of {}: {}   ", stop.step(), Stop::STEPS, stop.title()));
            let title = if stop.shows_fault() { title.badge(BAD, "THE FAULT") } else { title.badge(GOOD, "THE CURE") };
            title.add(DIM, "\n").add(DIM, stop.words())
        }
        Activity::Blind(test) => match test.round() {
            Some(round) => title(&format!("Blind test: round {round} of {ROUNDS}"))
                .add(DIM, "\nWhich lane is smoother? Tap it, or press its number."),
            None => title("Blind test: the result").add(DIM, &format!("\n{}", test.score())),
        },
    }
}
