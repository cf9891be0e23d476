//! Every key, pressed on Xvfb.

use framestamp::demo::map::Image;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

use crate::picture::{camera_move, colours, lane, shows_panel};
use crate::program::{Program, eventually};
use crate::xvfb::Xvfb;

fn wait_for_settings(program: &Program, words: &str) {
    eventually(words, || program.rows("settings").pop().filter(|row| row.contains(words)));
}

/// The picture after the keys have been handled, in a paused program.
fn after(xvfb: &Xvfb, program: &Program, keys: &str) -> Image {
    let before = xvfb.screenshot();
    xvfb.press(keys);
    eventually(keys, || (xvfb.screenshot() != before).then_some(()));
    program.wait_for_frames(2);
    xvfb.screenshot()
}

fn pause(xvfb: &Xvfb, program: &Program) {
    xvfb.press("space");
    eventually("the pause", || program.rows("pause").pop());
    program.wait_for_frames(2);
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn a_tap_in_a_pause_steers_the_next_step() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode locked --no-hud --size 320x240 --speed 600");
    pause(&xvfb, &program);
    let (left, right, up, down) = ([-10, 0], [10, 0], [0, -10], [0, 10]);
    let arrows = [("n", right), ("Left n", left), ("Up n", up), ("Right n", right), ("Down n", down)];
    for (keys, moved) in arrows.into_iter().chain([("a n", left), ("w n", up), ("d n", right), ("s n", down)]) {
        let before = xvfb.screenshot();
        assert_eq!(camera_move(&before, &after(&xvfb, &program, keys)), Some(moved), "{keys}");
    }
    let resumed = program.rows("resume").len();
    xvfb.press("space");
    eventually("the end of the pause", || (program.rows("resume").len() > resumed).then_some(()));
    xvfb.press("q");
    program.summary();
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn keys_pick_modes_and_scenarios() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode fixed --size 320x240");
    for (keys, words) in [
        ("1", "mode=naive+fixed "),
        ("2 3 4 5 6 7 8", "mode=naive+compensated+locked+accumulator+frame-stamp+interpolated+snapped+smoothed+fixed "),
        ("shift+4", "mode=accumulator "),
        ("4 9", "mode=accumulator+fixed "),
        ("e", "mode=accumulator+fixed+ahead "),
        ("shift+e", "mode=ahead "),
        ("c", "mode=naive+compensated tick-hz=10 stamps=auto jitter=1 load=0:0 clock-res=1"),
        ("r", "mode=accumulator+frame-stamp tick-hz=60 stamps=auto jitter=2 load=0:0 clock-res=1"),
        ("0", "mode=fixed tick-hz=60 stamps=auto jitter=0"),
    ] {
        xvfb.press(keys);
        wait_for_settings(&program, words);
    }
    xvfb.press("Escape");
    assert_eq!(Vec::from_iter(program.summary()["modes"].as_object().unwrap().keys()), ["fixed"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn keys_line_up_snap_and_hide() {
    let xvfb = Xvfb::start(60);
    // Each tick is an odd share of a pixel, so that the pause falls between two.
    let program = xvfb.run("--mode naive,locked --tick-hz 7 --speed 10.01 --no-hud --size 320x240");
    program.wait_for_frames(10);
    pause(&xvfb, &program);
    let lanes_agree = |picture: &Image| lane(picture, 0, 2) == lane(picture, 1, 2);
    assert!(!lanes_agree(&xvfb.screenshot()));
    let mut blended = after(&xvfb, &program, "l");
    assert!(lanes_agree(&blended));

    if colours(&blended) < 150 {
        blended = after(&xvfb, &program, "n");
    }
    let snapped = after(&xvfb, &program, "p");
    assert!(colours(&snapped) * 2 < colours(&blended));
    assert!(after(&xvfb, &program, "h") != snapped);
    xvfb.press("h");
    eventually("the overlay to go", || (xvfb.screenshot() == snapped).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn the_panel_changes_the_running_settings() {
    let xvfb = Xvfb::start(60);
    let program = xvfb.run("--mode fixed --size 640x360 --speed 0");
    xvfb.press("Tab");
    eventually("the panel", || shows_panel(&xvfb.screenshot()).then_some(()));
    program.wait_for_frames(30);
    // The sliders are 28 pixels apart, from the speed down.
    for (row, untouched) in [(1, "tick-hz=60 "), (3, "jitter=0 "), (4, " load=0:0"), (6, "clock-res=0")] {
        xvfb.xdotool(&format!("mousemove 370 {} mousedown 1", 55 + 28 * row));
        eventually(untouched, || program.rows("settings").pop().filter(|settings| !settings.contains(untouched)));
        xvfb.xdotool("mouseup 1");
        program.wait_for_frames(2);
    }
    xvfb.press("Tab");
    eventually("the panel to go", || (!shows_panel(&xvfb.screenshot())).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn the_fullscreen_key_asks_the_window_manager() {
    let xvfb = Xvfb::start(60);
    let _program = xvfb.run("--mode fixed --no-hud --size 200x120");
    let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    xvfb.connection.change_window_attributes(xvfb.root, &listen).unwrap().check().unwrap();
    let fullscreen = xvfb.atom("_NET_WM_STATE_FULLSCREEN");
    for (key, wanted) in [("f", 1), ("F11", 0)] {
        xvfb.press(key);
        let asked = xvfb.next_event("the request", |event| match event {
            Event::ClientMessage(message) => Some(message.data.as_data32()).filter(|data| data[1] == fullscreen),
            _ => None,
        });
        assert_eq!(asked[0], wanted);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn someone_who_sees_the_difference_scores_ten_in_a_blind_test() {
    let xvfb = Xvfb::start(60);
    // At one tick in ten seconds `naive` stands nearly always, while `locked` runs.
    let program = xvfb.run("--blind naive,locked --tick-hz 0.1 --speed 0.7 --size 320x240");
    for round in 0..10 {
        let moving = eventually("one lane to move", || {
            let first = xvfb.screenshot();
            program.wait_for_frames(3);
            let second = xvfb.screenshot();
            let moved = [1, 3].map(|fifth| lane(&first, fifth, 5) != lane(&second, fifth, 5));
            (moved[0] != moved[1]).then_some(if moved[0] { "1" } else { "2" })
        });
        xvfb.press(moving);
        eventually("the next round", || (program.rows("settings").len() == round + 2).then_some(()));
    }
    xvfb.press("Escape");
    let score = serde_json::json!({"rounds": 10, "picked": {"locked": 10, "naive": 0}, "chance": 2.0 / 1024.0});
    assert_eq!(program.summary()["blind"], score);
}
