//! The design of the sounds that events trigger: impacts, things that break, and the checkpoint's
//! chime. Each is a few notes that start together and die away.
//!
//! The numbers in a note were chosen by ear. The arguments of [`Note::new`] are the timbre, the
//! frequency in hertz, and the amplitude as a fraction of full scale.

use super::{
    bearing::{Bearing, MAX_PAN},
    note::{
        Note, OneShot,
        Timbre::{Grains, Noise, Tone},
    },
    wavetable::Waveform,
};
use crate::{
    level::Level,
    sim::{Event, EventData, Snapshot},
};

/// The time constant, in seconds, with which a one-shot reaches its full amplitude.
const ATTACK: f32 = 0.004;
/// The change of speed, in metres a second, at which an impact is loudest.
const LOUDEST_IMPACT: f32 = 10.0;
/// An impact is heard from the side of a pursuer that is within this many metres.
const IMPACT_SOURCE_RANGE: f32 = 6.0;
/// An impact's pan, as a fraction of that pursuer's.
const IMPACT_PAN_FACTOR: f32 = 0.6;

/// The sound of an event. Most events have none.
pub(super) fn for_event(level: &Level, snapshot: &Snapshot, event: &Event) -> Vec<OneShot> {
    match event.data {
        EventData::Hit { speed_change } => panned(impact(speed_change), impact_pan(snapshot)),
        EventData::MirrorBroken { mirror } => {
            let spec = level.player.car.mirror.get(mirror);
            let pan = spec.map_or(0.0, |spec| spec.at.x.clamp(-MAX_PAN, MAX_PAN));
            panned(breaking_mirror(), pan)
        }
        EventData::Checkpoint { .. } => panned(chime(), 0.0),
        EventData::PropBroken => splintering(snapshot.player().speed()),
        EventData::PursuerWrecked { pursuer } => {
            let car = snapshot.vehicles.get(pursuer);
            car.map_or(Vec::new(), |car| crash(Bearing::of(car, snapshot.player())))
        }
        _ => Vec::new(),
    }
}

fn one_shot(note: Note, decay: f32) -> OneShot {
    OneShot { note: Note { smoothing: ATTACK, ..note }, decay }
}

fn panned(mut sound: Vec<OneShot>, pan: f32) -> Vec<OneShot> {
    for layer in &mut sound {
        layer.note.pan = pan;
    }
    sound
}

fn impact(speed_change: u16) -> Vec<OneShot> {
    let force = (f32::from(speed_change) / LOUDEST_IMPACT).clamp(0.1, 1.0).sqrt();
    let thump = Note::new(Tone(Waveform::Sine), 58.0, 0.5 * force);
    let bang = Note::new(Noise { q: 1.0 }, 240.0, 0.4 * force);
    let ring = Note::new(Noise { q: 18.0 }, 610.0, 0.12 * force);
    let debris = Note::new(Grains { per_second: 260.0 }, 1300.0, 0.22 * force * force);
    vec![one_shot(thump, 0.12), one_shot(bang, 0.1), one_shot(ring, 0.22), one_shot(debris, 0.2)]
}

/// Towards the first car that is near enough to have hit the player, or else centred.
fn impact_pan(snapshot: &Snapshot) -> f32 {
    let source = snapshot
        .others()
        .map(|car| Bearing::of(car, snapshot.player()))
        .find(|bearing| bearing.distance < IMPACT_SOURCE_RANGE);
    IMPACT_PAN_FACTOR * source.map_or(0.0, Bearing::pan)
}

/// Another car's last crash: a boom, tearing metal, and glass that goes on falling.
fn crash(bearing: Bearing) -> Vec<OneShot> {
    let gain = bearing.gain().sqrt();
    let boom = Note::new(Tone(Waveform::Sine), 46.0, 0.45 * gain);
    let bang = Note::new(Noise { q: 0.8 }, 300.0 * bearing.cutoff_factor(), 0.4 * gain);
    let metal = Note::new(Noise { q: 14.0 }, 470.0, 0.14 * gain);
    let glass =
        Note::new(Grains { per_second: 90.0 }, 2600.0 * bearing.cutoff_factor(), 0.14 * gain);
    let layers =
        vec![one_shot(boom, 0.3), one_shot(bang, 0.22), one_shot(metal, 0.6), one_shot(glass, 0.7)];
    panned(layers, bearing.pan())
}

/// A fence or a post that the car breaks at this many metres a second.
fn splintering(speed: f32) -> Vec<OneShot> {
    let force = (speed / LOUDEST_IMPACT).clamp(0.1, 1.0);
    let knock = Note::new(Noise { q: 2.5 }, 190.0, 0.25 * force);
    let splinters = Note::new(Grains { per_second: 150.0 }, 1500.0, 0.14 * force);
    vec![one_shot(knock, 0.05), one_shot(splinters, 0.1)]
}

fn breaking_mirror() -> Vec<OneShot> {
    let crack = Note::new(Noise { q: 1.5 }, 700.0, 0.25);
    let ring = Note::new(Noise { q: 40.0 }, 3100.0, 0.07);
    let shards = Note::new(Grains { per_second: 70.0 }, 3000.0, 0.07);
    vec![one_shot(crack, 0.04), one_shot(ring, 0.12), one_shot(shards, 0.22)]
}

/// Two tones a fifth apart.
fn chime() -> Vec<OneShot> {
    let tone = |frequency| one_shot(Note::new(Tone(Waveform::Sine), frequency, 0.04), 0.45);
    vec![tone(660.0), tone(990.0)]
}
