//! Headless Chromium, driven through ChromeDriver, on pages served from `dist/`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use framestamp::demo::map::Image;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// Drawing in software on a busy machine is slow, so this is only there to end a hang.
const PATIENCE: Duration = Duration::from_secs(120);
pub const SOFTWARE_GPU: &str = "--use-angle=swiftshader --enable-unsafe-swiftshader";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    /// The address of the WebDriver session, once there is one.
    session: String,
    site_port: u16,
}

impl Browser {
    /// Runs `script` in each page before the page's own.
    pub fn start(script: &str) -> Self {
        Self::with_flags(SOFTWARE_GPU, script)
    }

    pub fn with_flags(more_flags: &str, script: &str) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver must be on the PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
        let driver_port: u16 = lines.find_map(port).expect("chromedriver did not start");
        thread::spawn(|| lines.count());
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.timeout_global(Some(PATIENCE)).build().into();
        let session = format!("http://127.0.0.1:{driver_port}/session");
        let mut browser = Self { driver, agent, session, site_port: serve() };

        let flags = "--headless --window-size=600,400 \
            --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let mut flags: Vec<_> = flags.split_whitespace().chain(more_flags.split_whitespace()).collect();
        // Chromium does not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
        browser
    }

    pub fn open(&self, query: &str) {
        self.post("/url", json!({"url": format!("http://127.0.0.1:{}/index.html?{query}", self.site_port)}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// Clicks on the page's own text, as opposed to the canvas.
    pub fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    pub fn clipboard(&self) -> String {
        self.post("/permissions", json!({"descriptor": {"name": "clipboard-read"}, "state": "granted"}));
        self.evaluate("navigator.clipboard.readText()").as_str().unwrap().into()
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    pub fn wait_until(&self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}\n{}\n{:?}", self.message(), self.errors());
            thread::sleep(Duration::from_millis(100));
        }
    }

    /// The text that covers the page, if any.
    pub fn message(&self) -> String {
        self.evaluate("message.textContent").as_str().unwrap().into()
    }

    pub fn press(&self, key: char) {
        self.press_together(&[key]);
    }

    pub fn press_together(&self, keys: &[char]) {
        let downs = keys.iter().map(|key| json!({"type": "keyDown", "value": key}));
        let ups = keys.iter().rev().map(|key| json!({"type": "keyUp", "value": key}));
        let actions: Vec<_> = downs.chain(ups).collect();
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}));
    }

    pub fn while_hidden(&self, wait: impl FnOnce()) {
        self.post("/window/minimize", json!({}));
        self.wait_until("document.hidden");
        wait();
        self.post("/window/rect", json!({"width": 600, "height": 400}));
    }

    pub fn while_in_another_tab(&self, wait: impl FnOnce()) {
        let ours = self.devtools("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
        self.devtools("Target.createTarget", json!({"url": "about:blank"}));
        self.wait_until("document.hidden");
        wait();
        self.devtools("Target.activateTarget", json!({"targetId": ours}));
    }

    pub fn screenshot(&self) -> Image {
        let reply = self.devtools("Page.captureScreenshot", json!({}));
        Image::decode(&BASE64_STANDARD.decode(reply["data"].as_str().unwrap()).unwrap()).unwrap()
    }

    /// The console's errors since the last call.
    pub fn errors(&self) -> Vec<Value> {
        let log = self.post("/se/log", json!({"type": "browser"}));
        log.as_array().unwrap().iter().filter(|entry| entry["level"] == "SEVERE").cloned().collect()
    }

    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session)).content_type("application/json");
        let text = request.send(body.to_string()).unwrap().body_mut().read_to_string().unwrap();
        let reply = serde_json::from_str::<Value>(&text).unwrap()["value"].take();
        assert!(reply.get("error").is_none(), "{path}: {reply}");
        reply
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session is what closes Chromium.
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

/// Serves the site until the tests end, and returns the port.
fn serve() -> u16 {
    let site = Path::new(env!("CARGO_MANIFEST_DIR")).join("dist");
    assert!(site.is_dir(), "run scripts/build-web");
    let server = Server::http("127.0.0.1:0").unwrap();
    let port = server.server_addr().to_ip().unwrap().port();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let name = request.url().split(['/', '?']).nth(1).unwrap_or_default();
            let Ok(file) = fs::File::open(site.join(name)) else { continue };
            let kind = match name.rsplit('.').next() {
                Some("js") => "text/javascript",
                Some("css") => "text/css",
                Some("wasm") => "application/wasm",
                _ => "text/html",
            };
            let kind = Header::from_bytes("Content-Type", kind).unwrap();
            // The browser may have left for another page.
            let _ = request.respond(Response::from_file(file).with_header(kind));
        }
    });
    port
}
