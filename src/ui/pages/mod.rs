//! The content of every menu screen. `menu` fills in a [`MenuContext`] each frame, and asks it for
//! the current screen's page.

mod context;
mod result;
mod screens;
mod settings;

pub use context::MenuContext;
pub use screens::LARGEST_SEED;
