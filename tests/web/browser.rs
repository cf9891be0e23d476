//! Headless Chromium, driven through ChromeDriver, on pages served from `dist/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use framestamp::demo::map::Image;
use serde_json::{Value, json};

/// Drawing in software on a busy machine is slow, so this is only there to end a hang.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Browser {
    driver: Child,
    driver_port: u16,
    /// The path of the WebDriver session, once there is one.
    session: String,
    site_port: u16,
}

impl Browser {
    /// Runs `script` in each page before the page's own.
    pub fn start(script: &str) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("chromedriver must be on the PATH");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
        let driver_port = lines.find_map(port).expect("chromedriver did not start");
        thread::spawn(|| lines.count());
        let mut browser = Self { driver, driver_port, session: "/session".into(), site_port: serve() };

        let flags = "--headless --window-size=600,400 --use-angle=swiftshader --enable-unsafe-swiftshader \
            --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        let mut flags: Vec<_> = flags.split_whitespace().collect();
        // Chromium does not start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}});
        let session = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
        browser
    }

    pub fn open(&self, query: &str) {
        self.post("/url", json!({"url": format!("http://127.0.0.1:{}/index.html?{query}", self.site_port)}));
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
        let actions = ["keyDown", "keyUp"].map(|action| json!({"type": action, "value": key}));
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}));
    }

    pub fn while_hidden(&self, wait: impl FnOnce()) {
        self.post("/window/minimize", json!({}));
        self.wait_until("document.hidden");
        wait();
        self.post("/window/rect", json!({"width": 600, "height": 400}));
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

    fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": parameters}))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.request("POST", path, &body.to_string()).unwrap()["value"].take();
        assert!(reply.get("error").is_none(), "{path}: {reply}");
        reply
    }

    fn request(&self, method: &str, path: &str, body: &str) -> io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.driver_port))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let head = format!("{method} {}{path} HTTP/1.1\r\nHost: localhost\r\n", self.session);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        let mut reply = BufReader::new(stream);
        let length = |line: &String| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok();
        let length = read_head(&mut reply).iter().find_map(length).unwrap_or(0);
        Ok(serde_json::from_reader(reply.take(length))?)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session is what closes Chromium.
        let _ = self.request("DELETE", "", "");
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

fn read_head(stream: impl BufRead) -> Vec<String> {
    stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

/// Serves the three files of the site until the tests end, and returns the port.
fn serve() -> u16 {
    let files =
        [("index.html", "text/html"), ("framestamp.js", "text/javascript"), ("framestamp_bg.wasm", "application/wasm")];
    let respond = move |mut stream: TcpStream| {
        let head = read_head(BufReader::new(&stream));
        let asked = head.first().and_then(|line| line.split(['/', '?', ' ']).nth(2));
        let Some((name, kind)) = files.into_iter().find(|&(name, _)| Some(name) == asked) else { return Ok(()) };
        let body =
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("dist").join(name)).expect("run scripts/build-web");
        write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n", body.len())?;
        stream.write_all(&body)
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for stream in listener.incoming().map_while(Result::ok) {
            thread::spawn(move || respond(stream));
        }
    });
    port
}
