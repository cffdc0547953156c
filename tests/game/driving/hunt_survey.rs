//! How each way of driving fares on generated levels. Only the mirrors should get a driver through.
//!
//! The usual tests take a small sample, with room for its chance. An ignored test takes a hundred levels
//! and needs the rates that docs/driving.md promises: `scripts/test hundred -- --ignored --nocapture`.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;
use rearview::{
    sim::{
        AiState, BotConfig, Controls, Difficulty, Outcome, PreparedLevel, Sense, Sim, Snapshot,
        rear_view::RearView,
    },
    units::Tick,
};

use super::{
    drivers::{bot, watchful_bot},
    generated_levels::generated,
    run_log::RunLog,
};

const HARDNESS: u32 = 4;
/// The tuning was done on seeds below 100.
const SAMPLE: Range<u64> = 1000..1016;
const HUNDRED: Range<u64> = 1000..1100;
/// Seconds: more than even the drive across the fields needs.
const TIME_LIMIT: f32 = 900.0;
/// A pursuer is near within this many metres, and a stretch without one is quiet after this many ticks.
const NEAR: f32 = 40.0;
const QUIET_TICKS: usize = 20 * 60;

fn levels(seeds: Range<u64>) -> Vec<Arc<PreparedLevel>> {
    seeds.into_par_iter().map(|seed| PreparedLevel::new(generated(seed, HARDNESS))).collect()
}

/// Each way of doing without the mirrors: its name, its bot, and whether its lights are on.
fn cheap_drivers() -> [(&'static str, BotConfig, bool); 7] {
    let blind = BotConfig::blind;
    [
        ("blind", blind(), true),
        ("ears only", BotConfig { senses: vec![Sense::Ears], ..blind() }, true),
        ("as fast as it can", BotConfig { speed_kmh: 250.0, daring: 0.85, ..blind() }, true),
        ("unlit", BotConfig { hides: false, ..blind() }, false),
        ("on the verge", BotConfig { offset: 5.4, ..blind() }, true),
        ("weaving", BotConfig { weave: 2.2, ..blind() }, true),
        ("across the fields", BotConfig { cross_country: true, ..blind() }, true),
    ]
}

/// The percentage of runs that each cheap driver wins.
fn cheap_escape_rates(levels: &[Arc<PreparedLevel>]) -> Vec<usize> {
    let rate = |(name, config, lights): (&str, BotConfig, bool)| {
        let escapes = |level: &&Arc<PreparedLevel>| {
            let mut driver = bot(config.clone());
            let log = RunLog::run(level, TIME_LIMIT, |sim| {
                let mut controls = driver(sim);
                controls.lights = lights;
                controls
            });
            log.outcome() == Outcome::Escaped
        };
        let count = levels.par_iter().filter(escapes).count();
        println!("{name}: {count} of {} escape", levels.len());
        count * 100 / levels.len()
    };
    cheap_drivers().map(rate).to_vec()
}

/// How one winning run went.
struct Rhythm {
    /// Shares of its time.
    near: f32,
    dipped: f32,
    quiet_stretches: usize,
}

impl Rhythm {
    fn of(log: &RunLog) -> Self {
        let is_near = |snapshot: &Snapshot| snapshot.nearest_pursuer().is_some_and(|it| it < NEAR);
        let share = |count: usize| count as f32 / log.snapshots.len() as f32;
        let stretches = log.snapshots.split(is_near);
        Self {
            near: share(log.snapshots.iter().filter(|it| is_near(it)).count()),
            dipped: share(log.snapshots.iter().filter(|it| it.dip).count()),
            quiet_stretches: stretches.filter(|ticks| ticks.len() >= QUIET_TICKS).count(),
        }
    }
}

/// The bot must win 70% of runs. In those, taken together, a pursuer must be near for 20 to 45% of the
/// time and the mirror dipped for under a third. Three quarters must have two quiet stretches.
fn assert_the_mirrors_get_a_driver_through(levels: &[Arc<PreparedLevel>]) {
    let rhythm_of_win = |level| {
        let log = RunLog::run(level, TIME_LIMIT, watchful_bot());
        (log.outcome() == Outcome::Escaped).then(|| Rhythm::of(&log))
    };
    let wins: Vec<_> = levels.par_iter().filter_map(rhythm_of_win).collect();
    let mean = |share: fn(&Rhythm) -> f32| wins.iter().map(share).sum::<f32>() / wins.len() as f32;
    let near = mean(|win| win.near);
    let dipped = mean(|win| win.dipped);
    let in_band = wins.iter().filter(|win| (0.2..=0.45).contains(&win.near)).count();
    let quiet_twice = wins.iter().filter(|win| win.quiet_stretches >= 2).count();
    println!(
        "reads its mirrors: {} of {} escape; near for {near:.2} (0.2 to 0.45 in {in_band}); \
         quiet twice in {quiet_twice}; dipped for {dipped:.2}",
        wins.len(),
        levels.len()
    );
    assert!(wins.len() * 100 >= levels.len() * 70);
    assert!((0.2..=0.45).contains(&near) && dipped < 0.33);
    assert!(quiet_twice * 4 >= wins.len() * 3);
}

/// Whether the player is in mid-chase, with trees ahead to hide among and nobody in the mirrors.
fn is_chance_to_hide(sim: &Sim) -> bool {
    let snapshot = sim.snapshot();
    let player = snapshot.player();
    let is_chased = snapshot.pursuers().any(|car| {
        car.ai_state == AiState::Chasing && car.position.distance(player.position) < 150.0
    });
    let ahead = player.place() + player.facing() * 70.0;
    let view = RearView::new(sim.level(), snapshot);
    let shows = |id| view.shows_faintly(id) || (0..3).any(|mirror| view.shows_lamps(mirror, id));
    is_chased
        && snapshot.nearest_pursuer() > Some(NEAR)
        && sim.level().query(snapshot.hidden).obstacles_near(ahead, 30.0).count() >= 15
        && !snapshot.pursuers().any(|car| shows(car.id))
}

/// The bot takes the first chance that lasts a second, after the first half minute. Returns whether it
/// is still free a minute later, or `None` if it had no chance.
fn hiding_works(level: &Arc<PreparedLevel>) -> Option<bool> {
    let mut driver = watchful_bot();
    let mut sim = Sim::new(level.clone(), Difficulty::Normal);
    let mut chance_ticks = 0;
    while chance_ticks < Tick::PER_SECOND {
        sim.step(driver(&sim));
        if sim.snapshot().outcome != Outcome::Driving {
            return None;
        }
        let is_chance = sim.snapshot().tick.seconds() > 30.0 && is_chance_to_hide(&sim);
        chance_ticks = if is_chance { chance_ticks + 1 } else { 0 };
    }
    let unlit = |sim: &Sim| -> Controls {
        let mut controls = driver(sim);
        controls.lights = false;
        controls
    };
    let until = sim.snapshot().tick.seconds() + 60.0;
    Some(RunLog::run_sim(sim, until, unlit).outcome() == Outcome::Driving)
}

/// The percentage of tries in which hiding works.
fn hiding_rate(levels: &[Arc<PreparedLevel>]) -> usize {
    let tries: Vec<_> = levels.par_iter().filter_map(hiding_works).collect();
    let count = tries.iter().filter(|worked| **worked).count();
    println!("hiding works in {count} of {} tries", tries.len());
    count * 100 / tries.len()
}

#[test]
fn a_driver_who_reads_the_mirrors_escapes_with_quiet_on_the_way() {
    assert_the_mirrors_get_a_driver_through(&levels(SAMPLE));
}

/// At a true rate of 15%, more than 6 wins in 16 has a chance of under 1%.
#[test]
fn no_way_of_doing_without_the_mirrors_works() {
    let rates = cheap_escape_rates(&levels(SAMPLE));
    assert!(rates.iter().all(|rate| *rate <= 37), "{rates:?}");
    assert!(rates.iter().sum::<usize>() <= 15 * rates.len(), "{rates:?}");
}

/// At a true rate of 60%, fewer than 6 in 16 has a chance of 2%.
#[test]
fn hiding_in_mid_chase_works_where_there_is_cover() {
    assert!(hiding_rate(&levels(SAMPLE)) >= 37);
}

#[test]
#[ignore = "takes a few minutes"]
fn the_promised_rates_hold_on_a_hundred_levels() {
    let levels = levels(HUNDRED);
    let cheap_rates = cheap_escape_rates(&levels);
    let hiding_rate = hiding_rate(&levels);
    assert_the_mirrors_get_a_driver_through(&levels);
    assert!(cheap_rates.iter().all(|rate| *rate <= 15), "{cheap_rates:?}");
    assert!(hiding_rate >= 60);
}
