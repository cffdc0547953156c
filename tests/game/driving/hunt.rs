//! The hunt as a whole: its rhythm, the search, the pursuer in disguise, and that no place is safe.

use std::sync::Arc;

use rayon::prelude::*;
use rearview::{
    sim::{
        AiState, BotConfig, EventKind, HuntPhase, Outcome, PreparedLevel, Via, rear_view::RearView,
    },
    units::Heading,
};

use super::{
    drivers::{bot, cruise_at, hiding, watchful_bot},
    levels::{prepare_level, straight_road},
    run_log::RunLog,
};
use crate::test_level::FIRST_PURSUER;

const LONG_ROAD: &str = "terrain = { size = [400, 5000] }\nplayer = { at = [0, -2300] }\n\
    goal = { at = [0, 2400] }\nroad = [{ points = [[0, -2450], [0, 2450]] }]\n";

/// The phases that the hunt went through, with each run of stalking and attacks as one `Attack`.
fn phases(log: &RunLog) -> Vec<HuntPhase> {
    let merged = |phase| if phase == HuntPhase::Stalking { HuntPhase::Attack } else { phase };
    let mut phases: Vec<_> = log.snapshots[1..].iter().map(|it| merged(it.hunt)).collect();
    phases.dedup();
    phases
}

#[test]
fn foiled_attacks_earn_a_quiet_and_then_the_lights_come_back() {
    let level = prepare_level(&format!("{LONG_ROAD}pursuer = [{{ at = [0, -2380] }}]"));
    let log = RunLog::run(&level, 120.0, watchful_bot());
    let expected = [HuntPhase::Attack, HuntPhase::Quiet, HuntPhase::Distant, HuntPhase::Attack];
    assert!(phases(&log).starts_with(&expected), "{:?}", phases(&log));
    let furthest = log.snapshots.iter().filter_map(|it| it.nearest_pursuer()).fold(0.0, f32::max);
    assert!(furthest > 150.0, "{furthest}");
    assert_eq!(log.count(EventKind::Lost), 0);
}

#[test]
fn a_driver_who_foils_nothing_gets_no_quiet_and_nor_does_anyone_from_a_relentless_kind() {
    let level = prepare_level(&format!("{LONG_ROAD}pursuer = [{{ at = [0, -2380] }}]"));
    let log = RunLog::run(&level, 120.0, bot(BotConfig::blind()));
    assert_eq!(phases(&log), [HuntPhase::Attack]);
    assert_eq!(log.outcome(), Outcome::Wrecked);

    let mut level = Arc::into_inner(level).unwrap().level;
    level.pursuers[0].kind.relentless = true;
    let log = RunLog::run(&PreparedLevel::new(level), 120.0, watchful_bot());
    assert!(log.snapshots[1200..].iter().all(|it| it.nearest_pursuer() < Some(40.0)));
}

#[test]
fn no_distance_from_the_road_is_safe() {
    // The road's edge is 4 m from its middle.
    let offsets = [3.0, 4.7, 5.3, 5.9, 6.4, 7.0, 8.0, 10.0, 15.0, 40.0, 150.0];
    offsets.into_par_iter().for_each(|offset| {
        let level = straight_road(&format!("[{offset}, -850]"), "pursuer = [{ at = [0, -900] }]");
        let log = RunLog::run(&level, 60.0, cruise_at(15.0));
        assert!(log.count(EventKind::Struck) >= 2, "at {offset} m: {:?}", log.events);
    });
}

#[test]
fn a_searcher_stops_idles_sweeps_its_spotlight_and_moves_on() {
    let level = straight_road(
        "[120, 0]",
        "pursuer = [{ at = [0, -300], start = \"sleep\", name = \"a\" }]\n\
        prop = [{ kind = \"barn\", at = [105, 0] }]\ntrigger = [{ time = 1, wake = [\"a\"] }]",
    );
    let mut cruise = cruise_at(6.0);
    let log = RunLog::run(&level, 90.0, |sim| {
        let mut controls =
            if sim.snapshot().tick.seconds() < 14.0 { cruise(sim) } else { hiding(sim) };
        controls.lights = false;
        controls
    });
    let states: Vec<_> = log.history(FIRST_PURSUER).collect();
    let start = states.iter().position(|car| car.spotlight.is_some()).unwrap();
    let sweep: Vec<_> = states[start..].iter().take_while(|car| car.spotlight.is_some()).collect();
    assert!(
        sweep
            .iter()
            .all(|car| car.speed() < 0.5 && car.rpm > 0.0 && car.ai_state == AiState::Searching)
    );
    let swept = sweep[0].spotlight.unwrap() - sweep[sweep.len() - 1].spotlight.unwrap();
    assert!(swept.abs() > 4.0 && sweep.len() > 300, "{swept} radians in {} ticks", sweep.len());
    assert!(states[start + sweep.len() + 600].position.distance(sweep[0].position) > 20.0);
}

/// Whether a car behind the player, in disguise, has begun to hunt within a minute.
fn mimic_hunts(config: BotConfig) -> bool {
    let level = "terrain = { size = [600, 5000] }\nplayer = { at = [0, -2300] }\ngoal = { at = [0, 2400] }\n\
        road = [{ points = [[0, -2450], [0, -1700], [0, 2450]] }, \
        { points = [[0, -1700], [60, -1620], [120, -1300], [0, -1000]], width = 6 }]\n\
        pursuer = [{ at = [0, -2440], kind = \"mimic\" }]";
    let log = RunLog::run(&prepare_level(level), 60.0, bot(config));
    log.ai_states(FIRST_PURSUER).contains(&AiState::Chasing)
}

#[test]
fn the_mimic_passes_for_traffic_until_the_player_slows_or_turns_off() {
    assert!(!mimic_hunts(BotConfig::default()));
    assert!(mimic_hunts(BotConfig { speed_kmh: 25.0, ..BotConfig::default() }));
    let side_road = Via::Through([120.0, -1300.0].into());
    assert!(mimic_hunts(BotConfig { via: vec![side_road], ..BotConfig::default() }));
}

/// A try is a turn onto a track through a forest, at 35, 60 or 90 degrees, with a rammer close behind.
#[test]
fn a_lured_pursuer_crashes_in_at_least_a_third_of_tries_and_mostly_in_a_mirror() {
    const TRIES: u64 = 90;
    let crashes = |seed: u64| {
        let end = Heading([35.0, 60.0, 90.0][seed as usize % 3]).direction() * 200.0;
        let level = prepare_level(&format!(
            "seed = {seed}\nplayer = {{ at = [0, -420] }}\ngoal = {{ at = {end} }}\n\
             road = [{{ points = [[0, -520], [0, 0], [0, 400]] }}, \
             {{ points = [[0, 0], {end}], width = 5.5, surface = \"gravel\" }}]\n\
             forest = [{{ area = [[-100, -100], [200, -100], [200, 250], [-100, 250]], density = 110 }}]\n\
             pursuer = [{{ at = [0, -480] }}]"
        ));
        let log = RunLog::run(&level, 60.0, watchful_bot());
        let crash = log.events_of(EventKind::PursuerWrecked).first()?.tick.index();
        let shows_in_a_mirror = |snapshot| {
            let view = RearView::new(&level.level, snapshot);
            (0..3).any(|mirror| view.shows_lamps(mirror, FIRST_PURSUER))
        };
        Some(log.snapshots[crash - 15..].iter().take(45).any(shows_in_a_mirror))
    };
    let was_seen: Vec<_> = (1000..1000 + TRIES).into_par_iter().filter_map(crashes).collect();
    let count = was_seen.len() as u64;
    let seen = was_seen.iter().filter(|seen| **seen).count() as u64;
    println!("a lured pursuer crashed in {count} of {TRIES} tries, {seen} of them in a mirror");
    assert!(count * 3 >= TRIES && seen * 2 >= count, "{seen} seen, of {count} in {TRIES}");
}
