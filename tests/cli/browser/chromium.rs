//! Drives the Chromium on the PATH through its DevTools protocol, over pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::Scratch;

pub struct Tab {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
}

impl Tab {
    /// Opens `report.html` in a window of this width.
    pub fn open(scratch: &Scratch, width: u32) -> Self {
        let found = Command::new("chromium").arg("--version").output();
        assert!(found.is_ok(), "install Chromium: apt-get install chromium");
        // Chromium reads the protocol from descriptor 3, and writes it to 4.
        let mut browser = Command::new("sh")
            .args(["-c", "exec timeout 300 chromium \"$@\" 3<&0 4>&1 >/dev/null 2>&1", "sh"])
            .args(["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe"])
            .args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.path("profile").display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut tab = Self { browser, replies, session: Value::Null, sent: 0 };
        let target = tab.call("Target.createTarget", &json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        tab.session = tab.call("Target.attachToTarget", &attach)["sessionId"].take();
        tab.call("Page.enable", &json!({}));
        tab.call("Runtime.enable", &json!({}));
        tab.resize(width);
        tab.visit(&format!("file://{}", scratch.path("report.html").display()));
        tab
    }

    /// Loads an address afresh, as someone does to whom it was sent.
    pub fn visit(&mut self, address: &str) {
        for url in ["about:blank", address] {
            self.send("Page.navigate", &json!({"url": url}));
            self.wait_for(|message| message["method"] == "Page.loadEventFired");
        }
    }

    /// The same for this page, with `settings` after its `#`.
    pub fn visit_part(&mut self, settings: &str) {
        let page = self.eval("location.href.split('#')[0]");
        self.visit(&format!("{}#{settings}", page.as_str().unwrap()));
    }

    /// Whether the middle of the first element of `selector` is on the screen, with nothing over it.
    pub fn is_in_view(&mut self, selector: &str) -> bool {
        self.eval(&format!(
            "{{ const one = {}[0]; const box = one.getBoundingClientRect();
            one.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)) }}",
            all(selector)
        )) == true
    }

    /// What the clipboard holds, as it is pasted into the filter.
    pub fn pasted(&mut self) -> Value {
        self.eval("words.focus(); words.select()");
        self.call("Input.dispatchKeyEvent", &json!({"type": "keyDown", "commands": ["paste"]}));
        self.eval("words.value")
    }

    pub fn reload(&mut self) {
        self.send("Page.reload", &json!({}));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    pub fn back(&mut self) {
        self.eval("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })");
    }

    pub fn resize(&mut self, width: u32) {
        let window =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", &window);
        self.eval("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    }

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let asked = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", &asked);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// The text of each element that `selector` finds, joined by " | ".
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let script = format!("{}.map((one) => one.innerText).join(' | ')", all(selector));
        self.eval(&script).as_str().unwrap().to_owned()
    }

    /// Clicks with the mouse on the first element of `selector` that holds `text`.
    #[track_caller]
    pub fn click(&mut self, selector: &str, text: &str) {
        let at = self.eval(&format!(
            "{{ const one = {}.find((one) => one.innerText.includes({}));
            one.scrollIntoView({{block: 'center', inline: 'center'}});
            const box = one.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}",
            all(selector),
            json!(text)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", &event);
        }
    }

    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", &json!({"type": kind, "key": key, "text": text}));
        }
    }

    /// Types over what the filter holds.
    pub fn filter(&mut self, text: &str) {
        self.eval("words.focus(); words.select()");
        self.call("Input.insertText", &json!({"text": text}));
    }

    fn call(&mut self, method: &str, params: &Value) -> Value {
        let id = self.send(method, params);
        let mut reply = self.wait_for(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    fn send(&mut self, method: &str, params: &Value) -> u64 {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.browser.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        self.sent
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        for bytes in (&mut self.replies).split(0) {
            let message: Value = serde_json::from_slice(&bytes.unwrap()).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "the page threw: {message}");
            if is_wanted(&message) {
                return message;
            }
        }
        panic!("Chromium ended early");
    }
}

impl Drop for Tab {
    /// Chromium ends when its pipe is closed, which `wait` does.
    fn drop(&mut self) {
        let _ = self.browser.wait();
    }
}

fn all(selector: &str) -> String {
    format!("[...document.querySelectorAll({})]", json!(selector))
}
