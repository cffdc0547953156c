//! Collisions: what stops the car, the damage that it takes, and how it gets going again.

use rearview::sim::{EventKind, Outcome};

use super::{
    drivers::full_throttle,
    levels::{flat_level, prepare_level},
    run_log::RunLog,
    trace::{TraceRow, trace},
};
use crate::{
    cli_fixture::CliFixture,
    test_level::{FIRST_PURSUER, PLAYER},
};

/// A straight road north to the edge of the world, with the goal out of the way on a side road.
const ROAD_TO_THE_EDGE: &str = "terrain = { size = [200, 2400] }\nplayer = { at = [0, -1100] }\n\
    goal = { at = [60, 0] }\n\
    road = [{ points = [[0, -1150], [0, 1200]] }, { points = [[0, 0], [60, 0]] }]\n";

/// Traces a car that cannot be wrecked, at full throttle along a [`flat_level`] with `obstacles` added.
/// It is at top speed by [0, 600].
fn trace_at_top_speed(level: &str, obstacles: &str) -> Vec<TraceRow> {
    let cli = CliFixture::new();
    cli.write("cars/tank.toml", "format = 1\nbase = \"saloon\"\nbody = { toughness = 1000 }");
    cli.write("level.toml", format!("{level}car = \"tank\"\n{obstacles}"));
    let rows = trace(&cli, 90.0, "input = [{ at = 0, throttle = 1 }]");
    assert!(rows.iter().any(|row| row.speed_kmh > 150.0));
    rows
}

#[test]
fn at_top_speed_the_car_passes_through_no_tree_wall_or_barrier() {
    for (kind, heading) in [("birch", 0), ("wall", 90), ("rail", 90), ("barrier", 0), ("barn", 0)] {
        // The car moves 0.75 m in a tick, so it meets each of these at a different point in a tick.
        for north in [600.0, 600.25, 600.5] {
            let prop =
                format!("[[prop]]\nkind = \"{kind}\"\nat = [0, {north}]\nheading = {heading}");
            let rows = trace_at_top_speed(&flat_level("asphalt"), &prop);
            let hit = rows.iter().position(|row| row.damage > 0.0).expect(kind);
            let stays_short = rows[..hit + 60].iter().all(|row| row.north < north - 1.0);
            assert!(stays_short, "{kind} at {north}");
        }
    }
}

#[test]
fn at_top_speed_the_car_pushes_another_along_and_never_enters_it() {
    let parked_car = "[[pursuer]]\nat = [0, 600]\nheading = 90\nstart = \"sleep\"\nname = \"a\"\n\
                      [[trigger]]\ntime = 1000\nwake = [\"a\"]";
    let level = flat_level("asphalt").replace("format = 1\nname = \"Plain\"\n", "") + parked_car;
    let log = RunLog::run(&prepare_level(&level), 90.0, full_throttle);
    let hit = log.events_of(EventKind::Hit)[0].tick.index();
    for snapshot in log.snapshots[hit - 5..].iter().take(20) {
        let ahead = snapshot.vehicles[FIRST_PURSUER].place().y - snapshot.player().place().y;
        assert!(ahead > 2.5, "{ahead} m between their centres, where 3 m is touching");
    }
    assert!(log.last().damage() > 0.5);
    assert!(log.last().vehicles[FIRST_PURSUER].place().y > 600.0);
}

#[test]
fn at_top_speed_the_car_does_not_go_through_a_hillside() {
    // The road climbs 40 m between 600 and 620 m north.
    let ramp = "[0, 560, 0], [0, 600, 0], [0, 620, 40], [0, 700, 40], [0, 2400]";
    let rows = trace_at_top_speed(&flat_level("asphalt").replacen("[0, 2400]", ramp, 1), "");
    assert!(rows.iter().all(|row| row.height > -0.5));
    let mut at_hilltop = rows.iter().filter(|row| (650.0..680.0).contains(&row.north));
    assert!(at_hilltop.all(|row| row.height > 30.0));
    assert!(rows.iter().any(|row| row.height > 5.0));
}

#[test]
fn a_slow_collision_damages_the_car_and_a_fast_one_wrecks_it() {
    let hit_wall_at = |north: i32| {
        let wall = format!("prop = [{{ kind = \"wall\", at = [0, {north}], heading = 90 }}]");
        RunLog::run(&prepare_level(&format!("{ROAD_TO_THE_EDGE}{wall}")), 40.0, full_throttle)
    };
    let slow = hit_wall_at(-1088);
    assert!((0.03..0.3).contains(&slow.last().damage()), "{}", slow.last().damage());
    assert_eq!(slow.outcome(), Outcome::Driving);
    let fast = hit_wall_at(-400);
    assert_eq!(fast.outcome(), Outcome::Wrecked);
}

#[test]
fn the_edge_of_the_world_warns_the_player_and_stops_the_car_unharmed() {
    let log = RunLog::run(&prepare_level(ROAD_TO_THE_EDGE), 80.0, full_throttle);
    let warned = log.events_of(EventKind::Edge)[0].tick;
    assert!(log.snapshots[warned.index()].player().speed() > 40.0);
    assert!(log.history(PLAYER).all(|car| car.place().y < 1200.0));
    assert!(log.last().player().speed() < 1.0);
    assert_eq!(log.last().damage(), 0.0);
}

#[test]
fn a_car_that_is_walled_in_can_be_recovered_to_the_road_and_drive_on() {
    let walls = [("[30, 2.7]", 90), ("[30, -2.7]", 90), ("[28.5, 0]", 0), ("[31.5, 0]", 0)]
        .map(|(at, heading)| format!("{{ kind = \"wall\", at = {at}, heading = {heading} }}"));
    let level = format!(
        "player = {{ at = [30, 0], heading = 0 }}\ngoal = {{ at = [0, 200] }}\n\
         road = [{{ points = [[0, -50], [0, 250]] }}]\nprop = [{}]",
        walls.join(", ")
    );
    let log = RunLog::run(&prepare_level(&level), 40.0, |sim| {
        let mut controls = full_throttle(sim);
        controls.recover = true;
        controls
    });
    let recoveries = log.events_of(EventKind::Recovered);
    assert!(recoveries.len() == 1 && recoveries[0].tick.seconds() > 3.0, "{recoveries:?}");
    assert_eq!(log.outcome(), Outcome::Escaped);
}
