//! The systems that fill [`PlayerInput`] from leafwing's action state and Bevy's raw input events.

use bevy::{
    input::{
        ButtonState,
        gamepad::{GamepadButtonStateChangedEvent, GamepadConnectionEvent},
        keyboard::KeyboardInput,
    },
    prelude::*,
};
use leafwing_input_manager::prelude::*;

use super::{
    Action, Binding, Bindings, Device, Nav, PadInput, PlayerInput, nav::is_arrow,
    player_input::HeldState,
};

/// A stick counts as pressed once it is past this fraction of its travel.
const STICK_PRESS_THRESHOLD: f32 = 0.7;
/// A pressed stick counts as released once it is back within this fraction of its travel.
const STICK_RELEASE_THRESHOLD: f32 = 0.4;
const STICK_AXES: [GamepadAxis; 4] = [
    GamepadAxis::LeftStickX,
    GamepadAxis::LeftStickY,
    GamepadAxis::RightStickX,
    GamepadAxis::RightStickY,
];
/// Seconds before a held menu direction first repeats.
const REPEAT_DELAY: f32 = 0.45;
/// Seconds between later repeats.
const REPEAT_INTERVAL: f32 = 0.09;

/// The action type that leafwing sees: a game action, and the kind of input that triggers it.
/// The kinds are kept apart because steering by key is eased and steering by stick is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
pub enum BoundInput {
    Key(Action),
    Button(Action),
    Axis(Action),
}

impl Actionlike for BoundInput {
    fn input_control_kind(&self) -> InputControlKind {
        if matches!(self, Self::Axis(_)) {
            InputControlKind::Axis
        } else {
            InputControlKind::Button
        }
    }
}

pub fn build_input_map(bindings: &Bindings) -> InputMap<BoundInput> {
    let mut map = InputMap::default();
    for (action, binding) in
        Action::all().flat_map(|action| bindings.of(action).map(move |binding| (action, binding)))
    {
        match binding {
            Binding::Key(key) => map.insert(BoundInput::Key(action), key),
            Binding::Pad(PadInput::Button(button)) => {
                map.insert(BoundInput::Button(action), button)
            }
            Binding::Pad(PadInput::Plus(axis)) => {
                map.insert_axis(BoundInput::Axis(action), GamepadControlAxis::new(axis))
            }
            Binding::Pad(PadInput::Minus(axis)) => {
                map.insert_axis(BoundInput::Axis(action), GamepadControlAxis::new(axis).inverted())
            }
        };
    }
    map
}

pub fn rebuild_input_map(bindings: Res<Bindings>, mut map: Single<&mut InputMap<BoundInput>>) {
    **map = build_input_map(&bindings);
}

pub fn update_player_input(
    mut player_input: ResMut<PlayerInput>,
    bindings: Res<Bindings>,
    actions: Single<(&ActionState<BoundInput>, &mut InputMap<BoundInput>)>,
    gamepads: Query<&Gamepad>,
    mut keys: MessageReader<KeyboardInput>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut connections: MessageReader<GamepadConnectionEvent>,
) {
    let (state, mut map) = actions.into_inner();
    let mut presses: Vec<_> = keys
        .read()
        .filter(|key| key.state == ButtonState::Pressed && !key.repeat)
        .map(|key| Binding::Key(key.key_code))
        .collect();
    // If there are several gamepads, the one that was pressed last drives the car.
    for press in buttons.read().filter(|button| button.state == ButtonState::Pressed) {
        presses.push(Binding::Pad(PadInput::Button(press.button)));
        map.set_gamepad(press.entity);
    }
    if map.gamepad().is_some_and(|chosen| !gamepads.contains(chosen)) {
        map.clear_gamepad();
    }
    let pressed_sticks = pressed_sticks(&gamepads, &player_input.pressed_sticks);
    for stick in &pressed_sticks {
        if !player_input.pressed_sticks.contains(stick) {
            presses.push(Binding::Pad(*stick));
        }
    }
    let held = |action: Action| HeldState {
        key: state.pressed(&BoundInput::Key(action)),
        analogue: if gamepads.is_empty() { 0.0 } else { analogue_value(state, &bindings, action) },
    };
    let bound_to = |press: Binding| {
        let bindings = &*bindings;
        Action::all().filter(move |action| bindings.of(*action).any(|bound| bound == press))
    };
    let device = match presses.last() {
        Some(Binding::Key(_)) => Device::Keyboard,
        Some(Binding::Pad(_)) => Device::Gamepad,
        None => player_input.device,
    };
    *player_input = PlayerInput {
        held: Action::all().map(|action| (action, held(action))).collect(),
        taps: presses.iter().copied().flat_map(bound_to).collect(),
        navs: Vec::new(),
        by_arrow: false,
        gamepad_lost: connections.read().any(GamepadConnectionEvent::disconnected),
        presses,
        device,
        pressed_sticks,
    };
}

/// The stick directions that count as pressed on any gamepad, given those of the previous frame.
fn pressed_sticks(gamepads: &Query<&Gamepad>, previous: &[PadInput]) -> Vec<PadInput> {
    let mut pressed = Vec::new();
    for axis in STICK_AXES {
        for (input, sign) in [(PadInput::Plus(axis), 1.0), (PadInput::Minus(axis), -1.0)] {
            let threshold = if previous.contains(&input) {
                STICK_RELEASE_THRESHOLD
            } else {
                STICK_PRESS_THRESHOLD
            };
            if gamepads.iter().any(|pad| pad.get(axis).unwrap_or(0.0) * sign > threshold) {
                pressed.push(input);
            }
        }
    }
    pressed
}

/// How far the action's trigger or stick is pushed, from 0 to 1.
fn analogue_value(state: &ActionState<BoundInput>, bindings: &Bindings, action: Action) -> f32 {
    let button = state.button_value(&BoundInput::Button(action));
    let stick = state.value(&BoundInput::Axis(action));
    apply_dead_zone(button, bindings.trigger_dead_zone)
        .max(apply_dead_zone(stick, bindings.stick_dead_zone))
}

/// Rescales the positive travel beyond the dead zone to run from 0 to 1. Negative travel gives 0,
/// since the two directions of an axis are bound separately.
fn apply_dead_zone(value: f32, dead_zone: f32) -> f32 {
    // `symmetric` panics if it is given a negative size.
    AxisDeadZone::symmetric(dead_zone.max(0.0)).normalize(value.max(0.0))
}

/// A menu direction that is being held down.
pub struct KeyRepeat {
    press: Binding,
    /// Seconds until it next repeats.
    wait: f32,
}

/// Turns this frame's presses into menu navigation, and repeats a direction that is held.
pub fn update_menu_navigation(
    mut player_input: ResMut<PlayerInput>,
    time: Res<Time<Real>>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    mut repeat: Local<Option<KeyRepeat>>,
) {
    player_input.navs = player_input.presses.iter().copied().filter_map(Nav::from_press).collect();
    if let Some(&press) = player_input.presses.last() {
        *repeat = Nav::from_press(press)
            .filter(|nav| !matches!(nav, Nav::Accept | Nav::Back))
            .map(|_| KeyRepeat { press, wait: REPEAT_DELAY });
        player_input.by_arrow = player_input.presses.iter().copied().any(is_arrow);
        return;
    }
    let Some(KeyRepeat { press, wait }) = &mut *repeat else { return };
    let still_held = match *press {
        Binding::Key(key) => keys.pressed(key),
        Binding::Pad(PadInput::Button(button)) => gamepads.iter().any(|pad| pad.pressed(button)),
        Binding::Pad(stick) => player_input.pressed_sticks.contains(&stick),
    };
    if !still_held {
        *repeat = None;
        return;
    }
    player_input.by_arrow = is_arrow(*press);
    // A slow frame must not turn one press into two.
    *wait -= time.delta_secs().min(REPEAT_INTERVAL);
    if *wait <= 0.0 {
        *wait = REPEAT_INTERVAL;
        player_input.navs.extend(Nav::from_press(*press));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Controls;

    #[test]
    fn any_dead_zone_ignores_its_own_travel_and_still_allows_full_throttle_and_lock() {
        for percent in 0..=50 {
            let dead_zone = percent as f32 / 100.0;
            assert_eq!(apply_dead_zone(-1.0, dead_zone), 0.0);
            assert_eq!(apply_dead_zone(dead_zone, dead_zone), 0.0);
            let halfway = apply_dead_zone((dead_zone + 1.0) / 2.0, dead_zone);
            assert!((halfway - 0.5).abs() < 1e-6, "{halfway}");
            let controls = |value| Controls::default().with_throttle(value).with_steer(value);
            assert_eq!(controls(apply_dead_zone(1.0, dead_zone)), controls(1.0));
        }
    }
}
