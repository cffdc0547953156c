//! The dumb mirror and the live one: an offscreen camera at the reflected eye, cropped to the glass.

use std::f32::consts::PI;

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    MirrorCamera, Picture, REFLECTED_LAYER, SURFACE_LAYER, Viewer,
    camera::{OffAxisProjection, ViewInfo, ViewerParam, renew},
    optics::{Glass, Lens, covered},
    pane::mesh,
};

/// A target is left alone until it falls below this share of the glass's pixels.
const SMALLEST_SHARE: f32 = 0.92;

/// Whose eye a mirror's picture is right for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eye {
    /// The *dumb mirror*: a fixed point in the space of the mirror's parent, such as a driver's
    /// seat. Eye and glass never move against each other, so the optics are worked out once.
    Fixed(Vec3),
    /// The *live mirror*: wherever the [`Viewer`] is in each frame.
    Live,
}

/// How large a mirror's render target is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Target {
    /// No more pixels than the glass covers on screen. While it covers none, nothing is drawn.
    #[default]
    Cropped,
    /// This size, and drawn whether or not the glass is in view: for showing the picture elsewhere.
    Always(UVec2),
    /// The usual, costly way, for comparison: the viewer's size, field of view and layers.
    WindowSized,
}

/// Flat or convex glass. The plugin gives it a [`Picture`], and a mesh whose UVs map that picture.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility, RenderLayers::layer(SURFACE_LAYER), super::NoTwin)]
pub struct Mirror {
    /// Its size, outline and curvature.
    pub glass: Glass,
    /// Whose eye it is right for.
    pub eye: Eye,
    /// How large its picture is.
    pub target: Target,
    /// Metres to its camera's far plane, for a renderer that culls by that. Bevy's own does not.
    pub far: f32,
}

impl Mirror {
    /// A mirror with a cropped target and a far plane at 500 m.
    pub fn new(glass: Glass, eye: Eye) -> Self {
        Self { glass, eye, target: Target::Cropped, far: 500.0 }
    }
}

/// What a mirror's camera and mesh were last made for.
#[derive(Component, PartialEq)]
pub(super) struct Aimed {
    mirror: Mirror,
    eye: Vec3,
    lens: Lens,
}

/// The pixels along the shorter of each pair of the glass's edges, if any of it is on screen.
fn pixels(glass: &Glass, pose: &GlobalTransform, sight: &ViewInfo) -> Option<UVec2> {
    let corners = glass.corners().map(|corner| pose.transform_point(corner));
    covered(sight.clip_from_world, corners.into_iter())
        .filter(|_| (sight.pose.translation() - pose.translation()).dot(*pose.back()) > 0.0)?;
    let [a, b, c, d] = corners.map(|corner| {
        let clip = sight.clip_from_world * corner.extend(1.0);
        clip.xy() / clip.w.max(1e-3) * sight.pixels / 2.0
    });
    let size = vec2(a.distance(b).min(d.distance(c)), a.distance(d).min(b.distance(c)));
    Some(size.min(sight.pixels).max(Vec2::ONE).as_uvec2())
}

pub(super) fn aim(
    mut commands: Commands,
    outlook: ViewerParam,
    mut mirrors: Query<(
        Entity,
        &Mirror,
        &Transform,
        Option<&Mesh3d>,
        Option<&mut Picture>,
        Option<&Aimed>,
    )>,
    mut cameras: Query<&mut Camera, (With<MirrorCamera>, Without<Viewer>)>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Some(sight) = outlook.sight() else { return };
    for (entity, mirror, local, surface, picture, aimed) in &mut mirrors {
        let pose = outlook.pose(entity);
        let eye = match mirror.eye {
            Eye::Fixed(eye) => local.compute_affine().inverse().transform_point3(eye),
            Eye::Live => pose.affine().inverse().transform_point3(sight.pose.translation()),
        };
        let size = match mirror.target {
            Target::Cropped => pixels(&mirror.glass, &pose, &sight),
            Target::Always(size) => Some(size.max(UVec2::ONE)),
            Target::WindowSized => Some(sight.pixels.as_uvec2()),
        };
        let known = aimed.filter(|aimed| aimed.eye == eye && aimed.mirror == *mirror);
        let lens = known.map(|aimed| aimed.lens).or_else(|| mirror.glass.lens(eye));
        let wanted = size.zip(lens).filter(|_| outlook.is_shown(entity));
        if let Some(mut camera) =
            picture.as_ref().and_then(|picture| cameras.get_mut(picture.camera).ok())
        {
            camera
                .reborrow()
                .map_unchanged(|camera| &mut camera.is_active)
                .set_if_neq(wanted.is_some());
        }
        let Some((size, mut lens)) = wanted else { continue };

        let fits = |old: &UVec2| {
            old.cmple(size).all() && old.as_vec2().cmpge(size.as_vec2() * SMALLEST_SHARE).all()
        };
        let kept = picture.as_ref().map(|picture| picture.size).filter(fits);
        let camera =
            Picture::provide(picture, &mut commands, &mut images, entity, kept.unwrap_or(size));
        if known.is_some() && kept.is_some() {
            continue;
        }
        let (depth, mut layers) = (-lens.eye.z, RenderLayers::layer(REFLECTED_LAYER));
        commands.entity(entity).insert(Aimed { mirror: mirror.clone(), eye, lens });
        if mirror.target == Target::WindowSized {
            lens.window = lens.window.union(Rect::from_center_half_size(
                lens.window.center(),
                sight.half_field() * depth,
            ));
            layers = sight.layers.clone().without(SURFACE_LAYER);
        }
        // The camera faces along the glass's normal, so its right is the glass's left.
        let [from, to] = [lens.window.min, lens.window.max]
            .map(|corner| (corner - lens.eye.truncate()) / depth * vec2(-1.0, 1.0));
        let crop = OffAxisProjection {
            window: Rect::from_corners(from, to),
            plane: vec4(0.0, 0.0, -1.0, -depth),
            far: mirror.far,
        };
        commands.entity(camera).insert((
            Transform::from_translation(lens.eye).with_rotation(Quat::from_rotation_y(PI)),
            Projection::custom(crop),
            layers,
        ));
        let shaped = mesh(&mirror.glass, eye, &lens);
        commands.entity(entity).insert(Mesh3d(renew(&mut meshes, surface.map(|it| &it.0), shaped)));
    }
}
