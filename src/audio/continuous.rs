//! The design of the continuous sounds: engines, horns, tyres, weather and the drone. Each function
//! turns a snapshot into the notes that make up one sound.
//!
//! The numbers in a note were chosen by ear. The arguments of [`Note::new`] are the timbre, the
//! frequency in hertz, and the amplitude as a fraction of full scale.

use std::f32::consts::TAU;

use bevy::math::{FloatExt, ops};

use super::{
    bearing::{Bearing, audible_cars},
    note::{
        Note,
        Timbre::{Grains, Noise, Tone},
    },
    volumes::Volumes,
    wavetable::Waveform,
};
use crate::{
    level::{Level, VehicleId},
    sim::{AiState, HuntPhase, Ignition, Outcome, Snapshot, VehicleState},
    units::{WIPER_PERIOD, WIPERS_FROM_RAIN, smoothstep},
};

// Gains that balance these sounds against the others.
const PLAYER_HORN_GAIN: f32 = 0.5;
const PURSUER_HORN_GAIN: f32 = 1.2;
const PURSUER_ENGINE_GAIN: f32 = 1.7;

/// The time constant, in seconds, with which everything fades out when the run ends.
const END_OF_RUN_FADE: f32 = 0.25;

/// The speed, in metres a second, at which the tyres and the wind have their nominal amplitudes.
const REFERENCE_SPEED: f32 = 30.0;
/// The engine speed at which an engine has its nominal amplitude and brightness.
const REFERENCE_RPM: f32 = 6000.0;
/// Sounds stop growing at this multiple of either reference.
const MAX_RELATIVE_SPEED: f32 = 1.5;
/// An engine fades in between these engine speeds.
const SILENT_RPM: f32 = 60.0;
const RUNNING_RPM: f32 = 500.0;

/// The two frequencies of a horn, in hertz. A pursuer's are lower, and dissonant.
const PLAYER_HORN: [f32; 2] = [420.0, 525.0];
const PURSUER_HORN: [f32; 2] = [311.0, 370.0];
/// The frequencies of squealing tyres, in hertz.
const PLAYER_SQUEAL: f32 = 980.0;
const PLAYER_SQUEAL_OVERTONE: f32 = 1490.0;
const PURSUER_SQUEAL: f32 = 820.0;

/// A pursuer's threat grows as it closes in between these distances, in metres.
const THREAT_FAR: f32 = 140.0;
const THREAT_NEAR: f32 = 8.0;

/// The notes of all the continuous sounds. Each index always holds the same sound, whether or not
/// it is silent, so that one voice can follow it from frame to frame.
pub(super) fn notes(level: &Level, snapshot: &Snapshot, volumes: Volumes) -> Vec<Note> {
    let player = snapshot.player();
    let mut notes = Vec::new();
    let mut add = |sound: &[Note], gain: f32| {
        notes.extend(sound.iter().map(|note| match snapshot.outcome {
            Outcome::Driving => note.with_gain(gain),
            _ => Note { amplitude: 0.0, smoothing: END_OF_RUN_FADE, ..*note },
        }));
    };
    add(&engine(player, Waveform::FourCylinder), volumes.engine);
    add(&drone(level, snapshot), volumes.drone);
    add(&horn(player, PLAYER_HORN), volumes.effects * PLAYER_HORN_GAIN);
    add(&tyres(level, snapshot), volumes.effects);
    add(&wind_and_rain(snapshot), volumes.effects);
    add(&wipers(snapshot), volumes.effects);
    add(&damage(player), volumes.effects);

    let audible = audible_cars(snapshot);
    // A vehicle that has left the run keeps its indices in the list, and is silent.
    let absent = VehicleState::default();
    let last_id = snapshot.vehicles.iter().last().map_or(0, |vehicle| vehicle.id.0);
    for id in (1..=last_id).map(VehicleId) {
        let car = snapshot.vehicles.get(id).unwrap_or(&absent);
        let bearing = Bearing::of(car, player);
        let spatialize = |note: Note| Note {
            frequency: note.frequency * bearing.doppler,
            tremolo: note.tremolo * bearing.doppler,
            cutoff: note.cutoff * bearing.cutoff_factor(),
            pan: bearing.pan(),
            ..note
        };
        let is_audible = audible.iter().any(|other| other.id == id);
        let gain = volumes.effects * bearing.gain() * gate(is_audible);
        // A pursuer in disguise has to sound like the traffic too.
        let is_ordinary = level.find_pursuer(id).is_none_or(|it| it.kind.disguised);
        let waveform = if is_ordinary { Waveform::FourCylinder } else { Waveform::V8 };
        add(&engine(car, waveform).map(spatialize), gain * PURSUER_ENGINE_GAIN);
        add(&horn(car, PURSUER_HORN).map(spatialize), gain * PURSUER_HORN_GAIN);
        add(&[spatialize(squeal(level, snapshot, car, PURSUER_SQUEAL))], gain);
    }
    notes
}

/// A gain of 1 if `on`, and otherwise 0.
fn gate(on: bool) -> f32 {
    if on { 1.0 } else { 0.0 }
}

/// The car's speed as a multiple of [`REFERENCE_SPEED`].
fn relative_speed(car: &VehicleState) -> f32 {
    (car.speed() / REFERENCE_SPEED).min(MAX_RELATIVE_SPEED)
}

/// The exhaust, the rasp of the intake, and the starter motor.
fn engine(car: &VehicleState, waveform: Waveform) -> [Note; 3] {
    // A four-stroke cycle takes two revolutions, and each cylinder fires once in it.
    let cycles_per_second = car.rpm.max(SILENT_RPM) / 120.0;
    let cylinders = if waveform == Waveform::V8 { 8.0 } else { 4.0 };
    let revs = (car.rpm / REFERENCE_RPM).min(MAX_RELATIVE_SPEED);
    let running = smoothstep(SILENT_RPM, RUNNING_RPM, car.rpm);
    let load = car.throttle;
    let exhaust = Note {
        cutoff: 320.0 + 600.0 * revs + 1100.0 * load,
        smoothing: 0.05,
        ..Note::new(Tone(waveform), cycles_per_second, running * (0.07 + 0.04 * revs + 0.06 * load))
    };
    let intake = Note {
        tremolo: cycles_per_second * cylinders,
        smoothing: 0.05,
        ..Note::new(Noise { q: 1.0 }, 380.0 + 700.0 * revs, running * (0.008 + 0.028 * load))
    };
    let starter = Note {
        cutoff: 1500.0,
        tremolo: 7.0,
        ..Note::new(Tone(Waveform::Reed), 290.0, 0.07 * gate(car.ignition == Ignition::Cranking))
    };
    [exhaust, intake, starter]
}

fn horn(car: &VehicleState, frequencies: [f32; 2]) -> [Note; 2] {
    frequencies.map(|frequency| Note {
        cutoff: 2600.0,
        smoothing: 0.012,
        ..Note::new(Tone(Waveform::Reed), frequency, 0.13 * gate(car.horn))
    })
}

/// The squeal of skidding tyres. It needs a sealed surface, and rain weakens it.
fn squeal(level: &Level, snapshot: &Snapshot, car: &VehicleState, frequency: f32) -> Note {
    let sealed = (1.0 - 2.0 * level.surface(car.surface).spec.loose).max(0.0);
    let dryness = 1.0 - 0.7 * snapshot.weather.rain;
    let strength = smoothstep(0.1, 0.8, car.skid) * sealed * dryness;
    Note::new(Noise { q: 40.0 }, frequency * (1.1 - 0.2 * car.skid), 0.09 * strength)
}

/// The player's tyres on the current surface.
fn tyres(level: &Level, snapshot: &Snapshot) -> [Note; 6] {
    let car = snapshot.player();
    let surface = &level.surface(car.surface).spec;
    let speed = relative_speed(car);
    let loose = surface.loose;
    // A surface with a high drag, such as mud, is soft, so its crunch is lower in pitch.
    let softness = smoothstep(0.02, 0.08, surface.drag);
    // How hard the tyres stir up gravel or water.
    let churn = (speed + 0.6 * car.skid).min(1.2);
    let in_water = level.pools.iter().any(|pool| pool.area.contains(car.place()));
    let wetness = 0.4 * snapshot.weather.rain + gate(in_water);

    let rumble = Note::new(Noise { q: 0.7 }, 90.0 + 90.0 * speed, (0.035 + 0.04 * loose) * speed);
    let crunch = Note::new(
        Grains { per_second: 30.0 + 500.0 * churn },
        1700.0.lerp(420.0, softness),
        0.06 * loose * churn.sqrt(),
    );
    let scrub = Note::new(Noise { q: 0.8 }, 650.0, (0.02 + 0.04 * loose) * car.skid);
    let spray = Note::new(Noise { q: 0.6 }, 2000.0, 0.045 * wetness * churn);
    let low_squeal = squeal(level, snapshot, car, PLAYER_SQUEAL);
    let high_squeal = squeal(level, snapshot, car, PLAYER_SQUEAL_OVERTONE).with_gain(0.5);
    [rumble, crunch, scrub, spray, low_squeal, high_squeal]
}

/// The wind and the rain, with separate notes for the left and the right.
fn wind_and_rain(snapshot: &Snapshot) -> Vec<Note> {
    let time = snapshot.tick.seconds();
    let rain = snapshot.weather.rain;
    let speed = relative_speed(snapshot.player());
    let mut notes = Vec::new();
    for pan in [-0.8, 0.8] {
        // The pan is also a phase offset, so that the two sides gust at different times.
        let gust = 1.0 + 0.2 * ops::sin(0.7 * time + pan) + 0.12 * ops::sin(1.9 * time + 3.0 * pan);
        let wind = Note::new(
            Noise { q: 0.7 },
            (260.0 + 420.0 * speed) * gust,
            (0.004 + 0.022 * speed * speed) * gust,
        );
        let hiss = Note::new(Noise { q: 0.6 }, 2400.0, 0.012 * rain);
        let drops =
            Note::new(Grains { per_second: 10.0 + 110.0 * rain }, 1100.0, 0.03 * rain.sqrt());
        notes.extend([wind, hiss, drops].map(|note| Note { pan, ..note }));
    }
    notes
}

/// The rub of the wipers' blades, and their knock at each end of the sweep.
fn wipers(snapshot: &Snapshot) -> [Note; 2] {
    let (speed, position) = ops::sin_cos(TAU * snapshot.tick.seconds() / WIPER_PERIOD);
    let wiping = gate(snapshot.weather.rain > WIPERS_FROM_RAIN);
    let at_end = smoothstep(0.9, 1.0, position.abs());
    let rub = Note {
        pan: -0.4 * position,
        ..Note::new(Noise { q: 4.0 }, 640.0 + 130.0 * speed, 0.035 * wiping * speed * speed)
    };
    let knock = Note::new(Noise { q: 3.0 }, 110.0, 0.04 * wiping * at_end);
    [rub, knock]
}

/// The hiss of steam, the clatter of an open boot lid, and water pouring in.
fn damage(car: &VehicleState) -> [Note; 3] {
    let steam = Note::new(Noise { q: 1.2 }, 4200.0, 0.012 * gate(car.damage.is_steaming()));
    let lid = Note::new(
        Grains { per_second: 5.0 },
        260.0,
        0.08 * relative_speed(car) * gate(car.damage.is_boot_open),
    );
    let water = Note::new(Grains { per_second: 400.0 }, 480.0, 0.2 * gate(car.damage.is_flooded));
    [steam, lid, water]
}

/// From 0, when nobody is looking for the player, to 1, when a chasing pursuer is alongside or the
/// player is about to be caught.
fn danger(level: &Level, snapshot: &Snapshot) -> f32 {
    let threat = |car: &VehicleState| {
        let distance = car.position.distance(snapshot.player().position);
        let nearness = smoothstep(THREAT_FAR, THREAT_NEAR, distance);
        match car.ai_state {
            // The drone lets go while they hang back, so that its return means something.
            AiState::Chasing if snapshot.hunt == HuntPhase::Quiet => nearness,
            AiState::Chasing if snapshot.hunt == HuntPhase::Distant => 0.15 + 0.85 * nearness,
            AiState::Chasing => 0.35 + 0.65 * nearness,
            AiState::Searching => 0.15 + 0.45 * nearness,
            AiState::Patrolling if level.pursuer(car.id).kind.disguised => 0.0,
            AiState::Patrolling => 0.3 * nearness,
            AiState::Idle | AiState::Wrecked => 0.0,
        }
    };
    snapshot.pursuers().map(threat).fold(snapshot.caught_progress, f32::max)
}

/// Two low tones, slightly out of tune so that they beat. As the danger grows, a pulse joins them,
/// and then two high tones a semitone apart.
fn drone(level: &Level, snapshot: &Snapshot) -> [Note; 5] {
    let danger = danger(level, snapshot);
    let low = |frequency, pan| Note {
        cutoff: 130.0 + 330.0 * danger,
        pan,
        ..Note::new(Tone(Waveform::Reed), frequency, 0.04 * danger)
    };
    let high = |frequency, pan| Note {
        pan,
        ..Note::new(Tone(Waveform::Sine), frequency, 0.008 * smoothstep(0.6, 1.0, danger))
    };
    let pulse = Note {
        tremolo: 1.0 + 1.4 * danger,
        ..Note::new(Tone(Waveform::Sine), 82.4, 0.05 * smoothstep(0.4, 1.0, danger))
    };
    [low(55.0, -0.3), low(55.6, 0.3), pulse, high(659.3, -0.4), high(698.5, 0.4)]
        .map(|note| Note { smoothing: 0.9, ..note })
}
