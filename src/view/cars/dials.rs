//! The dashboard's instruments and the wipers: the only HUD that the game has while driving.

use bevy::prelude::*;

use super::cabin::{BLACK, FASCIA, steering_wheel, wheel_pose};
use crate::{
    level::spec::{Beams, CarSpec},
    mirror::NoTwin,
    sim::Ignition,
    units::{KMH_PER_MPS, WIPER_PERIOD, WIPERS_FROM_RAIN},
    view::{
        RenderState, ViewOptions,
        lettering::Lettering,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle},
        night::{NightMaterial, ShaderKind},
        world::RainOnly,
    },
};

const MPH_PER_MPS: f32 = 2.236_936;
/// The instrument panel, in metres, and its lettering's pixels for each.
const PANEL: Vec2 = vec2(0.45, 0.16);
const PIXELS: f32 = 1140.0;
const GLOW: Vec3 = vec3(0.42, 0.8, 0.55);
/// Radians: a wiper's sweep, and the steering wheel's turn for each radian of the front wheels'.
const SWEEP: f32 = 1.68;
const STEERING_RATIO: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Gauge {
    Speed,
    Revs,
    Damage,
}

/// A part that moves or lights up with the snapshot.
#[derive(Component)]
pub enum Instrument {
    Needle(Dial),
    Backlit,
    WarningLamps,
    SteeringWheel(Quat),
    Wiper(Quat),
}

#[derive(Clone, Copy)]
pub struct Dial {
    gauge: Gauge,
    at: Vec2,
    radius: f32,
    /// The reading at the end of its scale, and the steps between its numbers.
    full: f32,
    step: f32,
}

impl Dial {
    /// The direction in which the needle points at a reading.
    fn way(&self, reading: f32) -> Vec2 {
        let sweep = if self.gauge == Gauge::Damage { 1.9 } else { 4.4 };
        Vec2::from_angle((0.5 - (reading / self.full).clamp(0.0, 1.02)) * sweep).rotate(Vec2::Y)
    }

    fn draw(&self, unit: &str, face: &mut MeshBuilder, numbers: &mut Lettering) {
        let pixel = |at: Vec2| (vec2(at.x, -at.y) + PANEL / 2.0) * PIXELS;
        let on_panel = Transform::from_translation(self.at.extend(0.0))
            .with_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
        if self.gauge != Gauge::Damage {
            face.lathe(
                on_panel,
                &[vec2(2.22, 0.0), vec2(2.14, 0.1), vec2(2.06, 0.0)].map(|it| it * self.radius),
                24,
                super::body::CHROME,
            );
            face.lathe(
                on_panel,
                &[vec2(self.radius * 2.06, 0.001), vec2(0.0, 0.001)],
                24,
                SurfaceStyle::lamp(GLOW * 0.012, 1.0, GlowChannel::X),
            );
        }
        for tick in 0..=(self.full / self.step * 2.0) as u32 {
            let reading = tick as f32 * self.step / 2.0;
            let (way, major) = (self.way(reading), tick % 2 == 0);
            let color = if self.gauge != Gauge::Speed && reading > self.full * 0.74 {
                vec3(1.0, 0.12, 0.05)
            } else {
                GLOW
            };
            let pose =
                Transform::from_translation((self.at + way * self.radius * 0.92).extend(0.002))
                    .with_rotation(Quat::from_rotation_z(way.to_angle()));
            face.panel(
                pose,
                vec2(if major { 0.011 } else { 0.006 }, 0.0028),
                SurfaceStyle::lamp(color, 0.7, GlowChannel::X),
            );
            if major && self.gauge != Gauge::Damage {
                numbers.write(
                    &format!("{reading:.0}"),
                    pixel(self.at + way * self.radius * 0.62),
                    0.0195 * PIXELS,
                );
            }
        }
        numbers.write(
            unit,
            pixel(
                self.at
                    - Vec2::Y
                        * if self.gauge == Gauge::Damage { 0.011 } else { self.radius * 0.68 },
            ),
            0.016 * PIXELS,
        );
    }
}

pub fn fit(
    car: &CarSpec,
    options: &ViewOptions,
    cabin: &mut ChildSpawnerCommands,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) {
    let panel = Transform::from_translation(car.body.eye + vec3(0.0, -0.342, 0.048 - FASCIA));
    let (full, step, unit) = if options.mph { (120.0, 20.0, "mph") } else { (180.0, 30.0, "km/h") };
    let dials = [
        (Dial { gauge: Gauge::Speed, at: vec2(-0.11, -0.003), radius: 0.066, full, step }, unit),
        (
            Dial {
                gauge: Gauge::Revs,
                at: vec2(0.11, -0.003),
                radius: 0.066,
                full: (car.engine.limit() / 1000.0).ceil() + 1.0,
                step: (car.engine.limit() / 8000.0).ceil(),
            },
            "rpm",
        ),
        (
            Dial {
                gauge: Gauge::Damage,
                at: vec2(0.0, 0.034),
                radius: 0.04,
                full: 1.0,
                step: 0.25,
            },
            "damage",
        ),
    ];
    let (mut face, mut numbers) =
        (MeshBuilder::default(), Lettering::new((PANEL * PIXELS).as_uvec2()));
    for (dial, unit) in dials {
        dial.draw(unit, &mut face, &mut numbers);
        let mut needle = MeshBuilder::default();
        needle.face(
            &[
                vec3(-0.008, -0.003, 0.0),
                vec3(dial.radius * 0.92, 0.0, 0.0),
                vec3(-0.008, 0.003, 0.0),
            ],
            SurfaceStyle::lamp(vec3(1.0, 0.3, 0.08), 1.0, GlowChannel::X),
        );
        let pose = panel * Transform::from_translation(dial.at.extend(0.006));
        cabin.spawn((
            needle.drawn(meshes, ShaderKind::Cabin),
            pose,
            Instrument::Needle(dial),
            NoTwin,
        ));
    }
    cabin.spawn((face.drawn(meshes, ShaderKind::Cabin), panel, Instrument::Backlit, NoTwin));
    let mut lettered = MeshBuilder::default();
    lettered.panel(
        Transform::from_xyz(0.0, 0.0, 0.003),
        PANEL,
        SurfaceStyle::lamp(GLOW * 0.6, 1.0, GlowChannel::X),
    );
    let look = NightMaterial {
        picture: Some(images.add(numbers.image())),
        ..ShaderKind::Lettering.into()
    };
    cabin.spawn((lettered.drawn(meshes, look), panel, Instrument::Backlit, NoTwin));

    let mut warnings = MeshBuilder::default();
    let lamps = [
        (vec3(0.05, 0.2, 1.0), GlowChannel::X),
        (vec3(0.1, 0.9, 0.15), GlowChannel::Y),
        (vec3(1.0, 0.4, 0.02), GlowChannel::Z),
        (vec3(1.0, 0.04, 0.02), GlowChannel::W),
    ];
    for (index, (color, channel)) in lamps.into_iter().enumerate() {
        let at = vec3([-0.017, 0.017][index % 2], [-0.004, -0.028][index / 2], 0.002);
        warnings.panel(
            Transform::from_translation(at),
            vec2(0.026, 0.016),
            SurfaceStyle::lamp(color, 1.2, channel),
        );
    }
    cabin.spawn((
        warnings.drawn(meshes, ShaderKind::Cabin),
        panel,
        Instrument::WarningLamps,
        NoTwin,
    ));
    cabin.spawn((
        steering_wheel().drawn(meshes, ShaderKind::Cabin),
        wheel_pose(car),
        Instrument::SteeringWheel(wheel_pose(car).rotation),
        NoTwin,
    ));

    // The windscreen's own frame: x across, y up the glass from the middle of its foot.
    let body = &car.body;
    let (foot, top) = (
        vec3(0.0, body.belt + 0.02, body.cabin[0] - 0.02),
        vec3(0.0, body.height - 0.02, body.cabin[1] - 0.02),
    );
    let screen = Transform::from_translation(foot)
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, (top - foot).normalize()));
    let (slope, half) =
        (foot.distance(top), [foot, top].map(|edge| car.half_width_at(edge.y) - 0.03));
    let (reach, pivot) = (slope * 0.82, half[0] * 0.66);
    let mut glass = MeshBuilder::default();
    glass.face(
        &[
            vec3(-half[0], 0.0, 0.0),
            vec3(half[0], 0.0, 0.0),
            vec3(half[1], slope, 0.0),
            vec3(-half[1], slope, 0.0),
        ],
        SurfaceStyle::default(),
    );
    glass.vertices.iter_mut().for_each(|corner| corner.uv = corner.at.truncate());
    let look = NightMaterial {
        knobs: vec4(reach, SWEEP, WIPER_PERIOD, pivot),
        ..ShaderKind::Windscreen.into()
    };
    cabin.spawn((glass.drawn(meshes, look), screen, RainOnly, NoTwin));
    let mut wiper = MeshBuilder::default();
    wiper.rod([Vec3::ZERO, vec3(reach * 0.62, 0.012, -0.012)], [0.012, 0.007], 4, BLACK);
    wiper.rod([Vec3::X * reach * 0.26, Vec3::X * reach], [0.011; 2], 4, BLACK);
    let wiper = wiper.drawn(meshes, ShaderKind::Cabin);
    // The same pivots as in `rain.wgsl`.
    for x in [-pivot, pivot * 0.25] {
        cabin.spawn((
            wiper.clone(),
            screen * Transform::from_xyz(x, 0.0, -0.012),
            Instrument::Wiper(screen.rotation),
            NoTwin,
        ));
    }
}

pub fn work(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut instruments: Query<(&Instrument, &mut Transform, &mut NightMaterial)>,
) {
    let (snapshot, player) = (&render_state.snapshot, render_state.snapshot.player());
    let backlight = if player.beams == Beams::Dark { 0.05 } else { 1.0 };
    let blink = options.less_glare || (render_state.seconds * 3.0).fract() < 0.6;
    for (instrument, mut pose, mut look) in &mut instruments {
        look.knobs.x = backlight;
        match *instrument {
            Instrument::Needle(dial) => {
                let reading = match dial.gauge {
                    Gauge::Speed => {
                        player.onward_speed().abs()
                            * if options.mph { MPH_PER_MPS } else { KMH_PER_MPS }
                    }
                    Gauge::Revs => player.rpm / 1000.0,
                    Gauge::Damage => snapshot.damage,
                };
                pose.rotation = Quat::from_rotation_z(dial.way(reading).to_angle());
            }
            Instrument::Backlit => {}
            Instrument::WarningLamps => {
                let danger =
                    player.handbrake || ((snapshot.held > 0.0 || snapshot.damage > 0.75) && blink);
                look.knobs = Vec4::from(
                    [
                        player.beams == Beams::Main,
                        snapshot.dip,
                        player.ignition != Ignition::Running,
                        danger,
                    ]
                    .map(f32::from),
                );
            }
            Instrument::SteeringWheel(rest) => {
                pose.rotation = rest
                    * Quat::from_rotation_z(
                        -(player.steer * STEERING_RATIO * 2.0).tanh() * 1.3 - player.steer * 2.0,
                    )
            }
            Instrument::Wiper(rest) => {
                let swept = (1.0
                    - (render_state.seconds / WIPER_PERIOD * std::f32::consts::TAU).cos())
                    / 2.0;
                pose.rotation = rest
                    * Quat::from_rotation_z(
                        0.03 + if snapshot.weather.rain > WIPERS_FROM_RAIN {
                            swept * SWEEP
                        } else {
                            0.0
                        },
                    );
            }
        }
    }
}
