//! Serves the site in `$REARVIEW_SITE` on this machine, and operates Chromium through ChromeDriver.
//!
//! The page's title names the screen that is open, which is how a test follows the game.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
    thread::sleep,
    time::Duration,
};

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::math::UVec2;
use image::RgbImage;
use serde_json::{Value, json};

use crate::{
    cli_fixture::CliFixture,
    subprocess::{KillOnDrop, wait_for},
};

/// A small window, since the browser draws without a GPU.
pub const SMALL_WINDOW: UVec2 = UVec2::new(400, 226);

pub fn site() -> PathBuf {
    env::var_os("REARVIEW_SITE").expect("REARVIEW_SITE, which scripts/test-web sets").into()
}

pub struct Chromium {
    /// The address of the WebDriver session.
    session: String,
    /// The address of the site, with no slash at its end.
    pub origin: String,
    /// Holds the logs and the downloads.
    pub cli: CliFixture,
    _servers: [KillOnDrop; 2],
}

/// Starts a server that chooses a free port, and prints it after `before_port`.
fn start_server(command: &mut Command, log: &Path, before_port: &str) -> (KillOnDrop, String) {
    let file = File::create(log).unwrap();
    let server = KillOnDrop::of(command.stdout(file.try_clone().unwrap()).stderr(file));
    let port = || {
        let text = fs::read_to_string(log).unwrap();
        let (_, rest) = text.split_once(before_port)?;
        Some(rest.split_once(|it: char| !it.is_ascii_digit())?.0.to_owned())
    };
    wait_for("a server to start", || port().is_some());
    (server, format!("http://127.0.0.1:{}", port().unwrap()))
}

#[track_caller]
fn post(address: &str, body: Value) -> Value {
    let response = minreq::post(address).with_body(body.to_string()).send().unwrap();
    let mut answer: Value = serde_json::from_slice(response.as_bytes()).unwrap();
    assert_eq!(response.status_code, 200, "{address}: {}", answer["value"]["message"]);
    answer["value"].take()
}

/// What WebDriver calls a key: a letter is itself.
fn key_value(key: &str) -> &str {
    match key {
        "Enter" => "\u{e006}",
        "Escape" => "\u{e00c}",
        "Up" => "\u{e013}",
        "Right" => "\u{e014}",
        "Down" => "\u{e015}",
        letter => letter,
    }
}

impl Chromium {
    pub fn new() -> Self {
        Self::with(&[], json!({}))
    }

    /// Starts with more command-line switches, and these preferences.
    pub fn with(switches: &[&str], mut preferences: Value) -> Self {
        let cli = CliFixture::new();
        let mut serve = Command::new("python3");
        serve.args(["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"]).current_dir(site());
        let (web_server, origin) = start_server(&mut serve, &cli.path("server.log"), " port ");
        let mut drive = Command::new("chromedriver");
        let log = cli.path("driver.log");
        let (driver, address) = start_server(drive.arg("--port=0"), &log, "successfully on port ");

        let mut args = vec![
            "--headless",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-component-update",
            "--autoplay-policy=document-user-activation-required",
        ];
        args.extend(switches);
        // Chromium refuses to start as root with its sandbox on.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|it| it.stdout == b"0\n");
        args.extend(is_root.then_some("--no-sandbox"));
        preferences["download.default_directory"] = json!(cli.path("downloads"));
        let capabilities = json!({
            "goog:chromeOptions": { "args": args, "prefs": preferences },
            "goog:loggingPrefs": { "browser": "WARNING" },
            "timeouts": { "script": 600_000 },
        });
        let body = json!({ "capabilities": { "alwaysMatch": capabilities } });
        let id = post(&format!("{address}/session"), body)["sessionId"].take();
        let session = format!("{address}/session/{}", id.as_str().unwrap());
        let browser = Self { session, origin, cli, _servers: [web_server, driver] };
        browser.resize(SMALL_WINDOW);
        browser
    }

    #[track_caller]
    pub fn webdriver(&self, command: &str, body: Value) -> Value {
        post(&format!("{}/{command}", self.session), body)
    }

    /// Sends a command of the DevTools protocol.
    #[track_caller]
    pub fn devtools(&self, command: &str, params: Value) -> Value {
        self.webdriver("goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.devtools("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }

    /// Runs a script at the start of every page from now on.
    pub fn inject(&self, source: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    }

    /// Sets the size of the page, in CSS pixels.
    pub fn resize(&self, size: UVec2) {
        let metrics =
            json!({ "width": size.x, "height": size.y, "deviceScaleFactor": 0, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn go_to(&self, query: &str) {
        self.webdriver("url", json!({ "url": format!("{}/index.html{query}", self.origin) }));
    }

    /// Loads the page, and waits until the game shows this screen.
    #[track_caller]
    pub fn open(&self, query: &str, screen: &str) {
        self.go_to(query);
        self.wait_for_screen(screen);
    }

    /// The text on the page that covers the game, or an empty string once that is gone.
    pub fn cover_text(&self) -> String {
        self.evaluate("cover.hidden ? '' : cover.innerText").as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn wait_for_screen(&self, screen: &str) {
        wait_for(screen, || {
            let cover = self.cover_text();
            assert!(!cover.contains("stopped"), "{cover}");
            cover.is_empty() && self.evaluate("document.title") == format!("{screen} - Rearview")
        });
    }

    /// Waits for a result screen, and then for the end of the moment in which it ignores input.
    pub fn wait_for_result(&self, result: &str) {
        self.wait_for_screen(result);
        sleep(Duration::from_secs(1));
        self.wait_for_frames(3);
    }

    pub fn wait_for_frames(&self, count: u32) {
        self.evaluate(&format!(
            "(async () => {{ for (let i = 0; i < {count}; i++) await new Promise(requestAnimationFrame) }})()"
        ));
    }

    /// `event` is "keyDown" or "keyUp".
    pub fn key(&self, event: &str, key: &str) {
        let actions = json!([{ "type": event, "value": key_value(key) }]);
        self.webdriver(
            "actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    /// Taps space-separated keys, and waits for the screen that they lead to.
    #[track_caller]
    pub fn navigate(&self, keys: &str, screen: &str) {
        for key in keys.split(' ') {
            self.key("keyDown", key);
            self.key("keyUp", key);
        }
        self.wait_for_screen(screen);
    }

    /// Drops a file or a folder on the page.
    pub fn drop_file(&self, path: impl AsRef<Path>) {
        let data = json!({ "items": [], "files": [path.as_ref()], "dragOperationsMask": 1 });
        for event in ["dragEnter", "dragOver", "drop"] {
            let params = json!({ "type": event, "x": 50, "y": 50, "data": data });
            self.devtools("Input.dispatchDragEvent", params);
        }
    }

    /// The console's warnings and errors since the last call. The game's notices are among them.
    pub fn take_warnings(&self) -> String {
        let entries = self.webdriver("se/log", json!({ "type": "browser" }));
        let messages = entries.as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap());
        let is_ours = |message: &&str| {
            !["GL Driver Message", "AudioContext was not allowed"]
                .iter()
                .any(|it| message.contains(it))
        };
        messages.filter(is_ours).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn wait_for_warning(&self, text: &str) {
        wait_for(text, || self.take_warnings().contains(text));
    }

    /// The text of a file in the page's store.
    pub fn stored(&self, path: &str) -> String {
        let text =
            self.evaluate(&format!("new TextDecoder().decode(rearviewStore.read({path:?}))"));
        text.as_str().unwrap().to_owned()
    }

    pub fn screenshot(&self) -> RgbImage {
        let png = self.devtools("Page.captureScreenshot", json!({}))["data"].take();
        let bytes = BASE64_STANDARD.decode(png.as_str().unwrap()).unwrap();
        image::load_from_memory(&bytes).unwrap().to_rgb8()
    }
}

/// Closes the browser, which would outlive its driver.
impl Drop for Chromium {
    fn drop(&mut self) {
        minreq::delete(&self.session).send().ok();
    }
}
