//! The outside of a car, shaped from the measurements in its file.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;

use crate::{
    level::spec::{Body, CarSpec},
    view::{
        lamps::TAIL_RED,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle, circle},
    },
};

pub const CHROME: SurfaceStyle = SurfaceStyle::glossy(Vec3::splat(0.3), 1.0);
pub const RUBBER: SurfaceStyle = SurfaceStyle::matt(Vec3::splat(0.014));
pub const AMBER: Vec3 = vec3(1.0, 0.3, 0.01);
const RUST: Vec3 = vec3(0.06, 0.035, 0.025);
/// The height of the sills' lower edge.
const SILL: f32 = 0.26;

// The knobs of a car's look.
const HEADLAMPS: GlowChannel = GlowChannel::X;
const TAIL_LAMPS: GlowChannel = GlowChannel::Y;
const REVERSING: GlowChannel = GlowChannel::Z;

/// The height of the bonnet, sills or boot lid at `z`.
pub fn deck(body: &Body, z: f32) -> f32 {
    let nose = ((body.cabin[0] - z) / (body.cabin[0] + body.length / 2.0)).max(0.0);
    let tail = ((z - body.cabin[3]) / (body.length / 2.0 - body.cabin[3])).max(0.0);
    body.belt - 0.05 * nose - 0.06 * nose * nose * nose - 0.07 * tail * tail
}

/// The right half of all below the windows.
fn hull(car: &CarSpec, paint: SurfaceStyle) -> MeshBuilder {
    let (body, arch, end) = (&car.body, car.wheels.radius + 0.06, car.body.length / 2.0);
    let axles = [-0.5, 0.5].map(|side| side * car.wheels.base);
    let mut stations = vec![-end, 0.1 - end, body.cabin[0], 0.0, body.cabin[3], end - 0.1, end];
    stations.extend(axles.iter().flat_map(|axle| {
        [-1.05, -0.8, -0.3, 0.3, 0.8, 1.05].map(|out| (axle + out * arch).clamp(-end, end))
    }));
    stations.sort_by(f32::total_cmp);
    let half = |z: f32| {
        body.width / 2.0 - if z.abs() > end - 0.01 { 0.06 } else { 0.02 * (z / end).powi(4) }
    };
    let flank = |z: &f32| {
        let over_wheel = axles
            .iter()
            .filter(|axle| (z - *axle).abs() < arch)
            .map(|axle| car.wheels.radius + (arch * arch - (z - axle).powi(2)).sqrt());
        let (top, half) = (deck(body, *z), half(*z));
        let low = over_wheel.fold(SILL + 0.1 * (z / end).powi(6), f32::max).min(top - 0.1);
        vec![
            vec3(half - 0.04, low, *z),
            vec3(half, (top - 0.3).max(low + 0.02), *z),
            vec3(half - 0.004, top - 0.07, *z),
            vec3(half - 0.035, top, *z),
        ]
    };
    let mut hull = MeshBuilder::default();
    hull.skin(&stations.iter().map(flank).collect::<Vec<_>>(), false, |_, level| {
        paint.shaded([0.45, 0.9, 1.0, 1.0][level])
    });
    for (from, to) in [(-end, body.cabin[0]), (body.cabin[3], end)] {
        // A lid with a shut line by the wing and a ridge down its middle.
        let across = |z: &f32| {
            [
                (half(*z) - 0.035, 0.0),
                (half(*z) - 0.13, 0.014),
                (half(*z) - 0.145, 0.002),
                (half(*z) - 0.16, 0.014),
                (0.2, 0.028),
                (0.13, 0.042),
                (0.0, 0.044),
            ]
            .map(|(x, up)| vec3(x, deck(body, *z) + up, *z))
            .to_vec()
        };
        let lid: Vec<_> =
            stations.iter().filter(|z| (from..=to).contains(*z)).map(across).collect();
        hull.skin(&lid, false, |_, column| paint.shaded(if column == 2 { 0.1 } else { 1.0 }));
    }
    for z in [-end, end] {
        let mut cap = flank(&z);
        cap.extend([vec3(0.0, deck(body, z) + 0.044, z), vec3(0.0, cap[0].y, z)]);
        if z < 0.0 {
            cap.reverse();
        }
        hull.face(&cap, paint.shaded(0.8));
        hull.block(vec3(body.width / 4.0, 0.42, z), vec3(body.width / 2.0, 0.085, 0.17), CHROME);
    }
    // The floor, and what closes the wheel arches.
    for (z, length, height) in
        [(0.0, body.length - 0.3, 0.04), (axles[0], arch * 2.0, 0.44), (axles[1], arch * 2.0, 0.44)]
    {
        hull.block(
            vec3(body.width / 4.0 - 0.12, 0.22 + height / 2.0, z),
            vec3(body.width / 2.0 - 0.24, height, length),
            RUBBER,
        );
    }
    hull.block(
        vec3(body.width / 2.0, body.belt - 0.17, 0.0),
        vec3(0.012, 0.022, body.length - 0.5),
        CHROME,
    );
    for z in [body.cabin[0].lerp(body.cabin[3], 0.52), body.cabin[3] - 0.3] {
        hull.block(
            vec3(body.width / 2.0 + 0.005, body.belt - 0.09, z),
            vec3(0.035, 0.022, 0.14),
            CHROME,
        );
    }
    hull
}

fn lamps(car: &CarSpec, into: &mut MeshBuilder) {
    let (body, size) = (&car.body, car.lamps.size);
    let nose = -body.length / 2.0;
    into.block(vec3(0.0, body.belt - 0.27, nose), vec3(body.width - 0.16, 0.25, 0.02), RUBBER);
    for bar in [-0.07, 0.0, 0.07] {
        into.block(
            vec3(0.0, body.belt - 0.27 + bar, nose - 0.01),
            vec3(body.width * 0.4, 0.018, 0.02),
            CHROME,
        );
    }
    for lamp in car.headlamps() {
        let facing =
            Transform::from_translation(lamp).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
        into.lathe(
            facing,
            &[vec2(0.0, -0.1), vec2(size * 1.2, -0.02), vec2(size * 1.2, 0.025), vec2(size, 0.025)],
            8,
            CHROME,
        );
        into.lathe(
            facing,
            &[vec2(size, 0.026), vec2(0.0, 0.05)],
            8,
            SurfaceStyle {
                gloss: 1.0,
                ..SurfaceStyle::lamp(car.lamps.color.0 * 0.8, 1.0, HEADLAMPS)
            },
        );
    }
    for lamp in car.tail_lamps() {
        into.block(
            lamp,
            vec3(0.28, 0.11, 0.04),
            SurfaceStyle::lamp(TAIL_RED * 0.5, 2.0, TAIL_LAMPS),
        );
        into.block(
            lamp - Vec3::X * 0.2 * lamp.x.signum(),
            vec3(0.1, 0.11, 0.04),
            SurfaceStyle::lamp(Vec3::splat(0.5), 6.0, REVERSING),
        );
    }
    into.block(
        vec3(0.0, 0.57, -nose),
        vec3(0.44, 0.11, 0.02),
        SurfaceStyle::matt(Vec3::splat(0.5)),
    );
}

/// The right side's window frames and half the roof, facing outwards. The cabin turns the same
/// shape inside out for its lining.
pub fn greenhouse(
    car: &CarSpec,
    inset: f32,
    pillars: SurfaceStyle,
    roof: SurfaceStyle,
) -> MeshBuilder {
    let Body { belt, height, cabin, .. } = car.body;
    let eaves = height - 0.025 - inset;
    let side = |y: f32, z: f32| vec3(car.half_width_at(y) - inset, y, z);
    let mut half = MeshBuilder::default();
    let post = cabin[0].lerp(cabin[3], 0.62);
    let rear = ((cabin[2] - post) * 0.4).min(0.3);
    for (foot, top) in [
        ([cabin[0], cabin[0] + 0.055], [cabin[1], cabin[1] + 0.055]),
        ([post, post + 0.08], [post, post + 0.08]),
        ([cabin[3] - rear * 1.3, cabin[3]], [cabin[2] - rear, cabin[2]]),
    ] {
        half.face(
            &[side(belt, foot[1]), side(belt, foot[0]), side(eaves, top[0]), side(eaves, top[1])],
            pillars,
        );
    }
    half.face(
        &[
            side(eaves - 0.035, cabin[2]),
            side(eaves - 0.035, cabin[1]),
            side(eaves, cabin[1]),
            side(eaves, cabin[2]),
        ],
        pillars,
    );
    let inward = Vec3::NEG_X * 0.035;
    half.face(
        &[
            side(belt, cabin[0]),
            side(belt, cabin[0]) + inward,
            side(eaves, cabin[1]) + inward,
            side(eaves, cabin[1]),
        ],
        pillars,
    );

    // The rear window's frame, with rounded corners.
    let [foot, top] = car.rear_window();
    let on_glass = |x: f32, share: f32| foot.lerp(top, share).with_x(foot.x.lerp(top.x, share) * x);
    let opening = [
        (0.0, 0.0),
        (0.86, 0.0),
        (0.96, 0.07),
        (1.0, 0.25),
        (1.0, 0.62),
        (0.95, 0.83),
        (0.84, 0.96),
        (0.66, 1.0),
        (0.0, 1.0),
    ]
    .map(|(x, share)| on_glass(x, share));
    let (low, high) = (side(belt - 0.02, cabin[3]), side(eaves, cabin[2]));
    let outer =
        [low.with_x(0.0), low, low, low, high, high, high, high, high.with_x(0.0) + Vec3::Y * 0.02];
    for i in 0..opening.len() - 1 {
        half.face(&[outer[i], outer[i + 1], opening[i + 1], opening[i]], pillars);
    }
    let across = |share: f32| {
        let (z, crown) = (cabin[1].lerp(cabin[2], share), 0.02 + 0.02 * (share * PI).sin());
        [(1.0, 0.0), (0.8, 0.8), (0.4, 1.0), (0.0, 1.0)]
            .map(|(x, up)| side(eaves, z) * vec3(x, 1.0, 1.0) + Vec3::Y * crown * up)
            .to_vec()
    };
    half.skin(&[0.0, 0.12, 0.3, 0.6, 1.0].map(across), false, |_, _| roof);
    half
}

/// Everything but wheels, mirrors and driver. `lined` gives it a dark inside, for a car that has no cabin.
pub fn shell(car: &CarSpec, color: Vec3, lined: bool) -> MeshBuilder {
    let paint = SurfaceStyle::glossy(color, 0.55);
    let mut shell = MeshBuilder::default();
    shell.add_both_sides(&hull(car, paint));
    shell.add_both_sides(&greenhouse(car, 0.0, paint, paint));
    lamps(car, &mut shell);
    if lined {
        let Body { width, belt, cabin, .. } = car.body;
        shell.add_both_sides(&greenhouse(car, 0.005, RUBBER, RUBBER).inside_out());
        shell.block(
            vec3(0.0, belt - 0.1, cabin[0].midpoint(cabin[3])),
            vec3(width - 0.08, 0.18, cabin[3] - cabin[0]),
            RUBBER,
        );
    }
    shell
}

/// A dark figure at the wheel.
pub fn driver(car: &CarSpec) -> MeshBuilder {
    let (eye, dark, mut figure) =
        (car.body.eye, SurfaceStyle::matt(Vec3::splat(0.02)), MeshBuilder::default());
    figure.ball(
        Transform::from_translation(eye + Vec3::Z * 0.06).with_scale(vec3(0.18, 0.24, 0.21)),
        6,
        dark,
    );
    figure.lathe(
        Transform::from_translation(eye + Vec3::Z * 0.1).with_scale(vec3(1.0, 1.0, 0.5)),
        &[vec2(0.42, -0.55), vec2(0.48, -0.22), vec2(0.1, -0.1)],
        6,
        dark,
    );
    for side in [-1.0, 1.0] {
        figure.rod(
            [eye + vec3(side * 0.2, -0.24, 0.08), eye + vec3(side * 0.15, -0.27, -0.55)],
            [0.1, 0.07],
            4,
            dark,
        );
    }
    figure
}

/// A wheel that turns about x, with marks on its hubcap so that it can be seen to.
pub fn wheel(car: &CarSpec) -> MeshBuilder {
    let (across, mut half) = (car.wheels.radius * 2.0, MeshBuilder::default());
    let axle = Transform::from_rotation(Quat::from_rotation_z(-FRAC_PI_2));
    half.lathe(
        axle,
        &[vec2(across, 0.0), vec2(across * 0.97, 0.085), vec2(across * 0.58, 0.09)],
        10,
        RUBBER,
    );
    let rim: Vec<_> = circle(10)
        .map(|way| axle * vec3(way.x * across * 0.58, 0.09, -way.y * across * 0.58))
        .collect();
    for spoke in 0..10 {
        half.face(
            &[Vec3::X * 0.11, rim[spoke], rim[(spoke + 1) % 10]],
            if spoke % 2 == 0 { CHROME } else { CHROME.shaded(0.25) },
        );
    }
    let mut wheel = MeshBuilder::default();
    wheel.add_both_sides(&half);
    wheel
}

/// A whole car, standing dark and empty.
pub fn parked(car: &CarSpec, paint: Option<Vec3>) -> MeshBuilder {
    let mut parked = shell(car, paint.unwrap_or(RUST), true);
    car.hubs()
        .into_iter()
        .for_each(|hub| parked.add(&wheel(car), Transform::from_translation(hub), Vec3::ONE));
    parked
}
