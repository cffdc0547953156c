//! Ground reflections, for puddles and lakes. Each of the largest [`GroundMirror`]s on screen gets
//! a camera that is the viewer reflected in its plane. That gives the same picture as reflecting
//! the scene would, but needs no second set of lights and cannot add light to the real scene.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::RenderLayers,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    Picture, SURFACE_LAYER,
    camera::{OffAxisProjection, ViewInfo, ViewerParam},
    optics::{covered, reflect},
    polygon,
};

/// Grid cells along the longer side of a surface's mesh.
const MESH_CELLS: f32 = 28.0;
/// The fewest grid cells along its shorter side.
const MIN_MESH_CELLS: f32 = 8.0;
/// A render target's sides are multiples of this many pixels, so that it is not resized every
/// frame.
const TARGET_STEP: u32 = 16;
/// The priorities between which a surface fades from the fallback to a true reflection.
const FADE_IN_RANGE: [f32; 2] = [0.0002, 0.0008];
/// A surface is fully reflected once its priority is this many times that of the runner-up.
const FULL_LEAD_RATIO: f32 = 1.5;
/// Metres above the plane at which the camera starts to draw, so that it leaves out the ground.
const CLIP_OFFSET: f32 = 0.02;

/// A flat reflecting surface, such as a puddle, to lay over opaque ground. The plugin gives it a
/// mesh whose `uv.x` is its mask (1 inside the outline, fading to 0 at it), and a
/// [`GroundPicture`].
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, GroundPicture, RenderLayers::layer(SURFACE_LAYER), super::NoTwin)]
pub struct GroundMirror {
    /// Its corners in order, in its own x and y. Any shape will do.
    pub outline: Vec<Vec2>,
    /// From 0 to 1: how much it reflects at a grazing angle.
    pub strength: f32,
}

/// Where a [`GroundMirror`]'s [`Picture`] lies on screen. The surface has a `Picture` only while it
/// has a camera.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct GroundPicture {
    /// The part of the viewer's screen that it covers, from -1 to 1: min x, min y, max x, max y.
    pub crop: Vec4,
    /// How much of the picture to use, from 0 to 1. The material's own fallback supplies the rest.
    pub presence: f32,
}

/// Limits the cost of ground reflections.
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

/// Gives each new or changed [`GroundMirror`] its mesh.
pub(super) fn build_ground_meshes(
    mut commands: Commands,
    surfaces: Query<(Entity, &GroundMirror), Changed<GroundMirror>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (entity, surface) in &surfaces {
        commands.entity(entity).insert(Mesh3d(meshes.add(masked_grid(&surface.outline))));
    }
}

/// A grid over `outline`, with the mask in `uv.x`. Cells wholly outside the mask are left out.
fn masked_grid(outline: &[Vec2]) -> Mesh {
    let bounds = polygon::bounds(outline.iter().copied());
    let cell = bounds.size().max_element().max(1e-3) / MESH_CELLS;
    let across = (bounds.size() / cell).ceil().max(Vec2::splat(MIN_MESH_CELLS)).as_uvec2() + 1;
    let step = bounds.size() / (across - 1).as_vec2();
    let points: Vec<_> = (0..across.x * across.y)
        .map(|i| bounds.min + uvec2(i % across.x, i / across.x).as_vec2() * step)
        .collect();
    // Interpolation overshoots a little at a notch, so the mask ends half a cell inside the
    // outline.
    let mask: Vec<_> = points
        .iter()
        .map(|at| vec2(-polygon::signed_distance(outline, *at) / step.min_element() - 0.5, 0.0))
        .collect();
    let quads = (0..across.x * (across.y - 1))
        .filter(|i| i % across.x < across.x - 1)
        .map(|i| [i, i + 1, i + across.x + 1, i, i + across.x + 1, i + across.x]);
    let indices =
        quads.filter(|quad| quad.iter().any(|i| mask[*i as usize].x > 0.0)).flatten().collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            points.iter().map(|at| at.extend(0.0)).collect::<Vec<_>>(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Z; points.len()])
        .with_inserted_indices(Indices::U32(indices))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mask)
}

/// A surface in view, which competes for a camera.
struct Candidate {
    entity: Entity,
    pose: GlobalTransform,
    /// Its bounding rectangle on screen, from -1 to 1.
    covered: Rect,
    /// The fraction of the screen that it covers, times its strength.
    priority: f32,
}

/// The [`GroundPicture::presence`] of a surface. `runner_up` is the highest priority of those that
/// have no camera. Two surfaces that swap places are both at 0 as they do, so nothing pops.
fn presence(priority: f32, runner_up: f32) -> f32 {
    let ramp = |from: f32, to: f32| ((priority - from) / (to - from).max(1e-9)).clamp(0.0, 1.0);
    ramp(FADE_IN_RANGE[0], FADE_IN_RANGE[1]) * ramp(runner_up, runner_up * FULL_LEAD_RATIO)
}

/// Grows `covered` to a whole number of target pixels. Returns the target's size and the new
/// rectangle.
fn fit_target(covered: Rect, view: &ViewInfo, resolution: f32) -> (UVec2, Rect) {
    let per_unit = view.pixels / 2.0 * resolution;
    let size =
        ((covered.size() * per_unit).as_uvec2() + 2).map(|side| side.next_multiple_of(TARGET_STEP));
    let min = ((covered.center() * per_unit).round() - size.as_vec2() / 2.0) / per_unit;
    (size, Rect::from_corners(min, min + size.as_vec2() / per_unit))
}

/// The viewer reflected in the surface at `pose`, as a child of that surface, cropped to `crop`.
fn reflected_camera(
    view: &ViewInfo,
    pose: &GlobalTransform,
    crop: Rect,
) -> (Transform, Projection) {
    let eye = view.pose.translation();
    // A reflected camera would be left-handed, so its x axis is negated, and so is the picture's.
    let normal = *pose.back();
    let [right, up, back] =
        [view.pose.left(), view.pose.up(), view.pose.back()].map(|axis| axis.reflect(normal));
    let flipped = Transform::from_translation(reflect(eye, pose.translation(), normal))
        .with_rotation(Quat::from_mat3(&Mat3::from_cols(right, up, back)));
    let plane = (flipped.rotation.inverse() * normal)
        .extend((flipped.translation - pose.translation()).dot(normal) - CLIP_OFFSET);
    let [from, to] =
        [crop.min, crop.max].map(|corner| corner * view.half_field() * vec2(-1.0, 1.0));
    let projection = Projection::custom(OffAxisProjection {
        window: Rect::from_corners(from, to),
        plane,
        far: view.far,
    });
    (GlobalTransform::from(flipped).reparented_to(pose), projection)
}

/// Gives cameras to the surfaces of highest priority, within the budget, and takes them from the
/// rest.
pub(super) fn update_ground_cameras(
    mut commands: Commands,
    viewer: ViewerParam,
    budget: Res<GroundBudget>,
    mut surfaces: Query<(Entity, &GroundMirror, &mut GroundPicture, Option<&mut Picture>)>,
    mut images: ResMut<Assets<Image>>,
) {
    let Some(view) = viewer.view_info().filter(|_| !surfaces.is_empty()) else { return };
    let eye = view.pose.translation();
    let mut ranked: Vec<_> = (surfaces.iter())
        .filter_map(|(entity, surface, ..)| {
            let pose = viewer.pose(entity);
            let above = (eye - pose.translation()).dot(*pose.back()) > CLIP_OFFSET;
            let corners =
                surface.outline.iter().map(|corner| pose.transform_point(corner.extend(0.0)));
            let covered = covered(view.clip_from_world, corners)
                .filter(|_| above && viewer.is_visible(entity))?;
            let priority = covered.size().element_product() / 4.0 * surface.strength;
            Some(Candidate { entity, pose, covered, priority })
        })
        .collect();
    ranked.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    let runner_up = ranked.get(budget.cameras).map_or(0.0, |it| it.priority);
    ranked.truncate(budget.cameras);
    ranked.retain(|it| presence(it.priority, runner_up) > 0.0);

    for (entity, _, mut placement, picture) in &mut surfaces {
        let Some(candidate) = ranked.iter().find(|it| it.entity == entity) else {
            placement.set_if_neq(GroundPicture::default());
            if let Some(picture) = picture {
                commands.entity(picture.camera).despawn();
                commands.entity(entity).remove::<Picture>();
            }
            continue;
        };
        let (size, crop) = fit_target(candidate.covered, &view, budget.resolution);
        *placement = GroundPicture {
            crop: vec4(crop.min.x, crop.min.y, crop.max.x, crop.max.y),
            presence: presence(candidate.priority, runner_up),
        };
        let camera = Picture::create_or_resize(picture, &mut commands, &mut images, entity, size);
        commands.entity(camera).insert(reflected_camera(&view, &candidate.pose, crop));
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
