//! Stand-ins for the player. A driver is a function that gives the controls for the next tick.

use rearview::{
    sim::{Bot, BotConfig, Controls, Sim},
    units::{Tick, approach},
};

/// Stands with the handbrake on, and the lights and engine on.
pub fn parked(_: &Sim) -> Controls {
    let mut controls = Controls::default();
    controls.handbrake = true;
    controls
}

/// Parked with the lights off and the engine running.
pub fn parked_unlit(sim: &Sim) -> Controls {
    let mut controls = parked(sim);
    controls.lights = false;
    controls
}

/// Parked with the lights and the engine off.
pub fn hiding(sim: &Sim) -> Controls {
    let mut controls = parked_unlit(sim);
    controls.engine = false;
    controls
}

pub fn full_throttle(_: &Sim) -> Controls {
    Controls::default().with_throttle(1.0)
}

/// Accelerates to `speed`, in metres a second, and never brakes or steers.
pub fn cruise_at(speed: f32) -> impl FnMut(&Sim) -> Controls {
    move |sim| {
        let shortfall = speed - sim.snapshot().player().speed();
        Controls::default().with_throttle(shortfall.clamp(0.0, 1.0))
    }
}

pub fn bot(config: BotConfig) -> impl FnMut(&Sim) -> Controls {
    let mut bot = None;
    move |sim| {
        let bot = bot.get_or_insert_with(|| Bot::new(sim.level(), config.clone()));
        bot.drive(sim.level(), sim.snapshot())
    }
}

/// The bot as it is by default: it reads its mirrors, 0.3 s late.
pub fn watchful_bot() -> impl FnMut(&Sim) -> Controls {
    bot(BotConfig::default())
}

/// The bot with a person's delays and a keyboard: it looks behind once a second, takes half a
/// second to react, and can only hold each key down or let it go, ten times a second.
pub fn keyboard_driver() -> impl FnMut(&Sim) -> Controls {
    const TICKS_BETWEEN_KEY_CHANGES: u32 = 6;
    /// The fraction of full lock below which it presses no steering key.
    const STEERING_DEAD_ZONE: f32 = 0.06;

    let mut bot = bot(BotConfig { glance: 1.0, reaction: 0.5, ..BotConfig::default() });
    // Each pedal's key is 0 or 1. The steering keys are -1 for left, 1 for right, or 0.
    let mut throttle_key = 0.0_f32;
    let mut brake_key = 0.0_f32;
    let mut steer_key = 0.0_f32;
    // The steering, which eases towards the key that is held, as it does for a player.
    let mut steer = 0.0_f32;
    move |sim| {
        let wanted = bot(sim);
        if sim.snapshot().tick.0.is_multiple_of(TICKS_BETWEEN_KEY_CHANGES) {
            let side = wanted.steer().signum();
            let needs_more_lock = wanted.steer().abs() > (steer * side).max(STEERING_DEAD_ZONE);
            throttle_key = wanted.throttle().round();
            brake_key = wanted.brake().round();
            steer_key = if needs_more_lock { side } else { 0.0 };
        }
        let [press_seconds, release_seconds] = sim.level().player.car.steering.key_ease;
        let centring = steer_key * steer < 0.0 || steer_key == 0.0;
        let seconds = if centring { release_seconds } else { press_seconds };
        steer = approach(steer, steer_key, Tick::SECONDS / seconds);
        wanted.with_throttle(throttle_key).with_brake(brake_key).with_steer(steer)
    }
}
