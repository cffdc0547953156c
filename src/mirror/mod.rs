//! Three kinds of mirror for any Bevy game. This module uses no other part of Rearview.
//!
//! | Component | Technique | Costs |
//! |---|---|---|
//! | [`Mirror`] | An offscreen camera behind flat or convex glass, cropped to it | a small camera |
//! | [`GroundMirror`] | The reflected layer, flipped in a plane and blended over it | a camera, while it matters |
//! | [`RoomMirror`] | A mirrored twin of each mesh in front of it | no camera |
//!
//! Add [`MirrorPlugin`], put [`Viewer`] on the main camera, and tag what the cameras should draw
//! with [`Reflect`]. That keeps cameras, targets, meshes and twins up to date, and leaves shading
//! to the game: [`StandardMirrorPlugin`] does it for `StandardMaterial`, and a game with a material
//! of its own reads [`Picture`], [`GroundPicture`] and [`Twin`] and imports the WGSL module
//! `rearview::mirror`.
//!
//! Every mirror's surface is its entity's z = 0 plane, and faces +z. Do not scale these entities.

#![warn(missing_docs)]

// Plain maths, which the simulation also uses when it is built without a renderer.
pub mod optics;
pub mod polygon;

#[cfg(not(rearview_headless))]
mod camera;
#[cfg(not(rearview_headless))]
mod glass;
#[cfg(not(rearview_headless))]
mod glass_mesh;
#[cfg(not(rearview_headless))]
mod ground;
#[cfg(not(rearview_headless))]
mod layer;
#[cfg(not(rearview_headless))]
mod plugin;
#[cfg(not(rearview_headless))]
mod room;
#[cfg(not(rearview_headless))]
mod standard;

#[cfg(not(rearview_headless))]
pub use self::{
    camera::{MirrorCamera, Picture, Viewer},
    glass::{Eye, Mirror, Target},
    ground::{GroundBudget, GroundMirror, GroundPicture},
    layer::{DIRECT_LAYER, REFLECTED_LAYER, Reflect, SURFACE_LAYER},
    plugin::{MirrorPlugin, MirrorSystems},
    room::{NoTwin, RoomAperture, RoomMirror, Twin},
    standard::StandardMirrorPlugin,
};
