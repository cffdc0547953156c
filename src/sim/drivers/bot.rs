//! The bot, which drives any level to its goal with the player's controls.
//!
//! Of what is behind it, it knows only what the mirrors show. If a scenario switches its lights
//! off, it pulls off the road and hides until they come on again.

use super::{
    drive_target::DriveTarget, hideout, path_follower::PathFollower, route::RouteRequest,
    spacing::Spacing,
};
use crate::{
    level::{HiddenGroups, Level, VehicleId, spec::Beams},
    sim::{
        Controls, Signal, Snapshot, VehicleState,
        rear_view::{BLINDING, Dazzle, RearView},
    },
    units::{Place, Tick, approach},
};

/// The share of the grip that it uses in bends.
const DARING: f32 = 0.68;
/// Its speed on the straight, in m/s.
const CRUISE: f32 = 28.0;
/// Metres a second at which it changes lane.
const LANE_CHANGE_SPEED: f32 = 3.0;
/// Seconds for which it leaves the mirror dipped after the glare has left it.
const DIP_HOLD: f32 = 4.0;
/// The dazzle at which it dips the mirror, and the dazzle in a dipped one that keeps it so.
const DIP_AT: f32 = BLINDING * 0.9;
const STAY_DIPPED_AT: f32 = BLINDING / 8.0;
/// Seconds for which it keeps up an evasion after the attacker has gone from the mirrors.
const MEMORY: f32 = 1.2;
/// Metres within which a pursuer is worth looking for.
const MIRROR_RANGE: f32 = 60.0;
/// Metres of extra room that it gives a ram.
const DODGE_MARGIN: f32 = 0.4;
/// When this many metres off the middle of the road, it dodges back towards the middle.
const OFF_CENTRE: f32 = 0.8;
/// The share of a passing width by which it moves over to block a swipe.
const BLOCK_SHARE: f32 = 0.8;
/// Metres within which it has reached its hideout.
const HIDEOUT_RADIUS: f32 = 3.0;
/// The least seconds between plans when it is off its course.
const REPLAN_INTERVAL: f32 = 1.0;
/// Ticks between requests to be put back on the road.
const RECOVER_INTERVAL: u32 = 8 * Tick::PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BotMode {
    /// Watches the mirrors, dips them against glare, and answers attacks.
    Watchful,
    /// Drives just the same, with no rear view.
    Blind,
}

/// How quick a driver is, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Reflexes {
    /// Between looks in the mirrors.
    pub glance: f32,
    /// From seeing a signal to steering.
    pub reaction: f32,
}

/// A lane to hold for a while, in answer to an attack.
#[derive(Clone, Copy, Debug)]
struct Evasion {
    lane: f32,
    from: Tick,
    until: Tick,
}

pub struct Bot {
    mode: BotMode,
    reflexes: Reflexes,
    follower: PathFollower,
    lane: f32,
    /// When it last planned its course, and which props were absent then.
    last_plan: Option<(Tick, HiddenGroups)>,
    hideout: Option<Place>,
    evasion: Option<Evasion>,
    dipped_until: Tick,
    eyes: Dazzle,
}

impl Bot {
    pub fn new(mode: BotMode) -> Self {
        Self::with_reflexes(mode, Reflexes { glance: 0.1, reaction: 0.35 })
    }

    pub fn with_reflexes(mode: BotMode, reflexes: Reflexes) -> Self {
        Self {
            mode,
            reflexes,
            follower: PathFollower::default(),
            lane: 0.0,
            last_plan: None,
            hideout: None,
            evasion: None,
            dipped_until: Tick(0),
            eyes: Dazzle::default(),
        }
    }

    pub fn drive(&mut self, level: &Level, snapshot: &Snapshot) -> Controls {
        let now = snapshot.tick;
        let player = snapshot.player();
        if self.navigate(level, snapshot) {
            let has_stopped = player.speed() < 1.0;
            return Controls { handbrake: true, engine: !has_stopped, ..Controls::default() };
        }
        if self.mode == BotMode::Watchful
            && now.0.is_multiple_of(Tick::nearest(self.reflexes.glance).0.max(1))
            && snapshot.nearest_pursuer().is_some_and(|metres| metres < MIRROR_RANGE)
        {
            self.look_behind(level, snapshot);
        }
        self.evasion.take_if(|evasion| now > evasion.until);
        let begun = self.evasion.filter(|evasion| now >= evasion.from);
        let wanted_lane = begun.map_or(0.0, |evasion| evasion.lane);
        self.lane = approach(self.lane, wanted_lane, LANE_CHANGE_SPEED * Tick::SECONDS);
        // It keeps clear only of cars that it can see through the windscreen.
        let is_behind = |car: &VehicleId| {
            (snapshot.vehicles[*car].position - player.position).dot(player.forward()) < 1.0
        };
        let urgent = self.evasion.is_some();
        let target = DriveTarget { lane: self.lane, speed: CRUISE, urgent, ignore: &is_behind };
        let mut controls = self.follower.drive(level, snapshot, VehicleId::PLAYER, target);
        controls.dip = now < self.dipped_until;
        controls.recover = snapshot.stuck && now.0.is_multiple_of(RECOVER_INTERVAL);
        controls
    }

    /// Keeps a course to the goal, or to a hideout. Returns whether it has come to the hideout.
    fn navigate(&mut self, level: &Level, snapshot: &Snapshot) -> bool {
        let now = snapshot.tick;
        let player = snapshot.player();
        let old_hideout = self.hideout;
        let find =
            || hideout::find(level, snapshot, &self.follower.course, &self.follower.position);
        let is_hiding = player.beams == Beams::Dark && self.last_plan.is_some();
        self.hideout = is_hiding.then(|| old_hideout.or_else(find)).flatten();
        if self.hideout.is_some_and(|at| at.distance(player.place()) < HIDEOUT_RADIUS) {
            return true;
        }
        let is_off_course = self.follower.is_lost() || self.follower.remaining() < 1.0;
        let is_stale = self.last_plan.is_none_or(|(when, hidden)| {
            hidden != snapshot.hidden
                || (is_off_course && now.seconds_since(when) > REPLAN_INTERVAL)
        });
        if is_stale || self.hideout != old_hideout {
            let to = self.hideout.unwrap_or(level.file.goal.at);
            let stop = self.hideout.is_some();
            let request = RouteRequest { to, stop, daring: DARING, avoid: &[] };
            self.follower.plan(level, snapshot, player, &request);
            self.last_plan = Some((now, snapshot.hidden));
        }
        false
    }

    /// Dips the mirror against glare, and starts an evasion for any signal that it can read.
    fn look_behind(&mut self, level: &Level, snapshot: &Snapshot) {
        let view = RearView::new(level, snapshot);
        let now = snapshot.tick;
        // A dipped mirror still shows how bright the lamps in it are.
        let dazzle = view.worst_dazzle();
        self.eyes.update(dazzle, self.reflexes.glance);
        if dazzle > if snapshot.dip { STAY_DIPPED_AT } else { DIP_AT } {
            self.dipped_until = now.after(DIP_HOLD);
        }
        for pursuer in snapshot.pursuers() {
            let Some(signal) = pursuer.signal else { continue };
            if self.eyes.is_blinded() || !view.can_read_signal(pursuer.id) {
                continue;
            }
            let lane = self.evasion_lane(level, pursuer, signal);
            let from = now.after(self.reflexes.reaction);
            let evasion = self.evasion.get_or_insert(Evasion { lane, from, until: now });
            evasion.until = now.after(MEMORY + self.reflexes.glance);
        }
    }

    /// The lane that dodges a ram, or blocks a swipe.
    fn evasion_lane(&self, level: &Level, pursuer: &VehicleState, signal: Signal) -> f32 {
        let own = self.follower.position.lane;
        let theirs = self.follower.course.project(pursuer.place(), &self.follower.position).lane;
        let passing = Spacing::between(&level.player.car, level.car(pursuer.id)).passing();
        match signal {
            Signal::Flash => {
                let side = if own.abs() > OFF_CENTRE { -own } else { own - theirs };
                own + (passing + DODGE_MARGIN).copysign(side)
            }
            Signal::Left => own - passing * BLOCK_SHARE,
            Signal::Right => own + passing * BLOCK_SHARE,
        }
    }
}
