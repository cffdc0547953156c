//! Tests of the browser build, in headless Chromium. They need the site, so they are ignored unless
//! `scripts/test-web` runs them. `chromium` is a helper.

mod chromium;
mod devices;
mod page;
mod session;
mod simulation;
