//! The bot, which drives any level to its goal with the player's controls.
//!
//! It knows the map. Of other cars it knows only what is drawn or audible (`perception`), and it
//! answers them late (`evasion`). If a scenario switches its lights off, it pulls off the road and
//! hides until they come on again.

mod config;
mod evasion;
mod hideout;
mod perception;

use std::f32::consts::TAU;

use bevy::math::ops;
pub use config::{BotConfig, Sense, Via};

use super::{
    drive_target::{DriveTarget, LaneAndSpeed},
    itinerary::{Itinerary, Progress, Stop},
    path_follower::PathFollower,
    route::RouteRequest,
};
use crate::{
    level::{HiddenGroups, Level, VehicleId, spec::Beams},
    sim::{Controls, Snapshot},
    units::{KMH_PER_MPS, Place, Tick, approach},
};
use evasion::Evasion;
use perception::Perception;

/// Metres a second at which it changes lane.
const LANE_CHANGE_SPEED: f32 = 3.0;
/// Metres past the road's leeway that it will go to answer an attack.
const EVASION_OVERSTEP: f32 = 1.0;
/// Seconds for one weave, there and back.
const WEAVE_PERIOD: f32 = 4.0;
/// Unlit, it misjudges where the road is, with this standard deviation in metres. The error drifts at
/// this many m/s, towards a new value after each so many seconds.
const UNLIT_ERROR: f32 = 1.0;
const UNLIT_DRIFT: f32 = 0.6;
const UNLIT_SECONDS: f32 = 2.5;
/// Metres at which it sees a car that has no lights on: with its own on, and without.
const SEEN_IN_BEAMS: f32 = 70.0;
const SEEN_IN_THE_DARK: f32 = 15.0;
/// The share of the grip that it uses on the way to a hideout.
const HIDING_DARING: f32 = 0.9;
/// The least seconds between plans when it is off its course.
const REPLAN_INTERVAL: f32 = 1.0;
/// Across country, it plans further with this many metres of course left.
const DIRECT_COURSE_LEFT: f32 = 40.0;
/// Ticks between requests to be put back on the road.
const RECOVER_INTERVAL: u32 = 8 * Tick::PER_SECOND;

pub struct Bot {
    config: BotConfig,
    itinerary: Itinerary,
    follower: PathFollower,
    perception: Perception,
    evasion: Evasion,
    lane: f32,
    /// Whether its course itself keeps the `offset`, which is too far out to be a lane of the road.
    is_beside_road: bool,
    /// Metres by which it misjudges the road, and the value towards which that is drifting.
    road_error: f32,
    next_road_error: f32,
    /// When it last planned its course, and which props were absent then.
    last_plan: Option<(Tick, HiddenGroups)>,
    hideout: Option<Place>,
    /// Whether it has come to the hideout, and switched off.
    is_hidden: bool,
}

impl Bot {
    pub fn new(level: &Level, config: BotConfig) -> Self {
        let stops = config.via.iter().copied().map(Stop::from);
        let road = &level.roads[level.roads.nearest(level.player.at)];
        Self {
            itinerary: Itinerary::new(stops, level.file.goal.at.into()),
            follower: PathFollower::default(),
            perception: Perception::new(level.seed.rng("bot", 0)),
            evasion: Evasion::default(),
            lane: 0.0,
            is_beside_road: config.offset.abs() > road.half_width,
            road_error: 0.0,
            next_road_error: 0.0,
            last_plan: None,
            hideout: None,
            is_hidden: false,
            config,
        }
    }

    pub fn drive(&mut self, level: &Level, snapshot: &Snapshot) -> Controls {
        let now = snapshot.tick;
        let player = snapshot.player();
        let verge = || level.query(snapshot.hidden).verge(player.place());
        let hideout = self.hideout.filter(|_| player.beams == Beams::Dark);
        self.is_hidden =
            hideout.is_some_and(|at| self.is_hidden || hideout::has_reached(at, player, verge()));
        if self.is_hidden {
            return Controls { handbrake: true, engine: false, ..Controls::default() };
        }
        if self.navigate(level, snapshot) == Progress::Waiting {
            return Controls { handbrake: true, ..Controls::default() };
        }
        if now.0.is_multiple_of(Tick::nearest(self.config.glance).0.max(1)) {
            self.watch_behind(level, snapshot);
        }
        let answer = self.evasion.lane(now, self.config.glance);
        let usual = self.usual_lane(now);
        self.lane = approach(self.lane, answer.unwrap_or(usual), LANE_CHANGE_SPEED * Tick::SECONDS);
        self.misjudge_road(snapshot);

        let is_unseen = |id: &VehicleId| {
            let car = &snapshot.vehicles[*id];
            let offset = car.position - player.position;
            let range = match (car.beams, player.beams) {
                (Beams::Dark, Beams::Dark) => SEEN_IN_THE_DARK,
                (Beams::Dark, _) => SEEN_IN_BEAMS,
                _ => snapshot.weather.visibility,
            };
            offset.dot(player.forward()) < 1.0 || offset.length() > range
        };
        let line = LaneAndSpeed {
            lane: self.lane + self.road_error,
            speed: self.config.speed_kmh / KMH_PER_MPS,
        };
        let beyond_leeway = (usual.abs() - self.follower.position.leeway).max(0.0);
        let target = DriveTarget {
            urgent: answer.is_some() || self.config.offset != 0.0 || self.config.weave > 0.0,
            extra_leeway: beyond_leeway + if answer.is_some() { EVASION_OVERSTEP } else { 0.0 },
            ignore: &is_unseen,
            overtakes: &|_| true,
            ..DriveTarget::new(line)
        };
        let mut controls = self.follower.drive(level, snapshot, VehicleId::PLAYER, target);
        if let Some(at) = hideout.filter(|_| verge() > 0.0) {
            controls = hideout::creep(controls, at, player);
        }
        controls.dip = self.perception.wants_mirror_dipped(now);
        controls.recover = snapshot.stuck && now.0.is_multiple_of(RECOVER_INTERVAL);
        controls
    }

    /// The lane that it keeps when nothing is attacking it.
    fn usual_lane(&self, now: Tick) -> f32 {
        let is_offset_a_lane = !self.is_beside_road && self.hideout.is_none();
        let offset = if is_offset_a_lane { self.config.offset } else { 0.0 };
        offset + self.config.weave * ops::sin(TAU * now.seconds() / WEAVE_PERIOD)
    }

    /// Lets its idea of where the road is wander while it drives unlit.
    fn misjudge_road(&mut self, snapshot: &Snapshot) {
        if snapshot.player().beams != Beams::Dark {
            self.next_road_error = 0.0;
        } else if snapshot.tick.0.is_multiple_of(Tick::nearest(UNLIT_SECONDS).0) {
            self.next_road_error = self.perception.error() * UNLIT_ERROR;
        }
        self.road_error =
            approach(self.road_error, self.next_road_error, UNLIT_DRIFT * Tick::SECONDS);
    }

    /// Looks and listens, as far as it has the senses, and answers any attack that it makes out.
    fn watch_behind(&mut self, level: &Level, snapshot: &Snapshot) {
        let BotConfig { glance, reaction, ref senses, .. } = self.config;
        let has_mirrors = senses.contains(&Sense::Mirrors);
        let mut threat = None;
        if has_mirrors {
            threat = self.perception.look(level, snapshot, &self.follower, glance);
        }
        // The ear is too unsure to change an answer that has been given.
        if threat.is_none() && senses.contains(&Sense::Ears) && !self.evasion.is_answering() {
            threat = self.perception.listen(snapshot, &self.follower, !has_mirrors);
        }
        if let Some(threat) = threat {
            self.evasion.notice(
                threat,
                self.follower.position.lane,
                snapshot.tick,
                reaction,
                glance,
            );
        }
    }

    /// Keeps a course to its next stop, or to a hideout.
    fn navigate(&mut self, level: &Level, snapshot: &Snapshot) -> Progress {
        let now = snapshot.tick;
        let player = snapshot.player();
        let old_hideout = self.hideout;
        let find =
            || hideout::find(level, snapshot, &self.follower.course, &self.follower.position);
        // While it still has `via` places to visit, it drives on to them even with its lights off.
        let is_hiding = self.config.hides
            && self.itinerary.is_on_last_leg()
            && player.beams == Beams::Dark
            && self.last_plan.is_some();
        self.hideout = is_hiding.then(|| old_hideout.or_else(find)).flatten();
        let progress = self.itinerary.update(player, &self.follower, now);
        let least_left = if self.config.cross_country { DIRECT_COURSE_LEFT } else { 1.0 };
        let is_off_course = self.follower.is_lost() || self.follower.remaining() < least_left;
        let is_stale = self.last_plan.is_none_or(|(when, hidden)| {
            hidden != snapshot.hidden
                || (is_off_course && now.seconds_since(when) > REPLAN_INTERVAL)
        });
        if is_stale || progress == Progress::MovingOn || self.hideout != old_hideout {
            let request = match self.hideout {
                Some(at) => RouteRequest::new(at, HIDING_DARING),
                None => RouteRequest {
                    offset: if self.is_beside_road { self.config.offset } else { 0.0 },
                    is_direct: self.config.cross_country,
                    ..self.itinerary.request(self.config.daring)
                },
            };
            self.follower.plan(level, snapshot, player, &request);
            self.last_plan = Some((now, snapshot.hidden));
        }
        progress
    }
}
