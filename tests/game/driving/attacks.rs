//! The pursuers' attacks, the signal that warns of each, and the responses that foil them, on a straight
//! road at 80 km/h.

use std::sync::Arc;

use rearview::{
    level::spec::AttackMove,
    sim::{
        Controls, Difficulty, EventKind, HuntPhase, PreparedLevel, Signal, Sim, Snapshot,
        rear_view::RearView,
    },
    units::{Side, Tick},
};

use super::{drivers::watchful_bot, levels::parse_without_warnings, run_log::RunLog};
use crate::test_level::{FIRST_PURSUER, PLAYER};

/// Seconds from a signal to the response of a driver who was looking ahead when it began.
const RESPONSE_START: f32 = 1.1;
/// Seconds from a signal until the driver goes back to cruising.
const RESPONSE_END: f32 = 6.0;

/// The lane and speed that the player tries to hold.
#[derive(Clone, Copy)]
struct Course {
    /// Metres east of the middle of the road.
    lane: f32,
    /// Metres a second.
    speed: f32,
}

const CRUISE: Course = Course { lane: 0.0, speed: 22.0 };
const BRAKE: Course = Course { lane: 0.0, speed: 6.0 };

impl Course {
    fn controls(self, sim: &Sim) -> Controls {
        let car = sim.snapshot().player();
        let shortfall = self.speed - car.speed();
        // Steers towards the lane, damped by the sideways speed.
        let steer = (self.lane - car.place().x) * 0.3 - car.velocity.x * 0.25;
        Controls::default()
            .with_steer(steer)
            .with_throttle(shortfall.clamp(0.0, 1.0))
            .with_brake((-shortfall - 1.0).clamp(0.0, 1.0))
    }
}

/// A straight road with one pursuer of this kind close behind. If `only_move` is given, it has no other,
/// and never feints.
fn chase_level(kind: &str, only_move: Option<AttackMove>, seed: u64) -> Arc<PreparedLevel> {
    let mut level = parse_without_warnings(&format!(
        "format = 1\nname = \"Road\"\nseed = {seed}\nterrain = {{ size = [200, 4000] }}\n\
         player = {{ at = [0, -1900] }}\ngoal = {{ at = [0, 1900] }}\n\
         road = [{{ points = [[0, -1990], [0, 1950]] }}]\n\
         pursuer = [{{ at = [0, -1980], kind = \"{kind}\" }}]"
    ));
    if let Some(only_move) = only_move {
        level.pursuers[0].kind.attack.feints = 0.0;
        level.pursuers[0].kind.attack.moves = vec![only_move];
    }
    PreparedLevel::new(level)
}

/// A level for each kind that has this move, on several seeds so that swipes come from both sides.
fn levels_with(attack: AttackMove) -> impl Iterator<Item = (&'static str, Arc<PreparedLevel>)> {
    let kinds =
        if attack == AttackMove::Ram { ["rammer", "dazzler"] } else { ["dazzler", "lurker"] };
    kinds
        .into_iter()
        .flat_map(move |kind| (0..4).map(move |seed| (kind, chase_level(kind, Some(attack), seed))))
}

/// Cruises, and meets the pursuer's first signal with the course that `respond` gives for the side that
/// the pursuer shows.
fn run_with_response(level: &Arc<PreparedLevel>, respond: impl Fn(Side) -> Course) -> RunLog {
    let mut first_signal: Option<(Tick, Side)> = None;
    RunLog::run(level, 22.0, |sim| {
        let now = sim.snapshot().tick;
        if first_signal.is_none() {
            first_signal = shown_side(sim.snapshot()).map(|side| (now, side));
        }
        let is_responding =
            |since| (RESPONSE_START..RESPONSE_END).contains(&now.seconds_since(since));
        let course = match first_signal {
            Some((since, side)) if is_responding(since) => respond(side),
            _ => CRUISE,
        };
        course.controls(sim)
    })
}

/// The side that the pursuer indicates, or that it is on while it flashes.
fn shown_side(snapshot: &Snapshot) -> Option<Side> {
    let pursuer = &snapshot.vehicles[FIRST_PURSUER];
    Some(match pursuer.signal? {
        Signal::Flash => Side::of(pursuer.place().x - snapshot.player().place().x),
        Signal::Left => Side::Left,
        Signal::Right => Side::Right,
    })
}

/// How the first attack ended: `Struck` or `Foiled`.
fn first_attack_result(log: &RunLog) -> EventKind {
    let mut kinds = log.events.iter().map(|event| event.kind());
    kinds.find(|kind| matches!(kind, EventKind::Struck | EventKind::Foiled)).unwrap()
}

/// Cruises this many metres towards a side, or away from it if negative.
fn move_towards(side: Side, metres: f32) -> Course {
    Course { lane: metres * side.sign(), ..CRUISE }
}

#[test]
fn an_ignored_attack_lands_after_a_signal_that_showed_in_a_mirror() {
    for (kind, prepared) in levels_with(AttackMove::Ram).chain(levels_with(AttackMove::Swipe)) {
        let log = run_with_response(&prepared, |_| CRUISE);
        assert_eq!(first_attack_result(&log), EventKind::Struck, "{kind}");
        let signalled = log.events_of(EventKind::Signal)[0].tick;
        let struck = log.events_of(EventKind::Struck)[0].tick;
        assert!(struck.seconds_since(signalled) > 2.0, "{kind}: {signalled:?} to {struck:?}");
        assert_eq!(log.snapshots[struck.index() - 1].damage(), 0.0);
        assert!(log.snapshots[struck.after(1.0).index()].damage() > 0.1, "{kind}");

        // Its lamps are in a mirror throughout the first second of the signal.
        for snapshot in &log.snapshots[signalled.index()..signalled.after(1.0).index()] {
            let view = RearView::new(&prepared.level, snapshot);
            let shows_lamps = |mirror| view.headlamps(mirror, FIRST_PURSUER).next().is_some();
            assert!((0..3).any(shows_lamps), "{kind}");
        }
        // A swipe may spin the car, but a ram leaves it on the road.
        let was_ram =
            log.snapshots[signalled.index()].vehicles[FIRST_PURSUER].signal == Some(Signal::Flash);
        let pushed = log.history(PLAYER).map(|car| car.place().x.abs()).fold(0.0, f32::max);
        assert!(pushed < 3.5 || !was_ram, "{kind} pushed the player {pushed} m aside");
    }
}

#[test]
fn moving_away_from_its_side_foils_a_ram_and_moving_towards_it_does_not() {
    let mut sides = Vec::new();
    for (kind, level) in levels_with(AttackMove::Ram) {
        let moved_away = run_with_response(&level, |side| move_towards(side, -2.2));
        assert_eq!(first_attack_result(&moved_away), EventKind::Foiled, "{kind}");
        let moved_towards = run_with_response(&level, |side| move_towards(side, 2.2));
        assert_eq!(first_attack_result(&moved_towards), EventKind::Struck, "{kind}");
        sides.extend(moved_away.snapshots.iter().find_map(shown_side));
    }
    assert!(sides.contains(&Side::Left) && sides.contains(&Side::Right));
}

#[test]
fn only_the_teaching_pursuer_sounds_its_horn_and_can_be_dodged_either_way() {
    for kind in ["prowler", "rammer", "dazzler", "lurker", "wrecker"] {
        let log = run_with_response(&chase_level(kind, Some(AttackMove::Ram), 0), |_| CRUISE);
        assert!(log.count(EventKind::Signal) > 0, "{kind}");
        assert_eq!(log.history(FIRST_PURSUER).any(|car| car.horn), kind == "prowler", "{kind}");
    }
    for lane in [-2.6, 2.6] {
        let log =
            run_with_response(&chase_level("prowler", None, 0), |_| Course { lane, ..CRUISE });
        assert_eq!(first_attack_result(&log), EventKind::Foiled);
    }
}

/// The bot misjudges a side now and then, so it has to see through 6 feints of 8.
#[test]
fn a_feint_hits_a_driver_who_answers_once_and_misses_one_who_keeps_watching() {
    for (attack, answer) in [(AttackMove::Ram, -2.2), (AttackMove::Swipe, 2.0)] {
        let mut seen_through = 0;
        for seed in 0..8 {
            let mut level =
                Arc::into_inner(chase_level("rammer", Some(attack), seed)).unwrap().level;
            level.pursuers[0].kind.attack.feints = 1.0;
            level.pursuers[0].kind.attack.warning = 2.0;
            let level = PreparedLevel::new(level);
            let mut course = None;
            let answered_once = RunLog::run(&level, 25.0, |sim| {
                course =
                    course.or(shown_side(sim.snapshot()).map(|side| move_towards(side, answer)));
                course.unwrap_or(CRUISE).controls(sim)
            });
            assert_eq!(first_attack_result(&answered_once), EventKind::Struck, "{attack:?} {seed}");
            let watched = RunLog::run(&level, 25.0, watchful_bot());
            let kinds = watched.events.iter().map(|event| event.kind());
            let kinds: Vec<_> = kinds.filter(|kind| *kind != EventKind::Spotted).take(3).collect();
            seen_through +=
                u32::from(kinds == [EventKind::Signal, EventKind::Signal, EventKind::Foiled]);
        }
        assert!(seen_through >= 6, "{attack:?}: {seen_through}");
    }
}

/// The mean over 16 blows must be within a quarter of `harm`, whatever that is.
#[test]
fn a_kinds_usual_blow_does_its_harm() {
    for attack in [AttackMove::Ram, AttackMove::Swipe] {
        for harm in [0.1, 0.4] {
            let damage_of_first_blow = |seed| {
                let mut level =
                    Arc::into_inner(chase_level("rammer", Some(attack), seed)).unwrap().level;
                level.pursuers[0].kind.attack.harm = harm;
                let log = run_with_response(&PreparedLevel::new(level), |_| CRUISE);
                let struck = log.events_of(EventKind::Struck)[0].tick;
                log.snapshots[struck.after(1.5).index()].damage()
            };
            let mean = (0..16).map(damage_of_first_blow).sum::<f32>() / 16.0;
            assert!((0.75..1.25).contains(&(mean / harm)), "{attack:?}: {mean} for {harm}");
        }
    }
}

#[test]
fn blocking_foils_a_swipe_and_moving_away_does_not() {
    for (kind, level) in levels_with(AttackMove::Swipe) {
        let blocked = run_with_response(&level, |side| move_towards(side, 2.0));
        assert_eq!(first_attack_result(&blocked), EventKind::Foiled, "{kind}");
        let moved_away = run_with_response(&level, |side| move_towards(side, -2.0));
        assert_eq!(first_attack_result(&moved_away), EventKind::Struck, "{kind}");
    }
}

#[test]
fn braking_foils_a_swipe_but_not_a_ram() {
    for (kind, level) in levels_with(AttackMove::Swipe) {
        let log = run_with_response(&level, |_| BRAKE);
        assert_eq!(first_attack_result(&log), EventKind::Foiled, "{kind}");
    }
    for (kind, level) in levels_with(AttackMove::Ram) {
        let log = run_with_response(&level, |_| BRAKE);
        assert_eq!(first_attack_result(&log), EventKind::Struck, "{kind}");
    }
}

/// How often the watchful bot is struck in a minute, with the centre mirror held dipped or not.
fn times_struck(kind: &str, dip: bool) -> usize {
    let mut bot = watchful_bot();
    let log = RunLog::run(&chase_level(kind, None, 1), 60.0, |sim| {
        let mut controls = bot(sim);
        controls.dip = dip;
        controls
    });
    assert!(log.count(EventKind::Signal) >= 3);
    log.count(EventKind::Struck)
}

#[test]
fn evading_the_dazzler_needs_a_dipped_mirror_and_the_lurker_an_undipped_one() {
    assert_eq!(times_struck("dazzler", true), 0);
    assert_eq!(times_struck("lurker", false), 0);
    let when_dazzled = times_struck("dazzler", false);
    let when_dimmed = times_struck("lurker", true);
    assert!(when_dazzled >= 3 && when_dimmed >= 3, "{when_dazzled} and {when_dimmed}");
}

#[test]
fn a_shove_that_was_no_attack_does_harm_too() {
    // The pursuer follows very closely and hardly ever attacks. The player brakes hard every 15 s.
    let mut level = Arc::into_inner(chase_level("prowler", None, 0)).unwrap().level;
    level.pursuers[0].kind.attack.rest = [600.0; 2];
    level.pursuers[0].kind.gap = 1.0;
    level.pursuers[0].kind.attack.fall_back = 0.0;
    let log = RunLog::run(&PreparedLevel::new(level), 60.0, |sim| {
        let speed = if sim.snapshot().tick.seconds() % 15.0 < 13.0 { 35.0 } else { 5.0 };
        Course { lane: 0.0, speed }.controls(sim)
    });
    let is_harmful_shove = |pair: &[Snapshot]| {
        pair[1].damage() > pair[0].damage() && pair[1].hunt != HuntPhase::Attack
    };
    assert!(log.snapshots.windows(2).any(is_harmful_shove), "{:?}", log.events);
}

#[test]
fn a_harder_difficulty_wrecks_a_careless_driver_sooner() {
    let seconds_survived = Difficulty::ALL.map(|difficulty| {
        let sim = Sim::new(chase_level("rammer", None, 0), difficulty);
        RunLog::run_sim(sim, 160.0, |sim| CRUISE.controls(sim)).last().tick.seconds()
    });
    let [easy, normal, hard] = seconds_survived;
    assert!(easy > 1.5 * normal && normal > 1.2 * hard, "{seconds_survived:?}");
}
