//! Knocks, cracks and tears off the player's door mirrors when they brush something.

use bevy::math::Vec3;

use crate::{
    level::{Level, Obstacle, spec::MirrorSpec},
    sim::{EventData, EventLog, MirrorCondition, Snapshot},
    units::{Tick, place},
};

/// The scraping speeds, in m/s, that tear a mirror off, crack it, and knock it askew.
const SCRAPES: [(f32, MirrorCondition); 3] =
    [(18.0, MirrorCondition::Gone), (9.0, MirrorCondition::Cracked), (1.0, MirrorCondition::Askew)];
/// Seconds before a mirror can be hurt again, so that one scrape counts once.
const SCRAPE_PAUSE: f32 = 1.5;

#[derive(Default)]
pub struct MirrorScrapes {
    /// When each mirror was last hurt.
    scraped: [Option<Tick>; 8],
}

impl MirrorScrapes {
    /// Knocks, cracks or tears off each door mirror that has brushed something in this tick.
    pub fn update(&mut self, level: &Level, snapshot: &mut Snapshot, events: &mut EventLog) {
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

/// The speed, in m/s, at which a mirror has met scenery or a car in this tick: 0 if it has not.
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
    let near = snapshot.others().filter(|other| {
        let closing = other.velocity.distance(player.velocity) * Tick::SECONDS;
        other.position.distance(at) < level.car(other.id).body.length + closing
    });
    let cars = near
        .filter_map(|other| speed_past(&other.bounding_box(level.car(other.id)), other.velocity));
    scenery.chain(cars).fold(0.0, f32::max)
}
