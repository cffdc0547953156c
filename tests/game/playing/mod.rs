//! Tests that play the whole game: in this process with injected input, and in a real window.
//!
//! Three modules are helpers: `levels` writes the levels, `headless_app` runs the game in this process,
//! and `game_window` runs the real binary under a virtual X server.

mod controls;
mod devices;
mod dropped_files;
mod game_window;
mod headless_app;
mod leaks;
pub mod levels;
mod modding;
mod screens;
mod touch;
mod window;
