//! Builds the Bevy app for the playable game. The `play` and `watch` commands call [`run`], the web
//! page calls [`assemble`] on an app with a canvas, and tests call it on one that has no window.

mod assemble;
#[cfg(feature = "desktop")]
mod desktop;

pub use assemble::assemble;
#[cfg(feature = "desktop")]
pub use desktop::run;
