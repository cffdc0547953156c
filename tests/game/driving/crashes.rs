//! What stops the car, what that does to it, and how it gets going again.

use rearview::sim::{Controls, EventKind, Outcome, Sim};

use super::{
    RunLog,
    handling::{Row, plain, trace},
    prepared,
};
use crate::cli_fixture::CliFixture;
use crate::test_level::FIRST_PURSUER;

/// Flat out at whatever `tables` put at [0, 600], in a car that cannot be wrecked.
fn charge(level: &str, tables: &str) -> Vec<Row> {
    let cli = CliFixture::new();
    cli.write("cars/tank.toml", "format = 1\nbase = \"saloon\"\nbody = { toughness = 1000 }");
    cli.write("level.toml", format!("{level}car = \"tank\"\n{tables}"));
    let rows = trace(&cli, 90.0, "input = [{ at = 0, throttle = 1 }]");
    assert!(rows.iter().any(|row| row.speed_kmh > 150.0));
    rows
}

#[test]
fn at_top_speed_it_passes_through_no_tree_wall_or_barrier() {
    for (kind, heading) in [("birch", 0), ("wall", 90), ("rail", 90), ("barrier", 0), ("barn", 0)] {
        // A tick covers 0.75 m, so each place meets the car at another point of one.
        for north in [600.0, 600.25, 600.5] {
            let prop =
                format!("[[prop]]\nkind = \"{kind}\"\nat = [0, {north}]\nheading = {heading}");
            let rows = charge(&plain("asphalt"), &prop);
            let hit = rows.iter().position(|row| row.damage > 0.0).expect(kind);
            assert!(
                rows[..hit + 60].iter().all(|row| row.north < north - 1.0),
                "{kind} at {north}"
            );
        }
    }
}

#[test]
fn at_top_speed_it_shunts_another_car_and_never_enters_it() {
    let car = "[[pursuer]]\nat = [0, 600]\nheading = 90\nstart = \"sleep\"\nname = \"a\"\n\
               [[trigger]]\ntime = 1000\nwake = [\"a\"]";
    let level = plain("asphalt").replace("format = 1\nname = \"Plain\"\n", "") + car;
    let log = RunLog::of(&prepared(&level), 90.0, |_| Controls::default().with_throttle(1.0));
    let hit = log.events(EventKind::Hit)[0].tick.index();
    for snapshot in log.snapshots[hit - 5..].iter().take(20) {
        let ahead = snapshot.vehicles[FIRST_PURSUER].place().y - snapshot.player().place().y;
        assert!(ahead > 2.5, "{ahead} m between their middles, where 3 m is touching");
    }
    assert!(log.last().damage > 0.5 && log.last().vehicles[FIRST_PURSUER].place().y > 600.0);
}

#[test]
fn at_top_speed_it_does_not_go_through_a_hillside() {
    let ramp = "[0, 560, 0], [0, 600, 0], [0, 620, 40], [0, 700, 40], [0, 2400]";
    let rows = charge(&plain("asphalt").replacen("[0, 2400]", ramp, 1), "");
    assert!(rows.iter().all(|row| row.height > -0.5));
    assert!(
        rows.iter().filter(|row| (650.0..680.0).contains(&row.north)).all(|row| row.height > 30.0)
    );
    assert!(rows.iter().any(|row| row.height > 5.0));
}

const LANE: &str = "terrain = { size = [200, 2400] }\nplayer = { at = [0, -1100] }\n\
                    goal = { at = [60, 0] }\n\
                    road = [{ points = [[0, -1150], [0, 1200]] }, { points = [[0, 0], [60, 0]] }]\n";

fn flat_out(_: &Sim) -> Controls {
    Controls::default().with_throttle(1.0)
}

#[test]
fn a_knock_dents_it_and_a_crash_wrecks_it() {
    let hit = |north: i32| {
        let wall = format!("prop = [{{ kind = \"wall\", at = [0, {north}], heading = 90 }}]");
        RunLog::of(&prepared(&format!("{LANE}{wall}")), 40.0, flat_out)
    };
    let (knock, crash) = (hit(-1088), hit(-400));
    assert!((0.03..0.3).contains(&knock.last().damage), "{}", knock.last().damage);
    assert_eq!((knock.outcome(), crash.outcome()), (Outcome::Driving, Outcome::Wrecked));
}

#[test]
fn the_edge_of_the_world_says_what_it_is_and_stops_the_car_unharmed() {
    let log = RunLog::of(&prepared(LANE), 80.0, flat_out);
    let told = log.snapshots[log.events(EventKind::Edge)[0].tick.index()].player();
    assert!(told.speed() > 40.0);
    assert!(log.car(0).all(|car| car.place().y < 1200.0));
    assert!(log.last().player().speed() < 1.0);
    assert_eq!(log.last().damage, 0.0);
}

#[test]
fn a_car_that_is_walled_in_is_offered_the_road_and_can_drive_on() {
    let walls = [("[30, 2.7]", 90), ("[30, -2.7]", 90), ("[28.5, 0]", 0), ("[31.5, 0]", 0)]
        .map(|(at, heading)| format!("{{ kind = \"wall\", at = {at}, heading = {heading} }}"));
    let level = format!(
        "player = {{ at = [30, 0], heading = 0 }}\ngoal = {{ at = [0, 200] }}\n\
         road = [{{ points = [[0, -50], [0, 250]] }}]\nprop = [{}]",
        walls.join(", ")
    );
    let log = RunLog::of(&prepared(&level), 40.0, |sim| {
        let mut controls = flat_out(sim);
        controls.recover = true;
        controls
    });
    let recovered = log.events(EventKind::Recovered);
    assert!(recovered.len() == 1 && recovered[0].tick.seconds() > 3.0, "{recovered:?}");
    assert_eq!(log.outcome(), Outcome::Escaped);
}
