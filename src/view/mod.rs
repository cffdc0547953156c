//! Draws simulation snapshots: the world, the cars, the cabin, the weather and the lighting.
//!
//! The view never writes to the simulation. Playing, watching a replay and taking a screenshot all
//! work the same way: the caller sets the [`RenderState`] resource, and [`ViewSystems`] do the
//! rest. This module spawns and poses the entities; [`night`] is the material that shades them.

#[cfg(feature = "desktop")]
mod adapter;
pub mod bevy_setup;
mod camera;
mod cars;
mod driving_side;
mod glow;
#[cfg(feature = "desktop")]
mod headless;
mod lamps;
mod lettering;
pub mod mesh_builder;
pub mod night;
mod options;
mod plugin;
#[cfg(feature = "desktop")]
mod readback;
pub mod render_errors;
mod render_layers;
mod render_state;
mod scene;
mod system_sets;
mod world;

#[cfg(feature = "desktop")]
pub use adapter::Adapter;
pub use camera::{Glance, MainCamera, Viewpoint};
pub use cars::CarMirror;
pub use driving_side::with_driving_side;
#[cfg(feature = "desktop")]
pub use headless::{Geometry, HeadlessRenderer};
pub use options::{MirrorMode, Quality, ViewOptions};
pub use plugin::plugin;
pub use render_errors::RenderFailure;
pub use render_state::RenderState;
pub use system_sets::ViewSystems;
