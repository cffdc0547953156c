//! What differs between the systems that the game runs on, where several parts need to know.

pub mod advice;

use std::time::{SystemTime, UNIX_EPOCH};

/// Whether this is the build for a web page.
pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// The time of day. `SystemTime::now` panics in a browser.
pub fn now() -> SystemTime {
    UNIX_EPOCH + web_time::UNIX_EPOCH.elapsed().unwrap_or_default()
}
