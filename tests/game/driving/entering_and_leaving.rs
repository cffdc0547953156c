//! Vehicles enter and leave a run, and everything that names a vehicle keeps to its id.

use rearview::{
    level::VehicleId,
    replay::{Recorder, Recording},
    sim::{AiState, Controls, Difficulty, EventKind, Outcome, Sim},
    units::{Heading, Place, Tick},
};

use super::{
    drivers::{full_throttle, parked, watchful_bot},
    levels::prepare_level,
    run_log::RunLog,
};

const FIRST: VehicleId = VehicleId(1);
const SECOND: VehicleId = VehicleId(2);

/// A straight road north from the origin, with this text added.
fn straight_road(more: &str) -> Sim {
    let text = format!(
        "terrain = {{ size = [200, 3000] }}\nplayer = {{ at = [0, 0] }}\ngoal = {{ at = [0, 1400] }}\n\
         road = [{{ points = [[0, -200], [0, 1400]] }}]\n{more}"
    );
    Sim::new(prepare_level(&text), Difficulty::Normal)
}

#[test]
fn a_vehicle_that_has_left_blocks_nothing_and_cannot_be_woken() {
    let parked_ahead = "pursuer = [{ name = \"a\", at = [0, 40], start = \"sleep\" }]\n\
                        trigger = [{ at = [0, 60], wake = [\"a\"] }]";
    let blocked = RunLog::run_sim(straight_road(parked_ahead), 10.0, full_throttle);
    assert!(blocked.count(EventKind::Hit) > 0);

    let mut sim = straight_road(parked_ahead);
    sim.leave(FIRST);
    let log = RunLog::run_sim(sim, 10.0, full_throttle);
    assert_eq!(log.count(EventKind::Trigger), 1);
    assert_eq!(log.count(EventKind::Hit), 0);
    assert_eq!(log.last().pursuers().count(), 0);
}

#[test]
fn the_player_cannot_leave() {
    let mut sim = straight_road("");
    sim.leave(VehicleId::PLAYER);
    assert!(sim.snapshot().vehicles.contains(VehicleId::PLAYER));
}

#[test]
fn a_pursuer_that_enters_hunts_from_where_it_was_set_down() {
    let mut sim = straight_road("pursuer = [{ at = [0, 900] }]");
    sim.leave(FIRST);
    sim.step(Controls::default());
    let entry = Place::new(0.0, -100.0);
    sim.enter(FIRST, entry, Heading(0.0));
    assert!(sim.snapshot().vehicles[FIRST].place().distance(entry) < 0.01);
    let log = RunLog::run_sim(sim, 30.0, parked);
    assert_eq!(log.ai_states(FIRST), [AiState::Chasing]);
    assert_eq!(log.outcome(), Outcome::Caught);
}

#[test]
fn when_an_attacker_leaves_the_next_pursuer_takes_over() {
    let mut sim = straight_road("pursuer = [{ at = [0, -20] }, { at = [0, -40] }]");
    let mut bot = watchful_bot();
    while sim.snapshot().vehicles[FIRST].signal.is_none() {
        assert!(sim.snapshot().tick < Tick::nearest(30.0), "the first never attacked");
        sim.step(bot(&sim));
    }
    sim.leave(FIRST);
    let log = RunLog::run_sim(sim, 30.0, bot);
    assert!(log.history(SECOND).any(|car| car.signal.is_some()));
}

#[test]
fn a_recording_keeps_which_vehicles_were_in_the_run() {
    let mut sim = straight_road("pursuer = [{ at = [0, -20] }, { at = [0, -40] }]");
    let (mut recorder, mut text) = Recorder::start(&sim);
    sim.leave(FIRST);
    for _ in 0..30 {
        sim.step(Controls::default());
        text.extend(recorder.record_tick(&sim, Controls::default()));
    }
    text += &recorder.finish(&sim);
    let recording = Recording::parse("run.replay", text.as_bytes()).unwrap();
    let last = recording.snapshots().last().unwrap();
    assert!(!last.vehicles.contains(FIRST));
    let position = sim.snapshot().vehicles[SECOND].position;
    assert!(last.vehicles[SECOND].position.distance(position) < 0.02);
}
