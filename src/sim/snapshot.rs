//! All that can be seen or heard of a run at one tick.

use bevy::math::{EulerRot, FloatExt, Quat, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    level::{
        Hidden, Obstacle, SurfaceId,
        spec::{Beams, CarSpec, Weather},
    },
    units::{Heading, Place, Tick, place},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Driving,
    Escaped,
    Caught,
    Wrecked,
}

impl Outcome {
    pub const fn name(self) -> &'static str {
        ["driving", "escaped", "caught", "wrecked"][self as usize]
    }
}

/// What a pursuer is up to. The player's car is always `Idle`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Idle,
    Patrolling,
    Chasing,
    Searching,
}

/// The warning of an attack, shown until the attack is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// It flashes its lamps, and will ram.
    Flash,
    /// It indicates and pulls out to this side, and will swipe.
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ignition {
    Off,
    Cranking,
    #[default]
    Running,
}

/// A mirror's state, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wear {
    #[default]
    Sound,
    Askew,
    Cracked,
    Gone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarState {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    /// Radians a second, to the right.
    pub turning: f32,
    /// The front wheels' angle, in radians to the right.
    pub steer: f32,
    /// Metres that the wheels have rolled forwards.
    pub rolled: f32,
    pub rpm: f32,
    pub throttle: f32,
    /// From 1 up; -1 is reverse.
    pub gear: i8,
    pub ignition: Ignition,
    /// How hard the tyres slide, from 0 to 1.
    pub skid: f32,
    pub surface: SurfaceId,
    pub beams: Beams,
    pub braking: bool,
    pub handbrake: bool,
    pub horn: bool,
    pub mood: Mood,
    pub signal: Option<Signal>,
}

impl CarState {
    pub fn place(&self) -> Place {
        place(self.position)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way that it points, on the map.
    pub fn facing(&self) -> Vec2 {
        place(self.forward()).normalize_or(Vec2::Y)
    }

    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Negative when it rolls backwards.
    pub fn onward_speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }

    pub fn heading(&self) -> Heading {
        Heading::of(self.facing())
    }

    /// Degrees nose up, and degrees right side down.
    pub fn pitch_and_roll(&self) -> (f32, f32) {
        let (_, pitch, roll) = self.rotation.to_euler(EulerRot::YXZ);
        (pitch.to_degrees(), -roll.to_degrees())
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// The box that it fills.
    pub fn bulk(&self, car: &CarSpec) -> Obstacle {
        let half = Vec2::new(car.body.width, car.body.length) / 2.0;
        let (bottom, top) = (self.position.y, self.position.y + car.body.height);
        Obstacle {
            at: self.place(),
            facing: self.facing(),
            half,
            round: false,
            bottom,
            top,
            group: None,
        }
    }

    fn blend(&self, next: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(next.position, share),
            rotation: self.rotation.slerp(next.rotation, share),
            velocity: self.velocity.lerp(next.velocity, share),
            turning: self.turning.lerp(next.turning, share),
            steer: self.steer.lerp(next.steer, share),
            rolled: self.rolled.lerp(next.rolled, share),
            rpm: self.rpm.lerp(next.rpm, share),
            skid: self.skid.lerp(next.skid, share),
            ..*self
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: Tick,
    pub outcome: Outcome,
    /// The player's, then each pursuer's in the level's order.
    pub cars: Vec<CarState>,
    /// The player's, from 0 to 1: wrecked.
    pub damage: f32,
    /// How near the player is to being caught, from 0 to 1.
    pub held: f32,
    pub dip: bool,
    /// One for each of the player's mirrors.
    pub mirrors: Vec<Wear>,
    pub weather: Weather,
    pub hidden: Hidden,
    /// The last trigger that had something to say, and when it fired.
    pub line: Option<(u16, Tick)>,
    /// Whether the player has been trying to move, and failing.
    pub stuck: bool,
}

impl Snapshot {
    pub fn player(&self) -> &CarState {
        &self.cars[0]
    }

    pub fn pursuers(&self) -> &[CarState] {
        &self.cars[1..]
    }

    pub fn nearest_pursuer(&self) -> Option<f32> {
        self.pursuers()
            .iter()
            .map(|car| car.position.distance(self.player().position))
            .reduce(f32::min)
    }

    /// The moment that lies this share of the way to `next`. What cannot blend stays as it is here.
    pub fn blend(&self, next: &Self, share: f32) -> Self {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { self } else { next }.clone();
        }
        let cars =
            self.cars.iter().zip(&next.cars).map(|(from, to)| from.blend(to, share)).collect();
        Self { cars, held: self.held.lerp(next.held, share), ..self.clone() }
    }
}

/// The kinds of thing that happen in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The pursuers have found the player.
    Spotted,
    /// They have lost the player.
    Lost,
    /// A pursuer has begun to signal an attack.
    Signal,
    /// An attack has failed.
    Foiled,
    /// An attack has landed.
    Struck,
    /// The player's car has taken a blow of any kind.
    Hit,
    /// A mirror has been knocked askew, cracked or torn off.
    MirrorBroken,
    /// The player has reached a checkpoint.
    Checkpoint,
    /// A trigger has fired.
    Trigger,
    /// The player has come to the edge of the world.
    Edge,
    /// The player's car has been put back on the road.
    Recovered,
}

impl EventKind {
    /// As files spell it.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub tick: Tick,
    pub kind: EventKind,
    /// Which car, mirror, checkpoint or trigger; for a hit, its speed in m/s.
    pub detail: u16,
}
