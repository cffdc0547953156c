//! Each attack, its signal, and the answers to it, on a straight road at 80 km/h.

use std::sync::Arc;

use rearview::{
    level::spec::Move,
    sim::{
        Bot, BotMode, Controls, Difficulty, EventKind, PreparedLevel, Signal, Sim,
        rear_view::RearView,
    },
    units::Tick,
};

use super::{RunLog, driven_by, sound_level};
use crate::test_level::FIRST_PURSUER;

const CRUISE: f32 = 22.0;
/// Seconds from a signal to the answer: a driver who was looking ahead when it began.
const SLOW_REACTION: f32 = 1.1;

/// One pursuer of a kind on the player's tail, with just this move if one is given.
fn road(kind: &str, only: Option<Move>, seed: u64) -> Arc<PreparedLevel> {
    let mut level = sound_level(&format!(
        "format = 1\nname = \"Road\"\nseed = {seed}\nterrain = {{ size = [200, 4000] }}\n\
         player = {{ at = [0, -1900] }}\ngoal = {{ at = [0, 1900] }}\n\
         road = [{{ points = [[0, -1990], [0, 1950]] }}]\n\
         pursuer = [{{ at = [0, -1980], kind = \"{kind}\" }}]"
    ));
    if let Some(only) = only {
        level.pursuers[0].kind.attack.moves = vec![only];
    }
    PreparedLevel::new(level)
}

/// Holds a lane, in metres east, at a speed.
fn hold(sim: &Sim, lane: f32, speed: f32) -> Controls {
    let car = sim.snapshot().player();
    let short = speed - car.speed();
    let steer = (lane - car.place().x) * 0.3 - car.velocity.x * 0.25;
    let controls = Controls::default().with_steer(steer);
    controls.with_throttle(short.clamp(0.0, 1.0)).with_brake((-short - 1.0).clamp(0.0, 1.0))
}

/// How the first attack ends, where `answer` gives the lane and speed with which to meet a signal.
fn ending(
    prepared: &Arc<PreparedLevel>,
    answer: impl Fn(Signal) -> (f32, f32),
) -> (EventKind, RunLog) {
    let mut seen: Option<(Tick, Signal)> = None;
    let log = RunLog::of(prepared, 22.0, |sim| {
        let now = sim.snapshot().tick;
        seen = seen.or(sim.snapshot().vehicles[FIRST_PURSUER].signal.map(|signal| (now, signal)));
        let due = seen.filter(|(when, _)| (SLOW_REACTION..6.0).contains(&now.seconds_since(*when)));
        let (lane, speed) = due.map_or((0.0, CRUISE), |(_, signal)| answer(signal));
        hold(sim, lane, speed)
    });
    let ends = [EventKind::Struck, EventKind::Foiled];
    (log.events.iter().map(|event| event.kind()).find(|kind| ends.contains(kind)).unwrap(), log)
}

fn side(signal: Signal) -> f32 {
    if signal == Signal::Left { -1.0 } else { 1.0 }
}

/// Each kind with each of its moves, on several seeds so that swipes come from both sides.
fn attacks(wanted: Move) -> impl Iterator<Item = (&'static str, Arc<PreparedLevel>)> {
    let kinds = if wanted == Move::Ram { ["rammer", "dazzler"] } else { ["dazzler", "lurker"] };
    kinds
        .into_iter()
        .flat_map(move |kind| (0..4).map(move |seed| (kind, road(kind, Some(wanted), seed))))
}

#[test]
fn an_unanswered_attack_lands_after_a_signal_that_showed_in_a_mirror() {
    for (kind, prepared) in attacks(Move::Ram).chain(attacks(Move::Swipe)) {
        let (end, log) = ending(&prepared, |_| (0.0, CRUISE));
        assert_eq!(end, EventKind::Struck, "{kind}");
        let [signal, blow] =
            [EventKind::Signal, EventKind::Struck].map(|it| log.events(it)[0].tick);
        assert!(blow.seconds_since(signal) > 2.0, "{kind}: {signal:?} to {blow:?}");
        assert_eq!(log.snapshots[blow.index() - 1].damage, 0.0);
        assert!(log.snapshots[blow.index()].damage > 0.2);
        for snapshot in &log.snapshots[signal.index()..signal.after(1.0).index()] {
            let view = RearView::new(&prepared.level, snapshot);
            assert!(
                (0..3).any(|mirror| view.headlamps(mirror, FIRST_PURSUER).next().is_some()),
                "{kind}"
            );
        }
        let wandered = log.car(0).map(|car| car.place().x.abs()).fold(0.0, f32::max);
        assert!(wandered < 3.5, "{kind} put the player {wandered} m aside");
    }
}

#[test]
fn a_dodge_answers_a_ram() {
    for (kind, prepared) in attacks(Move::Ram) {
        assert_eq!(ending(&prepared, |_| (2.6, CRUISE)).0, EventKind::Foiled, "{kind}");
    }
}

#[test]
fn a_block_answers_a_swipe_and_moving_away_does_not() {
    for (kind, prepared) in attacks(Move::Swipe) {
        assert_eq!(ending(&prepared, |it| (2.0 * side(it), CRUISE)).0, EventKind::Foiled, "{kind}");
        assert_eq!(
            ending(&prepared, |it| (-2.0 * side(it), CRUISE)).0,
            EventKind::Struck,
            "{kind}"
        );
    }
}

#[test]
fn the_brake_answers_a_swipe_but_not_a_ram() {
    for (kind, prepared) in attacks(Move::Swipe) {
        assert_eq!(ending(&prepared, |_| (0.0, 6.0)).0, EventKind::Foiled, "{kind}");
    }
    for (kind, prepared) in attacks(Move::Ram) {
        assert_eq!(ending(&prepared, |_| (0.0, 6.0)).0, EventKind::Struck, "{kind}");
    }
}

/// Blows that the watchful bot takes in a minute, with the centre mirror held dipped or not.
fn blows(kind: &str, dip: bool) -> usize {
    let mut bot = driven_by(Bot::new(BotMode::Watchful));
    let log = RunLog::of(&road(kind, None, 1), 60.0, |sim| {
        let mut controls = bot(sim);
        controls.dip = dip;
        controls
    });
    assert!(log.count(EventKind::Signal) >= 3);
    log.count(EventKind::Struck)
}

#[test]
fn the_dazzler_needs_a_dipped_mirror_and_the_lurker_an_undipped_one() {
    assert_eq!((blows("dazzler", true), blows("lurker", false)), (0, 0));
    let (dazzled, dimmed) = (blows("dazzler", false), blows("lurker", true));
    assert!(dazzled >= 3 && dimmed >= 3, "{dazzled} and {dimmed}");
}

#[test]
fn a_pursuer_that_runs_into_a_braking_player_does_no_harm_without_a_signal() {
    let mut level = std::sync::Arc::into_inner(road("dazzler", None, 0)).unwrap().level;
    level.pursuers[0].kind.attack.rest = [600.0; 2];
    level.pursuers[0].kind.gap = 1.0;
    let log = RunLog::of(&PreparedLevel::new(level), 60.0, |sim| {
        hold(sim, 0.0, if sim.snapshot().tick.seconds() % 15.0 < 13.0 { 35.0 } else { 5.0 })
    });
    let harms = log.snapshots.windows(2).filter(|pair| pair[1].damage > pair[0].damage);
    assert_eq!(harms.count(), log.count(EventKind::Struck));
    assert!(log.count(EventKind::Hit) > log.count(EventKind::Struck), "{:?}", log.events);
}

#[test]
fn a_harder_difficulty_wrecks_a_careless_driver_sooner() {
    let lasted = Difficulty::ALL.map(|difficulty| {
        let sim = Sim::new(road("rammer", None, 0), difficulty);
        RunLog::on(sim, 160.0, |sim| hold(sim, 0.0, CRUISE)).last().tick.seconds()
    });
    assert!(lasted[0] > 1.5 * lasted[1] && lasted[1] > 1.2 * lasted[2], "{lasted:?}");
}
