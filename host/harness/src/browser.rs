//! A real browser with software GL, driven by WebDriver's commands. It is Chromium, or with
//! `BROWSER=firefox` that.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Display, PATIENCE, Picture, eventually};

pub struct Browser {
    process: Child,
    port: u16,
    link: Link,
    _profile: TempDir,
}

enum Link {
    /// The session's id.
    Chromedriver(String),
    /// Firefox speaks the same commands itself. Without a display it has no GL.
    Marionette(BufReader<TcpStream>, #[expect(dead_code, reason = "it is kept open")] Display),
}

impl Browser {
    pub fn is_firefox() -> bool {
        std::env::var("BROWSER").is_ok_and(|name| name.contains("firefox"))
    }

    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let start = |command: &mut Command| {
            command.env("HOME", profile.path()).stdout(Stdio::null()).stderr(Stdio::null());
            let process =
                command.process_group(0).spawn().expect("a browser; see docs/contributing.md");
            eventually("a browser", || TcpStream::connect(("127.0.0.1", port)).is_ok());
            process
        };
        let timeouts = json!({ "script": PATIENCE.as_millis() as u64 });
        if Self::is_firefox() {
            let (display, mut firefox) = (Display::start(), Command::new("firefox-esr"));
            let settings = format!(
                "user_pref('marionette.port', {port}); user_pref('webgl.force-enabled', true);"
            );
            std::fs::write(profile.path().join("user.js"), settings).unwrap();
            firefox.args(["--marionette", "--no-remote", "--profile"]).arg(profile.path());
            let process = start(firefox.env("DISPLAY", &display.name));
            let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
            read_packet(&mut stream);
            let link = Link::Marionette(stream, display);
            let mut browser = Self { process, port, link, _profile: profile };
            browser.send("", "NewSession", json!({ "timeouts": timeouts }));
            return browser;
        }
        let process = start(Command::new("chromedriver").arg(format!("--port={port}")));
        let mut flags = vec![
            "--headless",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-quic",
            "--disable-component-update",
            "--disable-dev-shm-usage",
        ];
        // Chromium's sandbox refuses to run as root.
        flags.extend((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let wishes = json!({ "timeouts": timeouts, "goog:chromeOptions": { "args": flags } });
        let session =
            http(port, "POST", "/session", &json!({ "capabilities": { "alwaysMatch": wishes } }));
        let link = Link::Chromedriver(session["sessionId"].as_str().expect("a session").to_owned());
        Self { process, port, link, _profile: profile }
    }

    /// A command, by its path over HTTP and its name to Firefox.
    #[track_caller]
    fn send(&mut self, path: &str, name: &str, body: Value) -> Value {
        match &mut self.link {
            Link::Chromedriver(session) => {
                let method = if body.is_null() { "GET" } else { "POST" };
                http(self.port, method, &format!("/session/{session}/{path}"), &body)
            }
            Link::Marionette(stream, _) => {
                let body = if body.is_null() { json!({ "full": false }) } else { body };
                let packet = json!([0, 1, format!("WebDriver:{name}"), body]).to_string();
                write!(stream.get_mut(), "{}:{packet}", packet.len()).unwrap();
                let mut reply = read_packet(stream);
                assert!(reply[2].is_null(), "{}", reply[2]["message"]);
                reply[3].get_mut("value").map(Value::take).unwrap_or_default()
            }
        }
    }

    pub fn open(&mut self, url: &str) {
        self.send("url", "Navigate", json!({ "url": url }));
    }

    /// Opens a game, and waits for its first frame.
    #[track_caller]
    pub fn play(&mut self, url: &str) {
        self.open(url);
        self.run("await hotshot.ready");
    }

    /// Goes into the page's first frame.
    pub fn enter_frame(&mut self) {
        self.send("frame", "SwitchToFrame", json!({ "id": 0 }));
    }

    /// Gives the page this size, once it is open.
    pub fn resize(&mut self, size: [i64; 2]) {
        let rim = self.run("return [outerWidth - innerWidth, outerHeight - innerHeight]");
        let [width, height] = [0, 1].map(|axis| size[axis] + rim[axis].as_i64().unwrap());
        self.send("window/rect", "SetWindowRect", json!({ "width": width, "height": height }));
    }

    /// Runs the body of an async function, in which `bytes` makes a `Uint8Array` of a list.
    #[track_caller]
    pub fn run(&mut self, body: &str) -> Value {
        let script = "return window.eval(arguments[0])
            .then(it => JSON.stringify({ ok: it }), it => JSON.stringify({ threw: `${it}` }))";
        let body = format!("(async (bytes) => {{ {body} }})(list => new Uint8Array(list))");
        let text =
            self.send("execute/sync", "ExecuteScript", json!({ "script": script, "args": [body] }));
        let mut outcome: Value = serde_json::from_str(text.as_str().unwrap()).unwrap();
        assert!(outcome["threw"].is_null(), "the script threw {}", outcome["threw"]);
        outcome["ok"].take()
    }

    /// Waits until an expression is true, in which `stats` is the game's and `text` is the page's.
    #[track_caller]
    pub fn until(&mut self, expression: &str) {
        let outcome = self.run(&format!(
            "for (const end = Date.now() + {}; ; await new Promise(it => setTimeout(it, 10))) {{
                const [stats, text] = [hotshot.stats?.(), document.body.innerText];
                if ({expression}) return null;
                if (Date.now() > end) return [stats, text];
            }}",
            PATIENCE.as_millis() / 2
        ));
        assert!(outcome.is_null(), "it never happened: {expression}; there is {outcome}");
    }

    /// Lets the game run this many ticks.
    pub fn wait_ticks(&mut self, ticks: u64) {
        let tick = self.run("return hotshot.stats().tick");
        self.until(&format!("Math.abs(stats.tick - {tick}) >= {ticks}"));
    }

    /// Presses a key, or lets it go. Special keys have WebDriver's characters.
    pub fn key(&mut self, key: char, is_down: bool) {
        let step = json!({ "type": if is_down { "keyDown" } else { "keyUp" }, "value": key });
        self.act(json!({ "type": "key", "id": "keys", "actions": [step] }));
    }

    pub fn press(&mut self, key: char) {
        [true, false].into_iter().for_each(|is_down| self.key(key, is_down));
        self.wait_ticks(3);
    }

    /// Puts a finger on a pixel for this many milliseconds.
    pub fn touch(&mut self, [x, y]: [i64; 2], millis: u64) {
        let steps = json!([
            { "type": "pointerMove", "x": x, "y": y }, { "type": "pointerDown", "button": 0 },
            { "type": "pause", "duration": millis }, { "type": "pointerUp", "button": 0 },
        ]);
        self.act(json!({ "type": "pointer", "id": "finger", "parameters": { "pointerType": "touch" }, "actions": steps }));
        self.wait_ticks(3);
    }

    fn act(&mut self, source: Value) {
        self.send("actions", "PerformActions", json!({ "actions": [source] }));
    }

    /// It is also kept in the build folder under this name, to be looked at.
    pub fn screenshot(&mut self, name: &str) -> Picture {
        let text = self.send("screenshot", "TakeScreenshot", Value::Null);
        let bytes = self.run(&format!("return [...atob({text})].map(it => it.charCodeAt(0))"));
        let file = crate::Scratch::target().with_file_name(format!("{name}.png"));
        std::fs::write(&file, serde_json::from_value::<Vec<u8>>(bytes).unwrap()).unwrap();
        Picture::read(&file)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        Command::new("kill")
            .args(["-KILL", "--", &format!("-{}", self.process.id())])
            .status()
            .ok();
        self.process.wait().ok();
    }
}

#[track_caller]
fn http(port: u16, method: &str, path: &str, body: &Value) -> Value {
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let head =
        format!("{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
    let mut stream = BufReader::new(stream);
    stream.by_ref().lines().find(|line| line.as_ref().unwrap().is_empty());
    let mut values = serde_json::Deserializer::from_reader(stream).into_iter::<Value>();
    let value = values.next().unwrap().unwrap()["value"].take();
    assert!(value.get("error").is_none(), "{}", value["message"]);
    value
}

/// Its length, a colon, and JSON.
fn read_packet(stream: &mut BufReader<TcpStream>) -> Value {
    let mut length = Vec::new();
    stream.read_until(b':', &mut length).unwrap();
    let length = String::from_utf8_lossy(&length).trim_end_matches(':').parse().unwrap();
    serde_json::from_reader(stream.take(length)).unwrap()
}
