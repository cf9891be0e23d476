//! The first screen, the tour and the blind test, by key and by mouse on Xvfb.

use serde_json::Value;

use crate::picture::shows_panel;
use crate::program::{Program, eventually};
use crate::xvfb::Xvfb;

const USUAL_LANES: [&str; 6] = ["naive", "compensated", "accumulator", "frame-stamp", "interpolated", "fixed"];

/// Does something that starts the counters again, and returns the settings that then run.
fn settings_after(program: &Program, action: impl FnOnce()) -> String {
    let before = program.rows("settings").len();
    action();
    eventually("new settings", || program.rows("settings").get(before..)?.last().cloned())
}

fn lanes(summary: &Value) -> Vec<&String> {
    summary["modes"].as_object().unwrap().keys().collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn one_key_walks_through_each_fault_and_its_cure_to_the_blind_test() {
    let xvfb = Xvfb::start(30);
    let program = xvfb.run("--mode locked --size 390x300");
    for (lanes, is_jittery, is_loaded, pace) in [
        ("naive", false, false, None),
        ("naive+fixed", false, false, None),
        ("accumulator", true, false, None),
        ("accumulator+fixed", true, false, None),
        ("accumulator", true, false, None),
        ("accumulator+interpolated+fixed", true, false, None),
        ("fixed", false, true, None),
        ("fixed", false, true, Some("steady")),
        ("fixed", false, false, None),
        ("fixed", false, false, Some("low-lag")),
        ("fixed", false, false, None),
        ("interpolated+fixed", true, false, None),
    ] {
        xvfb.press("Return");
        eventually(&format!("{lanes} with pace {pace:?}"), || {
            let row = program.rows("settings").pop()?;
            let setting = |name: &str| row.split([',', ' ']).find_map(|word| word.strip_prefix(name));
            let disturbed = (setting("jitter=") != Some("0"), setting("load=") != Some("0:0"));
            let paced = setting("pace=").filter(|&pace| pace != "off");
            ((setting("mode="), disturbed, paced) == (Some(lanes), (is_jittery, is_loaded), pace)).then_some(())
        });
        program.wait_for_frames(3);
    }
    xvfb.press("1 2 1");
    xvfb.press("Escape");
    eventually("the first screen", || program.rows("settings").pop().filter(|row| row.contains("mode=locked ")));
    xvfb.press("Escape");
    assert_eq!(program.summary()["blind"]["rounds"], 3);
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn the_buttons_work_by_mouse_and_json_keeps_its_lanes() {
    let xvfb = Xvfb::start(30);
    let program = xvfb.run("--size 400x300");
    let click = |button: u32| xvfb.xdotool(&format!("mousemove {} 282 click 1", 50 + 100 * button));
    assert!(settings_after(&program, || click(1)).contains("+snapped+smoothed+"));
    assert!(!settings_after(&program, || click(1)).contains("snapped"));
    assert!(!settings_after(&program, || click(0)).contains("tick-hz=60 "));
    xvfb.press("q");
    assert_eq!(lanes(&program.summary()), USUAL_LANES);
}

#[test]
#[ignore = "needs Xvfb, xdotool and lavapipe"]
fn escape_closes_a_panel_before_it_quits() {
    let xvfb = Xvfb::start(30);
    let program = xvfb.run("--mode fixed --size 400x300 --speed 0");
    for key in ["question", "Tab", "u"] {
        xvfb.press(key);
        eventually(key, || shows_panel(&xvfb.screenshot()).then_some(()));
        xvfb.press("Escape");
        eventually("the panel to go", || (!shows_panel(&xvfb.screenshot())).then_some(()));
    }
    xvfb.press("Escape");
    program.summary();
}
