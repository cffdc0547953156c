//! Draws the cars: builds each one's meshes from the measurements in its file, and moves them to
//! match the snapshot. Only the player's car has a cabin, instruments and working mirrors.
//!
//! All coordinates here are in metres in the car's local space: x is right, y up and z backwards.

mod body;
mod cabin;
mod damage;
mod dashboard;
mod dial;
mod greenhouse;
mod hull;
mod instruments;
mod mirrors;
mod pose;
mod spawn;
mod styles;
mod windscreen;

use bevy::prelude::*;

pub use body::parked;
pub use mirrors::CarMirror;

use super::ViewSystems;
use crate::mirror::MirrorSystems;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            spawn::spawn_cars.in_set(ViewSystems::Build),
            (
                pose::update_cars,
                damage::update_damage,
                instruments::update_instruments,
                mirrors::update_mirrors,
            )
                .in_set(ViewSystems::Pose),
        ),
    )
    .add_systems(PostUpdate, mirrors::update_glass_material.after(MirrorSystems::Cameras));
}
