//! Tests that really draw. They need a graphics adapter, and a software one will do.
//!
//! Set `REARVIEW_PICTURES` to a folder to have every picture that they take saved there.

mod failures;
mod fittings;
mod ground;
mod instances;
mod photo;
mod plugin;
mod rays;
mod rooms;
mod screen;
mod set;
mod sight;
mod triangle_cull;
mod truth;
