//! What the driver feels through a gamepad: blows, rough ground and the engine.

use super::Drive;
use crate::{
    input::Rumble,
    sim::{Event, EventData, Ignition},
};

/// Seconds over which a blow dies away.
const BLOW_SECONDS: f32 = 0.45;
/// The change of speed, in m/s, at which a blow is at full strength.
const HARDEST_BLOW: f32 = 8.0;
/// The strength of the lightest blow, such as that of a fence.
const LIGHTEST_BLOW: f32 = 0.35;
/// The strength of the verge, and of a loose road, at [`ROUGH_SPEED`] and above.
const VERGE: f32 = 0.4;
const LOOSE_ROAD: f32 = 0.12;
/// Metres a second.
const ROUGH_SPEED: f32 = 18.0;
/// The strength of the engine at idle, and what full throttle at [`HIGH_RPM`] adds to that.
const IDLE: f32 = 0.04;
const REVVING: f32 = 0.16;
const HIGH_RPM: f32 = 6000.0;
const STARTER: f32 = 0.35;

/// The heavy motor has the blows and the ground, and the light one the engine.
pub(super) fn drive_rumble(drive: &Drive) -> Rumble {
    let level = drive.live.sim.level();
    let snapshot = drive.live.sim.snapshot();
    let player = snapshot.player();
    let remaining = |event: &Event| {
        1.0 - (snapshot.tick.seconds_since(event.tick) + drive.seconds_since_end) / BLOW_SECONDS
    };
    let recent = drive.events.iter().rev().take_while(|event| remaining(event) > 0.0);
    let blow = recent.map(|event| blow_strength(event) * remaining(event)).fold(0.0, f32::max);
    let roughness = if level.ground.verge(&level.roads, player.place()) > 0.0 {
        VERGE
    } else {
        LOOSE_ROAD * level.surface(player.surface).spec.loose
    };
    let ground = roughness * (player.speed() / ROUGH_SPEED).min(1.0);
    let engine = match player.ignition {
        Ignition::Off => 0.0,
        Ignition::Cranking => STARTER,
        Ignition::Running => IDLE + REVVING * player.throttle * (player.rpm / HIGH_RPM).min(1.0),
    };
    Rumble { heavy: blow.max(ground), light: blow.max(engine) }
}

fn blow_strength(event: &Event) -> f32 {
    match event.data {
        EventData::Struck { .. } => 1.0,
        EventData::Hit { speed_change } => {
            (f32::from(speed_change) / HARDEST_BLOW).clamp(LIGHTEST_BLOW, 1.0)
        }
        EventData::MirrorBroken { .. } => LIGHTEST_BLOW,
        _ => 0.0,
    }
}
