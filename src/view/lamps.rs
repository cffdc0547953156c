//! Fills in the night material's lighting each frame: chooses the few lamps that light the scene,
//! aims their shadow cameras, and works out the light inside the player's cabin.

use bevy::{
    camera::{Hdr, RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    MainCamera, RenderState, ViewOptions, ViewSystems,
    glow::GlowQuad,
    night::{CameraRole, Lamp, NightLighting, SceneUniforms},
    render_layers::SHADOW_LAYER,
    scene::{BuiltScene, DespawnWithScene},
    with_driving_side,
};
use crate::{
    level::spec::{Beams, CarSpec},
    sim::{Signal, Snapshot, VehicleState, rear_view::glare},
    units::Side,
};

/// The brightness of a pair of dipped headlamps.
const DIPPED_POWER: f32 = 2300.0;
/// The share of that which a dead headlamp takes away, and the radians by which the beam then leans.
const ONE_LAMP_LOSS: f32 = 0.55;
const ONE_LAMP_LEAN: f32 = 0.09;
/// The brightness, narrowness and colour of a searcher's spotlight.
const SPOTLIGHT_POWER: f32 = 9000.0;
const SPOTLIGHT_NARROWNESS: f32 = 160.0;
pub const SPOTLIGHT_COLOR: Vec3 = vec3(0.8, 0.9, 1.0);
/// The brightness of a street lamp.
const STREET_POWER: f32 = 330.0;
/// The brightness of a pair of tail lamps.
const TAIL_POWER: f32 = 60.0;
/// The colour of every car's tail lamps.
pub const TAIL_RED: Vec3 = vec3(1.0, 0.035, 0.015);
/// The distance in metres beyond which a headlight casts no shadows.
const SHADOW_DISTANCE: f32 = 110.0;
/// Headlamps that are weaker than this at the rear window do not light the cabin.
const FAINTEST_REAR_LIGHT: f32 = 0.002;

/// A fixed lamp that shines straight down. `at` is in world space.
#[derive(Component)]
pub struct StreetLamp {
    pub at: Vec3,
    pub light: Vec3,
}

/// Marks the camera that draws the shadow map of the lamp with this index in
/// [`SceneUniforms::lamps`].
#[derive(Component)]
struct ShadowCamera(usize);

pub fn plugin(app: &mut App) {
    app.init_resource::<GlowQuad>().add_systems(
        Update,
        (
            spawn_shadow_cameras.in_set(ViewSystems::Build),
            update_lighting.in_set(ViewSystems::Light),
        ),
    );
}

fn spawn_shadow_cameras(
    mut commands: Commands,
    built: Res<BuiltScene>,
    mut night: ResMut<NightLighting>,
    mut images: ResMut<Assets<Image>>,
) {
    night.quality = built.options.quality;
    night.shadow_maps = [0, 1].map(|slot| {
        let size = night.quality.shadow_map_size()?;
        let map = images.add(Image {
            data: None,
            ..Image::new_target_texture(size.x, size.y, TextureFormat::Rgba16Float, None)
        });
        // This field of view must match `SHADOW_FIELD` in `light.wgsl`.
        let projection = PerspectiveProjection {
            fov: 2.0 * 0.5_f32.atan(),
            near: 0.4,
            far: SHADOW_DISTANCE,
            ..default()
        };
        let camera = (
            Camera3d::default(),
            Camera { order: -2, ..default() },
            Projection::from(projection),
            RenderTarget::Image(map.clone().into()),
            Hdr,
            Msaa::Off,
            Tonemapping::None,
        );
        commands.spawn((
            DespawnWithScene,
            ShadowCamera(slot),
            CameraRole::Shadow,
            camera,
            RenderLayers::layer(SHADOW_LAYER),
        ));
        Some(map)
    });
}

struct BeamShape {
    /// Relative to a dipped beam.
    power: f32,
    /// How narrow the beam is, horizontally and vertically.
    narrowness: Vec2,
    /// How far below level it is aimed, in radians.
    droop: f32,
    /// The fraction of its light that passes above a dipped beam's cut-off.
    over_cut_off: f32,
}

impl BeamShape {
    fn of(beams: Beams) -> Self {
        match beams {
            Beams::Dark => {
                Self { power: 0.0, narrowness: Vec2::ONE, droop: 0.0, over_cut_off: 0.0 }
            }
            Beams::Dipped => {
                Self { power: 1.0, narrowness: vec2(11.0, 42.0), droop: 0.04, over_cut_off: 0.07 }
            }
            Beams::Main => {
                Self { power: 2.2, narrowness: vec2(22.0, 50.0), droop: 0.0, over_cut_off: 1.0 }
            }
        }
    }
}

/// A car's two headlamps, as a single lamp midway between them.
fn headlamps(car: &CarSpec, state: &VehicleState, beams: Beams) -> Lamp {
    let BeamShape { power, narrowness, droop, over_cut_off } = BeamShape::of(beams);
    // With one side dead, the beam is dimmer, and leans to the other side.
    let dead_side = state.damage.dead_headlamp.map_or(0.0, Side::sign);
    let power = power * car.lamps.power.powf(0.3) * (1.0 - ONE_LAMP_LOSS * dead_side.abs());
    // A dipped beam's cut-off rises towards the verge.
    let aim = state.rotation
        * Quat::from_rotation_y(dead_side * ONE_LAMP_LEAN)
        * Quat::from_rotation_x(-droop)
        * Quat::from_rotation_z(droop * 1.5);
    Lamp {
        at: state
            .to_world(vec3(
                -dead_side * car.body.width / 3.0,
                car.body.belt - 0.2,
                -car.body.length / 2.0 - 0.05,
            ))
            .extend(narrowness.x),
        direction: (aim * Vec3::NEG_Z).extend(narrowness.y),
        up: (aim * Vec3::Y).extend(over_cut_off),
        // The eye adapts, so a stronger lamp does not whiten the fog in proportion.
        color: (car.lamps.color.0 * power * DIPPED_POWER).extend(power.max(1.0).powf(-0.75)),
    }
}

/// Where a pursuer's spotlight is, in its car's own space: on the front of the roof.
pub fn spotlight_position(car: &CarSpec) -> Vec3 {
    vec3(0.0, car.body.height + 0.12, car.body.cabin[1])
}

fn spotlight(car: &CarSpec, state: &VehicleState) -> Option<Lamp> {
    state.spotlight_direction().map(|direction| Lamp {
        at: state.to_world(spotlight_position(car)).extend(SPOTLIGHT_NARROWNESS),
        direction: direction.extend(SPOTLIGHT_NARROWNESS),
        up: (state.rotation * Vec3::Y).extend(1.0),
        color: (SPOTLIGHT_COLOR * SPOTLIGHT_POWER).extend(1.0),
    })
}

/// A car's tail, brake and reversing lamps, as a single lamp.
fn tail_lamps(car: &CarSpec, state: &VehicleState) -> Lamp {
    let red = f32::from(state.beams != Beams::Dark) + 2.5 * f32::from(state.braking);
    let white = 3.0 * f32::from(state.is_reversing());
    Lamp {
        at: state.to_world(car.tail_lamps()[0].with_x(0.0) + Vec3::Z * 0.05).extend(1.0),
        direction: (-state.forward()).extend(1.5),
        up: (state.rotation * Vec3::Y).extend(1.0),
        color: ((TAIL_RED * red + white) * TAIL_POWER).extend(1.0),
    }
}

/// The beams to draw for a car. With the `less_glare` option, a flashing pursuer shows a steady
/// main beam.
pub fn shown_beams(state: &VehicleState, options: &ViewOptions) -> Beams {
    if options.less_glare && state.signal == Some(Signal::Flash) {
        Beams::Main
    } else {
        state.beams
    }
}

/// Chooses the lamps that light the scene. Slot 0 gets the player's headlamps, slot 1 the other
/// beam that is brightest at `eye`, and the other slots the brightest of the remaining lamps.
fn fill_lamp_slots(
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
    let sort_by_weight =
        |lamps: &mut Vec<Lamp>| lamps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut beams: Vec<_> =
        cars().map(|(car, state)| headlamps(car, state, shown_beams(state, options))).collect();
    slots[0] = beams.remove(0);
    beams.extend(cars().filter_map(|(car, state)| spotlight(car, state)));
    sort_by_weight(&mut beams);
    let mut rest = beams.split_off(beams.len().min(1));
    slots[1] = beams.pop().unwrap_or_default();
    rest.extend(cars().map(|(car, state)| tail_lamps(car, state)).take(1).chain(street));
    sort_by_weight(&mut rest);
    // Each lamp fades out as the brightest lamp without a slot catches up with it, so that none
    // pops.
    let first_left_out = rest.get(slots.len() - 2).map_or(0.0, weight);
    for (slot, lamp) in slots[2..].iter_mut().zip(rest) {
        let fade = ((weight(&lamp) / first_left_out.max(1e-9) - 1.0) * 2.5).clamp(0.0, 1.0);
        *slot = Lamp { color: (lamp.color.truncate() * fade).extend(lamp.color.w), ..lamp };
    }
}

/// Another car's headlamps, as they shine in through the player's rear window.
struct RearLight {
    strength: f32,
    world_position: Vec3,
    /// The position in the local space of the player's car.
    local_position: Vec3,
    color: Vec3,
}

/// The position, in the car's local space, and the light of the headlamps that shine most
/// brightly through the rear window. The light is black if there are none.
fn rear_light(render_state: &RenderState, options: &ViewOptions, car: &CarSpec) -> (Vec3, Vec3) {
    let Snapshot { hidden, weather, .. } = render_state.snapshot;
    let level = render_state.level();
    let player = render_state.snapshot.player();
    let window = player.to_world(car.rear_window()[1].with_x(0.0));
    let candidates = render_state.snapshot.others().map(|state| {
        let other = level.car(state.id);
        let state = VehicleState { beams: shown_beams(state, options), ..*state };
        let world_position = headlamps(other, &state, state.beams).at.truncate();
        let local_position = player.to_local(world_position);
        let strength = glare(other, &state, window)
            * ((local_position.z - car.body.length / 2.0) / 1.5).clamp(0.0, 1.0);
        RearLight {
            strength: strength * (-3.0 * local_position.length() / weather.visibility).exp2(),
            world_position,
            local_position,
            color: other.lamps.color.0,
        }
    });
    let brightest = candidates
        .filter(|light| {
            light.strength > FAINTEST_REAR_LIGHT
                && level.query(hidden).is_above_land(window, light.world_position)
        })
        .max_by(|a, b| a.strength.total_cmp(&b.strength));
    let Some(light) = brightest else { return (vec3(0.0, 1.0, 50.0), Vec3::ZERO) };
    let is_in_sight = level.query(hidden).has_line_of_sight(window, light.world_position);
    let unblocked = if is_in_sight { 1.0 } else { 0.5 };
    let limit = if options.less_glare { 0.8 } else { 1.35 };
    // At their true height the lamps would light nothing below the window's sill, so they are
    // raised.
    let raised = light.local_position + Vec3::Y * (0.5 + light.local_position.z * 0.02);
    (raised, light.color * (light.strength * unblocked).sqrt().min(limit))
}

/// This frame's uniforms, with the lamp slots left empty.
fn scene_uniforms(
    render_state: &RenderState,
    options: &ViewOptions,
    overhead_light: Vec3,
) -> SceneUniforms {
    let snapshot = &render_state.snapshot;
    let car = with_driving_side(&render_state.level().player.car, options);
    let player = snapshot.player();
    let draw_distance = render_state.draw_distance(options);
    let (rear_light_position, rear_light_color) = rear_light(render_state, options, &car);
    let dipping_mirror = car.mirror.iter().find(|mirror| mirror.dips);
    SceneUniforms {
        lamps: default(),
        visibility: snapshot.weather.visibility,
        draw_distance,
        rain: snapshot.weather.rain,
        seconds: render_state.seconds,
        player_velocity: player.velocity,
        exposure: options.brightness,
        rear_light_position,
        roof_light_strength: match dipping_mirror {
            None => 0.0,
            Some(_) if player.damage.is_boot_open => 0.0,
            Some(_) if snapshot.dip => 2.2,
            Some(_) => 0.8,
        },
        rear_light_color: rear_light_color.extend(0.0),
        rear_window: car.rear_window().map(|corner| corner.extend(0.0)),
        roof_light_source: dipping_mirror.map_or(Vec3::ONE, |mirror| mirror.at),
        roof_light_half_width: dipping_mirror.map_or(1.0, |mirror| mirror.size.x / 2.0),
        dials_position: car.body.eye + vec3(0.0, -0.3, -0.78),
        headlamp_level: match player.beams {
            Beams::Dark => 0.0,
            Beams::Dipped => 1.0,
            Beams::Main => 1.4,
        },
        overhead_light: overhead_light.extend(0.0),
        car: Mat4::from_rotation_translation(player.rotation, player.position),
    }
}

fn update_lighting(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut night: ResMut<NightLighting>,
    camera: Single<&Transform, (With<MainCamera>, Without<ShadowCamera>)>,
    street_lamps: Query<(&StreetLamp, &Visibility)>,
    mut shadow_cameras: Query<(&ShadowCamera, &mut Transform, &mut Camera)>,
) {
    let player = render_state.snapshot.player();
    let lit_street_lamps = || {
        street_lamps.iter().filter(|(_, shown)| *shown != Visibility::Hidden).map(|(lamp, _)| lamp)
    };
    let overhead_light = lit_street_lamps()
        .map(|lamp| lamp.light * 22.0 / (20.0 + lamp.at.distance_squared(player.position)))
        .sum();
    let mut scene = scene_uniforms(&render_state, &options, overhead_light);
    let street = lit_street_lamps().map(|lamp| Lamp {
        at: lamp.at.extend(0.7),
        direction: Vec3::NEG_Y.extend(0.7),
        up: Vec3::X.extend(1.0),
        color: (lamp.light * STREET_POWER).extend(1.0),
    });
    let slots = &mut scene.lamps[..options.quality.lamp_count()];
    fill_lamp_slots(&render_state, &options, street, camera.translation, slots);
    for (slot, mut pose, mut camera) in &mut shadow_cameras {
        let lamp = scene.lamps[slot.0];
        camera.is_active = lamp.color.truncate() != Vec3::ZERO;
        *pose = Transform::from_translation(lamp.at.truncate())
            .looking_to(lamp.direction.truncate(), lamp.up.truncate());
    }
    night.scene = scene;
}
