//! What the player's mirrors show, from geometry and line of sight alone. Scenarios and the bot
//! ask this; the mirrors are drawn from the same poses.

use bevy::{
    math::{Quat, Vec2, Vec3, vec2},
    transform::components::Transform,
};

use super::{MirrorCondition, Snapshot, VehicleState};
use crate::{
    level::{
        Level, VehicleId,
        spec::{Beams, CarSpec, MirrorSpec},
    },
    mirror::optics::{self, Glass},
    units::smoothstep,
};

/// Degrees that a knock folds a mirror out and down.
const KNOCK: Vec2 = vec2(9.0, -3.0);
/// The reflectance of the dipped glass, as a share of the silvered one's.
pub const DIPPED_REFLECTANCE: f32 = 0.04;
/// Metres within which the player's tail lamps show a car that runs dark.
const TAIL_LAMP_REACH: f32 = 22.0;
/// The glare above which nothing else can be made out in any mirror.
pub const BLINDING: f32 = 0.6;

/// The rate at which a blinded driver's dazzle falls, on its scale of 0 to 1.
const DAZZLE_FADE_PER_SECOND: f32 = 0.07;
/// How many times brighter main beams are than dipped ones.
const MAIN_BEAM_POWER: f32 = 8.0;
/// Glare sets in between these cosines of the angle from a car's forward direction.
const BEAM_EDGE: f32 = 0.8;
const BEAM_CORE: f32 = 0.97;
/// Metres above the ground from which glare comes.
const LAMP_HEIGHT: f32 = 0.7;
/// The share of the glare that a mirror which cannot be dipped passes on.
const DOOR_MIRROR_GLARE: f32 = 0.1;
/// The least glare that dazzles at all, and the glare that gives a dazzle of a half.
const SLIGHTEST_GLARE: f32 = 0.05;
const HALF_DAZZLE: f32 = 8.0;
/// Metres below the belt line at which the boot lid lies.
const BOOT_BELOW_BELT: f32 = 0.04;

/// How dazzled a driver is, from 0 to 1. Glare takes hold at once, and fades slowly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dazzle(pub f32);

impl Dazzle {
    /// Takes in [`RearView::worst_dazzle`], this many seconds after the last look.
    pub fn update(&mut self, dazzle: f32, seconds: f32) {
        let fading = if self.is_blinded() { DAZZLE_FADE_PER_SECOND } else { 1.0 };
        self.0 = dazzle.max(self.0 - seconds * fading);
    }

    pub fn is_blinded(self) -> bool {
        self.0 >= BLINDING
    }
}

/// One of a car's mirrors: the shape of its glass, and how it is aimed.
#[derive(Clone, Debug)]
pub struct MountedMirror {
    pub glass: Glass,
    /// In the car's own space.
    pub pose: Transform,
}

impl MountedMirror {
    /// `adjustment` is the player's own aim, in degrees right and up.
    pub fn new(
        car: &CarSpec,
        mirror: &MirrorSpec,
        condition: MirrorCondition,
        adjustment: Vec2,
    ) -> Self {
        let knock = if condition == MirrorCondition::Askew {
            KNOCK * vec2(mirror.at.x.signum(), 1.0)
        } else {
            Vec2::ZERO
        };
        let aim = (mirror.aim + adjustment + knock).map(f32::to_radians);
        let towards = Quat::from_rotation_y(aim.x) * Quat::from_rotation_x(-aim.y) * Vec3::Z;
        Self {
            glass: Glass::shaped(
                mirror.size,
                mirror.radius,
                &mirror.outline,
                mirror.rounding * mirror.size.min_element(),
            ),
            pose: Transform::from_translation(mirror.at).with_rotation(optics::aim(
                mirror.at,
                car.body.eye,
                towards,
            )),
        }
    }

    /// The point of the glass at which `eye` sees `thing`, unless the car itself is in the way.
    /// All three are in the car's own space.
    pub fn shows(&self, car: &CarSpec, eye: Vec3, thing: Vec3) -> Option<Vec3> {
        let to_glass = |point: Vec3| self.pose.rotation.inverse() * (point - self.pose.translation);
        let at = self
            .glass
            .find(to_glass(eye), to_glass(thing))
            .filter(|at| self.glass.contains(*at))?;
        let spot = self.pose.transform_point(self.glass.surface(at).0);
        clears_body(car, spot, thing).then_some(spot)
    }
}

/// Whether the line from a spot on a mirror to `thing` misses the car's own body. From inside it
/// must go through the rear window and over the boot, and from outside along the flank.
fn clears_body(car: &CarSpec, spot: Vec3, thing: Vec3) -> bool {
    let body = &car.body;
    let at_depth =
        |z: f32| spot.lerp(thing, ((z - spot.z) / (thing.z - spot.z).max(1e-3)).min(1.0));
    let tail = at_depth(body.length / 2.0);
    if spot.x.abs() >= car.half_width_at(spot.y) {
        let rear_pillar = at_depth(body.cabin[3]);
        let is_outside = |point: Vec3| point.x * spot.x.signum() > car.half_width_at(point.y);
        return is_outside(rear_pillar) && (is_outside(tail) || tail.y > body.belt);
    }
    let [foot, top] = car.rear_window();
    let low = at_depth(foot.z);
    let high = at_depth(top.z);
    // How far up the sloping window the line crosses it.
    let share = ((low.y - foot.y) / ((low.y - foot.y) + (top.y - high.y))).clamp(0.0, 1.0);
    let is_through_window =
        low.y > foot.y && high.y < top.y && low.lerp(high, share).x.abs() < foot.lerp(top, share).x;
    is_through_window && tail.y > body.belt - BOOT_BELOW_BELT
}

/// The player's mirrors at one tick, to ask what they show.
pub struct RearView<'a> {
    level: &'a Level,
    snapshot: &'a Snapshot,
    mirrors: Vec<Option<MountedMirror>>,
}

/// How brightly a car's headlamps strike a point: 1 is a dipped pair seen head on from 10 m.
pub fn glare(car: &CarSpec, state: &VehicleState, at: Vec3) -> f32 {
    let towards = at - state.to_world(Vec3::new(0.0, LAMP_HEIGHT, -car.body.length / 2.0));
    let power = match state.beams {
        Beams::Dark => 0.0,
        Beams::Dipped => 1.0,
        Beams::Main => MAIN_BEAM_POWER,
    };
    let aimed = smoothstep(BEAM_EDGE, BEAM_CORE, towards.normalize_or_zero().dot(state.forward()));
    let working = if state.damage.dead_headlamp.is_some() { 0.5 } else { 1.0 };
    power * working * car.lamps.power * aimed * 200.0 / (100.0 + towards.length_squared())
}

impl<'a> RearView<'a> {
    pub fn new(level: &'a Level, snapshot: &'a Snapshot) -> Self {
        Self::aimed(level, snapshot, &level.player.car, |_| Vec2::ZERO)
    }

    /// With the mirrors of `car`, which may have the driver on the other side, and the player's own
    /// `adjustment` of each.
    pub fn aimed(
        level: &'a Level,
        snapshot: &'a Snapshot,
        car: &CarSpec,
        adjustment: impl Fn(&MirrorSpec) -> Vec2,
    ) -> Self {
        let mount = |(mirror, condition): (&MirrorSpec, &MirrorCondition)| {
            (*condition != MirrorCondition::Gone)
                .then(|| MountedMirror::new(car, mirror, *condition, adjustment(mirror)))
        };
        let mirrors = car.mirror.iter().zip(&snapshot.mirrors).map(mount).collect();
        Self { level, snapshot, mirrors }
    }

    /// The car's mirror with this index, unless it has been torn off.
    pub fn mirror(&self, index: usize) -> Option<&MountedMirror> {
        self.mirrors[index].as_ref()
    }

    /// Where on a mirror, in the car's own space, a point of another car shows.
    fn reflection_point(&self, mirror: usize, id: VehicleId, point: Vec3) -> Option<Vec3> {
        let car = &self.level.player.car;
        let player = self.snapshot.player();
        if self.is_behind_boot_lid(mirror) {
            return None;
        }
        let spot =
            self.mirrors[mirror].as_ref()?.shows(car, car.body.eye, player.to_local(point))?;
        let from = player.to_world(spot);
        let mut others = self.snapshot.others().filter(|other| other.id != id);
        let clear = from.distance(point) < self.snapshot.weather.visibility
            && !others
                .any(|other| other.bounding_box(self.level.car(other.id)).blocks(from, point, 0.0))
            && self.level.query(self.snapshot.hidden).has_line_of_sight(from, point);
        clear.then_some(spot)
    }

    /// Where on the glass each of another car's headlamps shows, lit or not.
    pub fn headlamps(&self, mirror: usize, id: VehicleId) -> impl Iterator<Item = Vec3> {
        let state = &self.snapshot.vehicles[id];
        let facing = state.forward().dot(self.snapshot.player().position - state.position) > 0.0;
        let lamps = state.working_headlamps(self.level.car(id)).filter(move |_| facing);
        lamps.filter_map(move |lamp| self.reflection_point(mirror, id, state.to_world(lamp)))
    }

    /// Whether one of another car's lit headlamps is in a mirror.
    pub fn shows_lamps(&self, mirror: usize, id: VehicleId) -> bool {
        self.snapshot.vehicles.get(id).is_some_and(|state| state.beams != Beams::Dark)
            && self.headlamps(mirror, id).next().is_some()
    }

    /// Whether an open boot lid fills the mirror's view.
    fn is_behind_boot_lid(&self, mirror: usize) -> bool {
        let car = &self.level.player.car;
        self.snapshot.player().damage.is_boot_open
            && car.has_boot()
            && !car.is_exposed(&car.mirror[mirror])
    }

    fn is_dipped(&self, mirror: usize) -> bool {
        self.snapshot.dip && self.level.player.car.mirror[mirror].dips
    }

    /// How much another car's lamps dazzle through one mirror, from 0 to 1. Door mirrors are small,
    /// convex and to the side, so only those that can be dipped are able to blind.
    pub fn dazzle(&self, mirror: usize, id: VehicleId) -> f32 {
        let share = match self.level.player.car.mirror[mirror].dips {
            true if self.is_dipped(mirror) => DIPPED_REFLECTANCE,
            true => 1.0,
            false => DOOR_MIRROR_GLARE,
        };
        let at = self.snapshot.player().to_world(self.level.player.car.mirror[mirror].at);
        let glare = glare(self.level.car(id), &self.snapshot.vehicles[id], at) * share;
        if glare > SLIGHTEST_GLARE && self.shows_lamps(mirror, id) {
            glare / (glare + HALF_DAZZLE)
        } else {
            0.0
        }
    }

    /// The worst dazzle from any car in any mirror.
    pub fn worst_dazzle(&self) -> f32 {
        let pairs = (0..self.mirrors.len())
            .flat_map(|mirror| self.snapshot.others().map(move |car| (mirror, car.id)));
        pairs.map(|(mirror, id)| self.dazzle(mirror, id)).fold(0.0, f32::max)
    }

    /// Whether the player's rear lamps light another car enough for it to show.
    fn is_tail_lit(&self, id: VehicleId) -> bool {
        let player = self.snapshot.player();
        (player.beams != Beams::Dark || player.braking)
            && self.snapshot.vehicles[id].position.distance(player.position) < TAIL_LAMP_REACH
    }

    /// Whether an unlit car shows at all, if only faintly in a door mirror. That is enough for a
    /// driver who already knows that it is there.
    pub fn shows_faintly(&self, id: VehicleId) -> bool {
        let shows = |mirror| !self.is_dipped(mirror) && self.headlamps(mirror, id).next().is_some();
        self.is_tail_lit(id) && (0..self.mirrors.len()).any(shows)
    }

    /// Whether a driver could tell, from any mirror, where another car is and what it signals.
    pub fn can_read_signal(&self, id: VehicleId) -> bool {
        let state = &self.snapshot.vehicles[id];
        let tail_lit = self.is_tail_lit(id);
        // A dipped mirror hides what the tail lamps light. A convex door mirror still shows it, but
        // too faint and small to read a signal from, so that does not count here.
        let shows_dim_things = |mirror: usize| {
            !self.is_dipped(mirror) && self.level.player.car.mirror[mirror].radius.is_none()
        };
        let shows = |mirror: usize| {
            (state.beams != Beams::Dark || (tail_lit && shows_dim_things(mirror)))
                && self.headlamps(mirror, id).next().is_some()
        };
        (0..self.mirrors.len()).any(shows) && self.worst_dazzle() < BLINDING
    }
}
