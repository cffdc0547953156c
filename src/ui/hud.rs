//! The few words that appear over the road: hints, warnings, captions and notices.

use bevy::prelude::*;

use super::style::{DARK, Fonts, MIST, PAPER, TAIL, TUNGSTEN, shown, text};
use crate::{
    audio,
    game::{CameraController, Drive, Game, GameMode},
    input::{Bindings, PlayerInput},
    profile::Settings,
    sim::{EDGE_WARNING, EventKind, Ignition, Outcome, Snapshot},
    store::Persistent,
    units::{Heading, Tick, place},
    view::RenderState,
};

/// Road nodes ahead at which the guide's arrow points, and ticks between its looks at the map.
const GUIDE_AHEAD: usize = 18;
const GUIDE_INTERVAL: u32 = 30;
/// The most of a broken level's errors that are shown at once.
const MOST_ERRORS: usize = 2;

/// How far down the screen a line stands, in percent: usually, and when large mirrors are there.
const LINE_TOP: [f32; 2] = [9.0, 88.0];
const MOST_CAPTIONS: usize = 3;
const MODDERS_KEY: &str = "Routes are orange, triggers green, sight red and hearing blue.\n\
    {throttle} {left} {brake} {right} fly    {glance_left} {glance_right} down, up\n\
    right mouse button: look    {free_camera} drive";

#[derive(Component, Clone, Copy)]
pub enum Slot {
    Line,
    Alarm,
    Captions,
    Guide,
    Notice,
}

pub fn build(mut commands: Commands, fonts: Res<Fonts>) {
    let slots = [
        (Slot::Line, &fonts.plain, 22.0, TUNGSTEN, JustifyContent::Center, LINE_TOP[0]),
        (Slot::Alarm, &fonts.heading, 30.0, TAIL, JustifyContent::Center, 61.0),
        (Slot::Captions, &fonts.plain, 18.0, PAPER, JustifyContent::End, 84.0),
        (Slot::Guide, &fonts.plain, 22.0, MIST, JustifyContent::End, 77.0),
        (Slot::Notice, &fonts.code, 14.0, TAIL, JustifyContent::End, 1.5),
    ];
    for (slot, font, size, color, justify_content, top) in slots {
        let strip = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            top: percent(top),
            justify_content,
            padding: UiRect::horizontal(px(24)),
            ..default()
        };
        let plate = Node {
            display: Display::None,
            max_width: px(760),
            padding: UiRect::axes(px(14), px(6)),
            border_radius: BorderRadius::all(px(3)),
            ..default()
        };
        let layout = TextLayout::new(
            if matches!(slot, Slot::Notice) { Justify::Left } else { Justify::Center },
            LineBreak::WordOrCharacter,
        );
        commands.spawn((
            strip,
            GlobalZIndex(2),
            children![(
                plate,
                BackgroundColor(DARK.with_alpha(0.9)),
                children![(slot, text("", font, size, color), layout)]
            )],
        ));
    }
}

/// What the level says, or else what the player needs to know just now.
fn line(render_state: &RenderState, drive: Option<&Drive>) -> Option<String> {
    let (level, snapshot) = (render_state.level(), &render_state.snapshot);
    let player = snapshot.player();
    let said = snapshot.line.and_then(|(trigger, when)| {
        let line = level.file.trigger.get(usize::from(trigger))?.say.clone()?;
        (snapshot.tick.seconds_since(when) < 3.0 + line.chars().count() as f32 / 16.0)
            .then_some(line)
    });
    let drive = drive.filter(|drive| drive.outcome() == Outcome::Driving);
    let Some(drive) = drive else { return said };
    let recently = |kind| {
        drive
            .events
            .iter()
            .rev()
            .take_while(|event| snapshot.tick.seconds_since(event.tick) < 2.5)
            .any(|event| event.kind() == kind)
    };
    let urgent = match () {
        _ if drive.waiting > 0.0 => Some("Get ready"),
        _ if !level.bounds().inflate(-EDGE_WARNING).contains(player.place()) => {
            Some("Nothing lies this way. Turn back.")
        }
        _ if snapshot.stuck => Some("Stuck? {recover} puts you back on the road."),
        _ => None,
    };
    let helpful = match () {
        _ if recently(EventKind::Checkpoint) => Some("Checkpoint"),
        _ if player.ignition == Ignition::Off => Some("{engine} starts the engine."),
        _ if player.rolled.abs() < 3.0 && snapshot.line.is_none() => {
            Some("{throttle} drive    {brake} brake    {left} {right} steer")
        }
        _ => None,
    };
    urgent.map(String::from).or(said).or(helpful.map(String::from))
}

/// An arrow to where the road to the goal leads next, and how far that is.
fn guide(render_state: &RenderState) -> String {
    let (level, player) = (render_state.level(), render_state.snapshot.player());
    let route = level
        .roads
        .route(level.roads.nearest(player.place()), level.roads.nearest(level.file.goal.at), |_| {
            0.0
        })
        .unwrap_or_default();
    let ahead = route.get(GUIDE_AHEAD).map_or(level.file.goal.at, |node| level.roads[*node].at);
    let turn = Heading::of(ahead - player.place()).0 - player.heading().0;
    let metres: f32 = route
        .windows(2)
        .map(|pair| level.roads[pair[0]].at.distance(level.roads[pair[1]].at))
        .sum();
    format!(
        "{}  {:.1} km",
        ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"]
            [((turn / 45.0).round() as i32).rem_euclid(8) as usize],
        metres / 1000.0
    )
}

/// What is wrong with the level that is being edited, or else the game's last complaint.
fn notice(game: &Game) -> Option<String> {
    let broken = game.drive().and_then(|drive| drive.broken.as_ref());
    let head = |errors: &String| {
        let mut each = errors.split("\n\n");
        let shown = each.by_ref().take(MOST_ERRORS).collect::<Vec<_>>().join("\n\n");
        match each.count() {
            0 => shown,
            more => format!("{shown}\n\n…and {more} more, which `rearview check` lists"),
        }
    };
    broken.map(head).or_else(|| game.notice.as_ref().map(|(line, _)| line.clone()))
}

/// Where the modder's camera is, as a level file would say it.
fn whereabouts(render_state: &RenderState, camera: Transform) -> String {
    // Adding 0 turns -0 into 0.
    let at = place(camera.translation).round() + 0.0;
    let heading = Heading::of(place(*camera.forward())).0.round() as u32 % 360;
    let ground = render_state.level().ground.height(at);
    format!("at = [{:.0}, {:.0}]    heading = {heading}    ground {ground:.1} m", at.x, at.y)
}

/// Counts down to being caught.
fn alarm(snapshot: &Snapshot) -> Option<String> {
    let left = ((1.0 - snapshot.held) * 10.0).ceil() as usize;
    (snapshot.held > 0.03 && snapshot.outcome == Outcome::Driving)
        .then(|| format!("They have you. Move!\n{}{}", "●".repeat(left), "○".repeat(10 - left)))
}

pub fn show(
    (game, render_state, camera_controller, settings): (
        Res<Game>,
        Res<RenderState>,
        Res<CameraController>,
        Res<Persistent<Settings>>,
    ),
    (bindings, input): (Res<Bindings>, Res<PlayerInput>),
    mut slots: Query<(&Slot, &mut Text, &ChildOf)>,
    mut nodes: Query<&mut Node>,
    parents: Query<&ChildOf>,
    mut guided: Local<Option<(Tick, String)>>,
) {
    let (drive, snapshot) = (game.drive(), &render_state.snapshot);
    let live = game.screen().is_none() && !matches!(game.mode, GameMode::Attract(_));
    let modding = camera_controller.free.filter(|_| drive.is_some() && live);
    for (slot, mut text, plate) in &mut slots {
        let words = match slot {
            Slot::Notice => notice(&game),
            _ if !live => None,
            Slot::Line => match modding {
                Some(pose) => Some(whereabouts(&render_state, pose)),
                None if drive.is_some_and(|drive| drive.broken.is_some()) => None,
                None => line(&render_state, drive).map(|line| bindings.spell(&line, input.device)),
            },
            Slot::Alarm => alarm(snapshot),
            Slot::Captions if modding.is_some() => Some(bindings.spell(MODDERS_KEY, input.device)),
            Slot::Captions => settings.captions.then(|| {
                let captions = audio::captions(render_state.level(), snapshot);
                captions[..captions.len().min(MOST_CAPTIONS)].join("\n")
            }),
            Slot::Guide if settings.guide && drive.is_some() => {
                guided.take_if(|(when, _)| when.0.abs_diff(snapshot.tick.0) >= GUIDE_INTERVAL);
                Some(guided.get_or_insert_with(|| (snapshot.tick, guide(&render_state))).1.clone())
            }
            Slot::Guide => None,
        };
        let words = shown(&words.unwrap_or_default());
        if text.0 != words {
            if let Ok(mut plate) = nodes.get_mut(plate.parent()) {
                plate.display = if words.is_empty() { Display::None } else { Display::Flex };
            }
            let strip = parents.get(plate.parent()).ok().filter(|_| matches!(slot, Slot::Line));
            if let Some(mut strip) = strip.and_then(|strip| nodes.get_mut(strip.parent()).ok()) {
                strip.top =
                    percent(LINE_TOP[usize::from(settings.large_mirrors && modding.is_none())]);
            }
            text.0 = words;
        }
    }
}
