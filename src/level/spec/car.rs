//! The car file, `cars/*.toml`, and positions on the car that follow from it. Points are in the
//! car's own space: x is right, y is up and z is back, in metres from the ground under its middle.

use bevy::math::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Paint,
    common::{Pair, Triple},
};
use crate::files::Format;

// The proportions that every car body shares, in metres.
/// How far a roof lamp sits ahead of the top of the windscreen.
const ROOF_LAMP_OVERHANG: f32 = 0.1;
/// How far the middle of a tail lamp is from the car's side.
const TAIL_LAMP_INSET: f32 = 0.24;
/// How far the middle of a tail lamp is below the belt.
const TAIL_LAMP_DROP: f32 = 0.22;
/// How far the cabin's side is inside the body's side, at the belt.
const CABIN_INSET: f32 = 0.03;
/// How much further in the cabin's side is at the roof.
const CABIN_LEAN: f32 = 0.09;
/// The width of the frame below the rear window.
const REAR_FRAME_BOTTOM: f32 = 0.03;
/// The width of the frame above the rear window.
const REAR_FRAME_TOP: f32 = 0.04;
/// The width of the frame to each side of the rear window.
const REAR_FRAME_SIDE: f32 = 0.06;

/// A car: its body, running gear, lamps and mirrors. A point is [x, y, z]: metres right, up and
/// back from the ground under the car's middle.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CarSpec {
    pub format: Format,
    /// The name or file of another car, which supplies every key that this file leaves out.
    pub base: Option<String>,
    pub body: Body,
    pub wheels: Wheels,
    pub tyres: Tyres,
    pub steering: Steering,
    pub engine: Engine,
    pub gearbox: Gearbox,
    pub brakes: Brakes,
    pub lamps: CarLamps,
    #[serde(default)]
    #[schemars(length(max = 8))]
    pub mirror: Vec<MirrorSpec>,
}

/// The car's shape, colour and weight.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// The length from bumper to bumper, in metres.
    #[schemars(range(min = 2, max = 10))]
    pub length: f32,
    /// The width, in metres.
    #[schemars(range(min = 1, max = 3))]
    pub width: f32,
    /// The height from the ground to the roof, in metres.
    #[schemars(range(min = 1, max = 4))]
    pub height: f32,
    /// The height of the window sills, in metres.
    #[schemars(range(min = 0.6, max = 3))]
    pub belt: f32,
    /// Four z positions, front to back: the windscreen's foot and top, then the rear window's top
    /// and foot.
    #[schemars(inner(range(min = -5, max = 5)))]
    pub cabin: [f32; 4],
    /// The position of the driver's eye, as [x, y, z].
    #[schemars(with = "Triple", inner(range(min = -5, max = 5)))]
    pub eye: Vec3,
    /// The paint's colour, as "#rrggbb".
    pub color: Paint,
    /// Kilograms that the whole car weighs.
    #[schemars(range(min = 300, max = 10_000))]
    pub mass: f32,
    /// The height of the centre of mass, in metres.
    #[schemars(range(min = 0.1, max = 2))]
    pub mass_height: f32,
    /// Air drag, in newtons per (m/s)².
    #[schemars(range(min = 0, max = 5))]
    pub drag: f32,
    /// How hard a single hit must be to wreck the car, as a change of speed in m/s.
    #[schemars(range(min = 1, max = 1000))]
    pub toughness: f32,
}

/// The wheels and the suspension.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wheels {
    /// The radius of each wheel, in metres.
    #[schemars(range(min = 0.2, max = 0.8))]
    pub radius: f32,
    /// The distance between the left and right wheels, in metres.
    #[schemars(range(min = 0.8, max = 3))]
    pub track: f32,
    /// The distance between the front and rear wheels, in metres.
    #[schemars(range(min = 1.5, max = 7))]
    pub base: f32,
    /// How often the body bounces on its springs, in hertz. Lower is softer.
    #[schemars(range(min = 0.8, max = 3))]
    pub spring: f32,
    /// The suspension's damping, as a fraction of critical damping.
    #[schemars(range(min = 0.1, max = 1))]
    pub damping: f32,
    /// The anti-roll bars' stiffness, as a fraction of a spring's.
    #[schemars(range(min = 0, max = 2))]
    pub anti_roll: f32,
}

/// How the tyres grip.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tyres {
    /// The friction coefficient of the [front, rear] tyres. More at the rear is steadier.
    #[schemars(inner(range(min = 0.2, max = 2)))]
    pub grip: Pair,
    /// The slip angle, in degrees, at which the [front, rear] tyres grip most.
    #[schemars(inner(range(min = 3, max = 20)))]
    pub peak_slip: Pair,
    /// The fraction of the grip that is left in a full slide.
    #[schemars(range(min = 0.3, max = 1))]
    pub slide: f32,
}

/// How far and how fast the front wheels turn.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steering {
    /// The front wheels' greatest angle, in degrees.
    #[schemars(range(min = 10, max = 60))]
    pub lock: f32,
    /// The sideways acceleration, in g, that full steering aims for. The wheels turn less at speed
    /// to keep to it.
    #[schemars(range(min = 0.2, max = 5))]
    pub full_turn: f32,
    /// The shortest time from straight ahead to full steering, in seconds.
    #[schemars(range(min = 0.01, max = 2))]
    pub response: f32,
    /// Keyboard steering: the seconds that [a held key takes to reach full steering, a released key
    /// takes to centre].
    #[schemars(inner(range(min = 0.01, max = 2)))]
    pub key_ease: Pair,
    /// How far the front wheels turn into a slide by themselves, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub castor: f32,
}

/// The engine's torque, drag and starter.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    /// The torque curve, as [rpm, newton-metres] pairs from idle to the rev limit.
    #[schemars(with = "Vec<Pair>", length(min = 2, max = 32))]
    pub torque: Vec<Vec2>,
    /// The engine's drag at the rev limit with the throttle shut, in newton-metres.
    #[schemars(range(min = 0, max = 500))]
    pub braking: f32,
    /// How long the starter turns before the engine fires, in seconds.
    #[schemars(range(min = 0, max = 10))]
    pub starter: f32,
}

impl Engine {
    /// The idle speed, in rpm.
    pub fn idle(&self) -> f32 {
        self.torque[0].x
    }

    /// The rev limit, in rpm.
    pub fn limit(&self) -> f32 {
        self.torque[self.torque.len() - 1].x
    }
}

/// The automatic gearbox.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gearbox {
    /// Each gear's ratio, from first gear up: engine turns for each turn of the rear wheels.
    #[schemars(length(min = 1, max = 10), inner(range(min = 1, max = 40)))]
    pub ratios: Vec<f32>,
    /// The reverse gear's ratio: engine turns for each turn of the rear wheels.
    #[schemars(range(min = 1, max = 40))]
    pub reverse: f32,
    /// The rpm at which the gearbox changes up with the throttle [shut, open].
    #[schemars(inner(range(min = 1000, max = 20_000)))]
    pub shift_up: Pair,
    /// How long a gear change takes, in seconds.
    #[schemars(range(min = 0, max = 2))]
    pub shift_time: f32,
}

/// The brakes' strength and balance.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brakes {
    /// The deceleration, in g, that the full pedal aims for.
    #[schemars(range(min = 0.1, max = 3))]
    pub strength: f32,
    /// The fraction of the braking that the front wheels do.
    #[schemars(range(min = 0, max = 1))]
    pub front: f32,
}

/// The headlamps.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CarLamps {
    /// The [x, y] of each headlamp on the nose. A lamp higher than `body.belt` stands on the roof.
    #[schemars(with = "Vec<Pair>", length(min = 1, max = 8))]
    pub head: Vec<Vec2>,
    /// The width of each lamp, in metres.
    #[schemars(range(min = 0.05, max = 0.6))]
    pub size: f32,
    /// The light's colour, as "#rrggbb".
    pub color: Paint,
    /// The brightness, where 1 is an ordinary pair of lamps.
    #[schemars(range(min = 0.1, max = 10))]
    pub power: f32,
}

/// One of the car's rear-view mirrors.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorSpec {
    /// A name that no other mirror on this car has. The saloon's are "centre", "left" and "right".
    #[schemars(length(max = 40))]
    pub name: String,
    /// The position of the middle of the glass, as [x, y, z].
    #[schemars(with = "Triple", inner(range(min = -6, max = 6)))]
    pub at: Vec3,
    /// The [width, height] of the glass, in metres.
    #[schemars(with = "Pair", inner(range(min = 0.02, max = 1)))]
    pub size: Vec2,
    /// The direction that the driver sees in the middle of the glass: degrees [to the car's right,
    /// up] from straight behind.
    #[serde(default)]
    #[schemars(with = "Pair", inner(range(min = -80, max = 80)))]
    pub aim: Vec2,
    /// The radius of curvature of convex glass, in metres. By default the glass is flat.
    #[schemars(range(min = 0.2, max = 100))]
    pub radius: Option<f32>,
    /// The corners of the glass in order, from [-1, -1] at the bottom left to [1, 1] at the top
    /// right. The default is a rectangle.
    #[serde(default)]
    #[schemars(with = "Vec<Pair>", length(max = 64))]
    pub outline: Vec<Vec2>,
    /// The radius of the corners, as a fraction of the glass's shorter side.
    #[serde(default)]
    #[schemars(range(min = 0, max = 0.5))]
    pub rounding: f32,
    /// Whether the day/night lever dips this mirror.
    #[serde(default)]
    pub dips: bool,
}

impl CarSpec {
    /// The middle of each headlamp's glass.
    pub fn headlamps(&self) -> impl Iterator<Item = Vec3> {
        let Body { length, belt, cabin, .. } = self.body;
        (self.lamps.head.iter()).map(move |lamp| {
            lamp.extend(if lamp.y > belt { cabin[1] - ROOF_LAMP_OVERHANG } else { -length / 2.0 })
        })
    }

    /// Whether there is a lid behind the rear window that is long enough to cover it.
    pub fn has_boot(&self) -> bool {
        const SHORTEST_LID: f32 = 0.4;
        self.body.length / 2.0 - self.body.cabin[3] >= SHORTEST_LID
    }

    /// The middle of the left and right tail lamps.
    pub fn tail_lamps(&self) -> [Vec3; 2] {
        let Body { length, width, belt, .. } = self.body;
        [-1.0, 1.0].map(|side| {
            Vec3::new(side * (width / 2.0 - TAIL_LAMP_INSET), belt - TAIL_LAMP_DROP, length / 2.0)
        })
    }

    /// The wheel hubs' positions at rest: front left, front right, rear left, rear right.
    pub fn hubs(&self) -> [Vec3; 4] {
        let Wheels { track, base, radius, .. } = self.wheels;
        [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)]
            .map(|(x, z)| Vec3::new(x * track, radius, z * base))
    }

    /// Half the cabin's width at height `y`. The sides lean inwards above the belt.
    pub fn half_width_at(&self, y: f32) -> f32 {
        let Body { width, height, belt, .. } = self.body;
        width / 2.0 - CABIN_INSET - CABIN_LEAN * ((y - belt) / (height - belt)).max(0.0)
    }

    /// The bottom right and top right corners of the rear window's opening.
    pub fn rear_window(&self) -> [Vec3; 2] {
        let Body { height, belt, cabin, .. } = self.body;
        [(belt + REAR_FRAME_BOTTOM, cabin[3]), (height - REAR_FRAME_TOP, cabin[2])]
            .map(|(y, z)| Vec3::new(self.half_width_at(y) - REAR_FRAME_SIDE, y, z))
    }

    /// Whether a mirror sticks out from the body, where it can be hit.
    pub fn is_exposed(&self, mirror: &MirrorSpec) -> bool {
        mirror.at.x.abs() + mirror.size.x / 2.0 > self.body.width / 2.0
    }
}
