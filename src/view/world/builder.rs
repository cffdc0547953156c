//! What building a chunk needs, and the two ways to put a mesh in one: whole, or as instances.

use std::ops::Range;

use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    prelude::*,
};

use super::cache::InUse;
use crate::{
    level::{GroupId, Level},
    mirror::NoTwin,
    view::{
        Quality,
        mesh_builder::{MeshBuilder, MeshBundle},
        night::{Copies, ShaderKind},
    },
};

/// Shown only while this group is.
#[derive(Component)]
pub struct Switched(pub GroupId);

/// Which cameras see a mesh.
#[derive(Clone)]
pub struct Showing {
    layers: RenderLayers,
    /// Metres from the camera to the chunk's middle. Without it, any distance.
    range: Option<Range<f32>>,
    has_twin: bool,
    group: Option<GroupId>,
}

impl Showing {
    pub fn on(layers: RenderLayers) -> Self {
        Self { layers, range: None, has_twin: false, group: None }
    }

    pub fn within(self, metres: f32) -> Self {
        Self { range: Some(0.0..metres), ..self }
    }

    pub fn beyond(self, metres: f32) -> Self {
        const ANY_DISTANCE: f32 = 1e6;
        Self { range: Some(metres..ANY_DISTANCE), ..self }
    }

    /// Whether it has a twin in duplicate rooms.
    pub fn twinned(self, has_twin: bool) -> Self {
        Self { has_twin, ..self }
    }

    pub fn in_group(self, group: Option<GroupId>) -> Self {
        Self { group, ..self }
    }
}

/// Spawns the entities of one chunk.
pub struct ChunkBuilder<'a, 'w, 's> {
    pub level: &'a Level,
    pub quality: Quality,
    pub commands: &'a mut Commands<'w, 's>,
    pub meshes: &'a mut Assets<Mesh>,
    pub images: &'a mut Assets<Image>,
    /// The chunk's entity, and the point that its meshes are measured from.
    pub root: Entity,
    pub origin: Vec3,
    pub in_use: InUse,
}

impl ChunkBuilder<'_, '_, '_> {
    pub fn spawn(&mut self, bundle: impl Bundle, showing: &Showing) -> EntityCommands<'_> {
        let mut entity = self.commands.spawn((bundle, showing.layers.clone(), ChildOf(self.root)));
        if let Some(range) = &showing.range {
            entity.insert(VisibilityRange::abrupt(range.start, range.end));
        }
        if let Some(group) = showing.group {
            entity.insert(Switched(group));
        }
        entity.insert_if(NoTwin, || !showing.has_twin);
        entity
    }

    /// Draws a mesh that is this chunk's own.
    pub fn show(&mut self, sculpt: &MeshBuilder, kind: ShaderKind, showings: &[Showing]) {
        if sculpt.is_empty() || showings.is_empty() {
            return;
        }
        let drawn = sculpt.drawn(self.meshes, kind);
        for showing in showings {
            self.spawn(drawn.clone(), showing);
        }
    }

    /// Draws copies of a mesh that chunks share.
    pub fn show_copies(&mut self, drawn: &MeshBundle, copies: &Copies, showings: &[Showing]) {
        let mut all = drawn.clone();
        all.bounds = copies.bounds(&drawn.bounds);
        for showing in showings {
            self.spawn((all.clone(), copies.clone()), showing);
        }
    }
}
