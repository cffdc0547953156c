//! The player's mirrors: housing, glass, damage, the dip, and the glare that they throw in the eye.

use bevy::prelude::*;

use super::{
    body::{CHROME, RUBBER},
    cabin::VINYL,
    seated,
};
use crate::{
    level::spec::{CarSpec, MirrorSpec, Seen},
    mirror::{Eye, Mirror, NoTwin, Picture, Target},
    sim::{
        MirrorCondition,
        rear_view::{DIPPED, MountedMirror, RearView},
    },
    view::{
        MirrorMode, RenderState, ViewOptions, Viewpoint,
        lamps::GlowQuad,
        layers,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::{NightMaterial, ShaderKind},
        world::furthest,
    },
};

/// The share of the light that silvered glass gives back: a little less of the red.
const SILVER: Vec3 = vec3(0.88, 0.93, 0.95);

/// Less dazzle than this throws no glare. Its veil would be too faint to see, and is large to draw.
const FAINTEST_DAZZLE: f32 = 0.08;

/// The glass of the car's mirror with this index.
#[derive(Component)]
pub struct CarMirror(pub usize);

/// What is fixed to a mirror and turns with it.
#[derive(Component)]
pub struct Housing(usize);

#[derive(Component)]
pub struct Dazzle(usize);

fn housing(mounted: &MountedMirror, shell: SurfaceStyle) -> MeshBuilder {
    let ring = |(out, share, z): (f32, f32, f32)| {
        mounted
            .glass
            .outline
            .iter()
            .map(|at| {
                (at * share + at.normalize() * out)
                    .extend(z + mounted.glass.surface(*at).0.z * share)
            })
            .collect()
    };
    let mut housing = MeshBuilder::default();
    let rows = [
        (0.0, 0.0, -0.05),
        (0.0, 0.75, -0.04),
        (0.007, 1.0, -0.012),
        (0.006, 1.0, 0.003),
        // The lip overlaps the glass, or the night would show between them.
        (-0.0012, 1.0, 0.0015),
    ];
    housing.skin(&rows.map(ring), true, |_, _| shell);
    // What shows when the glass is switched off.
    housing.skin(&[(0.0, 1.0, -0.002), (0.0, 0.0, -0.002)].map(ring), true, |_, _| RUBBER);
    housing
}

/// The stalk from the roof or the door to the back of a mirror.
pub fn stalk(car: &CarSpec, mirror: &MirrorSpec, into: &mut MeshBuilder) {
    let back = mirror.at - Vec3::Z * 0.04;
    let root = match car.is_exposed(mirror) {
        true => vec3(
            car.half_width_at(0.0).copysign(back.x),
            super::body::deck(&car.body, back.z) - 0.04,
            back.z - 0.03,
        ),
        false => vec3(back.x, car.body.height - 0.01, back.z.max(car.body.cabin[1] + 0.01)),
    };
    into.rod(
        [root, back.lerp(root, 0.15) - Vec3::Z * 0.01],
        [0.035, 0.02],
        6,
        if car.is_exposed(mirror) { CHROME } else { VINYL },
    );
}

pub fn fit(
    car: &CarSpec,
    glows: &GlowQuad,
    parts: &mut ChildSpawnerCommands,
    meshes: &mut Assets<Mesh>,
) {
    for (index, mirror) in car.mirror.iter().enumerate() {
        let mounted = MountedMirror::new(car, mirror, MirrorCondition::Sound, Vec2::ZERO);
        let shell = match car.is_exposed(mirror) {
            true => housing(&mounted, CHROME.shaded(0.15)).drawn(meshes, ShaderKind::Solid),
            false => housing(&mounted, VINYL.shaded(0.6)).drawn(meshes, ShaderKind::Cabin),
        };
        parts.spawn((Housing(index), shell, layers(Seen::Direct)));
        parts.spawn((
            CarMirror(index),
            Mirror::new(mounted.glass, Eye::Fixed(car.body.eye)),
            NightMaterial::from(ShaderKind::Glass),
        ));
        parts.spawn((Dazzle(index), glows.with(ShaderKind::Glare.into(), 1.0), NoTwin));
    }
}

pub fn aim(
    (render_state, options, viewpoint): (Res<RenderState>, Res<ViewOptions>, Res<Viewpoint>),
    mut parts: Query<(
        AnyOf<(&CarMirror, &Housing, &Dazzle)>,
        &mut Transform,
        &mut Visibility,
        &mut NightMaterial,
        Option<&mut Mirror>,
    )>,
) {
    let (snapshot, car) =
        (&render_state.snapshot, seated(&render_state.level().player.car, &options));
    let (seated, working) =
        (matches!(*viewpoint, Viewpoint::Driver(_)), options.mirrors != MirrorMode::Off);
    let view = RearView::aimed(render_state.level(), snapshot, &car, |mirror| {
        options.aims.get(&mirror.name).copied().unwrap_or_default()
    });
    for ((glass, housing, dazzle), mut pose, mut visibility, mut look, mirror) in &mut parts {
        let index = glass
            .map(|it| it.0)
            .or(housing.map(|it| it.0))
            .or(dazzle.map(|it| it.0))
            .unwrap_or_default();
        let (spec, mut shown) =
            (&car.mirror[index], view.mirror(index).is_some() && (working || housing.is_some()));
        if let Some(mounted) = view.mirror(index) {
            pose.set_if_neq(mounted.pose);
        }
        if let Some(mut mirror) = mirror {
            look.tint = (SILVER * if spec.dips && snapshot.dip { DIPPED } else { 1.0 }).extend(1.0);
            look.knobs = vec4(
                f32::from(snapshot.mirrors[index] == MirrorCondition::Cracked),
                0.0,
                spec.size.x,
                spec.size.y,
            );
            let target = match options.shown_elsewhere {
                _ if options.mirrors == MirrorMode::WindowSized => Target::WindowSized,
                Some(pixels) => Target::Always((spec.size * pixels as f32).as_uvec2()),
                None => Target::Cropped,
            };
            let eye = if options.mirrors == MirrorMode::Live && seated {
                Eye::Live
            } else {
                Eye::Fixed(car.body.eye)
            };
            // In steps, so that changing weather does not remake the optics in every frame.
            let far = (furthest(&render_state, &options) / 20.0).ceil() * 20.0;
            if (mirror.eye, mirror.target, mirror.far) != (eye, target, far) {
                (mirror.eye, mirror.target, mirror.far) = (eye, target, far);
            }
        } else if dazzle.is_some() && shown {
            let each =
                snapshot.pursuers().map(|pursuer| (view.dazzle(index, pursuer.id), pursuer.id));
            let worst = each
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|(dazzle, _)| *dazzle > FAINTEST_DAZZLE && seated);
            shown = worst.is_some();
            if let Some((dazzle, pursuer)) = worst {
                let (sum, count) = view
                    .headlamps(index, pursuer)
                    .fold((Vec3::ZERO, 0.0), |(sum, count), spot| (sum + spot, count + 1.0));
                let light = render_state.level().car(pursuer).lamps.color.0
                    * dazzle
                    * (dazzle - FAINTEST_DAZZLE)
                    * if options.less_glare { 1.4 } else { 8.0 };
                *pose = Transform::from_translation(sum / count);
                (look.tint, look.knobs) = (light.extend(0.0), vec4(0.0, 0.0, 0.72 * dazzle, 0.0));
            }
        }
        visibility.set_if_neq(if shown { Visibility::Inherited } else { Visibility::Hidden });
    }
}

pub fn update_glass_material(
    mut glass: Query<(&Picture, &mut NightMaterial), (With<CarMirror>, Added<Picture>)>,
) {
    glass.iter_mut().for_each(|(picture, mut look)| look.picture = Some(picture.image.clone()));
}
