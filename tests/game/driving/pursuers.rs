//! The pursuers' AI: what they see and hear, and how they patrol, chase, search and catch the player.

use rearview::{
    level::VehicleId,
    sim::{AiState, BotConfig, Controls, EventKind, Outcome, RunConfig, Sim},
};

use super::{
    drivers::{bot, cruise_at, full_throttle, hiding, parked, parked_unlit, watchful_bot},
    levels::{prepare_level, straight_road},
    run_log::RunLog,
};
use crate::test_level::{FIRST_PURSUER, PLAYER};

/// Whether a pursuer that waits this far behind is chasing the player after two seconds of `driver`.
fn is_noticed(metres: i32, extra_toml: &str, driver: impl FnMut(&Sim) -> Controls) -> bool {
    let with_pursuer =
        format!("{extra_toml}\n[[pursuer]]\nat = [0, {}]\nstart = \"wait\"", -metres);
    let log = RunLog::run(&straight_road("[0, 0]", &with_pursuer), 2.0, driver);
    log.last().vehicles[FIRST_PURSUER].ai_state == AiState::Chasing
}

#[test]
fn sight_depends_on_lights_brake_lamps_fog_and_obstacles() {
    let barn = "prop = [{ kind = \"barn\", at = [0, -40] }]";
    assert!(is_noticed(150, "", parked));
    assert!(!is_noticed(250, "", parked));
    assert!(!is_noticed(150, "weather = { visibility = 100 }", parked));
    assert!(!is_noticed(150, barn, parked));
    assert!(!is_noticed(100, "", parked_unlit));
    assert!(is_noticed(100, "", |sim| parked_unlit(sim).with_brake(1.0)));
}

#[test]
fn hearing_depends_on_how_loud_the_engine_is() {
    let barn = "prop = [{ kind = \"barn\", at = [0, -14] }]";
    assert!(is_noticed(30, barn, parked_unlit));
    assert!(!is_noticed(30, barn, hiding));
    assert!(!is_noticed(50, barn, parked_unlit));
    assert!(is_noticed(50, barn, |sim| parked_unlit(sim).with_throttle(1.0)));
}

#[test]
fn a_sleeping_pursuer_wakes_only_to_its_trigger() {
    let sleeper = "pursuer = [{ at = [0, -20], start = \"sleep\", name = \"a\" }]\n\
                   trigger = [{ time = 5, wake = [\"a\"] }]";
    let log = RunLog::run(&straight_road("[0, 0]", sleeper), 30.0, parked);
    // Tick 299 is the last before the trigger fires.
    assert_eq!(log.snapshots[299].vehicles[FIRST_PURSUER].ai_state, AiState::Idle);
    assert_eq!(log.outcome(), Outcome::Caught);
}

#[test]
fn a_pursuer_that_sees_the_player_alerts_only_those_near_it() {
    let waiting =
        [-100, -400, -900].map(|north| format!("{{ at = [0, {north}], start = \"wait\" }}"));
    let pursuers = format!("pursuer = [{}]", waiting.join(", "));
    let log = RunLog::run(&straight_road("[0, 0]", &pursuers), 2.0, parked);
    let ai_states: Vec<_> = log.last().pursuers().map(|car| car.ai_state).collect();
    assert_eq!(ai_states, [AiState::Chasing, AiState::Chasing, AiState::Idle]);
}

#[test]
fn a_patrol_goes_back_and_forth() {
    let patrol = "pursuer = [{ at = [0, -500], patrol = [[0, -400], [0, -600]] }]";
    let log = RunLog::run(&straight_road("[0, 500]", patrol), 100.0, parked);
    let offsets = log.history(FIRST_PURSUER).map(|car| car.place().y + 500.0);
    // 1 for each visit to the north end, and -1 for each to the south.
    let mut ends: Vec<_> = offsets.filter(|north| north.abs() > 80.0).map(f32::signum).collect();
    ends.dedup();
    assert!(ends.starts_with(&[1.0, -1.0, 1.0, -1.0]), "{ends:?}");
    assert_eq!(log.ai_states(FIRST_PURSUER), [AiState::Patrolling]);
}

/// Starts the player here, while the pursuers believe that the player is at the level's own start.
fn secretly_moved_to(at: [f32; 2]) -> RunConfig {
    RunConfig { start_override: Some((at.into(), Default::default())), ..RunConfig::default() }
}

#[test]
fn a_pursuer_searches_the_players_last_known_position_then_gives_up_and_goes_home() {
    let level = straight_road("[0, 0]", "pursuer = [{ at = [0, -400] }]");
    let hiding_place = [120.0, 0.0];
    let log = RunLog::run_sim(Sim::new(level, secretly_moved_to(hiding_place)), 200.0, hiding);
    assert_eq!(
        log.ai_states(FIRST_PURSUER),
        [AiState::Chasing, AiState::Searching, AiState::Patrolling, AiState::Idle]
    );
    assert!(log.closest_approach(FIRST_PURSUER, [0.0, 0.0]) < 5.0);
    assert!(log.closest_approach(FIRST_PURSUER, hiding_place) > 100.0);
    assert!(log.last().vehicles[FIRST_PURSUER].place().distance([0.0, -400.0].into()) < 15.0);
    let searching = log.history(FIRST_PURSUER).filter(|car| car.ai_state == AiState::Searching);
    let search_seconds = searching.count() as f32 / 60.0;
    // Its patience is 30 s, and it finishes any halt, which takes 9 s and the time to stop.
    assert!((29.0..43.0).contains(&search_seconds), "{search_seconds}");
}

#[test]
fn searchers_split_up_at_a_junction() {
    // The player starts facing a dead end just south of a crossroads, so the search begins there.
    let level = "player = { at = [0, -30], heading = 180 }\ngoal = { at = [-400, 0] }\n\
                 road = [{ points = [[0, 500], [0, -90]] }, { points = [[-420, 0], [420, 0]] }]\n\
                 pursuer = [{ at = [0, 200] }, { at = [0, 230] }]";
    let sim = Sim::new(prepare_level(level), secretly_moved_to([200.0, -200.0]));
    let log = RunLog::run_sim(sim, 70.0, hiding);
    let apart_while_searching = log.snapshots.iter().filter_map(|snapshot| {
        let searchers = snapshot.pursuers().filter(|car| car.ai_state == AiState::Searching);
        let [one, other] = searchers.collect::<Vec<_>>()[..] else { return None };
        Some(one.position.distance(other.position))
    });
    let furthest = apart_while_searching.fold(0.0, f32::max);
    assert!(furthest > 100.0, "{furthest}");
}

#[test]
fn a_second_pursuer_takes_the_other_road_to_cut_the_player_off() {
    let level = "player = { at = [0, -400] }\ngoal = { at = [0, 900] }\n\
                 road = [{ points = [[0, -550], [0, -50], [0, 0], [40, 150], [0, 300], [0, 350], [0, 950]] }, \
                         { points = [[0, 0], [-55, 150], [0, 300]] }]\n\
                 pursuer = [{ at = [0, -450] }, { at = [0, -480] }]";
    let east_road = [40.0, 150.0];
    let west_road = [-55.0, 150.0];
    let log = RunLog::run(&prepare_level(level), 90.0, bot(BotConfig::blind()));
    let took = |vehicle, road| log.closest_approach(vehicle, road) < 6.0;
    let cars_on = |road| (0..3).filter(|id| took(VehicleId(*id), road)).count();
    assert!(took(PLAYER, east_road));
    assert_eq!(cars_on(east_road), 2);
    assert_eq!(cars_on(west_road), 1);
}

#[test]
fn pursuers_leave_the_road_and_drive_between_trees_to_reach_a_lit_car() {
    let forest = "forest = [{ area = [[-150, -300], [150, -300], [150, 300], [-150, 300]], density = 200 }]\n\
                  pursuer = [{ at = [0, -200] }, { at = [0, -230] }]";
    let log = RunLog::run(&straight_road("[70, 0]", forest), 60.0, parked);
    assert_eq!(log.outcome(), Outcome::Caught);
    assert!(log.longest_stuck_seconds() < 10.0);
}

#[test]
fn a_pursuer_that_starts_facing_a_wall_reverses_out() {
    let blocked = "prop = [{ kind = \"garage\", at = [10, -97], heading = 180 }]\n\
                   pursuer = [{ at = [12, -100], heading = 0 }]";
    let log = RunLog::run(&straight_road("[0, 0]", blocked), 40.0, parked);
    assert!(log.history(FIRST_PURSUER).any(|car| car.forward_speed() < -2.0));
    assert_eq!(log.outcome(), Outcome::Caught);
}

#[test]
fn being_caught_takes_three_seconds_of_warning_and_driving_off_cancels_it() {
    let level = straight_road("[0, 0]", "pursuer = [{ at = [0, -60] }]");
    let log = RunLog::run(&level, 30.0, parked);
    let warning_ticks =
        log.snapshots.iter().filter(|snapshot| snapshot.caught_progress > 0.0).count();
    let warning_seconds = warning_ticks as f32 / 60.0;
    assert_eq!(log.outcome(), Outcome::Caught);
    assert!((2.9..3.1).contains(&warning_seconds), "{warning_seconds}");

    // This time the player drives off halfway through the warning.
    let mut fleeing = false;
    let log = RunLog::run(&level, 15.0, |sim| {
        fleeing |= sim.snapshot().caught_progress > 0.5;
        if fleeing { full_throttle(sim) } else { parked(sim) }
    });
    assert!(fleeing);
    assert_eq!(log.outcome(), Outcome::Driving);
    assert_eq!(log.last().caught_progress, 0.0);
}

#[test]
fn a_player_who_crawls_or_drives_off_road_is_still_attacked() {
    for (start, speed) in [("[0, -800]", 3.5), ("[60, -800]", 18.0)] {
        let level = straight_road(start, "pursuer = [{ at = [0, -860] }]");
        let log = RunLog::run(&level, 60.0, cruise_at(speed));
        assert!(log.count(EventKind::Struck) >= 2, "from {start}: {:?}", log.events);
    }
}

#[test]
fn an_oncoming_pursuer_lets_the_player_pass_and_turns_to_follow() {
    let level = straight_road("[0, -900]", "pursuer = [{ at = [0, -300], heading = 180 }]");
    let log = RunLog::run(&level, 70.0, watchful_bot());
    assert_eq!(log.last().damage(), 0.0);
    assert!(log.count(EventKind::Signal) > 0);
}
