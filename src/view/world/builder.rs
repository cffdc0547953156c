//! Spawns a chunk's meshes as children of its root entity, with rules for which cameras see each.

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

/// Marks scenery that is hidden whenever this group is.
#[derive(Component)]
pub struct InGroup(pub GroupId);

/// Says which cameras see a mesh, from how far away, and when.
#[derive(Clone)]
pub struct DrawRule {
    layers: RenderLayers,
    /// The distance in metres from the camera to the chunk's centre. `None` allows any distance.
    range: Option<Range<f32>>,
    has_twin: bool,
    group: Option<GroupId>,
}

impl DrawRule {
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

    /// Sets whether the mesh has a twin in duplicate rooms.
    pub fn with_twin(self, has_twin: bool) -> Self {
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
    /// The parent of all the chunk's entities.
    pub root: Entity,
    /// The root's position. The chunk's meshes are relative to it.
    pub origin: Vec3,
    pub in_use: InUse,
}

impl ChunkBuilder<'_, '_, '_> {
    pub fn spawn(&mut self, bundle: impl Bundle, rule: &DrawRule) -> EntityCommands<'_> {
        let mut entity = self.commands.spawn((bundle, rule.layers.clone(), ChildOf(self.root)));
        if let Some(range) = &rule.range {
            entity.insert(VisibilityRange::abrupt(range.start, range.end));
        }
        if let Some(group) = rule.group {
            entity.insert(InGroup(group));
        }
        entity.insert_if(NoTwin, || !rule.has_twin);
        entity
    }

    /// Spawns a mesh that belongs to this chunk alone, once for each rule.
    pub fn spawn_mesh(&mut self, mesh: &MeshBuilder, kind: ShaderKind, rules: &[DrawRule]) {
        if mesh.is_empty() || rules.is_empty() {
            return;
        }
        let bundle = mesh.to_bundle(self.meshes, kind);
        for rule in rules {
            self.spawn(bundle.clone(), rule);
        }
    }

    /// Spawns instances of a mesh that chunks share, once for each rule.
    pub fn spawn_copies(&mut self, shared: &MeshBundle, copies: &Copies, rules: &[DrawRule]) {
        let mut bundle = shared.clone();
        bundle.bounds = copies.bounds(&shared.bounds);
        for rule in rules {
            self.spawn((bundle.clone(), copies.clone()), rule);
        }
    }
}
