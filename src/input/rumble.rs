//! Passes the game's [`Rumble`] on to the gamepad that is in use.

use std::time::Duration;

use bevy::{
    input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest},
    prelude::*,
};

use super::{Device, Labels, PlayerInput};

/// How long one request lasts. If the game stalls, the motors stop by themselves.
const REQUEST_DURATION: Duration = Duration::from_millis(400);
/// How often a steady rumble is requested again.
const REFRESH_INTERVAL: Duration = Duration::from_millis(200);
/// A smaller change than this waits for the next refresh.
const NOTICEABLE_CHANGE: f32 = 0.1;

/// How hard each of a gamepad's two motors should run now, from 0 to 1.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Rumble {
    pub heavy: f32,
    pub light: f32,
}

impl Rumble {
    pub fn scaled(self, factor: f32) -> Self {
        Self { heavy: self.heavy * factor, light: self.light * factor }
    }

    fn difference(self, other: Self) -> f32 {
        (self.heavy - other.heavy).abs().max((self.light - other.light).abs())
    }
}

/// The request that a gamepad is carrying out.
#[derive(Clone, Copy)]
pub(super) struct RunningRumble {
    gamepad: Entity,
    rumble: Rumble,
    since: Duration,
}

pub(super) fn send_rumble(
    rumble: Res<Rumble>,
    input: Res<PlayerInput>,
    labels: Res<Labels>,
    time: Res<Time<Real>>,
    mut running: Local<Option<RunningRumble>>,
    mut requests: MessageWriter<GamepadRumbleRequest>,
) {
    let is_wanted = labels.device == Device::Gamepad && *rumble != Rumble::default();
    let wanted_on = input.gamepad.filter(|_| is_wanted);
    let is_outdated = |running: &mut RunningRumble| {
        Some(running.gamepad) != wanted_on
            || running.rumble.difference(*rumble) >= NOTICEABLE_CHANGE
            || time.elapsed() >= running.since + REFRESH_INTERVAL
    };
    // Requests add up, so the old one is stopped first.
    if let Some(RunningRumble { gamepad, .. }) = running.take_if(is_outdated) {
        requests.write(GamepadRumbleRequest::Stop { gamepad });
    }
    if let Some(gamepad) = wanted_on.filter(|_| running.is_none()) {
        let intensity =
            GamepadRumbleIntensity { strong_motor: rumble.heavy, weak_motor: rumble.light };
        requests.write(GamepadRumbleRequest::Add {
            gamepad,
            intensity,
            duration: REQUEST_DURATION,
        });
        *running = Some(RunningRumble { gamepad, rumble: *rumble, since: time.elapsed() });
    }
}
