//! Headless Chromium, driven by its debugging protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";

pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Chromium {
    /// The program is `chromium`, or what `CHROMIUM` names.
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        // It refuses to start as root with its sandbox.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut child = Command::new("sh")
            // The protocol is on descriptors 3 and 4.
            .args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"])
            .args(FLAGS.split_whitespace().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut replies =
            BufReader::new(child.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            replies.try_for_each(|reply| sender.send(serde_json::from_slice(&reply).unwrap()))
        });
        let mut browser = Self {
            child,
            messages,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Network", "Log", "Runtime"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        _ = write!(self.child.stdin.as_ref().unwrap(), "{request}\0");
        loop {
            let mut message = self.next();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn next(&self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(120));
        message.expect("Chromium does not answer; is it installed?")
    }

    pub fn load(&mut self, file: &Path, width: u32) {
        self.visit(&format!("file://{}", file.display()), width);
    }

    pub fn visit(&mut self, address: &str, width: u32) {
        let screen =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.events.clear();
        self.call("Page.navigate", json!({ "url": address }));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            self.events.push(self.next());
        }
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let mut reply =
            self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true }));
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// With the mouse, so that it misses whatever is hidden or covered.
    pub fn click(&mut self, selector: &str) {
        let place = self.evaluate(&format!(
            "{{ const element = document.querySelector({});
                element.scrollIntoView({{ block: 'center', inline: 'end' }});
                const box = element.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses a key such as `Enter` or `ArrowDown`.
    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key, "text": text }));
        }
    }

    /// Presses the mouse at the first of these shares of an element's width, and lets go at the last.
    pub fn drag(&mut self, selector: &str, shares: &[f64]) {
        let element = format!("document.querySelector({})", json!(selector));
        let place = self.evaluate(&format!("{element}.getBoundingClientRect().toJSON()"));
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|it| place[it].as_f64().unwrap());
        let moves = shares.iter().map(|share| ("mouseMoved", share));
        let (first, last) =
            (("mousePressed", &shares[0]), ("mouseReleased", &shares[shares.len() - 1]));
        for (kind, share) in [first].into_iter().chain(moves).chain([last]) {
            let (x, y) = (x + width * share, y + height / 2.0);
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    pub fn wait_until(&mut self, condition: &str) {
        let started = std::time::Instant::now();
        while self.evaluate(condition) != true {
            let is_late = started.elapsed() > Duration::from_secs(60);
            assert!(!is_late, "{condition}: {}", self.evaluate("document.body.innerText"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn prefer(&mut self, scheme: &str) {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        self.call("Emulation.setEmulatedMedia", features);
    }

    /// Since the last load: all that reached the console, and every request but for the page itself.
    pub fn complaints(&mut self) -> Vec<Value> {
        let page = self.evaluate("location.href.split('#')[0]");
        let is_complaint = |event: &&Value| match event["method"].as_str() {
            Some("Network.requestWillBeSent") => event["params"]["request"]["url"] != page,
            Some("Log.entryAdded" | "Runtime.consoleAPICalled" | "Runtime.exceptionThrown") => true,
            _ => false,
        };
        self.events.iter().filter(is_complaint).cloned().collect()
    }
}

impl Drop for Chromium {
    /// Waiting closes the pipe, on which it quits along with its helpers.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
