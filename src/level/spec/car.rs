//! The car file. Points are in the car's own space: x right, y up, z back, from the ground under
//! its middle.

use bevy::math::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Format, Paint, Pair, Triple};

/// A car: its body, running gear, lamps and mirrors.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CarSpec {
    pub format: Format,
    /// Another car, which supplies every key that this file leaves out.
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

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// Metres from bumper to bumper.
    #[schemars(range(min = 2, max = 10))]
    pub length: f32,
    /// Metres.
    #[schemars(range(min = 1, max = 3))]
    pub width: f32,
    /// Metres from the ground to the roof.
    #[schemars(range(min = 1, max = 4))]
    pub height: f32,
    /// The height of the window sills.
    #[schemars(range(min = 0.6, max = 3))]
    pub belt: f32,
    /// The z of the windscreen's foot and top, then of the rear window's top and foot.
    #[schemars(inner(range(min = -5, max = 5)))]
    pub cabin: [f32; 4],
    /// The driver's eye.
    #[schemars(with = "Triple", inner(range(min = -5, max = 5)))]
    pub eye: Vec3,
    pub color: Paint,
    /// Kilograms.
    #[schemars(range(min = 300, max = 10_000))]
    pub mass: f32,
    /// The height of the centre of mass.
    #[schemars(range(min = 0.1, max = 2))]
    pub mass_height: f32,
    /// Air drag, in newtons for each (m/s)².
    #[schemars(range(min = 0, max = 5))]
    pub drag: f32,
    /// The change of speed, in m/s, of one blow that wrecks it.
    #[schemars(range(min = 1, max = 1000))]
    pub toughness: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wheels {
    #[schemars(range(min = 0.2, max = 0.8))]
    pub radius: f32,
    /// Between left and right.
    #[schemars(range(min = 0.8, max = 3))]
    pub track: f32,
    /// Between front and rear.
    #[schemars(range(min = 1.5, max = 7))]
    pub base: f32,
    /// How often the body bounces on its springs, in hertz. Lower is softer.
    #[schemars(range(min = 0.8, max = 3))]
    pub spring: f32,
    /// As a share of critical damping.
    #[schemars(range(min = 0.1, max = 1))]
    pub damping: f32,
    /// The anti-roll bars' stiffness, as a share of a spring's.
    #[schemars(range(min = 0, max = 2))]
    pub anti_roll: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tyres {
    /// The friction coefficient of the [front, rear] tyres. More at the rear is steadier.
    #[schemars(inner(range(min = 0.2, max = 2)))]
    pub grip: Pair,
    /// The slip angle, in degrees, at which the [front, rear] tyres grip most.
    #[schemars(inner(range(min = 3, max = 20)))]
    pub peak_slip: Pair,
    /// The share of the grip that is left in a full slide.
    #[schemars(range(min = 0.3, max = 1))]
    pub slide: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steering {
    /// The front wheels' greatest angle, in degrees.
    #[schemars(range(min = 10, max = 60))]
    pub lock: f32,
    /// The turn, in g, that full steering asks for. The lock lessens with speed to keep to it.
    #[schemars(range(min = 0.2, max = 5))]
    pub full_turn: f32,
    /// Seconds from straight ahead to full steering, at the quickest.
    #[schemars(range(min = 0.01, max = 2))]
    pub response: f32,
    /// Seconds that a held key takes to reach full steering, and a released one to centre.
    #[schemars(inner(range(min = 0.01, max = 2)))]
    pub key_ease: Pair,
    /// How far the front wheels turn into a slide by themselves, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub castor: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    /// [rpm, newton-metres], from idle to the rev limit.
    #[schemars(with = "Vec<Pair>", length(min = 2, max = 32))]
    pub torque: Vec<Vec2>,
    /// Newton-metres of drag at the rev limit with the throttle shut.
    #[schemars(range(min = 0, max = 500))]
    pub braking: f32,
    /// Seconds on the starter before it fires.
    #[schemars(range(min = 0, max = 10))]
    pub starter: f32,
}

impl Engine {
    pub fn idle(&self) -> f32 {
        self.torque[0].x
    }

    pub fn limit(&self) -> f32 {
        self.torque[self.torque.len() - 1].x
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gearbox {
    /// Engine turns for each turn of the rear wheels, from first gear up.
    #[schemars(length(min = 1, max = 10), inner(range(min = 1, max = 40)))]
    pub ratios: Vec<f32>,
    #[schemars(range(min = 1, max = 40))]
    pub reverse: f32,
    /// The rpm at which it changes up with the throttle [shut, open].
    #[schemars(inner(range(min = 1000, max = 20_000)))]
    pub shift_up: Pair,
    /// Seconds that a change takes.
    #[schemars(range(min = 0, max = 2))]
    pub shift_time: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brakes {
    /// The slowing, in g, that the full pedal asks for.
    #[schemars(range(min = 0.1, max = 3))]
    pub strength: f32,
    /// The front wheels' share of it.
    #[schemars(range(min = 0, max = 1))]
    pub front: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CarLamps {
    /// The [x, y] of each headlamp on the nose. One above the belt stands on the roof.
    #[schemars(with = "Vec<Pair>", length(min = 1, max = 8))]
    pub head: Vec<Vec2>,
    /// Each lamp's width.
    #[schemars(range(min = 0.05, max = 0.6))]
    pub size: f32,
    pub color: Paint,
    /// 1 is an ordinary pair of lamps.
    #[schemars(range(min = 0.1, max = 10))]
    pub power: f32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MirrorSpec {
    #[schemars(length(max = 40))]
    pub name: String,
    /// The middle of the glass.
    #[schemars(with = "Triple", inner(range(min = -6, max = 6)))]
    pub at: Vec3,
    /// The width and height of the glass.
    #[schemars(with = "Pair", inner(range(min = 0.02, max = 1)))]
    pub size: Vec2,
    /// What its middle shows the driver: degrees [to the car's right, up] from straight behind.
    #[serde(default)]
    #[schemars(with = "Pair", inner(range(min = -80, max = 80)))]
    pub aim: Vec2,
    /// The radius of convex glass. Left out, it is flat.
    #[schemars(range(min = 0.2, max = 100))]
    pub radius: Option<f32>,
    /// Its corners in order, from [-1, -1] at the bottom left to [1, 1]. Left out, a rectangle.
    #[serde(default)]
    #[schemars(with = "Vec<Pair>", length(max = 64))]
    pub outline: Vec<Vec2>,
    /// The radius of the corners, as a share of the glass's shorter side.
    #[serde(default)]
    #[schemars(range(min = 0, max = 0.5))]
    pub rounding: f32,
    /// Whether the day/night lever dips it.
    #[serde(default)]
    pub dips: bool,
}

impl CarSpec {
    /// The middle of each headlamp's glass.
    pub fn headlamps(&self) -> impl Iterator<Item = Vec3> {
        let Body { length, belt, cabin, .. } = self.body;
        (self.lamps.head.iter()).map(move |lamp| {
            lamp.extend(if lamp.y > belt { cabin[1] - 0.1 } else { -length / 2.0 })
        })
    }

    /// The middle of the left and right tail lamps.
    pub fn tail_lamps(&self) -> [Vec3; 2] {
        let Body { length, width, belt, .. } = self.body;
        [-1.0, 1.0].map(|side| Vec3::new(side * (width / 2.0 - 0.24), belt - 0.22, length / 2.0))
    }

    /// The hubs at rest: front left, front right, rear left, rear right.
    pub fn hubs(&self) -> [Vec3; 4] {
        let Wheels { track, base, radius, .. } = self.wheels;
        [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)]
            .map(|(x, z)| Vec3::new(x * track, radius, z * base))
    }

    /// Half the cabin's width at this height: the sides lean in above the belt.
    pub fn half_width_at(&self, y: f32) -> f32 {
        let Body { width, height, belt, .. } = self.body;
        width / 2.0 - 0.03 - 0.09 * ((y - belt) / (height - belt)).max(0.0)
    }

    /// The bottom right and top right corners of the rear window's opening.
    pub fn rear_window(&self) -> [Vec3; 2] {
        let Body { height, belt, cabin, .. } = self.body;
        [(belt + 0.03, cabin[3]), (height - 0.04, cabin[2])]
            .map(|(y, z)| Vec3::new(self.half_width_at(y) - 0.06, y, z))
    }

    /// Whether a mirror stands out from the body, where it can be hit.
    pub fn is_exposed(&self, mirror: &MirrorSpec) -> bool {
        mirror.at.x.abs() + mirror.size.x / 2.0 > self.body.width / 2.0
    }

    /// What the ranges of single keys cannot say: the key's path, the fault and its cure.
    pub fn faults(&self) -> Vec<(String, &'static str, &'static str)> {
        let Body { length, height, belt, cabin, eye, width, .. } = self.body;
        let torque = &self.engine.torque;
        let mut faults = Vec::new();
        let mut need = |holds: bool, path: &str, fault, cure| {
            if !holds {
                faults.push((path.to_owned(), fault, cure));
            }
        };
        let stations = [-length / 2.0, cabin[0], cabin[1], cabin[2], cabin[3], length / 2.0];
        need(
            stations.is_sorted_by(|a, b| a < b),
            "/body/cabin",
            "the cabin does not fit the body",
            "give four rising numbers within half the length of 0",
        );
        need(
            height >= belt + 0.2,
            "/body/belt",
            "there is no room for windows",
            "keep the belt 0.2 below the height",
        );
        let seated = eye.x.abs() < width / 2.0
            && (belt..height).contains(&eye.y)
            && (cabin[0]..cabin[3]).contains(&eye.z);
        need(
            seated,
            "/body/eye",
            "the eye is outside the cabin",
            "put it between the belt and the roof, behind the windscreen",
        );
        let sound = torque
            .iter()
            .all(|it| (100.0..=20_000.0).contains(&it.x) && (0.0..=5000.0).contains(&it.y));
        need(
            sound && torque.is_sorted_by(|a, b| a.x < b.x),
            "/engine/torque",
            "this is not a torque curve",
            "give rising rpm from 100 to 20000, with 0 to 5000 newton-metres",
        );
        need(
            self.gearbox.ratios.is_sorted_by(|a, b| a > b),
            "/gearbox/ratios",
            "the gears are out of order",
            "list the ratios from the largest down",
        );
        need(
            self.lamps.head.iter().all(|lamp| lamp.abs().max_element() <= 5.0),
            "/lamps/head",
            "a lamp is far from the car",
            "keep each within 5 m",
        );
        for (index, mirror) in self.mirror.iter().enumerate() {
            let path = |key: &str| format!("/mirror/{index}/{key}");
            let unique = self.mirror[..index]
                .iter()
                .all(|other| !other.name.eq_ignore_ascii_case(&mirror.name));
            need(unique, &path("name"), "two mirrors have this name", "rename one");
            need(
                mirror.at.z < eye.z - mirror.size.max_element(),
                &path("at"),
                "the mirror is not in front of the driver",
                "move it forward, to a lower z",
            );
            need(
                mirror.radius.is_none_or(|radius| radius >= 2.0 * mirror.size.length()),
                &path("radius"),
                "the glass is curved too tightly for its size",
                "make the radius at least twice its diagonal",
            );
            let outline = &mirror.outline;
            let turns = || {
                (0..outline.len()).map(|i| outline[i].perp_dot(outline[(i + 1) % outline.len()]))
            };
            let goes_round =
                outline.len() >= 3 && (turns().all(|it| it > 0.0) || turns().all(|it| it < 0.0));
            let inside = outline.iter().all(|corner| corner.abs().max_element() <= 1.0);
            need(
                outline.is_empty() || (goes_round && inside),
                &path("outline"),
                "the outline does not go round the middle of the glass",
                "give three or more corners in order round [0, 0], each from -1 to 1",
            );
        }
        faults
    }
}
