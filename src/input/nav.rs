//! Moving about menus. These cannot be rebound, so that no binding can lock a player out.

use bevy::prelude::*;

use super::{Binding, PadInput, PlayerInput};

/// Seconds before a held direction repeats, and between repeats.
const REPEAT: [f32; 2] = [0.45, 0.09];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

fn meaning(press: Binding) -> Option<Nav> {
    use {
        Binding::*,
        GamepadAxis::*,
        GamepadButton::*,
        KeyCode::*,
        PadInput::{Button, Minus, Plus},
    };
    Some(match press {
        Key(ArrowUp | KeyW) | Pad(Button(DPadUp) | Plus(LeftStickY)) => Nav::Up,
        Key(ArrowDown | KeyS) | Pad(Button(DPadDown) | Minus(LeftStickY)) => Nav::Down,
        Key(ArrowLeft | KeyA) | Pad(Button(DPadLeft) | Minus(LeftStickX)) => Nav::Left,
        Key(ArrowRight | KeyD) | Pad(Button(DPadRight) | Plus(LeftStickX)) => Nav::Right,
        Key(Enter | NumpadEnter | Space) | Pad(Button(South)) => Nav::Accept,
        Key(Escape) | Pad(Button(East)) => Nav::Back,
        _ => return None,
    })
}

fn is_arrow(press: Binding) -> bool {
    use {GamepadButton::*, KeyCode::*};
    matches!(
        press,
        Binding::Key(ArrowUp | ArrowDown | ArrowLeft | ArrowRight)
            | Binding::Pad(PadInput::Button(DPadUp | DPadDown | DPadLeft | DPadRight))
    )
}

pub fn read(
    mut player_input: ResMut<PlayerInput>,
    time: Res<Time<Real>>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    mut repeating: Local<Option<(Binding, f32)>>,
) {
    player_input.navs = player_input.presses.iter().copied().filter_map(meaning).collect();
    if let Some(press) = player_input.presses.last() {
        *repeating = meaning(*press)
            .filter(|nav| !matches!(nav, Nav::Accept | Nav::Back))
            .map(|_| (*press, REPEAT[0]));
        player_input.by_arrow = player_input.presses.iter().copied().any(is_arrow);
        return;
    }
    repeating.take_if(|(press, _)| match *press {
        Binding::Key(key) => !keys.pressed(key),
        Binding::Pad(PadInput::Button(button)) => !gamepads.iter().any(|pad| pad.pressed(button)),
        Binding::Pad(lean) => !player_input.leaning.contains(&lean),
    });
    if let Some((press, wait)) = &mut *repeating {
        player_input.by_arrow = is_arrow(*press);
        // A slow frame must not turn one press into two.
        *wait -= time.delta_secs().min(REPEAT[1]);
        if *wait <= 0.0 {
            *wait = REPEAT[1];
            player_input.navs.extend(meaning(*press));
        }
    }
}
