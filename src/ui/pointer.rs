//! The mouse, or a finger, as menus and the replay timeline see it.

use std::mem;

use bevy::{
    input::{mouse::MouseWheel, touch::TouchPhase},
    prelude::*,
};

use super::{scroll::Scroll, style::TOUCH_METRICS, touch_controls::TouchAreas};
use crate::input::{Device, Labels};

/// A finger that moves further than this, in UI pixels, is dragging rather than tapping.
const TAP_SLOP: f32 = 14.0;

/// What the pointer did in this frame.
#[derive(Resource, Default)]
pub struct Pointer {
    /// In physical pixels.
    position: Option<Vec2>,
    /// Whether a mouse moved.
    pub moved: bool,
    /// Whether there was a left click or a tap.
    pub clicked: bool,
    pub right_clicked: bool,
    /// Whether the left button or a finger is down, or was at any time in this frame.
    pub held: bool,
    /// The rows that the wheel or a finger has scrolled down.
    pub scrolled_rows: i32,
    finger: Option<Finger>,
    wheel: Scroll,
}

/// The one touch that acts as the pointer. Its positions are in UI pixels.
struct Finger {
    id: u64,
    start: Vec2,
    is_dragging: bool,
    scrolled_rows: i32,
}

impl Pointer {
    pub fn is_over(&self, node: &ComputedNode, transform: &UiGlobalTransform) -> bool {
        self.position.is_some_and(|position| node.contains_point(*transform, position))
    }

    /// How far across a node the pointer is, from 0 at its left to 1 at its right.
    pub fn fraction_across(
        &self,
        node: &ComputedNode,
        transform: &UiGlobalTransform,
    ) -> Option<f32> {
        Some(node.normalize_point(*transform, self.position?)?.x + 0.5)
    }

    /// `at` is the touch's position in UI pixels.
    fn follow_finger(&mut self, phase: TouchPhase, at: Vec2) {
        let Some(finger) = &mut self.finger else { return };
        finger.is_dragging |= at.distance(finger.start) > TAP_SLOP;
        let rows = ((finger.start.y - at.y) / TOUCH_METRICS.row_height) as i32;
        self.scrolled_rows += rows - finger.scrolled_rows;
        finger.scrolled_rows = rows;
        self.held = true;
        self.clicked |= phase == TouchPhase::Ended && !finger.is_dragging;
        if matches!(phase, TouchPhase::Ended | TouchPhase::Canceled) {
            self.finger = None;
        }
    }
}

pub fn update_pointer(
    mut pointer: ResMut<Pointer>,
    window: Option<Single<&Window>>,
    ui_scale: Res<UiScale>,
    time: Res<Time<Real>>,
    buttons: Res<ButtonInput<MouseButton>>,
    touch_areas: TouchAreas,
    labels: Res<Labels>,
    mut previous_device: Local<Device>,
    mut moves: MessageReader<CursorMoved>,
    mut wheel: MessageReader<MouseWheel>,
    mut touches: MessageReader<TouchInput>,
) {
    let scale_factor = window.map_or(1.0, |window| window.scale_factor());
    let moved_to = moves.read().last().map(|moved| moved.position * scale_factor);
    pointer.position = moved_to.or(pointer.position);
    pointer.moved = moved_to.is_some();
    pointer.clicked = buttons.just_pressed(MouseButton::Left);
    pointer.right_clicked = buttons.just_pressed(MouseButton::Right);
    pointer.held =
        pointer.clicked || buttons.pressed(MouseButton::Left) || pointer.finger.is_some();
    let turns = wheel.read().map(|turn| (turn.unit, turn.y));
    pointer.scrolled_rows = pointer.wheel.update(turns, time.delta_secs());
    // The first touch lays the menus out afresh, so it would lift from another row than it landed on.
    let is_laid_out_for_touch = mem::replace(&mut *previous_device, labels.device) == Device::Touch;
    for touch in touches.read().filter(|_| is_laid_out_for_touch) {
        let physical = touch.position * scale_factor;
        let at = touch.position / ui_scale.0;
        // A thumb that is still on the steering when a menu opens must not choose a row as it lifts.
        if touch.phase == TouchPhase::Started && touch_areas.at(physical).is_none() {
            pointer.finger =
                Some(Finger { id: touch.id, start: at, is_dragging: false, scrolled_rows: 0 });
        }
        if pointer.finger.as_ref().is_some_and(|finger| finger.id == touch.id) {
            pointer.position = Some(physical);
            pointer.follow_finger(touch.phase, at);
        }
    }
}
