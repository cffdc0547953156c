//! A property test: whatever a driver does, the simulation stays finite and the cars stay in the world.

use std::{
    iter,
    sync::{Arc, LazyLock},
};

use proptest::{prelude::*, test_runner::RngSeed};
use rearview::{
    sim::{Controls, Difficulty, PreparedLevel, RunConfig, Sim},
    units::Heading,
};

use super::levels::prepare_level;

/// Small, steep and crowded, so that any driving soon meets a tree, a bank, a pursuer or the edge.
static CROWDED_LEVEL: LazyLock<Arc<PreparedLevel>> = LazyLock::new(|| {
    prepare_level(
        r#"seed = 4
terrain = { size = [240, 240], relief = 30 }
player = { at = [0, 0] }
goal = { at = [0, 110], radius = 0.5 }
road = [{ points = [[0, -110], [0, 110]] }, { points = [[-100, 30], [0, 0], [100, -40]], surface = "mud" }]
forest = [{ area = [[10, -120], [120, -120], [120, 120], [10, 120]], density = 150 }]
prop = [{ kind = "rock", area = [[-120, -120], [0, -120], [0, 120], [-120, 120]], count = 40 }]
pursuer = [{ at = [0, -100] }, { at = [0, -80], kind = "dazzler" }, { at = [-90, 28], kind = "lurker" }]"#,
    )
});

/// Controls, and the number of ticks for which they are held.
///
/// Wholly random controls often stop the car, so two in three are full throttle with random steering.
fn held_controls() -> impl Strategy<Value = (Controls, u32)> {
    /// The switch bits of packed controls.
    const LIGHTS_AND_ENGINE: u8 = 0b110;
    let arbitrary = any::<(u8, u8, i8, u8)>().prop_map(Controls::from);
    let full_throttle =
        any::<i8>().prop_map(|steer| Controls::from((255, 0, steer, LIGHTS_AND_ENGINE)));
    let controls = prop_oneof![arbitrary, full_throttle.clone(), full_throttle];
    let ticks = prop_oneof![1..4_u32, 30..200_u32];
    (controls, ticks)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_becomes_nan_or_leaves_the_world(
        (east, north, heading) in (-110.0..110.0_f32, -110.0..110.0_f32, 0.0..360.0_f32),
        script in prop::collection::vec(held_controls(), 10..50),
    ) {
        let start_override = Some(([east, north].into(), Heading(heading)));
        let config = RunConfig { difficulty: Difficulty::Easy, start_override };
        let mut sim = Sim::new(CROWDED_LEVEL.clone(), config);
        let ground = &CROWDED_LEVEL.level.ground;
        let each_tick =
            script.into_iter().flat_map(|(controls, ticks)| iter::repeat_n(controls, ticks as usize));
        for controls in each_tick {
            sim.step(controls);
            prop_assert!((0.0..=1.0).contains(&sim.snapshot().damage()));
            for car in sim.snapshot().vehicles.iter() {
                prop_assert!(car.position.is_finite() && car.rotation.is_finite() && car.rpm.is_finite());
                prop_assert!(car.speed() < 60.0 && ground.bounds.contains(car.place()), "{car:?}");
                prop_assert!(car.position.y > ground.height(car.place()) - 0.5, "{car:?}");
            }
        }
    }
}
