//! The rules hold for the fastest, smallest and longest cars that a car file allows.

use std::sync::Arc;

use rearview::{
    level::Level,
    sim::{EventKind, Outcome, PreparedLevel},
    units::KMH_PER_MPS,
};

use super::{
    drivers::{cruise_at, full_throttle},
    run_log::RunLog,
};
use crate::{cli_fixture::CliFixture, test_level::PLAYER};

/// A car that reaches about 850 km/h by [0, 4000], and so covers twice its own length in a tick.
const ROCKET: &str = "format = 1\nbase = 'saloon'\nmirror = []\n\
    body = { length = 2, cabin = [-0.6, -0.3, 0.5, 0.8], eye = [0, 1.2, 0], drag = 0, toughness = 1000 }\n\
    wheels.base = 1.5\ntyres.grip = [2, 2]\nengine.torque = [[850, 2000], [20000, 2000]]\n\
    gearbox = { ratios = [1], shift_up = [20000, 20000] }";
const LORRY: &str = "format = 1\nbase = 'estate'\nbody.length = 10\nwheels.base = 4";

/// Prepares a level that can use the cars `rocket` and `lorry`, the pursuer kind `lorry`, and the prop
/// `sheet`, which is a wall 2 cm thick.
fn prepare_with_extreme_cars(body: &str) -> Arc<PreparedLevel> {
    let cli = CliFixture::new();
    cli.write("cars/rocket.toml", ROCKET);
    cli.write("cars/lorry.toml", LORRY);
    cli.write("pursuers/lorry.toml", "format = 1\nbase = 'rammer'\ncar = 'lorry'\ngap = 3");
    let sheet = "[[part]]\nshape = 'box'\nat = [0, 1.5, 0]\nsize = [30, 3, 0.02]\nsolid = true";
    cli.write("props/sheet.toml", format!("format = 1\n{sheet}"));
    let level = cli.write("level.toml", format!("format = 1\nname = 'Test'\n{body}"));
    PreparedLevel::new(Level::open(&level).unwrap_or_else(|problems| panic!("{problems}")))
}

/// Drives the rocket at full throttle from `start` metres north, towards whatever `extra_toml` adds.
fn run_rocket(start: f32, extra_toml: &str) -> RunLog {
    let level = format!(
        "terrain = {{ size = [100, 10000] }}\nroad = [{{ points = [[0, -4990], [0, 4990]] }}]\n\
         player = {{ at = [0, {start}], heading = 0, car = 'rocket' }}\n{extra_toml}"
    );
    RunLog::run(&prepare_with_extreme_cars(&level), 70.0, full_throttle)
}

fn top_speed_kmh(log: &RunLog) -> f32 {
    log.history(PLAYER).map(|car| car.speed() * KMH_PER_MPS).fold(0.0, f32::max)
}

#[test]
fn a_very_fast_car_skips_no_goal_checkpoint_or_trigger() {
    // A checkpoint, a round trigger and a trigger area, all far smaller than one tick's travel.
    let tiny_zones = |step: i32| {
        let north = 3000.0 + step as f32 * 20.3;
        let far = north + 0.1;
        format!(
            "[[checkpoint]]\nat = [0, {north}]\nradius = 0.5\n[[trigger]]\nat = [0, {north}]\nradius = 0.5\n\
             [[trigger]]\narea = [[-9, {north}], [9, {north}], [9, {far}], [-9, {far}]]\n"
        )
    };
    let zones: String = (0..10).map(tiny_zones).collect();
    let goal = "goal = { at = [0, 4000], radius = 0.5 }\n";
    let log = run_rocket(-4900.0, &format!("{goal}{zones}"));
    assert!(top_speed_kmh(&log) > 700.0, "{}", top_speed_kmh(&log));
    assert_eq!(log.count(EventKind::Checkpoint), 10);
    assert_eq!(log.count(EventKind::Trigger), 20);
    assert_eq!(log.outcome(), Outcome::Escaped);
}

#[test]
fn a_very_fast_car_passes_through_no_thin_post_thin_wall_or_car() {
    let obstacles =
        ["[[prop]]\nkind = 'pole'", "[[prop]]\nkind = 'sheet'", "[[pursuer]]\nstart = 'sleep'"];
    // The start sets the speed of the impact, and `north` varies the point in a tick at which it comes.
    for start in [3700.0, 3200.0, 1000.0, -4900.0] {
        for obstacle in obstacles {
            for north in [4000.0, 4000.4, 4001.3, 4002.7] {
                let extra_toml = format!("goal.at = [0, 4950]\n{obstacle}\nat = [0, {north}]");
                let log = run_rocket(start, &extra_toml);
                let case = format!("{obstacle} at {north}, at {:.0} km/h", top_speed_kmh(&log));
                let hit = log.events_of(EventKind::Hit).first().expect(&case).tick.index();
                for snapshot in log.snapshots[hit..].iter().take(3) {
                    // A prop stays where it was put, but a car is pushed along.
                    let obstacle_north =
                        snapshot.pursuers().next().map_or(north, |car| car.place().y);
                    assert!(snapshot.player().place().y < obstacle_north - 0.5, "{case}");
                }
            }
        }
    }
}

#[test]
fn a_long_pursuer_measures_its_gap_between_bumpers_and_still_attacks() {
    // `touching` is the distance in metres between the cars' centres when their bumpers meet.
    for (player, pursuer, touching) in [("saloon", "lorry", 7.15), ("lorry", "lorry", 10.0)] {
        let level = format!(
            "road = [{{ points = [[0, -1000], [0, 1000]] }}]\ngoal.at = [0, 990]\n\
             player = {{ at = [0, -900], car = '{player}' }}\n\
             pursuer = [{{ at = [0, -960], kind = '{pursuer}' }}]"
        );
        let log = RunLog::run(&prepare_with_extreme_cars(&level), 40.0, cruise_at(15.0));
        let signal = log.events_of(EventKind::Signal).first().expect(player).tick.index();
        let gap = |tick: usize| log.snapshots[tick].nearest_pursuer().unwrap() - touching;
        assert!((0..=signal).all(|tick| gap(tick) > 1.0), "it touched the {player} unsignalled");
        assert!(gap(signal) < 6.5, "{} m behind the {player}, with a `gap` of 3", gap(signal));
        assert!(log.count(EventKind::Struck) > 0, "{player}");
    }
}
