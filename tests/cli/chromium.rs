//! Just enough of the DevTools protocol to drive one tab of headless Chromium, over pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Tab {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    /// Every event so far.
    events: Vec<Value>,
    _profile: TempDir,
}

impl Tab {
    pub fn new() -> Self {
        let profile = TempDir::new().unwrap();
        // Chromium listens on descriptor 3 and answers on 4.
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
            "sh",
            "--headless",
            "--remote-debugging-pipe",
        ]);
        command.args(["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
        command.args(["--disable-background-networking", "--disable-component-update"]);
        // Back must work where the page has to be loaded again.
        command.arg("--disable-features=BackForwardCache");
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // As root, Chromium will not start with its sandbox.
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut browser = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut tab =
            Self { browser, replies, session: None, events: Vec::new(), _profile: profile };
        let target = tab.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = tab.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        );
        tab.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            tab.call(&format!("{domain}.enable"), json!({}));
        }
        tab
    }

    fn next_message(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        bytes.pop().expect("Chromium has gone");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        self.events.extend(message.get("method").map(|_| message.clone()));
        message
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.browser.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        std::iter::repeat_with(|| self.next_message()).find(|message| message["id"] == 1).unwrap()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let reply = self.request(method, params);
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply["result"].clone()
    }

    pub fn open(&mut self, page: &Path) {
        self.load("Page.navigate", json!({"url": "about:blank"}));
        self.load("Page.navigate", json!({"url": format!("file://{}", page.display())}));
    }

    /// Runs a script that leaves the page, and waits until the one with this heading has loaded.
    pub fn leave(&mut self, script: &str, heading: &str) {
        self.eval(&format!("window.left = true; setTimeout(() => {{ {script} }})"));
        let arrived = format!(
            "document.readyState == 'complete' && !window.left && \
             document.querySelector('h1').textContent.startsWith({heading:?})"
        );
        // Between two pages there is nowhere to run a script, and that is an error.
        let mut has_arrived = || {
            thread::sleep(Duration::from_millis(20));
            let reply = self.request("Runtime.evaluate", json!({"expression": arrived}));
            reply["result"]["result"]["value"] == true
        };
        assert!((0..3000).any(|_| has_arrived()), "`{script}` does not lead to {heading}");
    }

    fn load(&mut self, method: &str, params: Value) {
        let seen = self.events.len();
        self.call(method, params);
        while !self.events[seen..].iter().any(|event| event["method"] == "Page.loadEventFired") {
            self.next_message();
        }
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let reply =
            self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}));
        assert!(reply.get("exceptionDetails").is_none(), "{script}: {reply}");
        reply["result"]["value"].clone()
    }

    /// Presses a key, by its name and Windows code, with `selector` in focus.
    pub fn press(&mut self, selector: &str, key: &str, code: u32) {
        self.eval(&format!("document.querySelector({selector:?}).focus()"));
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    /// Whatever reached the console, and every request for anything but a local page.
    pub fn complaints(&self) -> Vec<&Value> {
        let remote = |event: &Value| {
            event["params"]["request"]["url"]
                .as_str()
                .is_some_and(|url| !url.starts_with("file:") && !url.starts_with("data:"))
        };
        let logged = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"];
        self.events
            .iter()
            .filter(|event| remote(event) || logged.iter().any(|&method| event["method"] == method))
            .collect()
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        // It quits when its pipe closes.
        drop(self.browser.stdin.take());
        let _ = self.browser.wait();
    }
}
