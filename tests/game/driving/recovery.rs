//! Recovery, which puts a stuck car back on the road: when it is offered, and where the car goes.

use rearview::{
    sim::{Controls, EventKind},
    units::Place,
};

use super::{levels::prepare_level, run_log::RunLog};

/// Level text for a wall that has one section at each place.
fn wall(places: impl Iterator<Item = [i32; 2]>, heading: i32) -> String {
    let section = |at| format!("[[prop]]\nkind = 'wall'\nat = {at:?}\nheading = {heading}\n");
    places.map(section).collect()
}

/// Drives straight on at this throttle while asking for recovery. Returns where that first puts the car.
fn recovered_to(level: &str, throttle: f32) -> Place {
    let log = RunLog::run(&prepare_level(level), 60.0, |_| {
        let mut controls = Controls::default().with_throttle(throttle);
        controls.recover = true;
        controls
    });
    let recoveries = log.events_of(EventKind::Recovered);
    let first = recoveries.first().unwrap_or_else(|| panic!("not offered at throttle {throttle}"));
    log.snapshots[first.tick.index()].player().place()
}

#[test]
fn at_any_throttle_a_car_returns_to_the_road_that_it_left_even_if_another_is_nearer() {
    let hairpin = "player = { at = [0, -300], heading = 90 }\ngoal = { at = [30, -380] }\n\
        road = [{ points = [[0, -400], [0, 0], [15, 30], [30, 0], [30, -400]] }]\n";
    let level = hairpin.to_owned() + &wall((-3..=3).map(|step| [22, step * 4 - 300]), 0);
    for throttle in [0.2, 0.3, 0.5, 0.7] {
        let at = recovered_to(&level, throttle);
        assert!(at.distance(Place::new(0.0, -300.0)) < 5.0, "{at} at throttle {throttle}");
    }
}

#[test]
fn recovery_never_carries_a_car_past_a_wall_across_the_road() {
    let road = "player = { at = [0, 0], heading = 0 }\ngoal = { at = [0, 200] }\n\
        road = [{ points = [[0, -100], [0, 220]] }]\n\
        pursuer = [{ at = [2.5, 0], start = 'sleep' }]\n";
    // Road nodes are 4 m apart, so each of these puts the wall at a different point between two.
    for north in 10..14 {
        let level = road.to_owned() + &wall((-2..=2).map(|step| [step * 4, north]), 90);
        let at = recovered_to(&level, 0.4);
        assert!(at.y < north as f32, "{at} is past the wall at {north}");
    }
}

#[test]
fn a_car_that_starts_off_the_road_is_recovered_to_a_road_on_its_own_side_of_a_wall() {
    let hairpin = "player = { at = [20, 0], heading = 90 }\ngoal = { at = [34, -150] }\n\
        road = [{ points = [[0, -200], [0, 200], [17, 230], [34, 200], [34, -200]] }]\n";
    let level = hairpin.to_owned() + &wall((-20..=20).map(|step| [26, step * 4]), 0);
    assert!(recovered_to(&level, 0.5).x < 5.0);
}

#[test]
fn a_car_that_pulls_away_gently_is_not_stuck() {
    let level = "player = { at = [0, 0] }\ngoal = { at = [0, 400] }\n\
        road = [{ points = [[0, -50], [0, 420]] }]";
    for throttle in [0.15, 0.25, 0.5] {
        let controls = Controls::default().with_throttle(throttle);
        let log = RunLog::run(&prepare_level(level), 20.0, |_| controls);
        assert!(log.snapshots.iter().all(|snapshot| !snapshot.stuck), "{throttle}");
    }
}
