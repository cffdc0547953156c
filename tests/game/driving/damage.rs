//! Damage by where it lands, the faults that follow from it, deep water, and props that break.

use rearview::{
    level::VehicleId,
    replay::Recording,
    sim::{AiState, Controls, EventKind, Ignition, Outcome, Sim, Snapshot, rear_view::RearView},
    units::Side,
};

use super::{
    drivers::{cruise_at, full_throttle, parked},
    levels::straight_road,
    run_log::RunLog,
};
use crate::{
    cli_fixture::CliFixture,
    test_level::{self, FIRST_PURSUER, PLAYER, PURSUER},
};

const CENTRE_MIRROR: usize = 0;

/// The player drives at `speed` into a tree that is this far right of the car's middle.
fn hit_tree(right: f32, speed: f32) -> RunLog {
    let tree = format!("prop = [{{ kind = \"birch\", at = [{right}, 150] }}]");
    let mut cruise = cruise_at(speed);
    RunLog::run(&straight_road("[0, 0]", &tree), 25.0, move |sim| {
        if sim.snapshot().damage() > 0.0 { parked(sim) } else { cruise(sim) }
    })
}

#[test]
fn a_crash_kills_the_headlamp_on_its_side_and_a_worse_one_cracks_the_windscreen_and_steams() {
    for side in [Side::Left, Side::Right] {
        let slight = hit_tree(0.4 * side.sign(), 9.5).last().player().damage;
        assert_eq!(slight.dead_headlamp, Some(side), "{slight:?}");
        assert!(!slight.is_windscreen_cracked() && !slight.is_steaming(), "{slight:?}");
    }
    let bad = hit_tree(0.0, 17.0).last().player().damage;
    assert!(bad.is_windscreen_cracked() && bad.is_steaming(), "{bad:?}");
    assert_eq!(bad.tail, 0.0);
}

#[test]
fn a_crash_does_the_damage_that_its_change_of_speed_calls_for() {
    for speed in [10.0, 15.0, 22.0] {
        let log = hit_tree(0.0, speed);
        let fastest = log.history(PLAYER).map(|car| car.speed()).fold(0.0, f32::max);
        // The saloon's bumpers take 2 m/s, and 27 m/s wrecks it.
        let expected = ((fastest - 2.0) / 25.0).powf(1.5);
        let damage = log.last().damage();
        assert!((damage / expected - 1.0).abs() < 0.2, "{damage} at {fastest} m/s, not {expected}");
    }
}

#[test]
fn rams_spring_the_boot_which_blocks_the_centre_mirror_until_hard_braking_slams_it() {
    let level = straight_road("[0, -900]", "pursuer = [{ at = [0, -940], kind = \"prowler\" }]");
    let mut cruise = cruise_at(15.0);
    let mut open_ticks = 0;
    let log = RunLog::run(&level, 60.0, |sim| {
        open_ticks += u32::from(sim.snapshot().player().damage.is_boot_open || open_ticks > 0);
        if open_ticks > 180 { Controls::default().with_brake(1.0) } else { cruise(sim) }
    });
    let opened = log.history(PLAYER).position(|car| car.damage.is_boot_open).unwrap();
    let shows = |tick: usize| {
        RearView::new(&level.level, &log.snapshots[tick]).shows_lamps(CENTRE_MIRROR, FIRST_PURSUER)
    };
    assert!(shows(opened - 180));
    assert!(!(opened..opened + 180).any(shows));
    assert!(!log.snapshots[opened + 215].player().damage.is_boot_open);
}

#[test]
fn a_car_that_has_been_swiped_pulls_to_that_side() {
    let level = straight_road("[0, -900]", "pursuer = [{ at = [0, -940], kind = \"lurker\" }]");
    let log = RunLog::run(&level, 20.0, cruise_at(15.0));
    let struck = log.events_of(EventKind::Struck)[0].tick;
    let blow = &log.snapshots[struck.index()];
    let side = Side::of(blow.player().to_local(blow.vehicles[FIRST_PURSUER].position).x);
    // Nobody steers, so any angle of the wheels is the pull.
    let later = log.snapshots[struck.after(2.0).index()].player();
    assert!(later.steer * side.sign() > 0.001, "{} after a blow to the {side:?}", later.steer);
    assert!(log.snapshots[struck.index() - 1].player().steer.abs() < 1e-4);
}

/// How often the starter turns before the engine runs, on each of 20 restarts.
fn tries_to_start(crash_speed: Option<f32>) -> Vec<usize> {
    const RESTART_TICKS: usize = 360;
    let level = straight_road("[0, 0]", "prop = [{ kind = \"birch\", at = [0, 150] }]");
    let mut cruise = cruise_at(crash_speed.unwrap_or(0.0));
    let log = RunLog::run(&level, 144.0, |sim| {
        let tick = sim.snapshot().tick.index();
        if tick < 4 * RESTART_TICKS && sim.snapshot().damage() == 0.0 {
            return cruise(sim);
        }
        let mut controls = parked(sim);
        controls.engine = tick % RESTART_TICKS > 10;
        controls
    });
    let ignitions: Vec<_> = log.history(PLAYER).map(|car| car.ignition).collect();
    let count_tries = |restart: &[Ignition]| {
        assert_eq!(restart.last(), Some(&Ignition::Running));
        restart.chunk_by(|a, b| a == b).filter(|run| run[0] == Ignition::Cranking).count()
    };
    ignitions.chunks_exact(RESTART_TICKS).skip(4).map(count_tries).collect()
}

#[test]
fn a_damaged_engine_may_not_catch_the_first_time_but_always_does_in_the_end() {
    assert_eq!(tries_to_start(None), [1; 20]);
    let tries = tries_to_start(Some(17.0));
    assert!(tries.contains(&1) && tries.iter().any(|count| *count > 1), "{tries:?}");
}

#[test]
fn a_shove_against_a_wall_does_not_cancel_the_crash() {
    let wall = "prop = [{ kind = \"wall\", at = [0, 60], heading = 90 }]";
    let damage_on_reaching_the_wall = |pursuer: &str| {
        let log = RunLog::run(
            &straight_road("[0, 0]", &format!("{wall}\n{pursuer}")),
            9.0,
            cruise_at(12.0),
        );
        log.last().player().damage.nose
    };
    let alone = damage_on_reaching_the_wall("");
    assert!(alone > 0.15, "{alone}");
    assert!(damage_on_reaching_the_wall("pursuer = [{ at = [0, -8] }]") > alone * 0.9);
}

/// The worst angle, in degrees, between the way that the car points and the way that it goes, after a
/// lurker's first swipe on a wet road. `respond` drives from 0.3 s after the blow.
fn worst_slide(seed: u64, respond: impl Fn(&Sim) -> Controls) -> f32 {
    let extra = format!(
        "seed = {seed}\nweather = {{ rain = 1 }}\npursuer = [{{ at = [0, -940], kind = \"lurker\" }}]"
    );
    let mut cruise = cruise_at(20.0);
    let mut ticks_since_blow = 0;
    let log = RunLog::run(&straight_road("[0, -900]", &extra), 25.0, |sim| {
        ticks_since_blow += u32::from(sim.snapshot().damage() > 0.0);
        if ticks_since_blow > 18 { respond(sim) } else { cruise(sim) }
    });
    let struck = log.events_of(EventKind::Struck)[0].tick.index();
    let moving = log.history(PLAYER).skip(struck).take(200).filter(|car| car.speed() > 3.0);
    moving.map(|car| car.velocity.angle_between(car.forward()).to_degrees()).fold(0.0, f32::max)
}

#[test]
fn a_shove_can_spin_the_car_and_steering_into_the_slide_catches_it() {
    let steer_into_slide = |sim: &Sim| {
        let car = sim.snapshot().player();
        Controls::default().with_steer(car.to_local(car.position + car.velocity).x * 0.5)
    };
    let slides: Vec<_> = (0..12)
        .map(|seed| (worst_slide(seed, full_throttle), worst_slide(seed, steer_into_slide)))
        .collect();
    let spins: Vec<_> = slides.iter().filter(|(ignored, _)| *ignored > 60.0).collect();
    assert!(spins.len() >= 2 && spins.iter().all(|(_, caught)| *caught < 45.0), "{slides:?}");
}

#[test]
fn deep_water_ends_a_run_and_a_ford_does_not() {
    let drive_into = |depth: f32| {
        let pool = format!(
            "pool = [{{ area = [[30, 60], [90, 60], [90, 140], [30, 140]], depth = {depth} }}]"
        );
        RunLog::run(&straight_road("[60, 0]", &pool), 40.0, cruise_at(8.0))
    };
    let drowned = drive_into(2.5);
    assert_eq!(drowned.outcome(), Outcome::Wrecked);
    assert!(drowned.last().player().damage.is_flooded);
    let forded = drive_into(0.3);
    assert!(forded.last().player().place().y > 150.0 && forded.last().damage() == 0.0);
}

#[test]
fn a_pursuer_that_drives_into_deep_water_is_out_for_good() {
    let extra = "pool = [{ area = [[30, 60], [90, 60], [90, 140], [30, 140]], depth = 2.5 }]\n\
                 pursuer = [{ at = [60, 100] }]";
    let log = RunLog::run(&straight_road("[0, 0]", extra), 30.0, parked);
    assert_eq!(log.count(EventKind::PursuerWrecked), 1);
    assert_eq!(log.ai_states(VehicleId(1)), [AiState::Chasing, AiState::Wrecked]);
    assert_eq!(log.last().nearest_pursuer(), None);
}

#[test]
fn fences_posts_and_signs_break_once_and_slow_the_car_a_little() {
    for kind in ["fence", "post", "sign", "chevron"] {
        let props = format!(
            "prop = [{{ kind = \"{kind}\", at = [0.3, 700], heading = 90 }}, \
             {{ kind = \"{kind}\", at = [5, 700] }}]"
        );
        let log = RunLog::run(&straight_road("[0, -900]", &props), 70.0, full_throttle);
        let [event] = log.events_of(EventKind::PropBroken)[..] else { panic!("{kind}") };
        let [broken] = log.last().broken.all() else { panic!("{kind}") };
        assert_eq!((broken.index, broken.tick), (0, event.tick));
        let speed_at = |tick: usize| log.snapshots[tick].player().speed();
        let kept = speed_at(event.tick.index() + 1) / speed_at(event.tick.index());
        assert!((0.95..0.999).contains(&kept), "{kind}: {kept}");
        assert_eq!(log.last().damage(), 0.0);
    }
}

#[test]
fn a_recordings_snapshots_keep_damage_broken_props_and_the_hunt() {
    let props =
        "[[prop]]\nkind = \"post\"\nat = [0, -280]\n[[prop]]\nkind = \"fence\"\nat = [0, -200]\n";
    let run = test_level::run(
        &format!("{PURSUER}{props}"),
        35.0,
        "input = [{ at = 0, throttle = 0.35 }]",
    );
    let cli = CliFixture::new();
    let recording = Recording::open(&cli.write("a.replay", run.record().0)).unwrap();
    let stored = recording.snapshots().last().unwrap();
    let real = run.at(stored.tick);
    assert!(real.damage() > 0.3 && real.broken.all().len() == 2, "{real:?}");
    let when_broken =
        |it: &Snapshot| it.broken.all().iter().map(|it| (it.index, it.tick)).collect::<Vec<_>>();
    assert_eq!(when_broken(&stored), when_broken(&real));
    assert_eq!(stored.hunt, real.hunt);
    for (stored, real) in stored.vehicles.iter().zip(real.vehicles.iter()) {
        let [stored, real] = [stored.damage, real.damage];
        assert!((stored.tail - real.tail).abs() < 0.006 && (stored.nose - real.nose).abs() < 0.006);
        assert_eq!(
            (stored.is_boot_open, stored.dead_headlamp),
            (real.is_boot_open, real.dead_headlamp)
        );
    }
}
