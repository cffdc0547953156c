//! The engine, starter and automatic gearbox: from the pedals to the force at the rear wheels.

use std::f32::consts::TAU;

use bevy::math::FloatExt;
use rand::RngExt;

use crate::{
    level::spec::{CarSpec, Engine},
    sim::{Controls, Ignition, VehicleState},
    units::{Rng, Tick, approach},
};

/// The share of the engine's torque that reaches the road.
const EFFICIENCY: f32 = 0.88;
/// How far above idle the torque converter lets the engine run on a standing car, in rpm.
const STALL_RPM: f32 = 1500.0;
/// Below this speed, in m/s, the car counts as standing, and may change direction.
const STANDING: f32 = 0.5;
/// Seconds of brake at a standstill before it reverses, so that stopping is not reversing.
const REVERSE_DWELL: f32 = 0.3;
/// The brake, as a share of the pedal, with which a dead engine's gearbox holds a slow car.
const PARK: f32 = 0.3;
const CRANKING_RPM: f32 = 250.0;
/// That brake holds a car that is slower than this, in m/s.
const PARKS_BELOW: f32 = 2.0;
/// The most by which the revs change in a second.
const RPM_RATE: f32 = 9000.0;
/// The share of the pedal from which the brake lamps light.
const BRAKE_LAMPS_FROM: f32 = 0.05;
/// It changes up by this share of the rev limit, and down if the lower gear would run at under this
/// share of the revs for changing up.
const LATEST_UPSHIFT: f32 = 0.98;
const DOWNSHIFT: f32 = 0.78;

/// From this much damage the engine may not catch. The chance that it does not is the damage.
const HARD_TO_START: f32 = 0.2;
/// Seconds of silence before the starter tries again, and the most times that it has to.
const RETRY_PAUSE: f32 = 0.6;
const MOST_RETRIES: u32 = 2;

#[derive(Clone, Debug)]
pub struct Drivetrain {
    /// Negative in the pause after a failed try.
    cranked_seconds: f32,
    /// How often the engine has failed to catch since the key was turned.
    failed_starts: u32,
    rng: Rng,
    /// Seconds left of a change of gear.
    shift_left: f32,
    /// Seconds for which the brake has been held at a standstill.
    reverse_dwell: f32,
}

#[derive(Clone, Copy)]
pub struct DrivetrainOutput {
    /// Newtons forward, for the pair of rear wheels.
    pub drive: f32,
    /// Newtons against the motion, for that pair.
    pub engine_braking: f32,
    /// The brake pedal, from 0 to 1.
    pub brake: f32,
}

/// Newton metres at full throttle, read off the engine's curve.
fn torque(engine: &Engine, rpm: f32) -> f32 {
    let next = engine.torque.partition_point(|point| point.x < rpm).max(1);
    let from = engine.torque[next - 1];
    engine
        .torque
        .get(next)
        .map_or(0.0, |to| from.y.lerp(to.y, ((rpm - from.x) / (to.x - from.x)).max(0.0)))
}

impl Drivetrain {
    pub fn new(rng: Rng) -> Self {
        Self { cranked_seconds: 0.0, failed_starts: 0, rng, shift_left: 0.0, reverse_dwell: 0.0 }
    }

    pub fn step(
        &mut self,
        car: &CarSpec,
        controls: Controls,
        state: &mut VehicleState,
    ) -> DrivetrainOutput {
        state.ignition = self.next_ignition(&car.engine, controls.engine, state);
        self.choose_direction(controls, state);
        let speed = state.forward_speed();
        let is_running = state.ignition == Ignition::Running;
        // In reverse the pedals swap.
        let (throttle, brake) = match state.gear < 0 {
            true if is_running => (controls.brake(), controls.throttle()),
            true => (0.0, controls.brake().max(controls.throttle())),
            false => (controls.throttle(), controls.brake()),
        };
        let wheel_rpm = speed.abs() / car.wheels.radius * 60.0 / TAU;
        self.shift(car, throttle, wheel_rpm, state);
        let ratio = usize::try_from(state.gear - 1)
            .map_or(car.gearbox.reverse, |gear| car.gearbox.ratios[gear]);
        let throttle = if is_running && self.shift_left <= 0.0 { throttle } else { 0.0 };
        let idle = car.engine.idle();
        let limit = car.engine.limit();
        let rpm = match state.ignition {
            Ignition::Running => {
                (wheel_rpm * ratio).max(idle + throttle * STALL_RPM.min((limit - idle) / 2.0))
            }
            Ignition::Cranking => CRANKING_RPM,
            Ignition::Off => 0.0,
        };
        state.rpm = approach(state.rpm, rpm.min(limit), RPM_RATE * Tick::SECONDS);
        state.throttle = throttle;
        state.braking = brake > BRAKE_LAMPS_FROM;
        let leverage = ratio / car.wheels.radius;
        let direction = f32::from(state.gear.signum());
        let revs_share = ((rpm - idle) / limit).clamp(0.0, 1.0);
        DrivetrainOutput {
            drive: torque(&car.engine, rpm) * throttle * leverage * EFFICIENCY * direction,
            engine_braking: car.engine.braking * (1.0 - throttle) * revs_share * leverage,
            brake: if !is_running && speed.abs() < PARKS_BELOW { brake.max(PARK) } else { brake },
        }
    }

    fn next_ignition(
        &mut self,
        engine: &Engine,
        key_is_on: bool,
        state: &VehicleState,
    ) -> Ignition {
        if !key_is_on || state.damage.is_flooded {
            self.cranked_seconds = 0.0;
            self.failed_starts = 0;
            return Ignition::Off;
        }
        if state.ignition == Ignition::Running {
            return Ignition::Running;
        }
        self.cranked_seconds += Tick::SECONDS;
        if self.cranked_seconds < engine.starter {
            return if self.cranked_seconds < 0.0 { Ignition::Off } else { Ignition::Cranking };
        }
        let damage = state.damage.total;
        let may_fail = damage >= HARD_TO_START && self.failed_starts < MOST_RETRIES;
        if may_fail && self.rng.random::<f32>() < damage {
            self.failed_starts += 1;
            self.cranked_seconds = -RETRY_PAUSE;
            return Ignition::Off;
        }
        Ignition::Running
    }

    /// Goes into reverse when the brake is held at a standstill, and out of it on the throttle.
    fn choose_direction(&mut self, controls: Controls, state: &mut VehicleState) {
        let speed = state.forward_speed();
        let is_running = state.ignition == Ignition::Running;
        let wants_reverse = is_running
            && controls.brake() > 0.0
            && controls.throttle() == 0.0
            && !controls.handbrake
            && speed.abs() < STANDING;
        self.reverse_dwell = if wants_reverse { self.reverse_dwell + Tick::SECONDS } else { 0.0 };
        if self.reverse_dwell > REVERSE_DWELL {
            state.gear = -1;
        } else if state.gear < 0 && speed > -STANDING && (controls.throttle() > 0.0 || !is_running)
        {
            state.gear = 1;
        }
    }

    /// Changes between the forward gears.
    fn shift(&mut self, car: &CarSpec, throttle: f32, wheel_rpm: f32, state: &mut VehicleState) {
        self.shift_left = (self.shift_left - Tick::SECONDS).max(0.0);
        let Ok(gear) = usize::try_from(state.gear - 1) else { return };
        if self.shift_left > 0.0 {
            return;
        }
        let ratios = &car.gearbox.ratios;
        let [at_no_throttle, at_full_throttle] = car.gearbox.shift_up;
        let upshift_rpm = at_no_throttle
            .lerp(at_full_throttle, throttle)
            .min(car.engine.limit() * LATEST_UPSHIFT);
        if gear + 1 < ratios.len() && wheel_rpm * ratios[gear] > upshift_rpm {
            state.gear += 1;
            self.shift_left = car.gearbox.shift_time;
        } else if gear > 0 && wheel_rpm * ratios[gear - 1] < upshift_rpm * DOWNSHIFT {
            state.gear -= 1;
        }
    }
}
