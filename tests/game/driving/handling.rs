//! How the saloon accelerates, brakes, corners and rides, measured through `rearview trace`.
//!
//! A trace has 60 rows a second, so `rows[8 * 60]` is the car after eight seconds.

use std::ops::RangeInclusive;

use rearview::{generate, units::Seed};

use super::{
    levels::flat_level,
    trace::{TraceRow, trace},
};
use crate::cli_fixture::CliFixture;

/// Metres a second squared.
const GRAVITY: f32 = 9.81;

/// Traces a run of this level. `inputs` are the items of the scenario's `input` array.
fn drive(level: &str, seconds: f32, inputs: &str) -> Vec<TraceRow> {
    let cli = CliFixture::new();
    cli.write("level.toml", level);
    trace(&cli, seconds, &format!("input = [{inputs}]"))
}

fn max_of(rows: &[TraceRow], measure: impl Fn(&TraceRow) -> f32) -> f32 {
    rows.iter().map(measure).fold(f32::MIN, f32::max)
}

/// The shortest turn from one heading to another, in degrees from -180 to 180.
fn heading_change(from: f32, to: f32) -> f32 {
    (to - from + 540.0) % 360.0 - 180.0
}

/// Also prints the value, so that `--nocapture` lists the car's figures.
#[track_caller]
fn assert_in_range(label: &str, value: f32, range: RangeInclusive<f32>) {
    println!("{label}: {value:.3}");
    assert!(range.contains(&value), "{label} is {value}, not in {range:?}");
}

/// Metres from 100 km/h to rest.
fn stopping_distance(level: &str) -> f32 {
    let rows = drive(level, 45.0, "{ at = 0, throttle = 1 }, { at = 30, throttle = 0, brake = 1 }");
    let braking = &rows[30 * 60..];
    assert!(braking[0].speed_kmh > 100.0);
    let north_at = |kmh: f32| braking.iter().find(|row| row.speed_kmh <= kmh).unwrap().north;
    north_at(1.0) - north_at(100.0)
}

/// The sideways acceleration, in g, once a turn at full lock has settled.
fn cornering_g(level: &str) -> f32 {
    let rows = drive(level, 30.0, "{ at = 0, throttle = 0.6 }, { at = 8, steer = 1 }");
    let settled = &rows[25 * 60..];
    let lateral_g = |pair: &[TraceRow]| {
        let yaw_rate = heading_change(pair[0].heading, pair[1].heading).to_radians() * 60.0;
        yaw_rate * pair[0].speed_kmh / 3.6 / GRAVITY
    };
    let samples: Vec<_> = settled.windows(2).map(lateral_g).collect();
    let mean = samples.iter().sum::<f32>() / samples.len() as f32;
    assert!(samples.iter().all(|sample| (sample - mean).abs() < 0.05), "the turn does not settle");
    mean
}

/// The largest angle, in degrees, between where the car points and where it goes, above 15 km/h.
fn max_slip_angle(rows: &[TraceRow]) -> f32 {
    let slip_angle = |pair: &[TraceRow]| {
        let travel = (pair[1].east - pair[0].east).atan2(pair[1].north - pair[0].north);
        heading_change(travel.to_degrees().rem_euclid(360.0), pair[1].heading).abs()
    };
    rows.windows(2).filter(|pair| pair[1].speed_kmh > 15.0).map(slip_angle).fold(0.0, f32::max)
}

#[test]
fn at_full_throttle_the_car_performs_like_an_old_saloon_and_runs_straight() {
    let rows = drive(&flat_level("asphalt"), 100.0, "{ at = 0, throttle = 1 }");
    let at_100_kmh = rows.iter().find(|row| row.speed_kmh >= 100.0).unwrap();
    assert_in_range("0-100 km/h, s", at_100_kmh.seconds, 9.0..=15.0);
    assert_in_range("top speed, km/h", max_of(&rows, |row| row.speed_kmh), 135.0..=180.0);
    assert_in_range("drift, m", max_of(&rows, |row| row.east.abs()), 0.0..=0.5);
    assert_eq!(rows.last().unwrap().gear, 4);
}

#[test]
fn the_stopping_distance_is_an_old_cars_and_is_longer_in_rain() {
    let dry = stopping_distance(&flat_level("asphalt"));
    assert_in_range("100-0 km/h, m", dry, 38.0..=58.0);
    let wet = stopping_distance(&(flat_level("asphalt") + "[weather]\nrain = 1"));
    assert_in_range("in rain, relative to dry", wet / dry, 1.15..=1.6);
}

#[test]
fn the_car_corners_at_nearly_one_g_and_at_about_half_that_in_mud() {
    let asphalt = cornering_g(&flat_level("asphalt"));
    assert_in_range("steady turn, g", asphalt, 0.7..=0.95);
    let mud = cornering_g(&flat_level("mud"));
    assert_in_range("in mud, relative to asphalt", mud / asphalt, 0.4..=0.6);
}

#[test]
fn the_car_pulls_away_in_wet_mud_forwards_and_in_reverse() {
    let level = flat_level("mud") + "[weather]\nrain = 1";
    let metres_north = |inputs| drive(&level, 8.0, inputs).last().unwrap().north + 2400.0;
    assert_in_range("forwards, m", metres_north("{ at = 0, throttle = 1 }"), 25.0..=100.0);
    assert_in_range("in reverse, m", -metres_north("{ at = 0, brake = 1 }"), 20.0..=100.0);
}

#[test]
fn the_body_squats_when_accelerating_dives_when_braking_and_leans_in_a_turn() {
    let inputs = "{ at = 0, throttle = 1 }, { at = 8, throttle = 0, brake = 1 }, \
                  { at = 9, brake = 0, steer = 1 }";
    let rows = drive(&flat_level("asphalt"), 11.0, inputs);
    assert_in_range("squat, degrees", rows[90].pitch, 0.4..=3.0);
    assert_in_range("dive, degrees", -rows[9 * 60].pitch, 1.0..=5.0);
    assert_in_range("lean, degrees", -rows[11 * 60].roll, 2.0..=8.0);
}

#[test]
fn full_lock_one_way_and_then_the_other_never_rolls_or_spins_the_car() {
    for run_up in [2, 5, 10, 20, 60] {
        let inputs = format!(
            "{{ at = 0, throttle = 1 }}, {{ at = {run_up}, steer = 1 }}, {{ at = {}, steer = -1 }}",
            run_up + 2
        );
        let rows = drive(&flat_level("asphalt"), run_up as f32 + 6.0, &inputs);
        assert_in_range("roll, degrees", max_of(&rows, |row| row.roll.abs()), 1.0..=10.0);
        assert_in_range("slide, degrees", max_slip_angle(&rows[run_up * 60..]), 0.0..=25.0);
    }
}

#[test]
fn the_handbrake_swings_the_tail_out_in_a_turn() {
    let slip_angle = |handbrake: bool| {
        let inputs = format!(
            "{{ at = 0, throttle = 1 }}, {{ at = 6, throttle = 0, steer = 1, handbrake = {handbrake} }}"
        );
        max_slip_angle(&drive(&flat_level("asphalt"), 8.0, &inputs)[6 * 60..])
    };
    assert_in_range("slide without the handbrake, degrees", slip_angle(false), 0.0..=12.0);
    assert_in_range("slide with the handbrake, degrees", slip_angle(true), 30.0..=180.0);
}

#[test]
fn a_car_parked_on_a_slope_stays_put_whichever_way_it_faces() {
    for heading in [0, 90, 180] {
        let level = format!(
            "format = 1\nname = \"Slope\"\nplayer = {{ at = [0, 0], heading = {heading} }}\n\
             goal = {{ at = [0, 190] }}\nroad = [{{ points = [[0, -200, -30], [0, 200, 30]] }}]"
        );
        let rows = drive(&level, 60.0, "{ at = 0, handbrake = true }");
        let gradient = rows[0].pitch.abs().max(rows[0].roll.abs()).to_radians().tan();
        assert_in_range("slope", gradient, 0.145..=0.16);
        // The body first settles on its springs, which shifts it a little but moves no wheel.
        let settled = &rows[2 * 60];
        let creep = |row: &TraceRow| (row.east - settled.east).hypot(row.north - settled.north);
        assert_in_range("creep, m", max_of(&rows[2 * 60..], creep), 0.0..=0.001);
        let end = rows.last().unwrap();
        assert_in_range("from the start, m", end.east.hypot(end.north), 0.0..=0.01);
    }
}

#[test]
fn hills_junctions_and_terrain_grid_lines_give_no_jolt() {
    let cli = CliFixture::new();
    cli.write("level.toml", generate::level(Seed(3), 0));
    let rows = trace(&cli, 300.0, "driver = \"bot\"");
    assert_eq!(rows.last().unwrap().outcome, "escaped");
    // Heights are rounded to a tenth of a millimetre, which is too coarse to compare one tick with the
    // next. So take 20 a second: their second difference, times 20 squared, is the acceleration.
    let heights: Vec<_> = rows.iter().step_by(3).map(|row| row.height).collect();
    let vertical_g = |three: &[f32]| (three[0] - 2.0 * three[1] + three[2]) * 400.0 / GRAVITY;
    let jolts = heights.windows(4).map(|four| (vertical_g(&four[1..]) - vertical_g(four)).abs());
    let worst = jolts.reduce(f32::max).unwrap();
    assert_in_range("sharpest change of vertical acceleration, g", worst, 0.0..=0.1);
}
