//! The resource that holds this frame's input, in terms of game actions and menu navigation.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Action, AxisMove, Binding, Nav, PadInput};

/// How an action is being held.
pub(super) struct HeldState {
    /// Whether one of its keys is down.
    pub key: bool,
    /// How far its gamepad input is pushed, from 0 to 1.
    pub analogue: f32,
}

/// The player's input in this frame.
#[derive(Resource, Default)]
pub struct PlayerInput {
    pub(super) held: BTreeMap<Action, HeldState>,
    /// The actions pressed since the last frame, in order. They come from the raw events, because
    /// leafwing misses a tap that is over within one frame.
    pub taps: Vec<Action>,
    /// The keys and gamepad inputs pressed since the last frame, whether bound or not.
    pub presses: Vec<Binding>,
    /// This frame's menu navigation, including repeats of a held direction.
    pub navs: Vec<Nav>,
    /// Whether `navs` came from an arrow key or the D-pad, rather than from W A S D or the stick.
    pub by_arrow: bool,
    /// This frame's reports from sticks, wheels and pedals, in order.
    pub axis_moves: Vec<AxisMove>,
    /// The gamepad that is in use: the one that was pressed last, or else any.
    pub gamepad: Option<Entity>,
    /// Whether a gamepad was disconnected in this frame.
    pub gamepad_lost: bool,
    /// The stick directions and pedals that count as pressed.
    pub(super) pressed_axes: Vec<PadInput>,
}

impl PlayerInput {
    /// Whether one of the action's keys is down.
    pub fn key(&self, action: Action) -> bool {
        self.held.get(&action).is_some_and(|held| held.key)
    }

    /// How far the action's gamepad input is pushed beyond its dead zone, from 0 to 1.
    pub fn analogue(&self, action: Action) -> f32 {
        self.held.get(&action).map_or(0.0, |held| held.analogue)
    }

    /// How strongly the action is held on either device, from 0 to 1.
    pub fn value(&self, action: Action) -> f32 {
        self.analogue(action).max(self.key(action).into())
    }

    /// Whether the action was pressed in this frame.
    pub fn tapped(&self, action: Action) -> bool {
        self.taps.contains(&action)
    }

    /// Holds an action down for this frame, as a stick or a trigger would. Touch controls use it.
    pub fn hold(&mut self, action: Action, value: f32) {
        if let Some(held) = self.held.get_mut(&action) {
            held.analogue = held.analogue.max(value);
        }
    }

    /// Discards this frame's presses once a menu has used them, so that nothing else acts on them.
    pub fn consume_presses(&mut self) {
        self.taps.clear();
        self.navs.clear();
    }
}
