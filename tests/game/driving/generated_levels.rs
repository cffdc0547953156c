//! The level generator, and how the pursuers and the bot fare on the road networks that it makes.
//!
//! The checks of a success rate run on a few seeds. An ignored test runs the same checks on a hundred:
//! `scripts/test hundred -- --ignored`.

use std::sync::Arc;

use rayon::prelude::*;
use rearview::{
    generate,
    level::Level,
    sim::{BotConfig, Controls, Outcome, PreparedLevel, Sim},
    units::{Heading, Seed},
};

use super::{
    drivers::{bot, parked, watchful_bot},
    levels::parse_without_warnings,
    run_log::RunLog,
};
use crate::cli_fixture::CliFixture;

/// Seconds: several times what any of these runs needs.
const TIME_LIMIT: f32 = 500.0;

pub(super) fn generated(seed: u64, hardness: u32) -> Level {
    parse_without_warnings(&generate::level(Seed(seed), hardness))
}

/// Runs the easiest level that a seed generates.
fn run_generated(seed: u64, driver: impl FnMut(&Sim) -> Controls) -> RunLog {
    RunLog::run(&PreparedLevel::new(generated(seed, 0)), TIME_LIMIT, driver)
}

/// No pursuer moves further in one tick than it could have driven.
fn assert_no_pursuer_teleports(log: &RunLog) {
    for pair in log.snapshots.windows(2) {
        for (before, after) in pair[0].pursuers().zip(pair[1].pursuers()) {
            assert!(before.position.distance(after.position) < 1.2);
        }
    }
}

/// Calls `run` for each seed from 1 to `seeds`, and counts the runs that end in `outcome`. Also checks
/// that no pursuer gets stuck or teleports in any of them.
fn count_outcome(
    label: &str,
    seeds: u64,
    outcome: Outcome,
    run: impl Fn(u64) -> RunLog + Sync,
) -> u64 {
    let run_and_check = |seed| {
        let log = run(seed);
        let stuck = log.longest_stuck_seconds();
        assert!(stuck <= 10.0, "{label}, seed {seed}: a pursuer was stuck for {stuck} s");
        assert_no_pursuer_teleports(&log);
        (log.outcome(), stuck)
    };
    let (outcomes, stuck_seconds): (Vec<_>, Vec<_>) =
        (1..=seeds).into_par_iter().map(run_and_check).unzip();
    let count = outcomes.iter().filter(|it| **it == outcome).count() as u64;
    let stuck = stuck_seconds.into_iter().fold(0.0, f32::max);
    println!("{label}: {} in {count} of {seeds}; longest stuck {stuck:.1} s", outcome.name());
    count
}

/// A generated level with the pursuers at the far end of the main road, and the player anywhere on the
/// network or up to 40 m off it.
fn with_scattered_starts(seed: u64) -> Arc<PreparedLevel> {
    let mut level = generated(seed, 0);
    let nodes = &level.roads.nodes;
    let main_road_end = level.roads.roads[0].nodes.end;
    for (index, pursuer) in level.pursuers.iter_mut().enumerate() {
        let node = &nodes[main_road_end - 5 - 4 * index];
        pursuer.spawn.at = node.at;
        pursuer.spawn.heading = Heading::of(node.direction);
    }
    let far_from_goal: Vec<_> =
        nodes.iter().filter(|node| node.at.distance(level.file.goal.at) > 100.0).collect();
    // Multiplying by a large prime spreads consecutive seeds over the whole network.
    let node = far_from_goal[seed as usize * 7919 % far_from_goal.len()];
    // Steps away from the road, a metre at a time, to the first spot that is clear of scenery.
    let mut spots = (0..).map(|step| node.beside((seed % 5 * 10 + step) as f32));
    level.player.at = spots.find(|at| level.query(level.hidden).is_clear(*at, 3.0)).unwrap();
    PreparedLevel::new(level)
}

/// Needs a rate of 98%, both at the level's own start and anywhere else.
fn assert_a_parked_car_is_caught(seeds: u64) {
    let at_start = count_outcome("sitting at the start", seeds, Outcome::Caught, |seed| {
        run_generated(seed, parked)
    });
    assert!(at_start * 100 >= seeds * 98);
    let anywhere = count_outcome("sitting anywhere", seeds, Outcome::Caught, |seed| {
        RunLog::run(&with_scattered_starts(seed), TIME_LIMIT, parked)
    });
    assert!(anywhere * 100 >= seeds * 98);
}

/// Needs a rate of 98%.
fn assert_the_bot_arrives_alone(seeds: u64) {
    let arrivals = count_outcome("alone", seeds, Outcome::Escaped, |seed| {
        let mut level = generated(seed, 0);
        level.remove_other_vehicles();
        RunLog::run(&PreparedLevel::new(level), TIME_LIMIT, bot(BotConfig::blind()))
    });
    assert!(arrivals * 100 >= seeds * 98);
}

#[test]
fn a_lit_car_that_sits_still_is_caught() {
    assert_a_parked_car_is_caught(5);
}

#[test]
fn with_no_pursuers_the_bot_arrives() {
    assert_the_bot_arrives_alone(4);
}

#[test]
#[ignore = "takes a few minutes"]
fn catch_and_arrival_rates_hold_on_a_hundred_networks() {
    assert_a_parked_car_is_caught(100);
    assert_the_bot_arrives_alone(100);
}

#[test]
fn harder_levels_are_longer_and_foggier_with_more_pursuers_and_can_still_be_won() {
    let easy = generated(5, 0);
    let hard = generated(5, generate::MAX_HARDNESS);
    assert!(hard.roads.roads[0].length > 1.5 * easy.roads.roads[0].length);
    assert!(hard.file.weather.visibility < easy.file.weather.visibility / 2.0);
    assert!(hard.pursuers.len() >= easy.pursuers.len() + 4);
    let log = RunLog::run(&PreparedLevel::new(hard), TIME_LIMIT, watchful_bot());
    assert_eq!(log.outcome(), Outcome::Escaped);
}

#[test]
fn extreme_seeds_and_hardnesses_give_a_full_level_with_no_warnings() {
    for (seed, hardness) in [(0, 1), (u64::MAX, 3), (1 << 63, 7), (99, u32::MAX)] {
        let level = generated(seed, hardness);
        assert!(level.roads.roads.len() >= 4 && level.scenery.len() > 5000);
    }
}

#[test]
fn generate_writes_the_same_level_for_a_seed_and_overwrites_only_with_force() {
    let cli = CliFixture::new();
    cli.ok(&["generate", "--seed", "7", "--out", "a.toml"]);
    cli.ok(&["generate", "--seed", "7", "--out", "b.toml"]);
    assert_eq!(cli.read("a.toml"), cli.read("b.toml"));
    cli.ok(&["check", "a.toml"]);

    assert!(cli.fails(&["generate", "--seed", "8", "--out", "b.toml"]).contains("--force"));
    assert_eq!(cli.read("a.toml"), cli.read("b.toml"));
    cli.ok(&["generate", "--seed", "8", "--out", "b.toml", "--force"]);
    assert_ne!(cli.read("a.toml"), cli.read("b.toml"));

    // A hardness that is out of range is a usage error.
    let too_hard = cli.run(&["generate", "--seed", "1", "--out", "c.toml", "--hardness", "13"]);
    assert_eq!(too_hard.status, Some(2));
}
