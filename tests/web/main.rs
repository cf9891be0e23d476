//! The web build in headless Chromium. `scripts/check-web` builds it and runs this.

mod browser;
mod failures;
mod settings;
mod snippets;
mod touch;

use framestamp::demo::map::Image;
use framestamp::demo::window::WARM_UP_FRAMES;
use serde_json::{Value, json};

use browser::{Browser, SOFTWARE_GPU};

/// Notes the argument of each animation frame, and each stamp that the program logs beside the frame it came in.
const WITNESS: &str = r"
    window.refreshes = [];
    window.stamps = [];
    const note = (time) => { refreshes.push(time); requestAnimationFrame(note); };
    requestAnimationFrame(note);
    const log = console.log;
    console.log = (line) => {
        const stamp = /^Refresh .*?(\d+)/.exec(line);
        stamp ? stamps.push([stamp[1] / 1e6, refreshes.at(-1)]) : log(line);
    };";
const TRACE: &str = "log=framestamp::stamps=trace";

fn summary(browser: &Browser) -> Value {
    browser.wait_until("message.textContent.startsWith('{')");
    serde_json::from_str(&browser.message()).unwrap()
}

fn modes(summary: &Value) -> Vec<&String> {
    summary["modes"].as_object().unwrap().keys().collect()
}

/// Waits for `count` more frames of the run itself, whose clocks start after the warm-up.
fn draw_frames(browser: &Browser, count: u64) {
    let drawn = browser.evaluate("stamps.length").as_u64().unwrap().max(WARM_UP_FRAMES.into());
    browser.wait_until(&format!("stamps.length >= {}", drawn + count));
}

/// How many pixels to the left the picture has moved, judged by its left third, which the walker stays out of.
fn scrolled(before: &Image, after: &Image) -> u32 {
    let [whole_width, height] = before.size();
    let width = whole_width / 3;
    let difference = |shift: &u32| -> u64 {
        let pixels = (0..height).step_by(4).flat_map(|y| (0..width).map(move |x| (x, y)));
        pixels.map(|(x, y)| u64::from(before[[x + shift, y]][1].abs_diff(after[[x, y]][1]))).sum()
    };
    let best = (0..width).min_by_key(difference).unwrap();
    assert!(difference(&best) * 4 < difference(&(best + 21)), "the pictures are blank or unrelated");
    best
}

#[test]
fn the_stamps_are_those_of_the_animation_frames() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=64x64&no-hud&json&{TRACE}"));
    draw_frames(&browser, 200);
    browser.press('q');
    let summary = summary(&browser);
    assert_eq!(summary["display"]["source"], "browser");

    let refreshes: Vec<f64> = serde_json::from_value(browser.evaluate("refreshes")).unwrap();
    let stamps: Vec<[f64; 2]> = serde_json::from_value(browser.evaluate("stamps")).unwrap();
    let is_same = |a: f64, b: f64| (a - b).abs() < 1e-6;
    let first = refreshes.iter().position(|&time| is_same(time, stamps[0][0])).expect("no such animation frame");
    for (index, &[stamp, delivered_in]) in stamps.iter().enumerate() {
        assert!(is_same(stamp, refreshes[first + index]), "stamp {index} is not its animation frame's");
        assert!(is_same(stamp, delivered_in), "stamp {index} came a frame late");
    }
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn it_scrolls_and_obeys_the_url_and_the_keys() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("mode=fixed&speed=20&no-hud=1&json&{TRACE}"));
    draw_frames(&browser, 10);
    let before = browser.screenshot();
    browser.wait_until(&format!("performance.now() > {} + 1000", browser.evaluate("performance.now()")));
    draw_frames(&browser, 5);
    assert!(scrolled(&before, &browser.screenshot()) >= 5);

    browser.press(' ');
    draw_frames(&browser, 10);
    let paused = browser.screenshot();
    draw_frames(&browser, 20);
    assert_eq!(scrolled(&paused, &browser.screenshot()), 0);

    browser.press(' ');
    browser.press('1');
    browser.press('h');
    draw_frames(&browser, 10);
    browser.press('q');
    assert_eq!(modes(&summary(&browser)), ["naive", "fixed"]);
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn a_hidden_tab_is_a_stall() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=64x64&no-hud&json&{TRACE}"));
    draw_frames(&browser, 10);
    browser.while_hidden(|| std::thread::sleep(std::time::Duration::from_secs(3)));
    draw_frames(&browser, 10);
    browser.press('q');
    let summary = summary(&browser);
    assert!(summary["display"]["stalls"].as_u64() >= Some(1));
    assert!(summary["modes"]["fixed"]["dropped_ms"].as_f64() > Some(2000.0), "{summary}");
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn a_run_that_ends_in_another_tab_gives_its_result_on_return() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=64x64&no-hud&json&seconds=8&{TRACE}"));
    draw_frames(&browser, 3);
    browser.while_in_another_tab(|| std::thread::sleep(std::time::Duration::from_secs(8)));
    assert!(summary(&browser)["display"]["frames"].as_u64() >= Some(2));
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn a_run_that_opens_in_a_background_tab_starts_when_it_is_seen() {
    let browser = Browser::start(WITNESS);
    browser.while_in_another_tab(|| {
        browser.open("size=64x64&no-hud&json&seconds=3");
        browser.wait_until("document.querySelector('canvas') != null");
        std::thread::sleep(std::time::Duration::from_secs(8));
        assert_eq!(browser.evaluate("[document.hidden, refreshes.length, message.textContent]"), json!([true, 0, ""]));
    });
    let display = &summary(&browser)["display"];
    assert!(display["frames"].as_u64() >= Some(2), "{display}");
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn at_a_pixel_ratio_of_2_it_draws_in_the_screens_pixels() {
    let browser = Browser::with_flags(&format!("{SOFTWARE_GPU} --force-device-scale-factor=2"), WITNESS);
    browser.open(&format!("mode=fixed&speed=0&zoom=1&no-hud&{TRACE}"));
    draw_frames(&browser, 5);
    let size = browser.evaluate("(({width, height}) => [width, height])(document.querySelector('canvas'))");
    assert_eq!(size, browser.evaluate("[2 * innerWidth, 2 * innerHeight]"));
    // A picture of half the resolution would be blurred or doubled, and the art is neither.
    let picture = browser.screenshot();
    assert_eq!(json!(picture.size()), size);
    let edges = |first: u32| {
        let columns = (first..picture.size()[0] - 1).step_by(2);
        let places = columns.flat_map(|x| (0..picture.size()[1]).map(move |y| (x, y)));
        places.filter(|&(x, y)| picture[[x, y]][1].abs_diff(picture[[x + 1, y]][1]) > 30).count()
    };
    assert!(edges(0) > 500 && edges(1) > 500, "{} and {} edges", edges(0), edges(1));
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn shortcuts_are_left_to_the_browser_and_unknown_parameters_get_a_note() {
    const CONTROL: char = '\u{e009}';
    let browser = Browser::start(WITNESS);
    browser.open(&format!("mode=fixed&size=64x64&no-hud&json&ref=hn&{TRACE}&<i>x"));
    draw_frames(&browser, 5);
    assert!(browser.evaluate("document.getElementById('note').textContent").as_str().unwrap().contains("ref, <i>x"));
    let note_ends = "document.getElementById('note').getBoundingClientRect().bottom";
    assert_eq!(
        browser.evaluate(&format!("{note_ends} <= document.querySelector('canvas').getBoundingClientRect().top")),
        true
    );
    for key in ['c', '2'] {
        browser.press_together(&[CONTROL, key]);
    }
    draw_frames(&browser, 5);
    browser.press('q');
    assert_eq!(modes(&summary(&browser)), ["fixed"]);
}
