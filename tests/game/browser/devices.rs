//! Sound, the mouse, touch and a gamepad, as a browser delivers them.

use bevy::math::uvec2;
use serde_json::json;

use super::chromium::Chromium;
use crate::{playing::levels::straight_road, subprocess::wait_for};

/// Keeps, in `loudest`, the largest sample that a running AudioContext has been given to play.
const LISTENER: &str = "
    globalThis.loudest = 0;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...when) {
        if (this.context.state === 'running') loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
        start.apply(this, when);
    };";

/// Stands in for the browser's Gamepad API, with one pad: `pad`. Its rumbles are kept in `rumbles`.
const GAMEPAD: &str = "
    globalThis.rumbles = [];
    globalThis.pad = {
        id: 'Test pad', index: 0, connected: true, mapping: 'standard', timestamp: 0,
        axes: [0, 0, 0, 0],
        buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
        vibrationActuator: { playEffect: async (kind, effect) => rumbles.push(effect) },
    };
    navigator.getGamepads = () => [pad];";

fn start_stroll(browser: &Chromium) {
    browser.drop_file(browser.cli.write("stroll.toml", straight_road("Stroll", 20, "")));
    browser.wait_for_screen("Stroll");
    browser.wait_for_frames(3);
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn sound_starts_with_the_first_click_which_also_works_the_menu() {
    let browser = Chromium::new();
    browser.inject(LISTENER);
    browser.open("", "Title");
    browser.wait_for_frames(20);
    assert_eq!(browser.evaluate("loudest"), 0);
    // At this size the menu is drawn at half scale, and this pixel is on its second row.
    for event in ["mouseMoved", "mousePressed", "mouseReleased"] {
        let click = json!({ "type": event, "x": 60, "y": 150, "button": "left", "clickCount": 1 });
        browser.devtools("Input.dispatchMouseEvent", click);
    }
    browser.wait_for_screen("Levels");
    wait_for("sound", || browser.evaluate("loudest > 0.01") == true);
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_gamepad_drives_and_rumbles() {
    let browser = Chromium::new();
    browser.inject(GAMEPAD);
    browser.open("", "Title");
    start_stroll(&browser);
    // The right trigger.
    browser.evaluate("Object.assign(pad.buttons[7], { pressed: true, value: 1 })");
    browser.wait_for_screen("Escaped");
    assert_eq!(
        browser.evaluate("rumbles.some((it) => it.weakMagnitude > 0.05 && it.duration > 0)"),
        true
    );
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_phone_drives_by_touch_and_pauses_when_it_is_turned_upright() {
    let browser = Chromium::new();
    browser.devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    browser.resize(uvec2(520, 260));
    browser.open("", "Title");
    start_stroll(&browser);
    browser.resize(uvec2(260, 520));
    wait_for("the request to turn", || browser.evaluate("turn.checkVisibility()") == true);
    browser.wait_for_screen("Paused");
    browser.resize(uvec2(520, 260));
    browser.wait_for_frames(3);

    let touch = |event: &str, points| {
        browser
            .devtools("Input.dispatchTouchEvent", json!({ "type": event, "touchPoints": points }))
    };
    // "Drive on", and then the pedal in the bottom right corner.
    touch("touchStart", json!([{ "x": 60, "y": 72 }]));
    touch("touchEnd", json!([]));
    browser.wait_for_screen("Stroll");
    browser.wait_for_frames(3);
    touch("touchStart", json!([{ "x": 480, "y": 220 }]));
    browser.wait_for_screen("Escaped");
}
