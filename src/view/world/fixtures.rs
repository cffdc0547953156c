//! The parts of props that cannot be merged into a chunk's mesh: lettering, lamps and glTF models.

use bevy::{camera::primitives::Aabb, prelude::*, render::render_resource::TextureFormat};

use super::{
    Land, Switched,
    chunk::{Plot, Site},
};
use crate::{
    level::{GroupId, KindId, Model, Piece, Placed, spec::Seen},
    mirror::NoTwin,
    view::{
        SHADOW_LAYER, Stage,
        lamps::StreetLamp,
        layers,
        lettering::Lettering,
        night::{Kind, Look, mipmapped},
        sculpt::{Channel, Drawn, Finish, Sculpt, Vertex},
    },
};

/// Pixels along the longer side of a sign's lettering.
const SIGN_PIXELS: f32 = 256.0;

/// A piece of an animated model. All copies of a kind share its meshes, and so its pose.
#[derive(Component)]
pub(super) struct Animated(KindId);

fn posed(piece: &Piece, pose: &[Mat4]) -> Sculpt {
    let vertex = |(((at, normal), uv), color): (((Vec3, Vec3), &Vec2), &Vec3)| Vertex {
        at,
        normal,
        uv: *uv,
        marks: vec2(piece.glow, 0.0),
        color: color.extend(0.0),
    };
    Sculpt {
        vertices: piece.posed(pose).zip(&piece.uvs).zip(&piece.colors).map(vertex).collect(),
        indices: piece.indices.clone(),
    }
}

fn pieces(model: &Model, meshes: &mut Assets<Mesh>, images: &mut Assets<Image>) -> Vec<Drawn> {
    let textures: Vec<_> = model
        .textures
        .iter()
        .map(|it| images.add(mipmapped(it.clone(), TextureFormat::Rgba8UnormSrgb)))
        .collect();
    let pose = model.pose(0.0);
    let piece = |piece: &Piece| {
        let picture = piece.texture.map(|index| textures[index].clone());
        let mut drawn =
            posed(piece, &pose).drawn(meshes, Look { picture, ..Kind::Textured.into() });
        if model.is_animated() {
            let reach = (0..32)
                .map(|step| posed(piece, &model.pose(step as f32 * 0.37)).bounds())
                .flat_map(|bounds| [bounds.min(), bounds.max()]);
            drawn.bounds = Aabb::enclosing(reach.map(Vec3::from))
                .map_or(drawn.bounds, |it| Aabb { half_extents: it.half_extents * 1.2, ..it });
        }
        drawn
    };
    model.pieces.iter().filter(|piece| !piece.indices.is_empty()).map(piece).collect()
}

impl Site<'_, '_, '_> {
    pub(super) fn fixtures(
        &mut self,
        plot: Plot,
        placed: &Placed,
        seen: Seen,
        group: Option<GroupId>,
    ) {
        let (kind, stand) = (self.level.kind(placed.kind), placed.transform());
        let local = stand.with_translation(stand.translation - plot.origin);
        let mut spawned = Vec::new();
        if let Some((sign, text)) = kind
            .spec
            .sign
            .as_ref()
            .zip(self.level.entry(placed).and_then(|entry| entry.text.as_ref()))
        {
            let size =
                (sign.size / sign.size.max_element() * SIGN_PIXELS).as_uvec2().max(UVec2::splat(8));
            let look = Look {
                picture: Some(self.images.add(Lettering::new(size).fill(text).image())),
                ..Kind::Lettering.into()
            };
            let mut panel = Sculpt::default();
            panel.panel(
                Transform::from_translation(sign.at).looking_to(Vec3::Z, Vec3::Y),
                sign.size,
                Finish::lamp(
                    sign.color.0,
                    sign.glow,
                    if sign.glow > 0.0 { Channel::Always } else { Channel::Reflector },
                ),
            );
            spawned.push(
                self.commands.spawn((panel.drawn(self.meshes, look), local, layers(seen))).id(),
            );
        }
        if let Some(lamp) = &kind.spec.lamp {
            let light = lamp.color.0 * lamp.power;
            let glow = self.glows.glow(light * 9.0, 0.2, 0.0, 50.0, 2.6);
            let mut entity = self.commands.spawn((
                glow,
                Transform::from_translation(local * lamp.at),
                layers(seen),
            ));
            spawned.push(
                entity
                    .insert_if(StreetLamp { at: stand * lamp.at, light }, || seen != Seen::Mirror)
                    .id(),
            );
        }
        if let Some(model) = &kind.model {
            let layers =
                if seen == Seen::Mirror { layers(seen) } else { layers(seen).with(SHADOW_LAYER) };
            for drawn in self
                .props
                .models
                .entry(placed.kind)
                .or_insert_with(|| pieces(model, self.meshes, self.images))
            {
                spawned.push(
                    self.commands
                        .spawn((drawn.clone(), local, layers.clone()))
                        .insert_if(Animated(placed.kind), || model.is_animated())
                        .id(),
                );
            }
        }
        for entity in spawned {
            let mut entity = self.commands.entity(entity);
            entity.insert(ChildOf(plot.root)).insert_if(NoTwin, || seen == Seen::Direct);
            if let Some(group) = group {
                entity.insert(Switched(group));
            }
        }
    }
}

/// Poses each animated kind that is near, from the run's time, so that a replay shows the same.
pub(super) fn animate(
    stage: Res<Stage>,
    land: Res<Land>,
    animated: Query<&Animated>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let kinds: std::collections::BTreeSet<_> = animated.iter().map(|it| it.0).collect();
    for (model, drawn) in kinds.into_iter().filter_map(|kind| {
        stage.level().kind(kind).model.as_ref().zip(land.props.models.get(&kind))
    }) {
        let pose = model.pose(stage.seconds);
        for (piece, drawn) in
            model.pieces.iter().filter(|piece| !piece.indices.is_empty()).zip(drawn)
        {
            meshes.insert(&drawn.mesh.0, posed(piece, &pose).mesh()).ok();
        }
    }
}
