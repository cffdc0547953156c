//! Engine, starter and automatic gearbox.

use std::f32::consts::TAU;

use bevy::math::FloatExt;

use crate::{
    level::spec::{CarSpec, Engine},
    sim::{Controls, Ignition, VehicleState},
    units::{Tick, approach},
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

#[derive(Clone, Debug, Default)]
pub struct Drivetrain {
    cranked: f32,
    shifting: f32,
    dwelt: f32,
}

/// What the rear wheels get, in newtons for the pair, and the brake pedal from 0 to 1.
pub struct Output {
    pub drive: f32,
    pub drag: f32,
    pub brake: f32,
}

fn torque(engine: &Engine, rpm: f32) -> f32 {
    let next = engine.torque.partition_point(|point| point.x < rpm).max(1);
    let from = engine.torque[next - 1];
    engine
        .torque
        .get(next)
        .map_or(0.0, |to| from.y.lerp(to.y, ((rpm - from.x) / (to.x - from.x)).max(0.0)))
}

impl Drivetrain {
    pub fn step(&mut self, car: &CarSpec, controls: Controls, state: &mut VehicleState) -> Output {
        self.ignite(&car.engine, controls.engine, state);
        let (speed, running) = (state.onward_speed(), state.ignition == Ignition::Running);
        let wants_back =
            running && controls.brake() > 0.0 && controls.throttle() == 0.0 && !controls.handbrake;
        self.dwelt =
            if wants_back && speed.abs() < STANDING { self.dwelt + Tick::SECONDS } else { 0.0 };
        if self.dwelt > REVERSE_DWELL {
            state.gear = -1;
        } else if state.gear < 0 && speed > -STANDING && (controls.throttle() > 0.0 || !running) {
            state.gear = 1;
        }
        let (throttle, brake) = match state.gear < 0 {
            true if running => (controls.brake(), controls.throttle()),
            true => (0.0, controls.brake().max(controls.throttle())),
            false => (controls.throttle(), controls.brake()),
        };
        let rpm_for_ratio = speed.abs() / car.wheels.radius * 60.0 / TAU;
        self.shift(car, throttle, rpm_for_ratio, state);
        let ratio = usize::try_from(state.gear - 1)
            .map_or(car.gearbox.reverse, |gear| car.gearbox.ratios[gear]);
        let throttle = if running && self.shifting <= 0.0 { throttle } else { 0.0 };
        let (idle, limit) = (car.engine.idle(), car.engine.limit());
        let rpm = match state.ignition {
            Ignition::Running => {
                (rpm_for_ratio * ratio).max(idle + throttle * STALL_RPM.min((limit - idle) / 2.0))
            }
            Ignition::Cranking => CRANKING_RPM,
            Ignition::Off => 0.0,
        };
        state.rpm = approach(state.rpm, rpm.min(limit), 9000.0 * Tick::SECONDS);
        state.throttle = throttle;
        state.braking = brake > 0.05;
        let leverage = ratio / car.wheels.radius;
        Output {
            drive: torque(&car.engine, rpm)
                * throttle
                * leverage
                * EFFICIENCY
                * f32::from(state.gear.signum()),
            drag: car.engine.braking
                * (1.0 - throttle)
                * ((rpm - idle) / limit).clamp(0.0, 1.0)
                * leverage,
            brake: if !running && speed.abs() < 2.0 { brake.max(PARK) } else { brake },
        }
    }

    fn ignite(&mut self, engine: &Engine, key: bool, state: &mut VehicleState) {
        self.cranked = if key { self.cranked + Tick::SECONDS } else { 0.0 };
        state.ignition = match state.ignition {
            _ if !key => Ignition::Off,
            Ignition::Off | Ignition::Cranking if self.cranked < engine.starter => {
                Ignition::Cranking
            }
            _ => Ignition::Running,
        };
    }

    fn shift(
        &mut self,
        car: &CarSpec,
        throttle: f32,
        rpm_for_ratio: f32,
        state: &mut VehicleState,
    ) {
        self.shifting = (self.shifting - Tick::SECONDS).max(0.0);
        let Ok(gear) = usize::try_from(state.gear - 1) else { return };
        let ratios = &car.gearbox.ratios;
        let [shut, open] = car.gearbox.shift_up;
        let up = shut.lerp(open, throttle).min(car.engine.limit() * 0.98);
        if self.shifting > 0.0 {
        } else if gear + 1 < ratios.len() && rpm_for_ratio * ratios[gear] > up {
            state.gear += 1;
            self.shifting = car.gearbox.shift_time;
        } else if gear > 0 && rpm_for_ratio * ratios[gear - 1] < up * 0.78 {
            state.gear -= 1;
        }
    }
}
