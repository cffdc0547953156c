//! The systems that fill [`PlayerInput`] from leafwing's action state and Bevy's raw input events.

use bevy::{
    input::{
        ButtonState,
        gamepad::{GamepadButtonStateChangedEvent, GamepadConnectionEvent},
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use leafwing_input_manager::prelude::*;

use super::{
    Action, Binding, Bindings, Device, Labels, Nav, PadInput, PadStyle, PlayerInput,
    axes::{Axes, apply_dead_zone},
    nav::is_arrow,
    player_input::HeldState,
};

/// A stick or a pedal counts as pressed once it is past this fraction of its travel.
const AXIS_PRESS_THRESHOLD: f32 = 0.7;
/// It counts as released once it is back within this fraction of its travel.
const AXIS_RELEASE_THRESHOLD: f32 = 0.4;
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
#[derive(Actionlike, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
pub enum BoundInput {
    Key(Action),
    Button(Action),
}

/// The keys and buttons. Axes are left to [`Axes`].
pub fn build_input_map(bindings: &Bindings) -> InputMap<BoundInput> {
    let mut map = InputMap::default();
    for action in Action::all() {
        for key in bindings.keys(action) {
            map.insert(BoundInput::Key(action), *key);
        }
        if let Some(PadInput::Button(button)) = bindings.pad(action) {
            map.insert(BoundInput::Button(action), button);
        }
    }
    map
}

pub fn rebuild_input_map(bindings: Res<Bindings>, mut map: Single<&mut InputMap<BoundInput>>) {
    **map = build_input_map(&bindings);
}

pub(super) fn update_player_input(
    mut player_input: ResMut<PlayerInput>,
    bindings: Res<Bindings>,
    actions: Single<(&ActionState<BoundInput>, &mut InputMap<BoundInput>)>,
    axes: Res<Axes>,
    gamepads: Query<Entity, With<Gamepad>>,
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
    // If there are several gamepads, the buttons of the one that was pressed last drive the car.
    for press in buttons.read().filter(|button| button.state == ButtonState::Pressed) {
        presses.push(Binding::Pad(PadInput::Button(press.button)));
        map.set_gamepad(press.entity);
    }
    if map.gamepad().is_some_and(|chosen| !gamepads.contains(chosen)) {
        map.clear_gamepad();
    }
    let pressed_axes = pressed_axes(&axes, &bindings, &player_input.pressed_axes);
    for input in &pressed_axes {
        if !player_input.pressed_axes.contains(input) {
            presses.push(Binding::Pad(*input));
        }
    }
    let analogue = |action: Action| match bindings.pad(action) {
        _ if gamepads.is_empty() => 0.0,
        Some(PadInput::Button(_)) => apply_dead_zone(
            state.button_value(&BoundInput::Button(action)),
            bindings.trigger_dead_zone,
        ),
        Some(input) => axes.value(input, &bindings),
        None => 0.0,
    };
    let held = |action: Action| HeldState {
        key: state.pressed(&BoundInput::Key(action)),
        analogue: analogue(action),
    };
    let bound_to = |press: Binding| {
        let bindings = &*bindings;
        Action::all().filter(move |action| bindings.of(*action).any(|bound| bound == press))
    };
    *player_input = PlayerInput {
        held: Action::all().map(|action| (action, held(action))).collect(),
        taps: presses.iter().copied().flat_map(bound_to).collect(),
        navs: Vec::new(),
        by_arrow: false,
        gamepad_lost: connections.read().any(GamepadConnectionEvent::disconnected),
        presses,
        axis_moves: axes.moves.clone(),
        gamepad: map.gamepad().or_else(|| gamepads.iter().next()),
        pressed_axes,
    };
}

/// The stick directions and pedals that count as pressed, given those of the previous frame.
fn pressed_axes(axes: &Axes, bindings: &Bindings, previous: &[PadInput]) -> Vec<PadInput> {
    let sticks =
        STICK_AXES.into_iter().flat_map(|axis| [PadInput::Plus(axis), PadInput::Minus(axis)]);
    let mut inputs: Vec<_> = sticks.collect();
    for bound in Action::all().filter_map(|action| bindings.pad(action)) {
        if !inputs.contains(&bound) {
            inputs.push(bound);
        }
    }
    inputs.retain(|input| {
        let threshold =
            if previous.contains(input) { AXIS_RELEASE_THRESHOLD } else { AXIS_PRESS_THRESHOLD };
        axes.travel(*input, bindings) > threshold
    });
    inputs
}

/// Follows which device is in use, and learns the keyboard's layout from what its keys type.
pub fn update_labels(
    mut labels: ResMut<Labels>,
    player_input: Res<PlayerInput>,
    gamepads: Query<(&Gamepad, &Name)>,
    held_keys: Res<ButtonInput<KeyCode>>,
    clicks: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    mut keys: MessageReader<KeyboardInput>,
) {
    use KeyCode::{AltLeft, AltRight, ShiftLeft, ShiftRight};
    labels.device = match player_input.presses.last() {
        Some(Binding::Key(_)) => Device::Keyboard,
        Some(Binding::Pad(_)) => Device::Gamepad,
        None if touches.any_just_pressed() => Device::Touch,
        None if clicks.get_just_pressed().len() > 0 => Device::Keyboard,
        None => labels.device,
    };
    if let Some((gamepad, name)) = player_input.gamepad.and_then(|it| gamepads.get(it).ok()) {
        labels.pad_style = PadStyle::of(name, gamepad.vendor_id());
    }
    let modifiers = [AltLeft, AltRight, ShiftLeft, ShiftRight];
    let is_modified = held_keys.any_pressed(modifiers) || held_keys.any_just_released(modifiers);
    for key in keys.read().filter(|key| !is_modified && key.state.is_pressed()) {
        if let Key::Character(text) = &key.logical_key
            && let Ok(typed) = text.parse()
        {
            labels.layout.learn(key.key_code, typed);
        }
    }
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
        Binding::Pad(stick) => player_input.pressed_axes.contains(&stick),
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
