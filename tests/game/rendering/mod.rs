//! Tests that render frames and measure the pixels. They need a graphics adapter, and a software one
//! will do.
//!
//! Most place a *beacon*, a glowing magenta prop, and check that it is drawn where a traced ray says
//! that it should be. Three modules are helpers: `scene` sets up what is drawn, `geometry` traces the
//! rays, and `screenshot` measures the image.
//!
//! Set `REARVIEW_PICTURES` to a folder to have the screenshots that they measure saved there.

mod absent_vehicles;
pub mod car_mirrors;
mod damage;
mod dip_and_damage;
pub mod geometry;
mod ground;
mod instances;
mod mirror_contents;
mod mirror_layout;
mod plugin;
mod render_errors;
mod rooms;
pub mod scene;
pub mod screenshot;
mod triangle_cull;
