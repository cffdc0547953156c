//! Turns touches on the on-screen controls into actions. `touch_layout` places and draws them.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::style::{ACCENT, BUTTON_COLOR};
use crate::input::{Action, Nav, PlayerInput};

/// How far a finger drags for full lock, or a full turn of the head, in UI pixels.
const FULL_DRAG: f32 = 90.0;

/// A part of the screen that takes touches.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub enum TouchArea {
    /// Holds its action for as long as a finger is over it, so a thumb can slide between pedals.
    Button(Action),
    /// Works one action as a finger drags left from where it landed, and the other to the right.
    Drag { left: Action, right: Action },
    /// Leaves a replay.
    Back,
}

/// The dot that shows how far the steering is turned.
#[derive(Component)]
pub struct SteeringKnob;

#[derive(SystemParam)]
pub struct TouchAreas<'w, 's> {
    areas: Query<'w, 's, (&'static TouchArea, &'static ComputedNode, &'static UiGlobalTransform)>,
}

impl TouchAreas<'_, '_> {
    /// The smallest area that is shown at a position in physical pixels.
    pub fn at(&self, position: Vec2) -> Option<TouchArea> {
        let size = |node: &ComputedNode| node.size.element_product();
        self.areas
            .iter()
            .filter(|(_, node, transform)| node.contains_point(**transform, position))
            .min_by(|(_, a, _), (_, b, _)| size(a).total_cmp(&size(b)))
            .map(|(area, ..)| *area)
    }
}

pub fn read_touch_controls(
    mut input: ResMut<PlayerInput>,
    touches: Res<Touches>,
    areas: TouchAreas,
    window: Option<Single<&Window>>,
    ui_scale: Res<UiScale>,
) {
    let scale_factor = window.map_or(1.0, |window| window.scale_factor());
    let area_at = |position: Vec2| areas.at(position * scale_factor);
    for touch in touches.iter_just_pressed() {
        match area_at(touch.start_position()) {
            Some(TouchArea::Button(action)) => input.taps.push(action),
            Some(TouchArea::Back) => input.navs.push(Nav::Back),
            _ => {}
        }
    }
    for touch in touches.iter() {
        match (area_at(touch.start_position()), area_at(touch.position())) {
            (Some(TouchArea::Drag { left, right }), _) => {
                let drag = (touch.distance().x / ui_scale.0 / FULL_DRAG).clamp(-1.0, 1.0);
                input.hold(left, -drag);
                input.hold(right, drag);
            }
            // A thumb that strays off its button keeps holding it, until it reaches another.
            (_, Some(TouchArea::Button(action))) | (Some(TouchArea::Button(action)), _) => {
                input.hold(action, 1.0)
            }
            _ => {}
        }
    }
}

/// Lights the buttons that are held, and moves the steering's knob.
pub fn show_touches(
    input: Res<PlayerInput>,
    mut buttons: Query<(&TouchArea, &mut BackgroundColor)>,
    mut knobs: Query<&mut Node, With<SteeringKnob>>,
) {
    for (area, mut background) in &mut buttons {
        let color = match area {
            TouchArea::Drag { .. } => continue,
            TouchArea::Button(action) if input.value(*action) > 0.0 => ACCENT.with_alpha(0.15),
            _ => BUTTON_COLOR,
        };
        background.set_if_neq(BackgroundColor(color));
    }
    let steering = input.value(Action::Right) - input.value(Action::Left);
    for knob in &mut knobs {
        knob.map_unchanged(|knob| &mut knob.left).set_if_neq(px(steering * FULL_DRAG));
    }
}
