//! The page on a phone: no key is pressed here.

use serde_json::{Value, json};

use crate::browser::Browser;

const WIDTH: u32 = 390;
const HEIGHT: u32 = 720;
/// Keeps each command that the program logs.
const WITNESS: &str = r"
    window.commands = [];
    console.log = (line) => line.startsWith('command: ') && commands.push(line.slice(9));
    window.frames_drawn = 0;
    const count = () => { frames_drawn++; requestAnimationFrame(count); };
    requestAnimationFrame(count);";
const LOG: &str = "log=framestamp::demo::window=debug";

struct Phone(Browser);

impl Phone {
    fn open(query: &str) -> Self {
        let browser = Browser::start(WITNESS);
        let screen = json!({"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": true});
        browser.devtools("Emulation.setDeviceMetricsOverride", screen);
        browser.devtools("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        browser.open(&format!("{query}&{LOG}"));
        browser.wait_until(&format!("document.querySelector('canvas')?.width == {WIDTH}"));
        let phone = Self(browser);
        phone.wait_for_frames(20);
        phone
    }

    fn wait_for_frames(&self, count: u32) {
        self.0.wait_until(&format!("frames_drawn >= {} + {count}", self.0.evaluate("frames_drawn")));
    }

    /// For long enough to judge a round of the blind test.
    fn look(&self) {
        self.0.wait_until(&format!("performance.now() > {} + 500", self.0.evaluate("performance.now()")));
        self.wait_for_frames(2);
    }

    fn touch(&self, kind: &str, points: &[[u32; 2]]) {
        let points: Vec<_> = points.iter().map(|[x, y]| json!({"x": x, "y": y})).collect();
        self.0.devtools("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
    }

    /// Returns the command that the tap gave.
    fn tap(&self, point: [u32; 2]) -> Value {
        self.touch("touchStart", &[point]);
        self.touch("touchEnd", &[]);
        self.0.wait_until("commands.length > 0");
        self.wait_for_frames(3);
        self.0.evaluate("commands.splice(0).join()")
    }

    /// One of the four along the bottom, from 0.
    fn tap_button(&self, button: u32) -> Value {
        self.tap([WIDTH * (2 * button + 1) / 8, HEIGHT - 25])
    }

    fn swipe(&self, from: [u32; 2], to: [u32; 2]) {
        self.touch("touchStart", &[from]);
        for tenths in 1..=10 {
            self.touch("touchMove", &[[0, 1].map(|axis| (from[axis] * (10 - tenths) + to[axis] * tenths) / 10)]);
        }
        self.touch("touchEnd", &[]);
    }

    fn wait_for_address(&self, start: &str) {
        self.0.wait_until(&format!("location.search.startsWith('?{start}')"));
    }

    /// By the buttons Help and Quit.
    fn quit(&self) {
        assert_eq!(self.tap_button(3), "Panel(Help)");
        self.wait_for_frames(3);
        assert_eq!(self.tap([WIDTH - 70, 209]), "Quit");
    }
}

#[test]
fn the_tour_and_two_blind_tests_are_taken_by_touch() {
    let phone = Phone::open("json");
    for step in ["drift", "judder", "144-hz", "load", "lag"] {
        for stop in [format!("tour={step}&"), format!("tour={step}-cure&")] {
            assert_eq!(phone.tap_button(0), "Next");
            phone.wait_for_address(&stop);
        }
    }
    assert_eq!(phone.tap([20, 400]), "Steer([-1, 0])");
    phone.tap_button(0);
    phone.wait_for_address("tour=end&");

    for _ in 0..2 {
        assert_eq!(phone.tap_button(0), "Next");
        phone.wait_for_address("blind=interpolated,fixed&jitter=");
        for place in [0, 1].repeat(5) {
            phone.look();
            assert_eq!(phone.tap([20, 200 + 300 * place]), format!("Pick({place})"));
        }
        assert_eq!(phone.tap([20, 200]), "Steer([-1, 0])", "the test is over");
    }
    assert_eq!(phone.tap_button(3), "Leave");
    phone.wait_for_address("json&");
    phone.quit();
    phone.0.wait_until("message.textContent.startsWith('{')");
    let summary: Value = serde_json::from_str(&phone.0.message()).unwrap();
    assert_eq!(summary["blind"]["rounds"], 10);
    assert_eq!(phone.0.errors(), Vec::<Value>::new());
}

#[test]
fn a_tap_brings_back_the_buttons_that_the_address_hid() {
    let phone = Phone::open("no-hud");
    assert_eq!(phone.tap([200, 300]), "Overlay");
    phone.wait_for_address("mode=naive,compensated,");
    assert_eq!(phone.tap_button(3), "Panel(Help)");
}

#[test]
fn the_address_follows_the_lanes_and_the_end_screen_scrolls() {
    let phone = Phone::open("jitter=2");
    assert_eq!(phone.tap_button(1), "AllLanes");
    phone.wait_for_address("mode=naive,compensated,locked,");
    assert!(phone.0.evaluate("location.search").as_str().unwrap().ends_with(&format!("fixed,ahead&jitter=2&{LOG}")));
    phone.wait_for_frames(60);
    phone.quit();

    let browser = &phone.0;
    browser.wait_until("verdict.offsetHeight > 0 && table.textContent.includes('smoothed')");
    assert_eq!(browser.evaluate("end.scrollWidth"), WIDTH, "the words must wrap");
    // Lower than any result, so that there is something to scroll.
    let screen = json!({"width": WIDTH, "height": 300, "deviceScaleFactor": 1, "mobile": true});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    browser.wait_until("innerHeight == 300");
    phone.swipe([200, 250], [200, 50]);
    browser.wait_until("end.scrollTop > 0");
}
