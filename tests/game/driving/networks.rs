//! The generator, and the drivers on the road networks that it makes. Each survey runs a few seeds,
//! and has an ignored twin that runs a hundred: `scripts/test hundred -- --ignored`.

use std::sync::Arc;

use rayon::prelude::*;
use rearview::{
    generate,
    level::Level,
    sim::{Bot, BotMode, Controls, EventKind, Outcome, PreparedLevel, Reflexes, Sim},
    units::{Heading, Seed, Tick, approach},
};

use super::{RunLog, driven_by, parked, sound_level};
use crate::cli_fixture::CliFixture;

/// Seconds: several times what any of these runs needs.
const LONGEST: f32 = 500.0;

fn network(seed: u64) -> Level {
    sound_level(&generate::level(Seed(seed), 0))
}

/// How many of the first `seeds` runs end so. No pursuer may get stuck in any, or jump.
fn survey(what: &str, seeds: u64, outcome: Outcome, run: impl Fn(u64) -> RunLog + Sync) -> u64 {
    let judge = |seed| {
        let log = run(seed);
        let stuck = log.longest_stuck();
        assert!(stuck <= 10.0, "{what}, seed {seed}: a pursuer was stuck for {stuck} s");
        for pair in log.snapshots.windows(2) {
            let moves = pair[0].pursuers().zip(pair[1].pursuers());
            assert!(moves.map(|(a, b)| a.position.distance(b.position)).all(|metres| metres < 1.2));
        }
        (u64::from(log.outcome() == outcome), stuck)
    };
    let (count, stuck) = (1..=seeds)
        .into_par_iter()
        .map(judge)
        .reduce(|| (0, 0.0), |a, b| (a.0 + b.0, a.1.max(b.1)));
    println!("{what}: {} in {count} of {seeds}; longest stuck {stuck:.1} s", outcome.name());
    count
}

/// The player anywhere on the network or up to 40 m off it, and the hunters at its far end.
fn scattered(seed: u64) -> Arc<PreparedLevel> {
    let mut level = network(seed);
    let (nodes, end) = (&level.roads.nodes, level.roads.roads[0].nodes.end);
    for (index, pursuer) in level.pursuers.iter_mut().enumerate() {
        let node = &nodes[end - 5 - 4 * index];
        (pursuer.spawn.at, pursuer.spawn.heading) = (node.at, Heading::of(node.direction));
    }
    let away: Vec<_> =
        nodes.iter().filter(|it| it.at.distance(level.file.goal.at) > 100.0).collect();
    let node = away[seed as usize * 7919 % away.len()];
    let spots = (0..).map(|step| node.beside((seed % 5 * 10 + step) as f32));
    level.player.at = { spots }.find(|at| level.query(level.hidden).is_clear(*at, 3.0)).unwrap();
    PreparedLevel::new(level)
}

fn sitting_still_is_fatal(seeds: u64) {
    let caught = |what, prepared: &(dyn Fn(u64) -> Arc<PreparedLevel> + Sync)| {
        survey(what, seeds, Outcome::Caught, |seed| RunLog::of(&prepared(seed), LONGEST, parked))
    };
    assert!(
        caught("sitting at the start", &|seed| PreparedLevel::new(network(seed))) * 100
            >= seeds * 98
    );
    assert!(caught("sitting anywhere", &scattered) * 100 >= seeds * 98);
}

fn the_bot_arrives(seeds: u64) {
    let arrived = survey("alone", seeds, Outcome::Escaped, |seed| {
        let level = Level { pursuers: Vec::new(), ..network(seed) };
        RunLog::of(&PreparedLevel::new(level), LONGEST, driven_by(Bot::new(BotMode::Blind)))
    });
    assert!(arrived * 100 >= seeds * 98);
}

/// The bot with a person's delays and a keyboard: it looks behind once a second, takes half a
/// second to react, and can only hold each key down or let it go, ten times a second.
pub fn keyboard_driver() -> impl FnMut(&Sim) -> Controls {
    let reflexes = Reflexes { glance: 1.0, reaction: 0.5 };
    let mut bot = driven_by(Bot::with_reflexes(BotMode::Watchful, reflexes));
    let (mut keys, mut wheel) = ([0.0_f32; 3], 0.0_f32);
    move |sim| {
        let wanted = bot(sim);
        if sim.snapshot().tick.0.is_multiple_of(6) {
            let side = wanted.steer().signum();
            let turning = wanted.steer().abs() > (wheel * side).max(0.06);
            keys = [
                wanted.throttle().round(),
                wanted.brake().round(),
                if turning { side } else { 0.0 },
            ];
        }
        let [press, release] = sim.level().player.car.steering.key_ease;
        let seconds = if keys[2] * wheel < 0.0 || keys[2] == 0.0 { release } else { press };
        wheel = approach(wheel, keys[2], Tick::SECONDS / seconds);
        wanted.with_throttle(keys[0]).with_brake(keys[1]).with_steer(wheel)
    }
}

fn the_mirrors_matter(seeds: u64) {
    let chase = |seed, driver: &mut dyn FnMut(&Sim) -> Controls| {
        RunLog::of(&PreparedLevel::new(network(seed)), LONGEST, driver)
    };
    let escapes = |what, bot_mode| {
        survey(what, seeds, Outcome::Escaped, |seed| {
            let log = chase(seed, &mut driven_by(Bot::new(bot_mode)));
            assert!(log.count(EventKind::Signal) >= 4, "seed {seed} is hardly a chase");
            log
        })
    };
    let (watchful, blind) =
        (escapes("watchful", BotMode::Watchful), escapes("blind", BotMode::Blind));
    assert!(watchful >= 2 * blind && watchful * 100 >= seeds * 60);
    let typed = survey("on a keyboard", seeds, Outcome::Escaped, |seed| {
        chase(seed, &mut keyboard_driver())
    });
    assert!(typed * 100 >= seeds * 60);
}

#[test]
fn a_lit_car_that_sits_still_is_caught() {
    sitting_still_is_fatal(5);
}

#[test]
fn with_no_pursuers_the_bot_arrives() {
    the_bot_arrives(4);
}

#[test]
fn a_bot_that_watches_its_mirrors_escapes_where_a_blind_one_does_not() {
    the_mirrors_matter(20);
}

#[test]
#[ignore = "takes a few minutes"]
fn on_a_hundred_networks() {
    sitting_still_is_fatal(100);
    the_bot_arrives(100);
    the_mirrors_matter(100);
}

#[test]
fn harder_levels_are_longer_murkier_and_busier_and_can_still_be_won() {
    let [easy, hard] = [0, generate::HARDEST].map(|it| sound_level(&generate::level(Seed(5), it)));
    assert!(hard.roads.roads[0].length > 1.5 * easy.roads.roads[0].length);
    assert!(hard.file.weather.visibility < easy.file.weather.visibility / 2.0);
    assert!(hard.pursuers.len() >= easy.pursuers.len() + 4);
    let log =
        RunLog::of(&PreparedLevel::new(hard), LONGEST, driven_by(Bot::new(BotMode::Watchful)));
    assert_eq!(log.outcome(), Outcome::Escaped);
}

#[test]
fn any_seed_and_hardness_give_a_sound_level() {
    for (seed, hardness) in [(0, 1), (u64::MAX, 3), (1 << 63, 7), (99, u32::MAX)] {
        let level = sound_level(&generate::level(Seed(seed), hardness));
        assert!(level.roads.roads.len() >= 4 && level.scenery.len() > 5000);
    }
}

#[test]
fn generate_writes_the_same_level_for_a_seed_and_never_overwrites_unasked() {
    let cli = CliFixture::new();
    cli.ok(&["generate", "--seed", "7", "--out", "a.toml"]);
    cli.ok(&["generate", "--seed", "7", "--out", "b.toml"]);
    assert_eq!(cli.read("a.toml"), cli.read("b.toml"));
    cli.ok(&["check", "a.toml"]);
    assert!(cli.fails(&["generate", "--seed", "8", "--out", "b.toml"]).contains("--force"));
    assert_eq!(cli.read("a.toml"), cli.read("b.toml"));
    cli.ok(&["generate", "--seed", "8", "--out", "b.toml", "--force"]);
    assert_ne!(cli.read("a.toml"), cli.read("b.toml"));
    assert_eq!(
        cli.run(&["generate", "--seed", "1", "--out", "c.toml", "--hardness", "13"]).status,
        Some(2)
    );
}
