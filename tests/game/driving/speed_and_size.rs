//! The rules hold for the fastest, smallest and longest cars that a car file allows.

use std::sync::Arc;

use rearview::{
    level::Level,
    sim::{Controls, EventKind, Outcome, PreparedLevel},
    units::KMH_PER_MPS,
};

use super::RunLog;
use crate::cli_fixture::CliFixture;

/// It reaches about 850 km/h by [0, 4000], and so covers twice its own length in a tick.
const ROCKET: &str = "format = 1\nbase = 'saloon'\nmirror = []\n\
    body = { length = 2, cabin = [-0.6, -0.3, 0.5, 0.8], eye = [0, 1.2, 0], drag = 0, toughness = 1000 }\n\
    wheels.base = 1.5\ntyres.grip = [2, 2]\nengine.torque = [[850, 2000], [20000, 2000]]\n\
    gearbox = { ratios = [1], shift_up = [20000, 20000] }";
const LORRY: &str = "format = 1\nbase = 'estate'\nbody.length = 10\nwheels.base = 4";

fn prepared(tables: &str) -> Arc<PreparedLevel> {
    let cli = CliFixture::new();
    cli.write("cars/rocket.toml", ROCKET);
    cli.write("cars/lorry.toml", LORRY);
    cli.write("pursuers/lorry.toml", "format = 1\nbase = 'rammer'\ncar = 'lorry'\ngap = 3");
    let sheet = "[[part]]\nshape = 'box'\nat = [0, 1.5, 0]\nsize = [30, 3, 0.02]\nsolid = true";
    cli.write("props/sheet.toml", format!("format = 1\n{sheet}"));
    let level = cli.write("level.toml", format!("format = 1\nname = 'Test'\n{tables}"));
    PreparedLevel::new(Level::open(&level).unwrap_or_else(|problems| panic!("{problems}")))
}

/// Flat out from `start` metres north, towards whatever `tables` put further on.
fn charge(start: f32, tables: &str) -> RunLog {
    let level = format!(
        "terrain = {{ size = [100, 10000] }}\nroad = [{{ points = [[0, -4990], [0, 4990]] }}]\n\
         player = {{ at = [0, {start}], heading = 0, car = 'rocket' }}\n{tables}"
    );
    RunLog::of(&prepared(&level), 70.0, |_| Controls::default().with_throttle(1.0))
}

fn top_kmh(log: &RunLog) -> f32 {
    log.car(0).map(|car| car.speed() * KMH_PER_MPS).fold(0.0, f32::max)
}

#[test]
fn no_speed_jumps_a_goal_a_checkpoint_or_a_trigger() {
    let places = || (0..10).map(|step| 3000.0 + step as f32 * 20.3);
    let marks = places().map(|north| {
        let far = north + 0.1;
        format!(
            "[[checkpoint]]\nat = [0, {north}]\nradius = 0.5\n[[trigger]]\nat = [0, {north}]\nradius = 0.5\n\
             [[trigger]]\narea = [[-9, {north}], [9, {north}], [9, {far}], [-9, {far}]]\n"
        )
    });
    let goal = "goal = { at = [0, 4000], radius = 0.5 }\n";
    let log = charge(-4900.0, &(goal.to_owned() + &marks.collect::<String>()));
    assert!(top_kmh(&log) > 700.0, "{}", top_kmh(&log));
    assert_eq!(log.events(EventKind::Checkpoint).len(), 10);
    assert_eq!(log.events(EventKind::Trigger).len(), 20);
    assert_eq!(log.outcome(), Outcome::Escaped);
}

#[test]
fn no_speed_passes_through_a_thin_post_a_thin_wall_or_a_car() {
    for start in [3700.0, 3200.0, 1000.0, -4900.0] {
        for thing in
            ["prop]]\nkind = 'pole'", "prop]]\nkind = 'sheet'", "pursuer]]\nstart = 'sleep'"]
        {
            for north in [4000.0, 4000.4, 4001.3, 4002.7] {
                let tables = format!("goal.at = [0, 4950]\n[[{thing}\nat = [0, {north}]");
                let log = charge(start, &tables);
                let what = format!("{thing} at {north}, at {:.0} km/h", top_kmh(&log));
                let hit = log.events(EventKind::Hit).first().expect(&what).tick.index();
                for snapshot in log.snapshots[hit..].iter().take(3) {
                    let front = snapshot.pursuers().next().map_or(north, |car| car.place().y);
                    assert!(snapshot.player().place().y < front - 0.5, "{what}");
                }
            }
        }
    }
}

#[test]
fn long_cars_stalk_bumper_to_bumper_and_still_attack() {
    for (player, pursuer, length) in [("saloon", "lorry", 7.15), ("lorry", "lorry", 10.0)] {
        let level = format!(
            "road = [{{ points = [[0, -1000], [0, 1000]] }}]\ngoal.at = [0, 990]\n\
             player = {{ at = [0, -900], car = '{player}' }}\n\
             pursuer = [{{ at = [0, -960], kind = '{pursuer}' }}]"
        );
        let log = RunLog::of(&prepared(&level), 40.0, |sim| {
            Controls::default()
                .with_throttle((15.0 - sim.snapshot().player().speed()).clamp(0.0, 1.0))
        });
        let signal = log.events(EventKind::Signal).first().expect(player).tick.index();
        let gap = |tick: usize| log.snapshots[tick].nearest_pursuer().unwrap() - length;
        assert!((0..=signal).all(|tick| gap(tick) > 1.0), "it touched the {player} unsignalled");
        assert!(gap(signal) < 6.5, "{} m behind the {player}, with a `gap` of 3", gap(signal));
        assert!(!log.events(EventKind::Struck).is_empty(), "{player}");
    }
}
