//! Spawns and updates the mirrors of the player's car. Each is three entities: its housing, its
//! glass, and the glare that it throws into the driver's eye. The mirror plugin draws the
//! reflection.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    hull::deck_height,
    styles::{CHROME, RUBBER, VINYL},
};
use crate::{
    level::spec::{CarSpec, MirrorSpec, PropVisibility},
    mirror::{Eye, Mirror, NoTwin, Picture, Target},
    sim::{
        MirrorCondition, Snapshot,
        rear_view::{DIPPED_REFLECTANCE, MountedMirror, RearView},
    },
    view::{
        MirrorMode, RenderState, ViewOptions, Viewpoint,
        glow::GlowQuad,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::{GlassParams, GlowParams, NightMaterial, ShaderKind, ShaderParams},
        render_layers::layers,
        scene::visible_if,
        with_driving_side,
    },
};

/// The fraction of the light that silvered glass reflects, which is slightly less for red.
const SILVER: Vec3 = vec3(0.88, 0.93, 0.95);
/// Less dazzle than this throws no glare, which would be too faint to see and is costly to draw.
const FAINTEST_DAZZLE: f32 = 0.08;
/// The brightness of the glare.
const GLARE_POWER: f32 = 8.0;
/// The brightness of the glare with the `less_glare` option.
const SOFT_GLARE_POWER: f32 = 1.4;
/// The glare's radius in metres, at a dazzle of 1.
const GLARE_RADIUS: f32 = 0.72;
/// A mirror's far distance is a multiple of this many metres, so that changing weather does not
/// rebuild its optics in every frame.
const FAR_STEP: f32 = 20.0;

/// Marks the glass of the car's mirror with this index.
#[derive(Component)]
pub struct CarMirror(pub usize);

/// Marks the housing of the mirror with this index, which turns with the glass.
#[derive(Component)]
pub struct Housing(usize);

/// Marks the glare from the mirror with this index.
#[derive(Component)]
pub struct Glare(usize);

fn housing(mounted: &MountedMirror, style: SurfaceStyle) -> MeshBuilder {
    // The glass's outline, scaled, then grown by a margin and moved along z.
    let ring = |margin: f32, scale: f32, z: f32| {
        let point = |at: &Vec2| {
            (at * scale + at.normalize() * margin)
                .extend(z + mounted.glass.surface(*at).0.z * scale)
        };
        mounted.glass.outline.iter().map(point).collect()
    };
    let shell = [
        ring(0.0, 0.0, -0.05),
        ring(0.0, 0.75, -0.04),
        ring(0.007, 1.0, -0.012),
        ring(0.006, 1.0, 0.003),
        // The lip overlaps the glass, or the background would show between them.
        ring(-0.0012, 1.0, 0.0015),
    ];
    let mut housing = MeshBuilder::default();
    housing.skin(&shell, true, |_, _| style);
    // The backing, which shows when mirrors are switched off.
    housing.skin(&[ring(0.0, 1.0, -0.002), ring(0.0, 0.0, -0.002)], true, |_, _| RUBBER);
    housing
}

/// Adds the stalk that joins the back of a mirror to the door or the roof.
pub fn add_stalk(mesh: &mut MeshBuilder, car: &CarSpec, mirror: &MirrorSpec) {
    let back = mirror.at - Vec3::Z * 0.04;
    let root = if car.is_exposed(mirror) {
        vec3(
            car.half_width_at(0.0).copysign(back.x),
            deck_height(&car.body, back.z) - 0.04,
            back.z - 0.03,
        )
    } else {
        vec3(back.x, car.body.height - 0.01, back.z.max(car.body.cabin[1] + 0.01))
    };
    let style = if car.is_exposed(mirror) { CHROME } else { VINYL };
    mesh.rod([root, back.lerp(root, 0.15) - Vec3::Z * 0.01], [0.035, 0.02], 6, style);
}

pub fn spawn_mirrors(
    parts: &mut ChildSpawnerCommands,
    car: &CarSpec,
    glows: &GlowQuad,
    meshes: &mut Assets<Mesh>,
) {
    for (index, mirror) in car.mirror.iter().enumerate() {
        let mounted = MountedMirror::new(car, mirror, MirrorCondition::Sound, Vec2::ZERO);
        let shell = if car.is_exposed(mirror) {
            housing(&mounted, CHROME.shaded(0.15)).to_bundle(meshes, ShaderKind::Solid)
        } else {
            housing(&mounted, VINYL.shaded(0.6)).to_bundle(meshes, ShaderKind::Cabin)
        };
        parts.spawn((Housing(index), shell, layers(PropVisibility::Direct)));
        parts.spawn((
            CarMirror(index),
            Mirror::new(mounted.glass, Eye::Fixed(car.body.eye)),
            NightMaterial::from(ShaderKind::Glass),
        ));
        parts.spawn((Glare(index), glows.glare(), NoTwin));
    }
}

/// The components that all three of a mirror's entities have.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct MirrorPart {
    pose: &'static mut Transform,
    visibility: &'static mut Visibility,
    material: &'static mut NightMaterial,
}

impl MirrorPartItem<'_, '_> {
    /// Moves the part to its mirror. Hides it if the mirror is gone, or unless `is_shown`.
    fn follow(&mut self, mounted: Option<&MountedMirror>, is_shown: bool) {
        if let Some(mounted) = mounted {
            self.pose.set_if_neq(mounted.pose);
        }
        self.visibility.set_if_neq(visible_if(mounted.is_some() && is_shown));
    }
}

pub fn update_mirrors(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    viewpoint: Res<Viewpoint>,
    mut housings: Query<(&Housing, MirrorPart)>,
    mut glasses: Query<(&CarMirror, MirrorPart, &mut Mirror), Without<Housing>>,
    mut glares: Query<(&Glare, MirrorPart), (Without<Housing>, Without<CarMirror>)>,
) {
    let snapshot = &render_state.snapshot;
    let car = with_driving_side(&render_state.level().player.car, &options);
    let is_driver_view = matches!(*viewpoint, Viewpoint::Driver(_));
    let are_mirrors_on = options.mirrors != MirrorMode::Off;
    let view = RearView::aimed(render_state.level(), snapshot, &car, |mirror| {
        options.mirror_aims.get(&mirror.name).copied().unwrap_or_default()
    });
    for (&Housing(index), mut part) in &mut housings {
        part.follow(view.mirror(index), true);
    }

    let is_live = options.mirrors == MirrorMode::Live && is_driver_view;
    let eye = if is_live { Eye::Live } else { Eye::Fixed(car.body.eye) };
    let far = (render_state.draw_distance(&options) / FAR_STEP).ceil() * FAR_STEP;
    for (&CarMirror(index), mut part, mut mirror) in &mut glasses {
        let spec = &car.mirror[index];
        part.follow(view.mirror(index), are_mirrors_on);
        set_dip_and_cracks(&mut part.material, spec, index, snapshot);
        let target = render_target(spec, &options);
        if mirror.eye != eye || mirror.target != target || mirror.far != far {
            mirror.eye = eye;
            mirror.target = target;
            mirror.far = far;
        }
    }

    for (&Glare(index), mut part) in &mut glares {
        let can_dazzle = view.mirror(index).is_some() && are_mirrors_on && is_driver_view;
        let glare =
            can_dazzle.then(|| worst_glare(&view, index, &render_state, &options)).flatten();
        part.follow(view.mirror(index), glare.is_some());
        if let Some(glare) = glare {
            *part.pose = Transform::from_translation(glare.position);
            part.material.tint = glare.light.extend(1.0);
            part.material.params =
                ShaderParams::Glow(GlowParams { halo_radius: glare.radius, ..default() });
        }
    }
}

fn set_dip_and_cracks(
    material: &mut NightMaterial,
    spec: &MirrorSpec,
    index: usize,
    snapshot: &Snapshot,
) {
    let dimming = if spec.dips && snapshot.dip { DIPPED_REFLECTANCE } else { 1.0 };
    material.tint = (SILVER * dimming).extend(1.0);
    material.params = ShaderParams::Glass(GlassParams {
        is_cracked: snapshot.mirrors[index] == MirrorCondition::Cracked,
        size: spec.size,
    });
}

fn render_target(spec: &MirrorSpec, options: &ViewOptions) -> Target {
    match options.preview_pixels_per_metre {
        _ if options.mirrors == MirrorMode::WindowSized => Target::WindowSized,
        Some(pixels_per_metre) => Target::Always((spec.size * pixels_per_metre as f32).as_uvec2()),
        None => Target::Cropped,
    }
}

/// The glare of one car's headlamps in one mirror.
struct HeadlampGlare {
    /// The point on the glass midway between the lamps' reflections.
    position: Vec3,
    light: Vec3,
    radius: f32,
}

/// The glare from the car that dazzles most in a mirror, if it is strong enough to draw.
fn worst_glare(
    view: &RearView,
    index: usize,
    render_state: &RenderState,
    options: &ViewOptions,
) -> Option<HeadlampGlare> {
    let (dazzle, car) = render_state
        .snapshot
        .others()
        .map(|car| (view.dazzle(index, car.id), car.id))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|(dazzle, _)| *dazzle > FAINTEST_DAZZLE)?;
    let (sum, count) = view
        .headlamps(index, car)
        .fold((Vec3::ZERO, 0.0), |(sum, count), spot| (sum + spot, count + 1.0));
    let color = render_state.level().car(car).lamps.color.0;
    let power = if options.less_glare { SOFT_GLARE_POWER } else { GLARE_POWER };
    Some(HeadlampGlare {
        position: sum / count,
        light: color * dazzle * (dazzle - FAINTEST_DAZZLE) * power,
        radius: GLARE_RADIUS * dazzle,
    })
}

/// Gives each mirror's glass the texture that the mirror plugin draws its reflection into.
pub fn update_glass_material(
    mut glasses: Query<(&Picture, &mut NightMaterial), (With<CarMirror>, Added<Picture>)>,
) {
    for (reflection, mut material) in &mut glasses {
        material.texture = Some(reflection.image.clone());
    }
}
