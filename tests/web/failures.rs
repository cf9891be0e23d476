//! What keeps the program from running is said on the page, with a way back.

use serde_json::json;

use crate::browser::Browser;
use crate::{TRACE, WITNESS, draw_frames};

/// Chromium's own switches, since a stubbed `getContext` fails at another moment than the real one.
const NO_WEBGL: &str = "--disable-gpu --disable-software-rasterizer";

#[test]
fn without_webgl_the_page_says_so_and_still_has_the_snippets() {
    let browser = Browser::with_flags(NO_WEBGL, WITNESS);
    let open = || browser.open("");
    for start in [&open as &dyn Fn(), &|| browser.reload(), &|| browser.while_in_another_tab(open)] {
        start();
        browser.wait_until("message.textContent != '' && refreshes.length > 30");
        browser.while_in_another_tab(|| {});
        assert!(browser.message().contains("neither WebGPU nor WebGL2"), "{}", browser.message());
        let errors = browser.errors();
        assert!(errors.iter().all(|error| error.to_string().contains("neither WebGPU nor WebGL2")), "{errors:?}");
    }
    assert_eq!(browser.evaluate("document.createElement('canvas').getContext('webgl2') == null"), true);
    browser.click("#end [data-action=library]");
    browser.wait_until("library.open");
}

#[test]
fn a_bad_address_is_explained_and_leads_back() {
    let browser = Browser::start("");
    for (query, words) in [("mode=fast", "interpolated"), ("record=run.csv", "--record")] {
        browser.open(query);
        browser.wait_until("message.textContent.startsWith('error')");
        assert!(browser.message().contains(words), "{}", browser.message());
    }
    browser.click("#end nav a");
    browser.wait_until("location.search == '' && document.querySelector('canvas')?.offsetHeight == innerHeight");
    assert_eq!(browser.message(), "");
}

#[test]
fn a_lost_context_and_a_failed_download_are_explained() {
    let browser = Browser::start(WITNESS);
    browser.open(&format!("size=64x64&{TRACE}"));
    draw_frames(&browser, 5);
    let context = "document.querySelector('canvas').getContext('webgl2')";
    browser.evaluate(&format!("{context}.getExtension('WEBGL_lose_context').loseContext()"));
    browser.wait_until("message.textContent != ''");
    browser.wait_until(&format!("refreshes.length > {} + 30", browser.evaluate("refreshes.length")));
    assert!(browser.message().contains("context was lost"), "{}", browser.message());

    browser.devtools("Network.enable", json!({}));
    browser.devtools("Network.setBlockedURLs", json!({"urls": ["*.wasm"]}));
    browser.open("");
    browser.wait_until("message.textContent.includes('could not be loaded')");
    assert!(browser.message().ends_with("Check the connection, and reload the page."), "{}", browser.message());
}
