//! The game's actions, and the keys and gamepad inputs that are bound to them. [`Bindings`] is
//! saved as part of the settings.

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

/// An action's label in the menu, and its default bindings.
struct ActionDefaults {
    action: Action,
    label: &'static str,
    keys: &'static [KeyCode],
    pad: Option<PadInput>,
}

const fn row(
    action: Action,
    label: &'static str,
    keys: &'static [KeyCode],
    pad: Option<PadInput>,
) -> ActionDefaults {
    ActionDefaults { action, label, keys, pad }
}

/// One row for each action, in the order of [`Action`]'s variants.
const DEFAULTS: &[ActionDefaults] = {
    use {
        Action::*,
        GamepadAxis as Axis, GamepadButton as Pad,
        KeyCode::*,
        PadInput::{Button, Minus, Plus},
    };
    &[
        row(Throttle, "Accelerate", &[KeyW, ArrowUp], Some(Button(Pad::RightTrigger2))),
        row(Brake, "Brake, reverse", &[KeyS, ArrowDown], Some(Button(Pad::LeftTrigger2))),
        row(Left, "Steer left", &[KeyA, ArrowLeft], Some(Minus(Axis::LeftStickX))),
        row(Right, "Steer right", &[KeyD, ArrowRight], Some(Plus(Axis::LeftStickX))),
        row(Handbrake, "Handbrake", &[Space], Some(Button(Pad::South))),
        row(Lights, "Lights", &[KeyL], Some(Button(Pad::North))),
        row(MainBeam, "Main beam", &[KeyB], Some(Button(Pad::DPadUp))),
        row(Engine, "Engine", &[KeyK], Some(Button(Pad::East))),
        row(Dip, "Dip the mirror", &[KeyF], Some(Button(Pad::West))),
        row(Horn, "Horn", &[KeyH], Some(Button(Pad::LeftThumb))),
        row(Recover, "Back to the road", &[KeyT], Some(Button(Pad::DPadDown))),
        row(GlanceLeft, "Glance left", &[KeyQ], Some(Button(Pad::LeftTrigger))),
        row(GlanceCentre, "Glance up", &[KeyC], Some(Plus(Axis::RightStickY))),
        row(GlanceRight, "Glance right", &[KeyE], Some(Button(Pad::RightTrigger))),
        row(LookLeft, "Look left", &[KeyZ], Some(Minus(Axis::RightStickX))),
        row(LookRight, "Look right", &[KeyX], Some(Plus(Axis::RightStickX))),
        row(Retry, "Retry", &[KeyR], Some(Button(Pad::Select))),
        row(Action::Pause, "Pause", &[Escape, KeyP], Some(Button(Pad::Start))),
        row(Camera, "Replay camera", &[KeyV], Some(Button(Pad::RightThumb))),
        row(Lab, "Mirror lab", &[F2], None),
        row(FreeCamera, "Modder's camera", &[F3], None),
    ]
};

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        DEFAULTS.iter().map(|row| row.action)
    }

    pub fn label(self) -> &'static str {
        DEFAULTS[self as usize].label
    }

    /// The action's name in settings and level files.
    fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// A gamepad button, or one direction of an axis.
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

/// A key or a gamepad input. It displays as the short name that the player sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Key(KeyCode),
    Pad(PadInput),
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match *self {
            Self::Key(key) => key_label(key),
            Self::Pad(PadInput::Button(button)) => button_label(button),
            Self::Pad(PadInput::Plus(axis)) => stick_label(axis, "→", "↑"),
            Self::Pad(PadInput::Minus(axis)) => stick_label(axis, "←", "↓"),
        })
    }
}

fn key_label(key: KeyCode) -> String {
    let abbreviations = [
        ("Key", ""),
        ("Digit", ""),
        ("ArrowUp", "↑"),
        ("ArrowDown", "↓"),
        ("ArrowLeft", "←"),
        ("ArrowRight", "→"),
        ("Escape", "Esc"),
    ];
    abbreviations.iter().fold(format!("{key:?}"), |name, (long, short)| name.replace(long, short))
}

fn button_label(button: GamepadButton) -> String {
    use GamepadButton::*;
    let label = match button {
        South => "A",
        East => "B",
        West => "X",
        North => "Y",
        LeftTrigger => "LB",
        RightTrigger => "RB",
        LeftTrigger2 => "LT",
        RightTrigger2 => "RT",
        LeftThumb => "L3",
        RightThumb => "R3",
        DPadUp => "D-pad ↑",
        DPadDown => "D-pad ↓",
        DPadLeft => "D-pad ←",
        DPadRight => "D-pad →",
        other => return format!("{other:?}"),
    };
    label.into()
}

fn stick_label(axis: GamepadAxis, horizontal: &str, vertical: &str) -> String {
    match axis {
        GamepadAxis::LeftStickX => format!("L-stick {horizontal}"),
        GamepadAxis::LeftStickY => format!("L-stick {vertical}"),
        GamepadAxis::RightStickX => format!("R-stick {horizontal}"),
        GamepadAxis::RightStickY => format!("R-stick {vertical}"),
        other => format!("{other:?} {horizontal}"),
    }
}

/// The player's bindings. Only changes from the defaults are stored, so that an action added in a
/// later release gets its default.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// The fraction of a stick's travel that is ignored.
    pub stick_dead_zone: f32,
    /// The fraction of a trigger's travel that is ignored.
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
        self.keys.get(&action).map_or(DEFAULTS[action as usize].keys, Vec::as_slice)
    }

    pub fn pad(&self, action: Action) -> Option<PadInput> {
        self.pad.get(&action).copied().or(DEFAULTS[action as usize].pad)
    }

    /// All of the action's bindings, keys first.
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
            Binding::Pad(input) => {
                self.pad.insert(action, input);
            }
        }
    }

    /// Finds another action that shares a binding with this one, and returns it with that binding.
    pub fn conflict(&self, action: Action) -> Option<(Action, Binding)> {
        let shared = |other: Action| {
            self.of(other)
                .find(|binding| self.of(action).any(|own| own == *binding))
                .map(|binding| (other, binding))
        };
        Action::all().filter(|other| *other != action).find_map(shared)
    }

    /// The name of what to press for an action, preferring `device` if the action is bound on it.
    pub fn name(&self, action: Action, device: Device) -> String {
        let on_pad = self.pad(action).filter(|_| device == Device::Gamepad).map(Binding::Pad);
        on_pad.or(self.of(action).next()).map_or("unbound".into(), |binding| binding.to_string())
    }

    /// Replaces each `{action}` in a line with the name of what to press, in square brackets.
    pub fn expand_placeholders(&self, line: &str, device: Device) -> String {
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
    fn every_action_that_a_level_may_name_is_replaced_by_its_key() {
        for name in crate::level::spec::ACTIONS {
            assert!(
                Bindings::default()
                    .expand_placeholders(&format!("{{{name}}}"), Device::Keyboard)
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
        assert_eq!(
            bindings.expand_placeholders("{main_beam} or {dip} {x}", Device::Keyboard),
            "[L] or [F] {x}"
        );
        assert_eq!(bindings.expand_placeholders("{dip}", Device::Gamepad), "[X]");
        assert_eq!(
            bindings.conflict(Action::Lights),
            Some((Action::MainBeam, Binding::Key(KeyCode::KeyL)))
        );
    }
}
