//! What blows and scrapes do to the player's car.

use bevy::math::Vec3;

use super::{EventData, EventLog, MirrorCondition, Snapshot, VehicleState};
use crate::{
    level::{Level, Obstacle, spec::MirrorSpec},
    units::{Tick, place},
};

/// A tick's change of speed, in m/s, below which nothing has been hit.
pub(super) const SLIGHTEST_JOLT: f32 = 0.3;
/// A whole blow's change of speed, in m/s, that the bumpers take with no harm.
const BUMPERS: f32 = 2.0;
/// The scraping speeds, in m/s, that knock a mirror askew, crack it, and tear it off.
const SCRAPES: [(f32, MirrorCondition); 3] =
    [(18.0, MirrorCondition::Gone), (9.0, MirrorCondition::Cracked), (1.0, MirrorCondition::Askew)];
/// Seconds before a mirror can be hurt again, so that one scrape counts once.
const SCRAPE_PAUSE: f32 = 1.5;
/// A whole blow's change of speed, in m/s, from which it is reported as an event.
const NOTICEABLE_BLOW: f32 = 1.0;
/// The player ran into a car if the cosine between their travel and its bearing is over this.
const HEAD_ON: f32 = 0.8;
/// A pursuer that is not attacking scrapes a mirror only if it is this much slower, in m/s.
const OVERTAKEN: f32 = 3.0;

#[derive(Default)]
pub(super) struct Damage {
    /// The change of speed so far of a blow that lasts several ticks.
    blow: f32,
    /// When each mirror was last hurt.
    scraped: [Option<Tick>; 8],
}

/// Whether the player, at this velocity, ran into a car rather than was run into.
pub(super) fn drove_into(velocity: Vec3, snapshot: &Snapshot, other: &VehicleState) -> bool {
    let towards = (other.position - snapshot.player().position).normalize_or_zero();
    towards.dot(velocity.normalize_or_zero()) > HEAD_ON
        && velocity.dot(towards) > -other.velocity.dot(towards)
}

impl Damage {
    /// `jolt` is the change of speed, in m/s, that contacts made in this tick. Being `shoved` by a
    /// pursuer is felt and does no harm: only an attack that was signalled does.
    pub fn take_jolt(
        &mut self,
        jolt: f32,
        shoved: bool,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        if jolt < SLIGHTEST_JOLT {
            self.blow = 0.0;
            return;
        }
        let harm = |blow: f32| {
            let share =
                (blow - BUMPERS).max(0.0) / (level.player.car.body.toughness - BUMPERS).max(0.1);
            share * share.sqrt()
        };
        let before = self.blow;
        self.blow += jolt;
        if !shoved {
            snapshot.damage = (snapshot.damage + harm(self.blow) - harm(before)).min(1.0);
        }
        if before < NOTICEABLE_BLOW && self.blow >= NOTICEABLE_BLOW {
            events.add(EventData::Hit { speed_change: self.blow.round() as u16 });
        }
    }

    /// Knocks, cracks or tears off each door mirror that has brushed something in this tick.
    pub fn scrape_mirrors(
        &mut self,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        let car = &level.player.car;
        for (index, mirror) in car.mirror.iter().enumerate() {
            let was_just_scraped = self.scraped[index]
                .is_some_and(|when| snapshot.tick.seconds_since(when) <= SCRAPE_PAUSE);
            let one_worse = match snapshot.mirrors[index] {
                _ if was_just_scraped || !car.is_exposed(mirror) => continue,
                MirrorCondition::Sound => MirrorCondition::Askew,
                MirrorCondition::Askew => MirrorCondition::Cracked,
                MirrorCondition::Cracked => MirrorCondition::Gone,
                MirrorCondition::Gone => continue,
            };
            let speed = scraping_speed(level, snapshot, mirror);
            if let Some((_, condition)) = SCRAPES.iter().find(|(least, _)| speed >= *least) {
                snapshot.mirrors[index] = one_worse.max(*condition);
                self.scraped[index] = Some(snapshot.tick);
                events.add(EventData::MirrorBroken { mirror: index });
            }
        }
    }
}

/// The speed, in m/s, at which a mirror has met scenery or a pursuer in this tick: 0 if it has not.
fn scraping_speed(level: &Level, snapshot: &Snapshot, mirror: &MirrorSpec) -> f32 {
    let player = snapshot.player();
    let at = player.to_world(mirror.at);
    // Swept over the tick, so that a thin trunk is not skipped at speed.
    let speed_past = |obstacle: &Obstacle, velocity: Vec3| {
        let closing = player.velocity - velocity;
        let is_hit = obstacle.blocks(at - closing * Tick::SECONDS, at, mirror.size.x / 2.0);
        is_hit.then(|| closing.length())
    };
    let scenery = level
        .query(snapshot.hidden)
        .obstacles_near(place(at), mirror.size.x + player.speed() * Tick::SECONDS)
        .filter_map(|obstacle| speed_past(obstacle, Vec3::ZERO));
    let near = snapshot.pursuers().filter(|other| {
        let closing = other.velocity.distance(player.velocity) * Tick::SECONDS;
        other.position.distance(at) < level.car(other.id).body.length + closing
            && (other.signal.is_some() || other.speed() + OVERTAKEN < player.speed())
    });
    let cars = near
        .filter_map(|other| speed_past(&other.bounding_box(level.car(other.id)), other.velocity));
    scenery.chain(cars).fold(0.0, f32::max)
}
