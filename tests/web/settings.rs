//! Settings, and the address that holds them across a reload.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::{TRACE, WITNESS, draw_frames, modes, summary};

const TAB: char = '\u{e004}';
const ENTER: char = '\u{e007}';
const ESCAPE: char = '\u{e00c}';

fn wait_for_address(browser: &Browser, query: &str) {
    browser.wait_until(&format!("location.search == '?{query}&{TRACE}'"));
}

#[test]
fn a_reset_after_a_reload_gives_the_opening_lanes() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=200x200&json&{TRACE}"));
    draw_frames(&browser, 3);
    "13ph".chars().for_each(|key| browser.press(key));
    wait_for_address(&browser, "mode=locked,accumulator,fixed&snap-pixels&size=200x200&json");
    browser.reload();
    draw_frames(&browser, 3);
    browser.press('0');
    wait_for_address(&browser, "size=200x200&json");
    browser.press('q');
    assert_eq!(
        modes(&summary(&browser)),
        ["naive", "compensated", "accumulator", "frame-stamp", "interpolated", "fixed"]
    );
}

#[test]
fn escape_leaves_a_reloaded_blind_test_and_then_does_nothing() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("blind=interpolated,fixed&jitter=4.2&size=200x200&json&{TRACE}"));
    for _ in 0..3 {
        draw_frames(&browser, 3);
        browser.press(ESCAPE);
    }
    wait_for_address(&browser, "size=200x200&json");
    draw_frames(&browser, 3);
    browser.press('q');
    assert_eq!(summary(&browser)["blind"], Value::Null);
}

#[test]
fn a_typed_rate_may_have_a_decimal_comma_and_no_part_of_a_wrong_one_is_taken() {
    let browser = Browser::start(WITNESS);
    let screen = json!({"width": 390, "height": 360, "deviceScaleFactor": 1, "mobile": false});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    browser.open(&format!("json&{TRACE}"));
    draw_frames(&browser, 3);
    browser.press(TAB);
    for typed in ["59,94", "30x"] {
        draw_frames(&browser, 5);
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let on_tick_rate = json!({"type": kind, "x": 140, "y": 83, "button": "left", "clickCount": 1});
            browser.devtools("Input.dispatchMouseEvent", on_tick_rate);
        }
        for key in typed.chars().chain([ENTER]) {
            draw_frames(&browser, 3);
            browser.press(key);
        }
    }
    draw_frames(&browser, 5);
    browser.press('q');
    assert_eq!(summary(&browser)["display"]["tick_hz"], 59.94);
}
