//! Places the on-screen controls for a phone held sideways, clear of the three mirrors: steering
//! under the left thumb, the pedals under the right, and the switches along the top.

use bevy::prelude::*;

use super::{
    style::{BUTTON_COLOR, Fonts, MUTED, TEXT, text},
    touch_controls::{SteeringKnob, TouchArea},
};
use crate::{
    game::{Game, GameMode},
    input::{Action, Device, Labels, touch_label},
};

/// Sizes and gaps, in UI pixels.
const SWITCH: Vec2 = vec2(84.0, 50.0);
const PEDAL: Vec2 = vec2(124.0, 130.0);
const STEERING: Vec2 = vec2(270.0, 84.0);
const GAP: f32 = 8.0;
const MARGIN: f32 = 18.0;

/// The root of the controls, which says what they are for.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum TouchLayout {
    Driving,
    Watching,
}

/// Shows the controls that suit what is on the screen, if the player last used a finger.
pub fn update_touch_layout(
    mut commands: Commands,
    game: Res<Game>,
    labels: Res<Labels>,
    fonts: Res<Fonts>,
    shown: Option<Single<(Entity, &TouchLayout)>>,
) {
    let wanted = match game.mode {
        _ if labels.device != Device::Touch || game.screen().is_some() => None,
        GameMode::Drive(_) => Some(TouchLayout::Driving),
        GameMode::Watch(_) => Some(TouchLayout::Watching),
        GameMode::Attract(_) => None,
    };
    if wanted == shown.as_ref().map(|shown| *shown.1) {
        return;
    }
    if let Some(shown) = shown {
        commands.entity(shown.0).despawn();
    }
    let Some(layout) = wanted else { return };
    let whole_window = Node { width: percent(100), height: percent(100), ..absolute() };
    commands.spawn((layout, whole_window)).with_children(|root| match layout {
        TouchLayout::Driving => spawn_driving(root, &fonts),
        TouchLayout::Watching => {
            let corner = Node { left: px(MARGIN), top: px(GAP), ..absolute() };
            spawn_buttons(
                root,
                &fonts,
                corner,
                SWITCH,
                &[TouchArea::Back, TouchArea::Button(Action::Camera)],
            );
        }
    });
}

fn absolute() -> Node {
    Node { position_type: PositionType::Absolute, ..default() }
}

fn spawn_driving(root: &mut ChildSpawnerCommands, fonts: &Fonts) {
    use Action::*;
    root.spawn((
        TouchArea::Drag { left: LookLeft, right: LookRight },
        Node { width: percent(100), height: percent(100), ..absolute() },
    ));
    root.spawn((
        TouchArea::Drag { left: Left, right: Right },
        Node { width: percent(45), height: percent(65), bottom: px(0), ..absolute() },
        children![steering_track(fonts)],
    ));
    let mut buttons = |place: Node, size: Vec2, actions: &[Action]| {
        let areas: Vec<_> = actions.iter().copied().map(TouchArea::Button).collect();
        spawn_buttons(root, fonts, place, size, &areas);
    };
    let top_left = Node { left: px(MARGIN), top: px(GAP), ..absolute() };
    buttons(top_left, SWITCH, &[Pause, Recover, Horn]);
    let top_right = Node { right: px(MARGIN), top: px(GAP), ..absolute() };
    buttons(top_right, SWITCH, &[MainBeam, Lights, Engine]);
    let from_bottom_right = |right: f32, bottom: f32| Node {
        right: px(MARGIN + right),
        bottom: px(MARGIN + bottom),
        ..absolute()
    };
    buttons(from_bottom_right(0.0, 0.0), PEDAL, &[Brake, Throttle]);
    let beside_pedals = 2.0 * (PEDAL.x + GAP);
    buttons(from_bottom_right(beside_pedals, 0.0), SWITCH, &[Dip, Handbrake]);
    let glance = vec2((2.0 * SWITCH.x - GAP) / 3.0, SWITCH.y);
    let glances = [GlanceLeft, GlanceCentre, GlanceRight];
    buttons(from_bottom_right(beside_pedals, SWITCH.y + GAP), glance, &glances);
}

/// An outlined box of this size, with its contents centred.
fn outlined(size: Vec2, place: Node) -> impl Bundle {
    let node = Node {
        width: px(size.x),
        height: px(size.y),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceEvenly,
        border: UiRect::all(px(1)),
        border_radius: BorderRadius::all(px(12)),
        ..place
    };
    (node, BorderColor::all(MUTED.with_alpha(0.3)), BackgroundColor(BUTTON_COLOR))
}

fn caption(content: &str, fonts: &Fonts) -> impl Bundle + use<> {
    let size = if content.chars().count() == 1 { 28.0 } else { 17.0 };
    text(content, &fonts.plain, size, TEXT.with_alpha(0.6))
}

fn spawn_buttons(
    root: &mut ChildSpawnerCommands,
    fonts: &Fonts,
    place: Node,
    size: Vec2,
    areas: &[TouchArea],
) {
    root.spawn(Node { column_gap: px(GAP), ..place }).with_children(|row| {
        for area in areas {
            let label = match area {
                TouchArea::Button(action) => touch_label(*action).unwrap_or_default(),
                _ => "BACK",
            };
            row.spawn((*area, outlined(size, default()), children![caption(label, fonts)]));
        }
    });
}

/// Shows where to steer, though a drag anywhere near it will do.
fn steering_track(fonts: &Fonts) -> impl Bundle + use<> {
    let arrow = |action| caption(touch_label(action).unwrap_or_default(), fonts);
    let knob = Node {
        width: px(52),
        height: px(52),
        margin: UiRect::horizontal(px(44)),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    (
        outlined(STEERING, Node { left: px(MARGIN), bottom: px(MARGIN), ..absolute() }),
        children![
            arrow(Action::Left),
            (SteeringKnob, knob, BackgroundColor(MUTED.with_alpha(0.3))),
            arrow(Action::Right)
        ],
    )
}
