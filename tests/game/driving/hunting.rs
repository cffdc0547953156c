//! What pursuers notice, and what they do about it.

use rearview::sim::{AiState, Bot, BotMode, Controls, EventKind, Outcome, RunConfig, Sim};

use super::{RunLog, driven_by, hidden, parked, prepared};
use crate::test_level::FIRST_PURSUER;

/// A straight road north, with the player at the place given.
fn straight(player: &str, tables: &str) -> String {
    format!(
        "terrain = {{ size = [400, 2000] }}\nplayer = {{ at = {player}, heading = 0 }}\n\
         goal = {{ at = [0, 950] }}\nroad = [{{ points = [[0, -950], [0, 950]] }}]\n{tables}"
    )
}

/// Whether a pursuer that waits this far behind notices a player who does this for two seconds.
fn noticed(metres: i32, tables: &str, driver: impl FnMut(&Sim) -> Controls) -> bool {
    let pursuer = format!("{tables}\n[[pursuer]]\nat = [0, {}]\nstart = \"wait\"", -metres);
    let log = RunLog::of(&prepared(&straight("[0, 0]", &pursuer)), 2.0, driver);
    log.last().vehicles[FIRST_PURSUER].ai_state == AiState::Chasing
}

fn dark(sim: &Sim) -> Controls {
    let mut controls = parked(sim);
    controls.lights = false;
    controls
}

#[test]
fn sight_depends_on_lights_brake_lamps_fog_and_what_stands_between() {
    let barn = "prop = [{ kind = \"barn\", at = [0, -40] }]";
    assert!(noticed(150, "", parked));
    assert!(!noticed(250, "", parked));
    assert!(!noticed(150, "weather = { visibility = 100 }", parked));
    assert!(!noticed(150, barn, parked));
    assert!(!noticed(100, "", dark));
    assert!(noticed(100, "", |sim| dark(sim).with_brake(1.0)));
}

#[test]
fn hearing_depends_on_the_engine() {
    let barn = "prop = [{ kind = \"barn\", at = [0, -14] }]";
    assert!(noticed(30, barn, dark));
    assert!(!noticed(30, barn, hidden));
    assert!(!noticed(50, barn, dark));
    assert!(noticed(50, barn, |sim| dark(sim).with_throttle(1.0)));
}

#[test]
fn a_sleeper_wakes_only_to_its_trigger() {
    let tables = "pursuer = [{ at = [0, -20], start = \"sleep\", name = \"a\" }]\n\
                  trigger = [{ time = 5, wake = [\"a\"] }]";
    let log = RunLog::of(&prepared(&straight("[0, 0]", tables)), 30.0, parked);
    assert_eq!(log.snapshots[299].vehicles[FIRST_PURSUER].ai_state, AiState::Idle);
    assert_eq!(log.outcome(), Outcome::Caught);
}

#[test]
fn one_that_sees_the_player_calls_those_near_it_and_no_others() {
    let waiting =
        [-100, -400, -900].map(|north| format!("{{ at = [0, {north}], start = \"wait\" }}"));
    let tables = format!("pursuer = [{}]", waiting.join(", "));
    let log = RunLog::of(&prepared(&straight("[0, 0]", &tables)), 2.0, parked);
    let ai_states: Vec<_> = log.last().pursuers().map(|car| car.ai_state).collect();
    assert_eq!(ai_states, [AiState::Chasing, AiState::Chasing, AiState::Idle]);
}

#[test]
fn a_patrol_goes_to_and_fro() {
    let tables = "pursuer = [{ at = [0, -500], patrol = [[0, -400], [0, -600]] }]";
    let log = RunLog::of(&prepared(&straight("[0, 500]", tables)), 100.0, parked);
    let mut ends: Vec<_> = (log.car(1).map(|car| car.place().y + 500.0))
        .filter(|north| north.abs() > 80.0)
        .map(f32::signum)
        .collect();
    ends.dedup();
    assert!(ends.starts_with(&[1.0, -1.0, 1.0, -1.0]), "{ends:?}");
    assert_eq!(log.ai_states(1), [AiState::Patrolling]);
}

/// The pursuers know only of the level's own start.
fn moved_to(at: [f32; 2]) -> RunConfig {
    RunConfig { moved: Some((at.into(), Default::default())), ..RunConfig::default() }
}

#[test]
fn it_goes_where_it_last_knew_of_the_player_searches_gives_up_and_goes_home() {
    let prepared = prepared(&straight("[0, 0]", "pursuer = [{ at = [0, -400] }]"));
    let sim = Sim::new(prepared, moved_to([120.0, 0.0]));
    let log = RunLog::on(sim, 200.0, hidden);
    assert_eq!(
        log.ai_states(1),
        [AiState::Chasing, AiState::Searching, AiState::Patrolling, AiState::Idle]
    );
    assert!(log.nearest(1, [0.0, 0.0]) < 5.0 && log.nearest(1, [120.0, 0.0]) > 100.0);
    assert!(log.last().vehicles[FIRST_PURSUER].place().distance([0.0, -400.0].into()) < 15.0);
    let searched =
        log.car(1).filter(|car| car.ai_state == AiState::Searching).count() as f32 / 60.0;
    assert!((29.0..31.0).contains(&searched), "{searched}");
}

#[test]
fn searchers_split_up_at_a_junction() {
    let level = "player = { at = [0, -30], heading = 0 }\ngoal = { at = [-300, 400] }\n\
                 road = [{ points = [[0, -500], [0, 0], [-60, 100], [-300, 400]] }, \
                         { points = [[0, 0], [60, 100], [300, 400]] }]\n\
                 pursuer = [{ at = [0, -400] }, { at = [0, -430] }]";
    let sim = Sim::new(prepared(level), moved_to([200.0, -300.0]));
    let log = RunLog::on(sim, 35.0, hidden);
    let sides: Vec<_> = log.last().pursuers().map(|car| car.place().x).collect();
    assert!(sides[0] * sides[1] < -50.0 * 50.0, "{sides:?}");
}

#[test]
fn a_follower_takes_the_other_road_to_cut_the_player_off() {
    let level = "player = { at = [0, -400] }\ngoal = { at = [0, 900] }\n\
                 road = [{ points = [[0, -550], [0, -50], [0, 0], [40, 150], [0, 300], [0, 350], [0, 950]] }, \
                         { points = [[0, 0], [-55, 150], [0, 300]] }]\n\
                 pursuer = [{ at = [0, -450] }, { at = [0, -480] }]";
    let log = RunLog::of(&prepared(level), 90.0, driven_by(Bot::new(BotMode::Watchful)));
    let took =
        |road: [f32; 2]| [0, 1, 2].into_iter().filter(|car| log.nearest(*car, road) < 6.0).count();
    assert!(log.nearest(0, [40.0, 150.0]) < 6.0);
    assert_eq!((took([40.0, 150.0]), took([-55.0, 150.0])), (2, 1));
}

#[test]
fn they_leave_the_road_and_thread_the_trees_to_get_at_a_lit_car() {
    let tables = "forest = [{ area = [[-150, -300], [150, -300], [150, 300], [-150, 300]], density = 200 }]\n\
                  pursuer = [{ at = [0, -200] }, { at = [0, -230] }]";
    let log = RunLog::of(&prepared(&straight("[70, 0]", tables)), 60.0, parked);
    assert_eq!(log.outcome(), Outcome::Caught);
    assert!(log.longest_stuck() < 10.0);
}

#[test]
fn one_that_starts_with_its_nose_to_a_wall_reverses_out() {
    let tables = "prop = [{ kind = \"garage\", at = [10, -97], heading = 180 }]\n\
                  pursuer = [{ at = [12, -100], heading = 0 }]";
    let log = RunLog::of(&prepared(&straight("[0, 0]", tables)), 40.0, parked);
    assert!(log.car(1).any(|car| car.onward_speed() < -2.0));
    assert_eq!(log.outcome(), Outcome::Caught);
}

#[test]
fn being_caught_takes_three_seconds_of_warning_and_driving_off_undoes_it() {
    let prepared = prepared(&straight("[0, 0]", "pursuer = [{ at = [0, -60] }]"));
    let log = RunLog::of(&prepared, 30.0, parked);
    let warned = log.snapshots.iter().filter(|it| it.held > 0.0).count() as f32 / 60.0;
    assert!(log.outcome() == Outcome::Caught && (2.9..3.1).contains(&warned), "{warned}");

    let mut fleeing = false;
    let log = RunLog::of(&prepared, 15.0, |sim| {
        fleeing |= sim.snapshot().held > 0.5;
        if fleeing { Controls::default().with_throttle(1.0) } else { parked(sim) }
    });
    assert!(fleeing && log.outcome() == Outcome::Driving && log.last().held == 0.0);
}

#[test]
fn crawling_or_taking_to_the_fields_is_no_way_to_be_left_alone() {
    for (start, speed) in [("[0, -800]", 3.5), ("[60, -800]", 18.0)] {
        let prepared = prepared(&straight(start, "pursuer = [{ at = [0, -860] }]"));
        let log = RunLog::of(&prepared, 60.0, |sim| {
            Controls::default()
                .with_throttle((speed - sim.snapshot().player().speed()).clamp(0.0, 1.0))
        });
        assert!(log.count(EventKind::Struck) >= 2, "from {start}: {:?}", log.events);
    }
}

#[test]
fn one_that_meets_the_player_head_on_lets_them_by_and_turns_to_follow() {
    let tables = "pursuer = [{ at = [0, -300], heading = 180 }]";
    let log = RunLog::of(
        &prepared(&straight("[0, -900]", tables)),
        70.0,
        driven_by(Bot::new(BotMode::Watchful)),
    );
    assert_eq!(log.last().damage, 0.0);
    assert!(log.count(EventKind::Signal) > 0);
}
