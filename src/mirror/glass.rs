//! Camera mirrors. Each [`Mirror`] gets an offscreen camera at the reflected eye, whose frustum is
//! cropped to the glass. `docs/mirrors.md` describes the dumb and the live variant.

use std::f32::consts::PI;

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    MirrorCamera, Picture, REFLECTED_LAYER, SURFACE_LAYER, Viewer,
    camera::{OffAxisProjection, ViewInfo, ViewerParam, replace_or_add},
    glass_mesh::glass_mesh,
    optics::{Glass, Lens, covered},
};

/// A render target is reused until a side falls below this fraction of the size that is wanted.
const MIN_TARGET_FRACTION: f32 = 0.92;

/// The viewpoint from which a mirror's picture is correct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eye {
    /// The *dumb mirror*: a fixed point in the space of the mirror's parent, such as a driver's
    /// seat. Eye and glass never move relative to each other, so the optics are computed once.
    Fixed(Vec3),
    /// The *live mirror*: wherever the [`Viewer`] is in each frame.
    Live,
}

/// How large a mirror's render target is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Target {
    /// No more pixels than the glass covers on screen. While it is off screen, nothing is drawn.
    #[default]
    Cropped,
    /// A fixed size, drawn whether or not the glass is in view, for showing the picture elsewhere.
    Always(UVec2),
    /// The viewer's size, field of view and layers. This is the usual, costly way, for comparison.
    WindowSized,
}

/// Flat or convex glass. The plugin gives it a [`Picture`], and a mesh whose UVs map that picture.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility, RenderLayers::layer(SURFACE_LAYER), super::NoTwin)]
pub struct Mirror {
    /// The size, outline and curvature of the glass.
    pub glass: Glass,
    /// The viewpoint from which the picture is correct.
    pub eye: Eye,
    /// The size of the render target.
    pub target: Target,
    /// Metres to the camera's far plane, for a renderer that culls by it. Bevy's own does not.
    pub far: f32,
}

impl Mirror {
    /// A mirror with a cropped target and a far plane at 500 m.
    pub fn new(glass: Glass, eye: Eye) -> Self {
        Self { glass, eye, target: Target::Cropped, far: 500.0 }
    }
}

/// The inputs from which a mirror's camera and mesh were last built, and the lens that they gave.
#[derive(Component, PartialEq)]
pub(super) struct CachedOptics {
    mirror: Mirror,
    eye: Vec3,
    lens: Lens,
}

/// The size of the glass on screen in pixels, measured along the shorter of each pair of opposite
/// edges. `None` if the glass is off screen or seen from behind.
fn size_on_screen(glass: &Glass, pose: &GlobalTransform, view: &ViewInfo) -> Option<UVec2> {
    let corners = glass.corners().map(|corner| pose.transform_point(corner));
    covered(view.clip_from_world, corners.into_iter())
        .filter(|_| (view.pose.translation() - pose.translation()).dot(*pose.back()) > 0.0)?;
    let [a, b, c, d] = corners.map(|corner| {
        let clip = view.clip_from_world * corner.extend(1.0);
        clip.xy() / clip.w.max(1e-3) * view.pixels / 2.0
    });
    let size = vec2(a.distance(b).min(d.distance(c)), a.distance(d).min(b.distance(c)));
    Some(size.min(view.pixels).max(Vec2::ONE).as_uvec2())
}

/// Whether a render target of size `current` can stand in for one of size `wanted`.
fn is_reusable(current: UVec2, wanted: UVec2) -> bool {
    current.cmple(wanted).all()
        && current.as_vec2().cmpge(wanted.as_vec2() * MIN_TARGET_FRACTION).all()
}

/// The components that make a camera, as a child of its mirror, look through `lens`.
fn camera_components(lens: &Lens, far: f32, layers: RenderLayers) -> impl Bundle + use<> {
    let depth = -lens.eye.z;
    // The camera faces along the glass's normal, so its right is the glass's left.
    let [from, to] = [lens.window.min, lens.window.max]
        .map(|corner| (corner - lens.eye.truncate()) / depth * vec2(-1.0, 1.0));
    let projection = OffAxisProjection {
        window: Rect::from_corners(from, to),
        plane: vec4(0.0, 0.0, -1.0, -depth),
        far,
    };
    (
        Transform::from_translation(lens.eye).with_rotation(Quat::from_rotation_y(PI)),
        Projection::custom(projection),
        layers,
    )
}

/// Keeps each [`Mirror`]'s camera, render target and mesh up to date, and switches off the cameras
/// of mirrors that cannot be seen.
pub(super) fn update_glass_cameras(
    mut commands: Commands,
    viewer: ViewerParam,
    mut mirrors: Query<(
        Entity,
        &Mirror,
        &Transform,
        Option<&Mesh3d>,
        Option<&mut Picture>,
        Option<&CachedOptics>,
    )>,
    mut cameras: Query<&mut Camera, (With<MirrorCamera>, Without<Viewer>)>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Some(view) = viewer.view_info() else { return };
    for (entity, mirror, local, mesh_handle, picture, cached) in &mut mirrors {
        let pose = viewer.pose(entity);
        let eye = match mirror.eye {
            Eye::Fixed(eye) => local.compute_affine().inverse().transform_point3(eye),
            Eye::Live => pose.affine().inverse().transform_point3(view.pose.translation()),
        };
        let size = match mirror.target {
            Target::Cropped => size_on_screen(&mirror.glass, &pose, &view),
            Target::Always(size) => Some(size.max(UVec2::ONE)),
            Target::WindowSized => Some(view.pixels.as_uvec2()),
        };
        let cached = cached.filter(|cached| cached.eye == eye && cached.mirror == *mirror);
        let lens = cached.map(|cached| cached.lens).or_else(|| mirror.glass.lens(eye));
        let wanted = size.zip(lens).filter(|_| viewer.is_visible(entity));
        if let Some(mut camera) =
            picture.as_ref().and_then(|picture| cameras.get_mut(picture.camera).ok())
        {
            camera
                .reborrow()
                .map_unchanged(|camera| &mut camera.is_active)
                .set_if_neq(wanted.is_some());
        }
        let Some((size, mut lens)) = wanted else { continue };

        let reused_size = picture.as_ref().map(|it| it.size).filter(|old| is_reusable(*old, size));
        let size = reused_size.unwrap_or(size);
        let camera = Picture::create_or_resize(picture, &mut commands, &mut images, entity, size);
        if cached.is_some() && reused_size.is_some() {
            continue;
        }
        commands.entity(entity).insert(CachedOptics { mirror: mirror.clone(), eye, lens });
        let mut layers = RenderLayers::layer(REFLECTED_LAYER);
        if mirror.target == Target::WindowSized {
            let half_size = view.half_field() * -lens.eye.z;
            let full_view = Rect::from_center_half_size(lens.window.center(), half_size);
            lens.window = lens.window.union(full_view);
            layers = view.layers.clone().without(SURFACE_LAYER);
        }
        commands.entity(camera).insert(camera_components(&lens, mirror.far, layers));
        let mesh = glass_mesh(&mirror.glass, eye, &lens);
        commands.entity(entity).insert(Mesh3d(replace_or_add(
            &mut meshes,
            mesh_handle.map(|it| &it.0),
            mesh,
        )));
    }
}
