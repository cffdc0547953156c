//! The bot: drives any level to its goal with the player's controls. Of what is behind it, it knows
//! only what the mirrors show. Switch its lights off and it hides, until they come on again.

use super::{
    hideout,
    path_follower::{DriveTarget, PathFollower},
    route::RouteRequest,
    spacing::Spacing,
};
use crate::{
    level::{HiddenGroups, Level, VehicleId, spec::Beams},
    sim::{
        Controls, Signal, Snapshot,
        rear_view::{BLINDING, Eyes, RearView},
    },
    units::{Place, Tick, approach},
};

/// The share of the grip that it uses in bends, and its speed in m/s on the straight.
const DARING: f32 = 0.68;
const CRUISE: f32 = 28.0;
/// Metres a second at which it changes lane.
const SIDESTEP: f32 = 3.0;
/// Seconds for which it leaves the mirror dipped after the glare has left it.
const DIP_HOLD: f32 = 4.0;
/// Seconds for which it keeps up an answer after the attacker has gone from the mirrors.
const MEMORY: f32 = 1.2;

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

#[derive(Clone, Copy, Debug)]
struct Answer {
    lane: f32,
    from: Tick,
    until: Tick,
}

pub struct Bot {
    bot_mode: BotMode,
    reflexes: Reflexes,
    follower: PathFollower,
    lane: f32,
    planned: Option<(Tick, HiddenGroups)>,
    hideout: Option<Place>,
    answer: Option<Answer>,
    dipped_until: Tick,
    eyes: Eyes,
}

impl Bot {
    pub fn new(bot_mode: BotMode) -> Self {
        Self::with_reflexes(bot_mode, Reflexes { glance: 0.1, reaction: 0.35 })
    }

    pub fn with_reflexes(bot_mode: BotMode, reflexes: Reflexes) -> Self {
        Self {
            bot_mode,
            reflexes,
            follower: PathFollower::default(),
            lane: 0.0,
            planned: None,
            hideout: None,
            answer: None,
            dipped_until: Tick(0),
            eyes: Eyes::default(),
        }
    }

    pub fn drive(&mut self, level: &Level, snapshot: &Snapshot) -> Controls {
        let now = snapshot.tick;
        if self.navigate(level, snapshot) {
            let stopped = snapshot.player().speed() < 1.0;
            return Controls { handbrake: true, engine: !stopped, ..Controls::default() };
        }
        if self.bot_mode == BotMode::Watchful
            && now.0.is_multiple_of(Tick::nearest(self.reflexes.glance).0.max(1))
            && snapshot.nearest_pursuer().is_some_and(|metres| metres < 60.0)
        {
            self.look_behind(level, snapshot);
        }
        self.answer.take_if(|answer| now > answer.until);
        let lane =
            self.answer.filter(|answer| now >= answer.from).map_or(0.0, |answer| answer.lane);
        self.lane = approach(self.lane, lane, SIDESTEP * Tick::SECONDS);
        // It keeps clear of cars that it can see through the windscreen.
        let player = snapshot.player();
        let behind = |car: &VehicleId| {
            (snapshot.vehicles[*car].position - player.position).dot(player.forward()) < 1.0
        };
        let mut controls = self.follower.drive(
            level,
            snapshot,
            VehicleId::PLAYER,
            &level.player.car,
            DriveTarget {
                lane: self.lane,
                speed: CRUISE,
                urgent: self.answer.is_some(),
                ignore: &behind,
            },
        );
        (controls.dip, controls.recover) =
            (now < self.dipped_until, snapshot.stuck && now.0.is_multiple_of(8 * Tick::PER_SECOND));
        controls
    }

    /// Keeps a course to the goal, or to a hideout. Returns whether it has come to the hideout.
    fn navigate(&mut self, level: &Level, snapshot: &Snapshot) -> bool {
        let (now, player, before) = (snapshot.tick, snapshot.player(), self.hideout);
        let find = || hideout::find(level, snapshot, &self.follower.course, &self.follower.fix);
        let hiding = player.beams == Beams::Dark && self.planned.is_some();
        self.hideout = hiding.then(|| before.or_else(find)).flatten();
        if self.hideout.is_some_and(|at| at.distance(player.place()) < 3.0) {
            return true;
        }
        let astray = self.follower.is_lost() || self.follower.remaining() < 1.0;
        let stale = self.planned.is_none_or(|(when, hidden)| {
            hidden != snapshot.hidden || (astray && now.seconds_since(when) > 1.0)
        });
        if stale || self.hideout != before {
            let to = self.hideout.unwrap_or(level.file.goal.at);
            let request =
                RouteRequest { to, stop: self.hideout.is_some(), daring: DARING, shun: &[] };
            self.follower.plan(level, snapshot, &level.player.car, player, &request);
            self.planned = Some((now, snapshot.hidden));
        }
        false
    }

    fn look_behind(&mut self, level: &Level, snapshot: &Snapshot) {
        let (view, now) = (RearView::new(level, snapshot), snapshot.tick);
        // A dipped mirror still shows how bright the lamps in it are.
        let dazzle = view.worst_dazzle();
        self.eyes.look(dazzle, self.reflexes.glance);
        if dazzle > if snapshot.dip { BLINDING / 8.0 } else { BLINDING * 0.9 } {
            self.dipped_until = now.after(DIP_HOLD);
        }
        for pursuer in snapshot.pursuers() {
            let Some(signal) =
                pursuer.signal.filter(|_| !self.eyes.are_blinded() && view.makes_out(pursuer.id))
            else {
                continue;
            };
            let (own, theirs) = (
                self.follower.fix.lane,
                self.follower.course.fix(pursuer.place(), &self.follower.fix).lane,
            );
            let passing = Spacing::between(&level.player.car, level.car(pursuer.id)).passing();
            let lane = match signal {
                Signal::Flash => {
                    own + (passing + 0.4).copysign(if own.abs() > 0.8 {
                        -own
                    } else {
                        own - theirs
                    })
                }
                Signal::Left => own - passing * 0.8,
                Signal::Right => own + passing * 0.8,
            };
            self.answer
                .get_or_insert(Answer { lane, from: now.after(self.reflexes.reaction), until: now })
                .until = now.after(MEMORY + self.reflexes.glance);
        }
    }
}
