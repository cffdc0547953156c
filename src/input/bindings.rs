//! The game's actions, and the keys and gamepad inputs that are bound to them. [`Bindings`] is
//! saved as part of the settings.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Travel;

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
    pub(super) fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// A gamepad button, one direction of a stick, or a calibrated wheel or pedal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PadInput {
    Button(GamepadButton),
    Plus(GamepadAxis),
    Minus(GamepadAxis),
    Travel(Travel),
}

impl PadInput {
    /// The input that moves through `travel`. A stick's whole travel is the same on every gamepad,
    /// so that is not tied to one device.
    pub fn from_travel(travel: Travel) -> Self {
        const WHOLE_TRAVEL: f32 = 0.9;
        match travel.full {
            _ if travel.is_pedal() => Self::Travel(travel),
            full if full > WHOLE_TRAVEL => Self::Plus(travel.axis),
            full if full < -WHOLE_TRAVEL => Self::Minus(travel.axis),
            _ => Self::Travel(travel),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
    Touch,
}

/// A key or a gamepad input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Key(KeyCode),
    Pad(PadInput),
}

impl Binding {
    /// Whether one press or movement can set off both.
    fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Pad(PadInput::Travel(a)), Self::Pad(PadInput::Travel(b))) => a.overlaps(b),
            _ => self == other,
        }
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
                .find(|binding| self.of(action).any(|own| own.overlaps(*binding)))
                .map(|binding| (other, binding))
        };
        Action::all().filter(|other| *other != action).find_map(shared)
    }

    /// The calibrated wheels and pedals.
    pub(super) fn travels(&self) -> impl Iterator<Item = Travel> {
        self.pad.values().filter_map(|input| match input {
            PadInput::Travel(travel) => Some(*travel),
            _ => None,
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
    fn a_second_key_outlives_a_rebinding_until_it_is_wanted_elsewhere() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Brake, Binding::Key(KeyCode::KeyJ));
        assert_eq!(bindings.keys(Action::Brake), [KeyCode::KeyJ, KeyCode::ArrowDown]);
        bindings.bind(Action::Dip, Binding::Key(KeyCode::ArrowDown));
        assert_eq!(bindings.keys(Action::Brake), [KeyCode::KeyJ]);
        assert_eq!(bindings.conflict(Action::Dip), None);
    }

    #[test]
    fn a_key_that_is_bound_twice_is_a_conflict() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::MainBeam, Binding::Key(KeyCode::KeyL));
        assert_eq!(
            bindings.conflict(Action::Lights),
            Some((Action::MainBeam, Binding::Key(KeyCode::KeyL)))
        );
    }
}
