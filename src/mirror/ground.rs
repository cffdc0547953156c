//! Ground reflections. Flipping the reflected layer and its lights in a plane, with the winding
//! reversed, gives the very picture that a camera flipped in that plane sees of the unflipped
//! scene. So the camera is flipped instead, which needs no second set of lights and can add no
//! light to the real scene.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::RenderLayers,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    Picture, SURFACE_LAYER,
    camera::{OffAxisProjection, ViewerParam},
    optics::{covered, outline_distance, reflect},
};

/// Cells along the longer side of a surface's mesh.
const CELLS: f32 = 28.0;
/// A target's sides are multiples of this, so that it is not made anew in every frame.
const TARGET_STEP: u32 = 16;
/// The shares of the screen between which a surface fades from the fallback to a true reflection.
const MATTERS: [f32; 2] = [0.0002, 0.0008];
/// A surface is fully reflected once it covers this many times more than the first one left out.
const CLEAR_LEAD: f32 = 1.5;
/// Metres above the plane at which the camera starts to draw, so the ground itself stays out.
const LIFT: f32 = 0.02;

/// A flat reflecting surface, such as a puddle, to lay over opaque ground. The plugin gives it a
/// mesh whose `uv.x` is its mask (1 inside the outline, fading to 0 at it), and a [`GroundPicture`].
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, GroundPicture, RenderLayers::layer(SURFACE_LAYER), super::NoTwin)]
pub struct GroundMirror {
    /// Its corners in order, in its own x and y. Any shape will do.
    pub outline: Vec<Vec2>,
    /// From 0 to 1: how much it reflects at a grazing angle.
    pub strength: f32,
}

/// How a [`GroundMirror`]'s [`Picture`], which it has only while it is drawn, lies on the screen.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundPicture {
    /// The part of the viewer's screen that it covers, from -1 to 1: least x and y, then greatest.
    pub crop: Vec4,
    /// From 0 to 1: how much of the picture to use. The rest is left to a fallback.
    pub presence: f32,
}

/// How much ground reflection to pay for.
#[derive(Resource, Clone, Copy, Debug)]
pub struct GroundBudget {
    /// How many surfaces get a camera: those that cover most of the screen.
    pub cameras: usize,
    /// Target pixels for each screen pixel, along each side.
    pub resolution: f32,
}

impl Default for GroundBudget {
    fn default() -> Self {
        Self { cameras: 2, resolution: 1.0 }
    }
}

pub(super) fn cut(
    mut commands: Commands,
    surfaces: Query<(Entity, &GroundMirror), Changed<GroundMirror>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (entity, GroundMirror { outline, .. }) in &surfaces {
        let bounds = outline.iter().fold(Rect::EMPTY, |bounds, corner| bounds.union_point(*corner));
        let cell = bounds.size().max_element().max(1e-3) / CELLS;
        let across = (bounds.size() / cell).ceil().max(Vec2::splat(8.0)).as_uvec2() + 1;
        let step = bounds.size() / (across - 1).as_vec2();
        let points: Vec<_> = (0..across.x * across.y)
            .map(|i| bounds.min + uvec2(i % across.x, i / across.x).as_vec2() * step)
            .collect();
        // Interpolation overshoots a little at a notch, so the mask ends that much inside.
        let mask: Vec<_> = points
            .iter()
            .map(|at| vec2(-outline_distance(outline, *at) / step.min_element() - 0.5, 0.0))
            .collect();
        let quads = (0..across.x * (across.y - 1))
            .filter(|i| i % across.x < across.x - 1)
            .map(|i| [i, i + 1, i + across.x + 1, i, i + across.x + 1, i + across.x]);
        let indices =
            quads.filter(|quad| quad.iter().any(|i| mask[*i as usize].x > 0.0)).flatten().collect();
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                points.iter().map(|at| at.extend(0.0)).collect::<Vec<_>>(),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Z; points.len()])
            .with_inserted_indices(Indices::U32(indices))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mask);
        commands.entity(entity).insert(Mesh3d(meshes.add(mesh)));
    }
}

/// How much of its true reflection a surface gets that covers `share` of the screen, when the
/// largest one without a camera covers `rival`. Two that swap places are both at 0 as they do.
fn presence(share: f32, rival: f32) -> f32 {
    let rise = |from: f32, to: f32| ((share - from) / (to - from).max(1e-9)).clamp(0.0, 1.0);
    rise(MATTERS[0], MATTERS[1]) * rise(rival, rival * CLEAR_LEAD)
}

pub(super) fn aim(
    mut commands: Commands,
    outlook: ViewerParam,
    budget: Res<GroundBudget>,
    mut surfaces: Query<(Entity, &GroundMirror, &mut GroundPicture, Option<&mut Picture>)>,
    mut images: ResMut<Assets<Image>>,
) {
    let Some(sight) = outlook.sight().filter(|_| !surfaces.is_empty()) else { return };
    let eye = sight.pose.translation();
    let mut ranked: Vec<_> = (surfaces.iter())
        .filter_map(|(entity, surface, ..)| {
            let pose = outlook.pose(entity);
            let above = (eye - pose.translation()).dot(*pose.back()) > LIFT;
            let crop = covered(
                sight.clip_from_world,
                surface.outline.iter().map(|corner| pose.transform_point(corner.extend(0.0))),
            )
            .filter(|_| above && outlook.is_shown(entity))?;
            Some((crop.size().element_product() / 4.0 * surface.strength, entity, crop, pose))
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rival = ranked.get(budget.cameras).map_or(0.0, |it| it.0);
    ranked.truncate(budget.cameras);
    ranked.retain(|it| presence(it.0, rival) > 0.0);

    for (entity, _, mut placing, picture) in &mut surfaces {
        let Some(&(share, _, covered, pose)) = ranked.iter().find(|it| it.1 == entity) else {
            placing.set_if_neq(GroundPicture::default());
            if let Some(picture) = picture {
                commands.entity(picture.camera).despawn();
                commands.entity(entity).remove::<Picture>();
            }
            continue;
        };
        let per_unit = sight.pixels / 2.0 * budget.resolution;
        let size = ((covered.size() * per_unit).as_uvec2() + 2)
            .map(|side| side.next_multiple_of(TARGET_STEP));
        let least = ((covered.center() * per_unit).round() - size.as_vec2() / 2.0) / per_unit;
        let crop = Rect::from_corners(least, least + size.as_vec2() / per_unit);
        *placing = GroundPicture {
            crop: vec4(crop.min.x, crop.min.y, crop.max.x, crop.max.y),
            presence: presence(share, rival),
        };
        let camera = Picture::provide(picture, &mut commands, &mut images, entity, size);
        // A flipped camera would be left-handed, so its x is turned round, and so is the picture's.
        let normal = *pose.back();
        let [right, up, back] = [sight.pose.left(), sight.pose.up(), sight.pose.back()]
            .map(|axis| axis.reflect(normal));
        let flipped = Transform::from_translation(reflect(eye, pose.translation(), normal))
            .with_rotation(Quat::from_mat3(&Mat3::from_cols(right, up, back)));
        let plane = (flipped.rotation.inverse() * normal)
            .extend((flipped.translation - pose.translation()).dot(normal) - LIFT);
        let [from, to] =
            [crop.min, crop.max].map(|corner| corner * sight.half_field() * vec2(-1.0, 1.0));
        let projection = Projection::custom(OffAxisProjection {
            window: Rect::from_corners(from, to),
            plane,
            far: sight.far,
        });
        commands
            .entity(camera)
            .insert((GlobalTransform::from(flipped).reparented_to(&pose), projection));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surface_that_overtakes_another_fades_in_as_the_other_fades_out() {
        let steady = 0.01;
        let mut last = [0.0, 1.0];
        for step in 0..2000 {
            let growing = step as f32 * 1e-5;
            let now = if growing > steady {
                [presence(growing, steady), 0.0]
            } else {
                [0.0, presence(steady, growing)]
            };
            assert!(
                (now[0] - last[0]).abs() < 0.01 && (now[1] - last[1]).abs() < 0.01,
                "{growing}"
            );
            last = now;
        }
        assert_eq!(last, [1.0, 0.0]);
    }
}
