//! Draws snapshots: world, cabin, weather and light. It never writes to the simulation, so playing,
//! watching a replay and taking a picture are one code path: set the [`RenderState`].

mod camera;
mod cars;
pub mod engine;
mod headless;
mod lamps;
mod lettering;
pub mod mesh_builder;
pub mod night;
mod options;
mod readback;
pub mod render_errors;
mod world;

use std::sync::Arc;

use bevy::{
    camera::visibility::{Layer, RenderLayers},
    prelude::*,
};

pub use camera::{Glance, MainCamera, Viewpoint};
pub use cars::{CarMirror, seated};
pub use headless::{Geometry, HeadlessRenderer};
pub use options::{MirrorMode, Quality, ViewOptions};
pub use render_errors::RenderFailure;

use crate::{
    level::{Level, spec::Seen},
    mirror::{MirrorPlugin, Reflect},
    sim::{PreparedLevel, Snapshot},
};

/// What only a camera outside the player's car sees, such as its driver.
const OUTSIDE_LAYER: Layer = 3;
/// What casts headlight shadows.
const SHADOW_LAYER: Layer = 4;

/// The moment that is being drawn.
#[derive(Resource, Clone)]
pub struct RenderState {
    pub prepared: Arc<PreparedLevel>,
    pub snapshot: Snapshot,
    /// The run's time, which may lie between ticks.
    pub seconds: f32,
}

impl RenderState {
    pub fn new(prepared: Arc<PreparedLevel>, snapshot: Snapshot) -> Self {
        Self { prepared, seconds: snapshot.tick.seconds(), snapshot }
    }

    /// The moment this share of the way from one tick to the next.
    pub fn between(
        prepared: Arc<PreparedLevel>,
        from: &Snapshot,
        to: &Snapshot,
        share: f32,
    ) -> Self {
        Self {
            prepared,
            snapshot: from.blend(to, share),
            seconds: from.tick.seconds().lerp(to.tick.seconds(), share),
        }
    }

    pub fn level(&self) -> &Level {
        &self.prepared.level
    }
}

/// The view's frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewSystems {
    /// Clears the scene away if the level or an option that shapes it has changed.
    Despawn,
    Build,
    /// Moves the cars and the camera to the snapshot.
    Pose,
    /// Builds the land round the camera.
    Stream,
    Light,
}

/// Marks the roots of all that belongs to one level's scene.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
struct Scenery;

/// What the scene was built for. It is replaced, and so counts as changed, when that changes.
#[derive(Resource)]
struct Built {
    prepared: Arc<PreparedLevel>,
    shape: Shape,
}

/// The options that are built into the scene.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    quality: Quality,
    right_hand_drive: bool,
    mph: bool,
}

fn despawn_if_stale(
    mut commands: Commands,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    built: Option<Res<Built>>,
    scenery: Query<Entity, With<Scenery>>,
) {
    let ViewOptions { quality, right_hand_drive, mph, .. } = *options;
    let shape = Shape { quality, right_hand_drive, mph };
    if !built.is_some_and(|built| {
        Arc::ptr_eq(&built.prepared, &render_state.prepared) && built.shape == shape
    }) {
        scenery.iter().for_each(|root| commands.entity(root).despawn());
        commands.insert_resource(Built { prepared: render_state.prepared.clone(), shape });
    }
}

/// The layers for something that is seen directly, in mirrors, or both.
fn layers(seen: Seen) -> RenderLayers {
    match seen {
        Seen::Both => Reflect::Also.layers(),
        Seen::Direct => RenderLayers::default(),
        Seen::Mirror => Reflect::Only.layers(),
    }
}

/// Everything but the shading, which is [`night::plugin`]'s.
pub fn plugin(app: &mut App) {
    use ViewSystems::*;
    app.init_resource::<ViewOptions>()
        .init_resource::<night::Night>()
        .configure_sets(
            Update,
            (Despawn, Build.run_if(resource_exists_and_changed::<Built>), Pose, Stream, Light)
                .chain()
                .run_if(resource_exists::<RenderState>),
        )
        .add_systems(Update, despawn_if_stale.in_set(Despawn))
        .add_plugins((MirrorPlugin, camera::plugin, world::plugin, cars::plugin, lamps::plugin));
}
