//! The keys and gamepad inputs that navigate menus. They cannot be rebound, so that no binding can
//! lock a player out.

use bevy::prelude::*;

use super::{Binding, PadInput};

/// One step of menu navigation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
}

impl Nav {
    pub(super) fn from_press(press: Binding) -> Option<Self> {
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
}

/// Whether this is an arrow key or a D-pad button.
pub(super) fn is_arrow(press: Binding) -> bool {
    use {GamepadButton::*, KeyCode::*};
    matches!(
        press,
        Binding::Key(ArrowUp | ArrowDown | ArrowLeft | ArrowRight)
            | Binding::Pad(PadInput::Button(DPadUp | DPadDown | DPadLeft | DPadRight))
    )
}
