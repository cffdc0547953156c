//! The sound design: which notes a moment of a run calls for.

use std::f32::consts::TAU;

use bevy::math::{FloatExt, ops};

use super::{
    Volumes,
    bearing::Bearing,
    voice::{
        Note,
        Timbre::{Grains, Noise, Tone},
    },
    waves::Wave,
};
use crate::{
    level::{Level, VehicleId},
    sim::{AiState, Event, EventData, Ignition, Outcome, Snapshot, VehicleState},
    units::{WIPER_PERIOD, WIPERS_FROM_RAIN, smoothstep},
};

/// Only this many pursuers sound at once, so that a large pack costs no more than a small one.
const MOST_HEARD: usize = 4;
/// The speed, in m/s, at which tyres and wind have their stated levels.
const FAST: f32 = 30.0;
/// The two pitches of a horn, in hertz. A pursuer's are lower, and clash.
const OWN_HORN: [f32; 2] = [420.0, 525.0];
const THEIR_HORN: [f32; 2] = [311.0, 370.0];

/// A note that is struck once, and the seconds in which it mostly dies away.
pub(super) type Blow = (Note, f32);

/// A place in the list always holds the same sound, silent or not, so that one voice can follow it.
pub(super) fn notes(level: &Level, snapshot: &Snapshot, volumes: Volumes) -> Vec<Note> {
    let (player, heard) = (snapshot.player(), nearest_heard(snapshot));
    let mut notes = Vec::new();
    let mut add = |more: &[Note], volume: f32| {
        notes.extend(more.iter().map(|note| match snapshot.outcome {
            Outcome::Driving => note.louder(volume),
            _ => Note { level: 0.0, lag: 0.25, ..*note },
        }));
    };
    add(&engine(player, Wave::Four), volumes.engine);
    add(&drone(snapshot), volumes.drone);
    add(&horn(player, OWN_HORN), volumes.effects * 0.5);
    add(&tyres(level, snapshot), volumes.effects);
    add(&weather(snapshot), volumes.effects);
    // A vehicle that has left the run keeps its places in the list, and is silent.
    let absent = VehicleState::default();
    let last = snapshot.vehicles.iter().last().map_or(0, |vehicle| vehicle.id.0);
    for id in (1..=last).map(VehicleId) {
        let car = snapshot.vehicles.get(id).unwrap_or(&absent);
        let bearing = Bearing::of(car, player);
        let afar = |note: Note| Note {
            hertz: note.hertz * bearing.doppler,
            throb: note.throb * bearing.doppler,
            treble: note.treble * bearing.clarity(),
            pan: bearing.pan(),
            ..note
        };
        let volume =
            volumes.effects * bearing.loudness() * share(heard.iter().any(|heard| heard.id == id));
        add(&engine(car, Wave::Eight).map(afar), volume * 1.7);
        add(&horn(car, THEIR_HORN).map(afar), volume * 1.2);
        add(&[afar(squeal(level, snapshot, car, 820.0))], volume);
    }
    notes
}

/// The pursuers that are heard, nearest first.
pub(super) fn nearest_heard(snapshot: &Snapshot) -> Vec<&VehicleState> {
    let away = |car: &VehicleState| car.position.distance_squared(snapshot.player().position);
    let mut heard: Vec<_> = snapshot.pursuers().filter(|car| car.rpm > 0.0 || car.horn).collect();
    heard.sort_by(|a, b| away(a).total_cmp(&away(b)));
    heard.truncate(MOST_HEARD);
    heard
}

fn share(on: bool) -> f32 {
    f32::from(u8::from(on))
}

/// The exhaust, the rasp of the intake, and the starter.
fn engine(car: &VehicleState, wave: Wave) -> [Note; 3] {
    let (cycles, revs) = (car.rpm.max(60.0) / 120.0, (car.rpm / 6000.0).min(1.5));
    let (turning, load) = (smoothstep(60.0, 500.0, car.rpm), car.throttle);
    let firings = cycles * if wave == Wave::Eight { 8.0 } else { 4.0 };
    let exhaust = Note::new(Tone(wave), cycles, turning * (0.07 + 0.04 * revs + 0.06 * load));
    let intake = Note::new(Noise(1.0), 380.0 + 700.0 * revs, turning * (0.008 + 0.028 * load));
    let starter =
        Note::new(Tone(Wave::Reed), 290.0, 0.07 * share(car.ignition == Ignition::Cranking));
    [
        Note { treble: 320.0 + 600.0 * revs + 1100.0 * load, lag: 0.05, ..exhaust },
        Note { throb: firings, lag: 0.05, ..intake },
        Note { treble: 1500.0, throb: 7.0, ..starter },
    ]
}

fn horn(car: &VehicleState, pitches: [f32; 2]) -> [Note; 2] {
    pitches.map(|hertz| Note {
        treble: 2600.0,
        lag: 0.012,
        ..Note::new(Tone(Wave::Reed), hertz, 0.13 * share(car.horn))
    })
}

/// Only a dry, sealed surface squeals.
fn squeal(level: &Level, snapshot: &Snapshot, car: &VehicleState, hertz: f32) -> Note {
    let sealed = (1.0 - 2.0 * level.surface(car.surface).spec.loose).max(0.0);
    let bite = smoothstep(0.1, 0.8, car.skid) * sealed * (1.0 - 0.7 * snapshot.weather.rain);
    Note::new(Noise(40.0), hertz * (1.1 - 0.2 * car.skid), 0.09 * bite)
}

fn tyres(level: &Level, snapshot: &Snapshot) -> [Note; 6] {
    let car = snapshot.player();
    let (surface, pace) = (&level.surface(car.surface).spec, (car.speed() / FAST).min(1.5));
    // What drags is soft, as mud is, and so crunches lower.
    let (loose, soft) = (surface.loose, smoothstep(0.02, 0.08, surface.drag));
    let churn = (pace + 0.6 * car.skid).min(1.2);
    let in_water = level.pools.iter().any(|pool| pool.area.contains(car.place()));
    let wet = 0.4 * snapshot.weather.rain + share(in_water);
    [
        Note::new(Noise(0.7), 90.0 + 90.0 * pace, (0.035 + 0.04 * loose) * pace),
        Note::new(
            Grains(30.0 + 500.0 * churn),
            1700.0.lerp(420.0, soft),
            0.06 * loose * churn.sqrt(),
        ),
        Note::new(Noise(0.8), 650.0, (0.02 + 0.04 * loose) * car.skid),
        Note::new(Noise(0.6), 2000.0, 0.045 * wet * churn),
        squeal(level, snapshot, car, 980.0),
        squeal(level, snapshot, car, 1490.0).louder(0.5),
    ]
}

/// Wind and rain in each ear, then the wipers' rub and the knock with which they turn.
fn weather(snapshot: &Snapshot) -> Vec<Note> {
    let (time, rain) = (snapshot.tick.seconds(), snapshot.weather.rain);
    let pace = (snapshot.player().speed() / FAST).min(1.5);
    let mut notes = Vec::new();
    for pan in [-0.8, 0.8] {
        let gust = 1.0 + 0.2 * ops::sin(0.7 * time + pan) + 0.12 * ops::sin(1.9 * time + 3.0 * pan);
        let ear = [
            Note::new(
                Noise(0.7),
                (260.0 + 420.0 * pace) * gust,
                (0.004 + 0.022 * pace * pace) * gust,
            ),
            Note::new(Noise(0.6), 2400.0, 0.012 * rain),
            Note::new(Grains(10.0 + 110.0 * rain), 1100.0, 0.03 * rain.sqrt()),
        ];
        notes.extend(ear.map(|note| Note { pan, ..note }));
    }
    let (speed, place) = ops::sin_cos(TAU * time / WIPER_PERIOD);
    let wiping = share(rain > WIPERS_FROM_RAIN);
    let rub = Note::new(Noise(4.0), 640.0 + 130.0 * speed, 0.035 * wiping * speed * speed);
    notes.push(Note { pan: -0.4 * place, ..rub });
    notes.push(Note::new(Noise(3.0), 110.0, 0.04 * wiping * smoothstep(0.9, 1.0, place.abs())));
    notes
}

/// From 0, when nobody is looking for the player, to 1 with a hunter alongside.
fn danger(snapshot: &Snapshot) -> f32 {
    let threat = |car: &VehicleState| {
        let near = smoothstep(140.0, 8.0, car.position.distance(snapshot.player().position));
        match car.ai_state {
            AiState::Chasing => 0.35 + 0.65 * near,
            AiState::Searching => 0.15 + 0.45 * near,
            AiState::Patrolling => 0.3 * near,
            AiState::Idle => 0.0,
        }
    };
    snapshot.pursuers().map(threat).fold(snapshot.held, f32::max)
}

/// Two low notes that beat; then, as the danger grows, a pulse and a clash above them.
fn drone(snapshot: &Snapshot) -> [Note; 5] {
    let danger = danger(snapshot);
    let low = |hertz, pan| Note {
        treble: 130.0 + 330.0 * danger,
        pan,
        ..Note::new(Tone(Wave::Reed), hertz, 0.04 * danger)
    };
    let high = |hertz, pan| Note {
        pan,
        ..Note::new(Tone(Wave::Pure), hertz, 0.008 * smoothstep(0.6, 1.0, danger))
    };
    let pulse = Note::new(Tone(Wave::Pure), 82.4, 0.05 * smoothstep(0.4, 1.0, danger));
    let pulse = Note { throb: 1.0 + 1.4 * danger, ..pulse };
    [low(55.0, -0.3), low(55.6, 0.3), pulse, high(659.3, -0.4), high(698.5, 0.4)]
        .map(|note| Note { lag: 0.9, ..note })
}

/// What an event sounds like.
pub(super) fn blows(level: &Level, snapshot: &Snapshot, event: &Event) -> Vec<Blow> {
    let (pan, blows) = match event.data {
        EventData::Hit { speed_change } => {
            let force = (f32::from(speed_change) / 10.0).clamp(0.1, 1.0).sqrt();
            let bearings = snapshot.pursuers().map(|it| Bearing::of(it, snapshot.player()));
            let striker = bearings.filter(|it| it.metres < 6.0).map(Bearing::pan).next();
            let blows = vec![
                (Note::new(Tone(Wave::Pure), 58.0, 0.5 * force), 0.12),
                (Note::new(Noise(1.0), 240.0, 0.4 * force), 0.1),
                (Note::new(Noise(18.0), 610.0, 0.12 * force), 0.22),
                (Note::new(Grains(260.0), 1300.0, 0.22 * force * force), 0.2),
            ];
            (0.6 * striker.unwrap_or(0.0), blows)
        }
        EventData::MirrorBroken { mirror } => {
            let mirror = level.player.car.mirror.get(mirror);
            let blows = vec![
                (Note::new(Noise(1.5), 700.0, 0.25), 0.04),
                (Note::new(Noise(40.0), 3100.0, 0.07), 0.12),
                (Note::new(Grains(70.0), 3000.0, 0.07), 0.22),
            ];
            (mirror.map_or(0.0, |it| it.at.x.clamp(-0.85, 0.85)), blows)
        }
        EventData::Checkpoint { .. } => {
            let chime = |hertz| (Note::new(Tone(Wave::Pure), hertz, 0.04), 0.45);
            (0.0, vec![chime(660.0), chime(990.0)])
        }
        _ => return Vec::new(),
    };
    blows.into_iter().map(|(note, dying)| (Note { pan, lag: 0.004, ..note }, dying)).collect()
}
