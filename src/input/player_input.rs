//! What the player is asking for in this frame.

use std::collections::BTreeMap;

use bevy::{
    input::{
        ButtonState,
        gamepad::{GamepadButtonStateChangedEvent, GamepadConnectionEvent},
        keyboard::KeyboardInput,
    },
    prelude::*,
};
use leafwing_input_manager::prelude::*;

use super::{Action, Binding, Bindings, Device, Nav, PadInput};

/// An axis counts as pressed past the first share of its travel, and as released under the second.
const AXIS_PRESS: [f32; 2] = [0.7, 0.4];

/// One way in to an action. They are kept apart because a key is eased and a stick is not.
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

#[derive(Resource, Default)]
pub struct PlayerInput {
    /// For each action: whether a key holds it, and how far the gamepad does.
    held: BTreeMap<Action, (bool, f32)>,
    /// Presses since the last frame, in order. They come from the raw events, because leafwing
    /// misses a tap that is over within one frame.
    pub taps: Vec<Action>,
    pub presses: Vec<Binding>,
    pub navs: Vec<Nav>,
    /// Whether those come from an arrow key or the D-pad, and not from W A S D or the stick.
    pub by_arrow: bool,
    /// The one that was used last.
    pub device: Device,
    pub gamepad_lost: bool,
    /// The stick directions that count as pressed.
    pub(super) leaning: Vec<PadInput>,
}

impl PlayerInput {
    pub fn key(&self, action: Action) -> bool {
        self.held.get(&action).is_some_and(|held| held.0)
    }

    /// From 0 to 1, past the dead zone.
    pub fn analogue(&self, action: Action) -> f32 {
        self.held.get(&action).map_or(0.0, |held| held.1)
    }

    pub fn value(&self, action: Action) -> f32 {
        self.analogue(action).max(self.key(action).into())
    }

    pub fn tapped(&self, action: Action) -> bool {
        self.taps.contains(&action)
    }

    /// A menu has used this frame's presses, so nothing else should.
    pub fn spend(&mut self) {
        self.taps.clear();
        self.navs.clear();
    }
}

pub fn map(bindings: &Bindings) -> InputMap<BoundInput> {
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

pub fn rebind(bindings: Res<Bindings>, mut current: Single<&mut InputMap<BoundInput>>) {
    **current = map(&bindings);
}

pub fn read(
    mut player_input: ResMut<PlayerInput>,
    bindings: Res<Bindings>,
    actions: Single<(&ActionState<BoundInput>, &mut InputMap<BoundInput>)>,
    gamepads: Query<(Entity, &Gamepad)>,
    (mut keys, mut buttons, mut connections): (
        MessageReader<KeyboardInput>,
        MessageReader<GamepadButtonStateChangedEvent>,
        MessageReader<GamepadConnectionEvent>,
    ),
) {
    let (state, mut map) = actions.into_inner();
    let mut presses: Vec<_> = keys
        .read()
        .filter(|it| it.state == ButtonState::Pressed && !it.repeat)
        .map(|it| Binding::Key(it.key_code))
        .collect();
    // Of several gamepads, the one that was pressed last drives.
    for press in buttons.read().filter(|it| it.state == ButtonState::Pressed) {
        presses.push(Binding::Pad(PadInput::Button(press.button)));
        map.set_gamepad(press.entity);
    }
    if map.gamepad().is_some_and(|chosen| !gamepads.contains(chosen)) {
        map.clear_gamepad();
    }
    let mut leaning = Vec::new();
    for axis in [
        GamepadAxis::LeftStickX,
        GamepadAxis::LeftStickY,
        GamepadAxis::RightStickX,
        GamepadAxis::RightStickY,
    ] {
        for (input, sign) in [(PadInput::Plus(axis), 1.0), (PadInput::Minus(axis), -1.0)] {
            let was = player_input.leaning.contains(&input);
            if gamepads
                .iter()
                .any(|(_, pad)| pad.get(axis).unwrap_or(0.0) * sign > AXIS_PRESS[usize::from(was)])
            {
                leaning.push(input);
                presses.extend((!was).then_some(Binding::Pad(input)));
            }
        }
    }
    let past = |value: f32, dead_zone: f32| {
        if gamepads.is_empty() {
            0.0
        } else {
            ((value - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
        }
    };
    let held = |action: Action| {
        let button =
            past(state.button_value(&BoundInput::Button(action)), bindings.trigger_dead_zone);
        (
            action,
            (
                state.pressed(&BoundInput::Key(action)),
                button.max(past(state.value(&BoundInput::Axis(action)), bindings.stick_dead_zone)),
            ),
        )
    };
    let device = presses.last().map_or(player_input.device, |press| {
        if matches!(press, Binding::Key(_)) { Device::Keyboard } else { Device::Gamepad }
    });
    *player_input = PlayerInput {
        held: Action::all().map(held).collect(),
        taps: presses
            .iter()
            .flat_map(|press| {
                Action::all().filter(|action| bindings.of(*action).any(|it| it == *press))
            })
            .collect(),
        navs: Vec::new(),
        by_arrow: false,
        gamepad_lost: connections.read().any(GamepadConnectionEvent::disconnected),
        presses,
        device,
        leaning,
    };
}
