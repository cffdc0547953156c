//! What the player can do, and which keys and gamepad inputs do it.

use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Throttle,
    Brake,
    Left,
    Right,
    Handbrake,
    Lights,
    MainBeam,
    Engine,
    Dip,
    Horn,
    Recover,
    GlanceLeft,
    GlanceCentre,
    GlanceRight,
    LookLeft,
    LookRight,
    Retry,
    Pause,
    Camera,
    Lab,
    FreeCamera,
}

/// Each action with its label, keys and gamepad input.
const DEFAULTS: &[(Action, &str, &[KeyCode], Option<PadInput>)] = {
    use {
        Action::*,
        GamepadAxis as Axis, GamepadButton as Pad,
        KeyCode::*,
        PadInput::{Button, Minus, Plus},
    };
    &[
        (Throttle, "Accelerate", &[KeyW, ArrowUp], Some(Button(Pad::RightTrigger2))),
        (Brake, "Brake, reverse", &[KeyS, ArrowDown], Some(Button(Pad::LeftTrigger2))),
        (Left, "Steer left", &[KeyA, ArrowLeft], Some(Minus(Axis::LeftStickX))),
        (Right, "Steer right", &[KeyD, ArrowRight], Some(Plus(Axis::LeftStickX))),
        (Handbrake, "Handbrake", &[Space], Some(Button(Pad::South))),
        (Lights, "Lights", &[KeyL], Some(Button(Pad::North))),
        (MainBeam, "Main beam", &[KeyB], Some(Button(Pad::DPadUp))),
        (Engine, "Engine", &[KeyK], Some(Button(Pad::East))),
        (Dip, "Dip the mirror", &[KeyF], Some(Button(Pad::West))),
        (Horn, "Horn", &[KeyH], Some(Button(Pad::LeftThumb))),
        (Recover, "Back to the road", &[KeyT], Some(Button(Pad::DPadDown))),
        (GlanceLeft, "Glance left", &[KeyQ], Some(Button(Pad::LeftTrigger))),
        (GlanceCentre, "Glance up", &[KeyC], Some(Plus(Axis::RightStickY))),
        (GlanceRight, "Glance right", &[KeyE], Some(Button(Pad::RightTrigger))),
        (LookLeft, "Look left", &[KeyZ], Some(Minus(Axis::RightStickX))),
        (LookRight, "Look right", &[KeyX], Some(Plus(Axis::RightStickX))),
        (Retry, "Retry", &[KeyR], Some(Button(Pad::Select))),
        (Action::Pause, "Pause", &[Escape, KeyP], Some(Button(Pad::Start))),
        (Camera, "Replay camera", &[KeyV], Some(Button(Pad::RightThumb))),
        (Lab, "Mirror lab", &[F2], None),
        (FreeCamera, "Modder's camera", &[F3], None),
    ]
};

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        DEFAULTS.iter().map(|row| row.0)
    }

    pub fn label(self) -> &'static str {
        DEFAULTS[self as usize].1
    }

    /// As files spell it.
    fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// A button, or one direction of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PadInput {
    Button(GamepadButton),
    Plus(GamepadAxis),
    Minus(GamepadAxis),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Key(KeyCode),
    Pad(PadInput),
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use {GamepadAxis::*, GamepadButton::*};
        let stick = |axis: GamepadAxis, [across, up]: [&str; 2]| match axis {
            LeftStickX => format!("L-stick {across}"),
            LeftStickY => format!("L-stick {up}"),
            RightStickX => format!("R-stick {across}"),
            RightStickY => format!("R-stick {up}"),
            other => format!("{other:?} {across}"),
        };
        let names = [
            (South, "A"),
            (East, "B"),
            (West, "X"),
            (North, "Y"),
            (LeftTrigger, "LB"),
            (RightTrigger, "RB"),
            (LeftTrigger2, "LT"),
            (RightTrigger2, "RT"),
            (LeftThumb, "L3"),
            (RightThumb, "R3"),
            (DPadUp, "D-pad ↑"),
            (DPadDown, "D-pad ↓"),
            (DPadLeft, "D-pad ←"),
            (DPadRight, "D-pad →"),
        ];
        out.write_str(&match *self {
            Self::Key(key) => {
                let shorter = [
                    ("Key", ""),
                    ("Digit", ""),
                    ("ArrowUp", "↑"),
                    ("ArrowDown", "↓"),
                    ("ArrowLeft", "←"),
                    ("ArrowRight", "→"),
                    ("Escape", "Esc"),
                ];
                shorter
                    .iter()
                    .fold(format!("{key:?}"), |name, (long, short)| name.replace(long, short))
            }
            Self::Pad(PadInput::Button(button)) => names
                .iter()
                .find(|it| it.0 == button)
                .map_or(format!("{button:?}"), |it| it.1.into()),
            Self::Pad(PadInput::Plus(axis)) => stick(axis, ["→", "↑"]),
            Self::Pad(PadInput::Minus(axis)) => stick(axis, ["←", "↓"]),
        })
    }
}

/// Only what the player has changed is kept, so that a new action gets its default.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// The share of a stick's travel, and of a trigger's, that counts as none.
    pub stick_dead_zone: f32,
    pub trigger_dead_zone: f32,
    keys: BTreeMap<Action, Vec<KeyCode>>,
    pad: BTreeMap<Action, PadInput>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self { stick_dead_zone: 0.1, trigger_dead_zone: 0.05, keys: default(), pad: default() }
    }
}

impl Bindings {
    pub fn keys(&self, action: Action) -> &[KeyCode] {
        self.keys.get(&action).map_or(DEFAULTS[action as usize].2, Vec::as_slice)
    }

    pub fn pad(&self, action: Action) -> Option<PadInput> {
        self.pad.get(&action).copied().or(DEFAULTS[action as usize].3)
    }

    pub fn of(&self, action: Action) -> impl Iterator<Item = Binding> {
        self.keys(action)
            .iter()
            .map(|key| Binding::Key(*key))
            .chain(self.pad(action).map(Binding::Pad))
    }

    /// Replaces the action's first key or its gamepad input. A second key stays, until it is bound
    /// to something else.
    pub fn bind(&mut self, action: Action, binding: Binding) {
        match binding {
            Binding::Key(key) => {
                for each in Action::all() {
                    let (first, rest) = self.keys(each).split_at(self.keys(each).len().min(1));
                    let first = if each == action { &[key] } else { first };
                    let keys: Vec<_> =
                        first.iter().chain(rest.iter().filter(|it| **it != key)).copied().collect();
                    if keys != self.keys(each) {
                        self.keys.insert(each, keys);
                    }
                }
            }
            Binding::Pad(input) => drop(self.pad.insert(action, input)),
        }
    }

    /// Another action that shares a binding with this one.
    pub fn conflict(&self, action: Action) -> Option<(Action, Binding)> {
        let shared = |other: Action| {
            self.of(other)
                .find(|binding| self.of(action).any(|own| own == *binding))
                .map(|binding| (other, binding))
        };
        Action::all().filter(|other| *other != action).find_map(shared)
    }

    /// What to press, on the device that is in use if that has it.
    pub fn name(&self, action: Action, device: Device) -> String {
        let on_pad = self.pad(action).filter(|_| device == Device::Gamepad).map(Binding::Pad);
        on_pad.or(self.of(action).next()).map_or("unbound".into(), |binding| binding.to_string())
    }

    /// Replaces each `{action}` in a line with what to press.
    pub fn spell(&self, line: &str, device: Device) -> String {
        Action::all().fold(line.to_owned(), |line, action| {
            line.replace(
                &format!("{{{}}}", action.name()),
                &format!("[{}]", self.name(action, device)),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_in_order_and_do_not_conflict() {
        for (index, action) in Action::all().enumerate() {
            assert_eq!(action as usize, index);
            assert_eq!(Bindings::default().conflict(action), None);
        }
    }

    #[test]
    fn every_action_that_a_level_may_name_is_spelled() {
        for name in crate::level::spec::ACTIONS {
            assert!(
                Bindings::default()
                    .spell(&format!("{{{name}}}"), Device::Keyboard)
                    .starts_with('['),
                "{name}"
            );
        }
    }

    #[test]
    fn a_second_key_outlives_a_rebinding_until_it_is_wanted_elsewhere() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Brake, Binding::Key(KeyCode::KeyJ));
        assert_eq!(bindings.keys(Action::Brake), [KeyCode::KeyJ, KeyCode::ArrowDown]);
        bindings.bind(Action::Dip, Binding::Key(KeyCode::ArrowDown));
        assert_eq!(bindings.keys(Action::Brake), [KeyCode::KeyJ]);
        assert_eq!(bindings.conflict(Action::Dip), None);
    }

    #[test]
    fn hints_and_conflicts_follow_a_rebinding() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::MainBeam, Binding::Key(KeyCode::KeyL));
        assert_eq!(bindings.spell("{main_beam} or {dip} {x}", Device::Keyboard), "[L] or [F] {x}");
        assert_eq!(bindings.spell("{dip}", Device::Gamepad), "[X]");
        assert_eq!(
            bindings.conflict(Action::Lights),
            Some((Action::MainBeam, Binding::Key(KeyCode::KeyL)))
        );
    }
}
