//! What blows and scrapes do to the player's car.

use bevy::math::Vec3;

use super::{EventKind, Events, Snapshot, Wear};
use crate::{
    level::{Level, Obstacle},
    units::{Tick, place},
};

/// A tick's change of speed, in m/s, below which nothing has been hit.
pub(super) const SLIGHTEST_JOLT: f32 = 0.3;
/// A whole blow's change of speed, in m/s, that the bumpers take with no harm.
const BUMPERS: f32 = 2.0;
/// The scraping speeds, in m/s, that knock a mirror askew, crack it, and tear it off.
const SCRAPES: [(f32, Wear); 3] = [(18.0, Wear::Gone), (9.0, Wear::Cracked), (1.0, Wear::Askew)];
/// Seconds before a mirror can be hurt again, so that one scrape counts once.
const SCRAPE_PAUSE: f32 = 1.5;

#[derive(Default)]
pub(super) struct Damage {
    /// The change of speed so far of a blow that lasts several ticks.
    blow: f32,
    scraped: [Option<Tick>; 8],
}

/// Whether the player, at this velocity, ran into a car rather than was run into.
pub(super) fn drove_into(velocity: Vec3, snapshot: &Snapshot, car: usize) -> bool {
    let other = &snapshot.cars[car];
    let towards = (other.position - snapshot.player().position).normalize_or_zero();
    towards.dot(velocity.normalize_or_zero()) > 0.8
        && velocity.dot(towards) > -other.velocity.dot(towards)
}

impl Damage {
    /// `jolt` is the change of speed, in m/s, that contacts made in this tick. Being `shoved` by a
    /// pursuer is felt and does no harm: only an attack that was signalled does.
    pub fn take(
        &mut self,
        jolt: f32,
        shoved: bool,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut Events,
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
        if before < 1.0 && self.blow >= 1.0 {
            events.add(EventKind::Hit, self.blow.round() as usize);
        }
    }

    pub fn scrape(&mut self, level: &Level, snapshot: &mut Snapshot, events: &mut Events) {
        let (car, player) = (&level.player.car, *snapshot.player());
        for (index, mirror) in
            car.mirror.iter().enumerate().filter(|(_, mirror)| car.is_exposed(mirror))
        {
            let rested = self.scraped[index]
                .is_none_or(|when| snapshot.tick.seconds_since(when) > SCRAPE_PAUSE);
            if !rested || snapshot.mirrors[index] == Wear::Gone {
                continue;
            }
            let at = player.to_world(mirror.at);
            // Swept over the tick, so that a thin trunk is not skipped at speed.
            let speed_past = |obstacle: &Obstacle, velocity: Vec3| {
                let closing = player.velocity - velocity;
                obstacle
                    .blocks(at - closing * Tick::SECONDS, at, mirror.size.x / 2.0)
                    .then(|| closing.length())
            };
            let scenery = level
                .obstacles
                .near(place(at), mirror.size.x + player.speed() * Tick::SECONDS, snapshot.hidden)
                .filter_map(|it| speed_past(it, Vec3::ZERO));
            let near = snapshot.pursuers().iter().zip(&level.pursuers).filter(|(other, it)| {
                let closing = other.velocity.distance(player.velocity) * Tick::SECONDS;
                other.position.distance(at) < it.berth.car.body.length + closing
                    && (other.signal.is_some() || other.speed() + 3.0 < player.speed())
            });
            let cars = near
                .filter_map(|(other, it)| speed_past(&other.bulk(&it.berth.car), other.velocity));
            let speed = scenery.chain(cars).fold(0.0, f32::max);
            if let Some((_, wear)) = SCRAPES.iter().find(|(least, _)| speed >= *least) {
                let next =
                    [Wear::Askew, Wear::Cracked, Wear::Gone][snapshot.mirrors[index] as usize];
                snapshot.mirrors[index] = next.max(*wear);
                self.scraped[index] = Some(snapshot.tick);
                events.add(EventKind::MirrorBroken, index);
            }
        }
    }
}
