//! Chooses the few lamps that light the scene in each frame, and aims their shadow cameras.

use bevy::{
    camera::{
        Hdr, RenderTarget,
        visibility::{NoAutoAabb, RenderLayers},
    },
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    Built, MainCamera, RenderState, SHADOW_LAYER, Scenery, ViewOptions, ViewSystems,
    cars::seated,
    mesh_builder::{MeshBuilder, MeshBundle, SurfaceStyle},
    night::{CameraRole, Lamp, Night, NightMaterial, Scene, ShaderKind},
    world::furthest,
};
use crate::{
    level::spec::{Beams, CarSpec},
    sim::{Snapshot, VehicleState, rear_view::glare},
};

/// The light of a pair of dipped lamps, a street lamp and a pair of tail lamps.
const DIPPED_POWER: f32 = 2300.0;
const STREET_POWER: f32 = 330.0;
const TAIL_POWER: f32 = 60.0;
pub const TAIL_RED: Vec3 = vec3(1.0, 0.035, 0.015);
/// Metres beyond which a headlight's shadows are not worked out.
const SHADOW_REACH: f32 = 110.0;

/// A fixed lamp that shines down, with its light.
#[derive(Component)]
pub struct StreetLamp {
    pub at: Vec3,
    pub light: Vec3,
}

/// The camera that draws the shadows of the lamp in this slot.
#[derive(Component)]
struct ShadowCamera(usize);

/// The one quad that every glow is drawn with.
#[derive(Resource)]
pub struct GlowQuad(MeshBundle);

impl FromWorld for GlowQuad {
    fn from_world(world: &mut World) -> Self {
        let mut quad = MeshBuilder::default();
        quad.panel(Transform::IDENTITY, Vec2::splat(2.0), SurfaceStyle::default());
        Self(quad.drawn(&mut world.resource_mut(), ShaderKind::Glow))
    }
}

impl GlowQuad {
    /// The glow of a lamp of this `radius` that shines along its -z, or all round if `narrow` is 0.
    pub fn glow(
        &self,
        light: Vec3,
        radius: f32,
        narrow: f32,
        above_ground: f32,
        reach: f32,
    ) -> impl Bundle + use<> {
        let look = NightMaterial {
            tint: light.extend(radius),
            knobs: vec4(narrow, above_ground, reach, 0.07),
            ..ShaderKind::Glow.into()
        };
        self.with(look, reach * 3.0)
    }

    pub fn with(&self, look: NightMaterial, reach: f32) -> impl Bundle + use<> {
        let bounds =
            bevy::camera::primitives::Aabb::from_min_max(Vec3::splat(-reach), Vec3::splat(reach));
        (self.0.mesh.clone(), look, bounds, NoAutoAabb)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<GlowQuad>()
        .add_systems(Update, (mount.in_set(ViewSystems::Build), light.in_set(ViewSystems::Light)));
}

fn mount(
    mut commands: Commands,
    built: Res<Built>,
    mut night: ResMut<Night>,
    mut images: ResMut<Assets<Image>>,
) {
    night.quality = built.shape.quality;
    night.shadows = [0, 1].map(|slot| {
        let size = night.quality.shadow_map()?;
        let map = images.add(Image {
            data: None,
            ..Image::new_target_texture(size.x, size.y, TextureFormat::Rgba16Float, None)
        });
        // The field of view is `SHADOW_FIELD` in `light.wgsl`.
        let lens = PerspectiveProjection {
            fov: 2.0 * 0.5_f32.atan(),
            near: 0.4,
            far: SHADOW_REACH,
            ..default()
        };
        let camera = (
            Camera3d::default(),
            Camera { order: -2, ..default() },
            Projection::from(lens),
            RenderTarget::Image(map.clone().into()),
            Hdr,
            Msaa::Off,
        );
        commands.spawn((
            Scenery,
            ShadowCamera(slot),
            CameraRole::Shadow,
            camera,
            RenderLayers::layer(SHADOW_LAYER),
        ));
        Some(map)
    });
}

/// A pair of lamps shines as one, from between them.
fn headlamps(car: &CarSpec, state: &VehicleState, beams: Beams) -> Lamp {
    let (power, narrow, droop, over_cut_off) = match beams {
        Beams::Dark => (0.0, vec2(1.0, 1.0), 0.0, 0.0),
        Beams::Dipped => (1.0, vec2(11.0, 42.0), 0.04, 0.07),
        Beams::Main => (2.2, vec2(22.0, 50.0), 0.0, 1.0),
    };
    let power = power * car.lamps.power.powf(0.3);
    // A dipped beam's cut-off rises towards the verge.
    let aim = state.rotation * Quat::from_rotation_x(-droop) * Quat::from_rotation_z(droop * 1.5);
    Lamp {
        at: state
            .to_world(vec3(0.0, car.body.belt - 0.2, -car.body.length / 2.0 - 0.05))
            .extend(narrow.x),
        way: (aim * Vec3::NEG_Z).extend(narrow.y),
        up: (aim * Vec3::Y).extend(over_cut_off),
        // The eye adapts, so a stronger lamp does not whiten the fog in proportion.
        color: (car.lamps.color.0 * power * DIPPED_POWER).extend(power.max(1.0).powf(-0.75)),
    }
}

fn tail_lamps(car: &CarSpec, state: &VehicleState) -> Lamp {
    let red = f32::from(state.beams != Beams::Dark) + 2.5 * f32::from(state.braking);
    let white = 3.0 * f32::from(state.is_reversing());
    Lamp {
        at: state.to_world(car.tail_lamps()[0].with_x(0.0) + Vec3::Z * 0.05).extend(1.0),
        way: (-state.forward()).extend(1.5),
        up: (state.rotation * Vec3::Y).extend(1.0),
        color: ((TAIL_RED * red + white) * TAIL_POWER).extend(1.0),
    }
}

/// The beams to draw: with less glare, a flashing pursuer holds its lamps steady.
pub fn shown_beams(state: &VehicleState, options: &ViewOptions) -> Beams {
    if options.less_glare && state.signal == Some(crate::sim::Signal::Flash) {
        Beams::Main
    } else {
        state.beams
    }
}

/// Fills the slots: the player's beams, the pursuer's that matter most, and then the brightest.
fn choose(
    render_state: &RenderState,
    options: &ViewOptions,
    street: impl Iterator<Item = Lamp>,
    eye: Vec3,
    slots: &mut [Lamp],
) {
    let cars = || {
        render_state
            .snapshot
            .vehicles
            .iter()
            .map(|state| (render_state.level().car(state.id), state))
    };
    let weight = |lamp: &Lamp| {
        lamp.color.truncate().element_sum().sqrt()
            / (400.0 + lamp.at.truncate().distance_squared(eye))
    };
    let by_weight = |lamps: &mut Vec<Lamp>| lamps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut beams: Vec<_> =
        cars().map(|(car, state)| headlamps(car, state, shown_beams(state, options))).collect();
    slots[0] = beams.remove(0);
    by_weight(&mut beams);
    let mut rest = beams.split_off(beams.len().min(1));
    slots[1] = beams.pop().unwrap_or_default();
    rest.extend(cars().map(|(car, state)| tail_lamps(car, state)).take(1).chain(street));
    by_weight(&mut rest);
    // Each fades out as the first lamp without a slot catches up with it, so none pops.
    let rival = rest.get(slots.len() - 2).map_or(0.0, weight);
    for (slot, lamp) in slots[2..].iter_mut().zip(rest) {
        let fade = ((weight(&lamp) / rival.max(1e-9) - 1.0) * 2.5).clamp(0.0, 1.0);
        *slot = Lamp { color: (lamp.color.truncate() * fade).extend(lamp.color.w), ..lamp };
    }
}

/// The pursuer whose beams come through the rear window, in the car's own space, and their light.
fn intruder(render_state: &RenderState, options: &ViewOptions, car: &CarSpec) -> (Vec3, Vec3) {
    let Snapshot { hidden, weather, .. } = render_state.snapshot;
    let player = render_state.snapshot.player();
    let window = player.to_world(car.rear_window()[1].with_x(0.0));
    let each = render_state.snapshot.pursuers().map(|state| {
        let pursuer = render_state.level().pursuer(state.id);
        let state = VehicleState { beams: shown_beams(state, options), ..*state };
        let lamp = headlamps(&pursuer.spawn.car, &state, state.beams).at.truncate();
        let local = player.to_local(lamp);
        let strength = glare(&pursuer.spawn.car, &state, window)
            * ((local.z - car.body.length / 2.0) / 1.5).clamp(0.0, 1.0);
        (
            strength * (-3.0 * local.length() / weather.visibility).exp2(),
            lamp,
            local,
            pursuer.spawn.car.lamps.color.0,
        )
    });
    let brightest = each
        .filter(|it| it.0 > 0.002 && render_state.level().query(hidden).is_above_land(window, it.1))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let cover = |lamp: Vec3| {
        if render_state.level().query(hidden).has_line_of_sight(window, lamp) { 1.0 } else { 0.5 }
    };
    // True lamps are too low to light anything below the window's sill, so they are raised a little.
    brightest.map_or((vec3(0.0, 1.0, 50.0), Vec3::ZERO), |(strength, lamp, local, color)| {
        (
            local + Vec3::Y * (0.5 + local.z * 0.02),
            color
                * (strength * cover(lamp)).sqrt().min(if options.less_glare { 0.8 } else { 1.35 }),
        )
    })
}

fn light(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut night: ResMut<Night>,
    camera: Single<&Transform, (With<MainCamera>, Without<ShadowCamera>)>,
    street: Query<(&StreetLamp, &Visibility)>,
    mut shadows: Query<(&ShadowCamera, &mut Transform, &mut Camera)>,
) {
    let (snapshot, car) =
        (&render_state.snapshot, seated(&render_state.level().player.car, &options));
    let (player, far) = (snapshot.player(), furthest(&render_state, &options));
    let lit =
        || street.iter().filter(|(_, shown)| *shown != Visibility::Hidden).map(|(lamp, _)| lamp);
    let shining = lit().map(|lamp| Lamp {
        at: lamp.at.extend(0.7),
        way: Vec3::NEG_Y.extend(0.7),
        up: Vec3::X.extend(1.0),
        color: (lamp.light * STREET_POWER).extend(1.0),
    });
    let overhead: Vec3 = lit()
        .map(|lamp| lamp.light * 22.0 / (20.0 + lamp.at.distance_squared(player.position)))
        .sum();
    let (intruder, intruder_color) = intruder(&render_state, &options, &car);
    let dipping = car.mirror.iter().find(|mirror| mirror.dips);
    let mut scene = Scene {
        air: vec4(snapshot.weather.visibility, far, snapshot.weather.rain, render_state.seconds),
        motion: player.velocity.extend(options.brightness),
        intruder: intruder.extend(if dipping.is_none() {
            0.0
        } else if snapshot.dip {
            2.2
        } else {
            0.8
        }),
        intruder_color: intruder_color.extend(0.0),
        rear_window: car.rear_window().map(|corner| corner.extend(0.0)),
        bar: dipping.map_or(Vec4::ONE, |mirror| mirror.at.extend(mirror.size.x / 2.0)),
        dash: (car.body.eye + vec3(0.0, -0.3, -0.78)).extend(match player.beams {
            Beams::Dark => 0.0,
            Beams::Dipped => 1.0,
            Beams::Main => 1.4,
        }),
        overhead: overhead.extend(0.0),
        car: Mat4::from_rotation_translation(player.rotation, player.position),
        ..default()
    };
    choose(
        &render_state,
        &options,
        shining,
        camera.translation,
        &mut scene.lamps[..options.quality.lamps()],
    );
    for (slot, mut pose, mut camera) in &mut shadows {
        let lamp = scene.lamps[slot.0];
        camera.is_active = lamp.color.truncate() != Vec3::ZERO;
        *pose = Transform::from_translation(lamp.at.truncate())
            .looking_to(lamp.way.truncate(), lamp.up.truncate());
    }
    night.scene = scene;
}
