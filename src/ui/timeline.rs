//! The replay viewer's controls: handles its input, and shows a timeline with a mark for each
//! event, the playback status and key hints.

use bevy::prelude::*;

use super::{
    pointer::Pointer,
    style::{ACCENT, ALERT, BACKGROUND, Fonts, MUTED, TEXT, format_time, text},
};
use crate::{
    game::{Game, GameCommand, GameMode, ReplayCamera, ReplayPlayer},
    input::{Action, Bindings, Device, Labels, Nav, PlayerInput},
    sim::{Event, EventKind},
    units::Tick,
};

/// The ticks that left and right skip during playback. While it is paused, they step by one tick.
const SKIP_TICKS: i32 = 5 * Tick::PER_SECOND as i32;
/// The most event marks on the timeline. With more events than this, some get no mark.
const MAX_MARKS: usize = 400;
/// Seconds for which the status line names an event after it has happened.
const EVENT_LABEL_SECONDS: f32 = 1.5;

/// Identifies each of the timeline's UI nodes.
#[derive(Component)]
pub enum TimelineNode {
    /// The root, which is hidden unless a replay is being watched.
    Panel,
    Status,
    KeyHints,
    /// The part of the bar that has been played.
    Played,
    /// The clickable area over the bar. Its children are the marks for these events.
    Track(Vec<Event>),
}

pub fn spawn_timeline(mut commands: Commands, fonts: Res<Fonts>) {
    let panel = Node {
        display: Display::None,
        position_type: PositionType::Absolute,
        bottom: px(0),
        width: percent(100),
        flex_direction: FlexDirection::Column,
        padding: UiRect::axes(px(24), px(6)),
        ..default()
    };
    let bar = |width| Node {
        position_type: PositionType::Absolute,
        top: px(10),
        height: px(4),
        width,
        ..default()
    };
    let track = (
        TimelineNode::Track(Vec::new()),
        Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        },
    );
    let bar_row = (
        Node { height: px(24), ..default() },
        children![
            (bar(percent(100)), BackgroundColor(MUTED.with_alpha(0.25))),
            (TimelineNode::Played, bar(px(0)), BackgroundColor(ACCENT)),
            track
        ],
    );
    let label_row = (
        Node {
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Center,
            ..default()
        },
        children![
            (TimelineNode::Status, text("", &fonts.plain, 17.0, ACCENT)),
            (TimelineNode::KeyHints, text("", &fonts.plain, 15.0, MUTED))
        ],
    );
    commands.spawn((
        TimelineNode::Panel,
        panel,
        BackgroundColor(BACKGROUND),
        children![bar_row, label_row],
    ));
}

/// Pauses, seeks, changes the speed and switches the camera while a replay is being watched.
pub fn handle_replay_input(
    mut game: ResMut<Game>,
    input: Res<PlayerInput>,
    pointer: Res<Pointer>,
    nodes: Query<(&TimelineNode, &ComputedNode, &UiGlobalTransform)>,
    mut game_commands: MessageWriter<GameCommand>,
) {
    let Game { mode: GameMode::Watch(replay_player), screens, .. } = &mut *game else { return };
    if !screens.is_empty() {
        return;
    }
    // W A S D and the stick normally act as the arrow keys, but the free camera flies with them.
    let flying = replay_player.camera == ReplayCamera::Free;
    for nav in &input.navs {
        let ticks = if replay_player.playing { SKIP_TICKS } else { 1 };
        match nav {
            Nav::Back => {
                game_commands.write(GameCommand::Back);
            }
            Nav::Accept if !(flying && input.tapped(Action::Handbrake)) => replay_player.toggle(),
            _ if flying && !input.by_arrow => {}
            Nav::Left => replay_player.skip(-ticks),
            Nav::Right => replay_player.skip(ticks),
            Nav::Up => replay_player.change_speed(1),
            Nav::Down => replay_player.change_speed(-1),
            Nav::Accept => {}
        }
    }
    let hovered_track = nodes.iter().find(|(role, node, transform)| {
        matches!(role, TimelineNode::Track(_)) && pointer.is_over(node, transform)
    });
    if pointer.clicked && hovered_track.is_none() {
        replay_player.toggle();
    }
    if pointer.right_clicked && !flying {
        game_commands.write(GameCommand::Back);
    }
    if input.tapped(Action::Camera) {
        replay_player.camera = match replay_player.camera {
            ReplayCamera::Driver => ReplayCamera::Chase,
            ReplayCamera::Chase => ReplayCamera::Free,
            ReplayCamera::Free => ReplayCamera::Driver,
        };
    }
    if let Some((_, node, transform)) = hovered_track.filter(|_| pointer.held)
        && let Some(fraction) = pointer.fraction_across(node, transform)
    {
        replay_player.seek(Tick((fraction * replay_player.end().0 as f32) as u32));
    }
}

fn mark_color(kind: EventKind) -> Color {
    match kind {
        EventKind::Struck | EventKind::Hit | EventKind::MirrorBroken => ALERT,
        EventKind::Spotted | EventKind::Signal => ACCENT,
        EventKind::Checkpoint | EventKind::Foiled | EventKind::Lost => Color::srgb(0.45, 0.85, 0.6),
        _ => TEXT,
    }
}

/// Shows the timeline while a replay is being watched with no menu open, and keeps it up to date.
pub fn update_timeline(
    mut commands: Commands,
    game: Res<Game>,
    bindings: Res<Bindings>,
    labels: Res<Labels>,
    mut nodes: Query<(Entity, &mut TimelineNode, &mut Node, Option<&mut Text>)>,
) {
    let replay_player = match &game.mode {
        GameMode::Watch(replay_player) if game.screen().is_none() => Some(replay_player),
        _ => None,
    };
    for (entity, mut role, mut node, text) in &mut nodes {
        if matches!(*role, TimelineNode::Panel) {
            node.reborrow()
                .map_unchanged(|node| &mut node.display)
                .set_if_neq(if replay_player.is_some() { Display::Flex } else { Display::None });
        }
        let Some(replay_player) = replay_player else { continue };
        match &mut *role {
            TimelineNode::Panel => {}
            TimelineNode::Played => {
                node.width = position_on_bar(replay_player, replay_player.now())
            }
            TimelineNode::Track(marked) => {
                if *marked != replay_player.events {
                    marked.clone_from(&replay_player.events);
                    commands
                        .entity(entity)
                        .despawn_children()
                        .with_children(|track| spawn_marks(track, replay_player));
                }
            }
            TimelineNode::Status => set_text(text, status_text(replay_player)),
            TimelineNode::KeyHints => set_text(text, key_hints(replay_player, &bindings, &labels)),
        }
    }
}

fn set_text(text: Option<Mut<Text>>, content: String) {
    if let Some(text) = text {
        text.map_unchanged(|text| &mut text.0).set_if_neq(content);
    }
}

fn position_on_bar(replay_player: &ReplayPlayer, tick: Tick) -> Val {
    percent(tick.0 as f32 / replay_player.end().0.max(1) as f32 * 100.0)
}

fn spawn_marks(track: &mut ChildSpawnerCommands, replay_player: &ReplayPlayer) {
    let events = &replay_player.events;
    for event in events.iter().step_by(events.len() / MAX_MARKS + 1) {
        let node = Node {
            position_type: PositionType::Absolute,
            left: position_on_bar(replay_player, event.tick),
            top: px(5),
            width: px(2),
            height: px(14),
            ..default()
        };
        track.spawn((node, BackgroundColor(mark_color(event.kind()))));
    }
}

/// The time, the playback speed, and the name of any event that has just happened.
fn status_text(replay_player: &ReplayPlayer) -> String {
    let now = replay_player.now();
    let recent = replay_player
        .events
        .iter()
        .rfind(|event| event.tick <= now)
        .filter(|event| now.seconds_since(event.tick) < EVENT_LABEL_SECONDS);
    let state = if replay_player.playing {
        format!("{}×", replay_player.speed())
    } else {
        format!("paused at tick {}", now.0)
    };
    format!(
        "{} / {}    {state}    {}",
        format_time(now.seconds()),
        format_time(replay_player.end().seconds()),
        recent.map(|event| event.kind().name().replace('_', " ")).unwrap_or_default()
    )
}

fn key_hints(replay_player: &ReplayPlayer, bindings: &Bindings, labels: &Labels) -> String {
    let toggle = if replay_player.playing { "pause" } else { "play" };
    let [accept, back] = match labels.device {
        Device::Keyboard => ["Enter", "Esc"].map(String::from),
        Device::Gamepad => [GamepadButton::South, GamepadButton::East].map(|it| labels.button(it)),
        Device::Touch => return format!("Tap to {toggle}. Drag along the bar to seek."),
    };
    let moving = match replay_player.camera {
        ReplayCamera::Free => {
            "{throttle} {left} {brake} {right} fly    {look_left} {look_right} turn"
        }
        _ if replay_player.playing => "[←→] skip    [↑↓] speed",
        _ => "[←→] step    [↑↓] speed",
    };
    labels.expand_placeholders(
        &format!("[{accept}] {toggle}    {moving}    {{camera}} camera    [{back}] back"),
        bindings,
    )
}
