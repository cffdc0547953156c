//! What a driver does in one tick. It is quantised here, so what is recorded is what was applied.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Controls {
    pub(super) throttle: u8,
    pub(super) brake: u8,
    pub(super) steer: i8,
    pub handbrake: bool,
    pub lights: bool,
    pub engine: bool,
    pub main_beam: bool,
    /// The centre mirror's day/night lever.
    pub dip: bool,
    pub horn: bool,
    /// Asks to be put back on the road.
    pub recover: bool,
}

/// Throttle, brake, steering, and a bit for each switch.
type Packed = (u8, u8, i8, u8);

impl From<Controls> for Packed {
    fn from(controls: Controls) -> Self {
        let Controls {
            throttle,
            brake,
            steer,
            handbrake,
            lights,
            engine,
            main_beam,
            dip,
            horn,
            recover,
        } = controls;
        let switches = [handbrake, lights, engine, main_beam, dip, horn, recover];
        let bits = switches.iter().rev().fold(0, |bits, on| bits << 1 | u8::from(*on));
        (throttle, brake, steer, bits)
    }
}

impl From<Packed> for Controls {
    fn from((throttle, brake, steer, bits): Packed) -> Self {
        let [handbrake, lights, engine, main_beam, dip, horn, recover] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        Self { throttle, brake, steer, handbrake, lights, engine, main_beam, dip, horn, recover }
    }
}

/// Hands off, with the engine and lights on.
impl Default for Controls {
    fn default() -> Self {
        Self { lights: true, engine: true, ..Self::from((0, 0, 0, 0)) }
    }
}

impl Controls {
    /// A wreck's: the engine is dead, the wheels drag, and the lamps still burn.
    pub(super) fn of_wreck() -> Self {
        Self { engine: false, handbrake: true, ..Self::default() }
    }

    /// From 0 to 1.
    pub fn with_throttle(self, throttle: f32) -> Self {
        Self { throttle: (throttle * 255.0).round() as u8, ..self }
    }

    /// From 0 to 1. Held at a standstill, it reverses.
    pub fn with_brake(self, brake: f32) -> Self {
        Self { brake: (brake * 255.0).round() as u8, ..self }
    }

    /// From -1 (left) to 1.
    pub fn with_steer(self, steer: f32) -> Self {
        Self { steer: (steer.clamp(-1.0, 1.0) * 127.0).round() as i8, ..self }
    }

    pub fn throttle(self) -> f32 {
        f32::from(self.throttle) / 255.0
    }

    pub fn brake(self) -> f32 {
        f32::from(self.brake) / 255.0
    }

    pub fn steer(self) -> f32 {
        (f32::from(self.steer) / 127.0).max(-1.0)
    }

    pub(super) fn bits(self) -> u32 {
        let (throttle, brake, steer, switches) = Packed::from(self);
        u32::from_le_bytes([throttle, brake, steer as u8, switches])
    }
}
