//! The replay viewer's timeline and keys.

use bevy::{prelude::*, ui::RelativeCursorPosition};

use super::style::{DARK, Fonts, MIST, PAPER, TAIL, TUNGSTEN, clock, text};
use crate::{
    game::{Game, GameCommand, GameMode, ReplayCamera},
    input::{Action, Bindings, Device, Nav, PlayerInput},
    sim::{Event, EventKind},
    units::Tick,
};

/// Ticks that left and right skip while it plays. While it is paused they step one.
const SKIP: i32 = 5 * Tick::PER_SECOND as i32;
const MOST_MARKS: usize = 400;

#[derive(Component)]
pub enum Piece {
    Panel,
    Status,
    Keys,
    Played,
    /// The marks of these events.
    Track(Vec<Event>),
}

pub fn build(mut commands: Commands, fonts: Res<Fonts>) {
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
        Piece::Track(Vec::new()),
        Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        },
        RelativeCursorPosition::default(),
    );
    let line = (
        Node { height: px(24), ..default() },
        children![
            (bar(percent(100)), BackgroundColor(MIST.with_alpha(0.25))),
            (Piece::Played, bar(px(0)), BackgroundColor(TUNGSTEN)),
            track
        ],
    );
    let words = children![
        (Piece::Status, text("", &fonts.plain, 17.0, TUNGSTEN)),
        (Piece::Keys, text("", &fonts.plain, 15.0, MIST))
    ];
    commands.spawn((
        Piece::Panel,
        panel,
        BackgroundColor(DARK),
        children![
            line,
            (
                Node {
                    justify_content: JustifyContent::SpaceBetween,
                    align_items: AlignItems::Center,
                    ..default()
                },
                words
            )
        ],
    ));
}

pub fn steer(
    mut game: ResMut<Game>,
    input: Res<PlayerInput>,
    mouse: Res<ButtonInput<MouseButton>>,
    track: Query<&RelativeCursorPosition, With<Piece>>,
    mut orders: MessageWriter<GameCommand>,
) {
    let Game { mode: GameMode::Watch(replay_player), screens, .. } = &mut *game else { return };
    if !screens.is_empty() {
        return;
    }
    // The free camera flies on W A S D and the stick, which otherwise do as the arrows do.
    let flying = replay_player.camera == ReplayCamera::Free;
    for nav in &input.navs {
        let ticks = if replay_player.playing { SKIP } else { 1 };
        match nav {
            Nav::Back => drop(orders.write(GameCommand::Back)),
            Nav::Accept if !(flying && input.tapped(Action::Handbrake)) => replay_player.toggle(),
            _ if flying && !input.by_arrow => {}
            Nav::Left => replay_player.skip(-ticks),
            Nav::Right => replay_player.skip(ticks),
            Nav::Up => replay_player.change_speed(1),
            Nav::Down => replay_player.change_speed(-1),
            Nav::Accept => {}
        }
    }
    let on_track = track.iter().any(|cursor| cursor.cursor_over);
    if mouse.just_pressed(MouseButton::Left) && !on_track {
        replay_player.toggle();
    }
    if mouse.just_pressed(MouseButton::Right) && !flying {
        orders.write(GameCommand::Back);
    }
    if input.tapped(Action::Camera) {
        replay_player.camera = [ReplayCamera::Chase, ReplayCamera::Free, ReplayCamera::Driver]
            [replay_player.camera as usize];
    }
    let held = mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left);
    if let Some(at) =
        track.iter().find(|cursor| cursor.cursor_over && held).and_then(|cursor| cursor.normalized)
    {
        replay_player.seek(Tick(((at.x + 0.5) * replay_player.end().0 as f32) as u32));
    }
}

fn mark(kind: EventKind) -> Color {
    match kind {
        EventKind::Struck | EventKind::Hit | EventKind::MirrorBroken => TAIL,
        EventKind::Spotted | EventKind::Signal => TUNGSTEN,
        EventKind::Checkpoint | EventKind::Foiled | EventKind::Lost => Color::srgb(0.45, 0.85, 0.6),
        _ => PAPER,
    }
}

pub fn show(
    mut commands: Commands,
    (game, bindings, input): (Res<Game>, Res<Bindings>, Res<PlayerInput>),
    mut pieces: Query<(Entity, &mut Piece, &mut Node, Option<&mut Text>)>,
) {
    let replay_player = if let (GameMode::Watch(replay_player), None) = (&game.mode, game.screen())
    {
        Some(replay_player)
    } else {
        None
    };
    for (entity, mut piece, mut node, text) in &mut pieces {
        if matches!(*piece, Piece::Panel) {
            node.reborrow()
                .map_unchanged(|node| &mut node.display)
                .set_if_neq(if replay_player.is_some() { Display::Flex } else { Display::None });
        }
        let Some(replay_player) = replay_player else { continue };
        let along =
            |tick: Tick| percent(tick.0 as f32 / replay_player.end().0.max(1) as f32 * 100.0);
        let words = match &mut *piece {
            Piece::Panel => continue,
            Piece::Played => {
                node.width = along(replay_player.now());
                continue;
            }
            Piece::Track(marked) => {
                if *marked != replay_player.events {
                    marked.clone_from(&replay_player.events);
                    commands.entity(entity).despawn_children().with_children(|track| {
                        for event in replay_player
                            .events
                            .iter()
                            .step_by(replay_player.events.len() / MOST_MARKS + 1)
                        {
                            track.spawn((
                                Node {
                                    position_type: PositionType::Absolute,
                                    left: along(event.tick),
                                    top: px(5),
                                    width: px(2),
                                    height: px(14),
                                    ..default()
                                },
                                BackgroundColor(mark(event.kind())),
                            ));
                        }
                    });
                }
                continue;
            }
            Piece::Status => {
                let recent = replay_player
                    .events
                    .iter()
                    .rfind(|event| event.tick <= replay_player.now())
                    .filter(|event| replay_player.now().seconds_since(event.tick) < 1.5);
                let state = if replay_player.playing {
                    format!("{}×", replay_player.speed())
                } else {
                    format!("paused at tick {}", replay_player.now().0)
                };
                format!(
                    "{} / {}    {state}    {}",
                    clock(replay_player.now().seconds()),
                    clock(replay_player.end().seconds()),
                    recent.map(|event| event.kind().name().replace('_', " ")).unwrap_or_default()
                )
            }
            Piece::Keys => {
                let (pause, back) = if input.device == Device::Gamepad {
                    ("[A]", "[B]")
                } else {
                    ("[Enter]", "[Esc]")
                };
                let moving = match replay_player.camera {
                    ReplayCamera::Free => {
                        "{throttle} {left} {brake} {right} fly    {look_left} {look_right} turn"
                    }
                    _ if replay_player.playing => "[←→] skip    [↑↓] speed",
                    _ => "[←→] step    [↑↓] speed",
                };
                bindings.spell(
                    &format!(
                        "{pause} {}    {moving}    {{camera}} camera    {back} back",
                        if replay_player.playing { "pause" } else { "play" }
                    ),
                    input.device,
                )
            }
        };
        if let Some(text) = text {
            text.map_unchanged(|text| &mut text.0).set_if_neq(words);
        }
    }
}
