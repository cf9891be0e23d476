//! The web build in headless Chromium. `scripts/check-web` builds it and runs this.

mod browser;

use framestamp::demo::map::Image;
use serde_json::Value;

use browser::Browser;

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

fn draw_frames(browser: &Browser, count: u64) {
    let drawn = browser.evaluate("stamps.length").as_u64().unwrap();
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
    browser.open(&format!("mode=fixed&speed=20&no-hud=1&json&utm_source=mail&{TRACE}"));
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
fn what_keeps_it_from_running_is_said_on_the_page() {
    let browser = Browser::start("HTMLCanvasElement.prototype.getContext = () => null;");
    for (query, words) in
        [("mode=fast", "interpolated"), ("record=run.csv", "--record"), ("", "neither WebGPU nor WebGL2")]
    {
        browser.open(query);
        browser.wait_until("message.textContent.startsWith('error')");
        assert!(browser.message().contains(words), "{}", browser.message());
    }
}
