//! The text shown over the road: the level's lines and hints, the warning of being caught, sound
//! captions, the route guide and error notices.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::style::{ACCENT, ALERT, BACKGROUND, Fonts, MUTED, TEXT, sanitize, text};
use crate::{
    audio,
    game::{CameraController, Drive, Game, GameMode},
    input::{Bindings, Device, Labels},
    profile::Settings,
    sim::{EDGE_WARNING, EventKind, Ignition, Outcome, Snapshot},
    store::Persistent,
    units::{Heading, Tick, place},
    view::RenderState,
};

/// How many road nodes ahead the guide's arrow points.
const GUIDE_NODES_AHEAD: usize = 18;
/// Ticks between updates of the guide, each of which searches for a route.
const GUIDE_INTERVAL: u32 = 30;
/// The most errors of a broken level that are shown at once.
const MAX_ERRORS: usize = 2;
const MAX_CAPTIONS: usize = 3;

/// A trigger's line is shown for this many seconds, plus the time that it takes to read.
const LINE_BASE_SECONDS: f32 = 3.0;
const READING_CHARS_PER_SECOND: f32 = 16.0;
/// Seconds for which the hint about an event is shown.
const EVENT_HINT_SECONDS: f32 = 2.5;
/// The driving controls are shown until the car has rolled this many metres.
const CONTROLS_HINT_METRES: f32 = 3.0;
/// The warning appears once the player is this fraction of the way to being caught.
const CAUGHT_WARNING_FROM: f32 = 0.03;

const FREE_CAMERA_HELP: &str = "Routes are orange, triggers green, sight red and hearing blue.\n\
    {throttle} {left} {brake} {right} fly    {glance_left} {glance_right} down, up\n\
    right mouse button: look    {free_camera} drive";

/// Identifies each of the HUD's text nodes.
#[derive(Component, Clone, Copy)]
pub enum HudText {
    /// The level's lines, hints, or the free camera's position.
    Message,
    /// The countdown to being caught.
    CaughtWarning,
    /// Sound captions, or the free camera's help.
    Captions,
    /// The direction and distance to the goal.
    Guide,
    /// Errors.
    Notice,
}

/// Spawns each text inside a background plate, inside a strip as wide as the window.
pub fn spawn_hud(mut commands: Commands, fonts: Res<Fonts>) {
    let slots = [
        (HudText::Message, &fonts.plain, 22.0, ACCENT),
        (HudText::CaughtWarning, &fonts.heading, 30.0, ALERT),
        (HudText::Captions, &fonts.plain, 18.0, TEXT),
        (HudText::Guide, &fonts.plain, 22.0, MUTED),
        (HudText::Notice, &fonts.code, 14.0, ALERT),
    ];
    for (slot, font, size, color) in slots {
        let strip = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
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
            if matches!(slot, HudText::Notice) { Justify::Left } else { Justify::Center },
            LineBreak::WordOrCharacter,
        );
        commands.spawn((
            strip,
            GlobalZIndex(2),
            children![(
                plate,
                BackgroundColor(BACKGROUND.with_alpha(0.9)),
                children![(slot, text("", font, size, color), layout)]
            )],
        ));
    }
}

/// The message to show: an urgent warning, or else a trigger's line, or else a hint.
fn message_text(render_state: &RenderState, drive: Option<&Drive>) -> Option<String> {
    let level = render_state.level();
    let snapshot = &render_state.snapshot;
    let player = snapshot.player();
    let trigger_line = snapshot.spoken_line.and_then(|(trigger, when)| {
        let line = level.file.trigger.get(usize::from(trigger))?.say.clone()?;
        let duration = LINE_BASE_SECONDS + line.chars().count() as f32 / READING_CHARS_PER_SECOND;
        (snapshot.tick.seconds_since(when) < duration).then_some(line)
    });
    let drive = drive.filter(|drive| drive.outcome() == Outcome::Driving);
    let Some(drive) = drive else { return trigger_line };
    let recently = |kind| {
        drive
            .events
            .iter()
            .rev()
            .take_while(|event| snapshot.tick.seconds_since(event.tick) < EVENT_HINT_SECONDS)
            .any(|event| event.kind() == kind)
    };
    let urgent = if drive.get_ready_seconds > 0.0 {
        Some("Get ready")
    } else if !level.bounds().inflate(-EDGE_WARNING).contains(player.place()) {
        Some("Nothing lies this way. Turn back.")
    } else if snapshot.stuck {
        Some("Stuck? {recover} puts you back on the road.")
    } else {
        None
    };
    let helpful = if recently(EventKind::Checkpoint) {
        Some("Checkpoint")
    } else if player.ignition == Ignition::Off {
        Some("{engine} starts the engine.")
    } else if player.rolled.abs() < CONTROLS_HINT_METRES && snapshot.spoken_line.is_none() {
        Some("{throttle} drive    {brake} brake    {left} {right} steer")
    } else {
        None
    };
    urgent.map(String::from).or(trigger_line).or(helpful.map(String::from))
}

/// An arrow along the road to the goal, and the distance to the goal by road.
fn guide_text(render_state: &RenderState) -> String {
    let level = render_state.level();
    let player = render_state.snapshot.player();
    let from = level.roads.nearest(player.place());
    let to = level.roads.nearest(level.file.goal.at);
    let route = level.roads.route(from, to, |_| 0.0).unwrap_or_default();
    let ahead =
        route.get(GUIDE_NODES_AHEAD).map_or(level.file.goal.at, |node| level.roads[*node].at);
    let turn = Heading::of(ahead - player.place()).0 - player.heading().0;
    let metres: f32 = route
        .windows(2)
        .map(|pair| level.roads[pair[0]].at.distance(level.roads[pair[1]].at))
        .sum();
    let octant = ((turn / 45.0).round() as i32).rem_euclid(8) as usize;
    let arrow = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"][octant];
    format!("{arrow}  {:.1} km", metres / 1000.0)
}

/// The errors in the level that is being edited, or else the game's latest notice.
fn notice_text(game: &Game) -> Option<String> {
    let broken = game.drive().and_then(|drive| drive.reload_error.as_ref());
    let first_errors = |errors: &String| {
        let mut each = errors.split("\n\n");
        let shown = each.by_ref().take(MAX_ERRORS).collect::<Vec<_>>().join("\n\n");
        match each.count() {
            0 => shown,
            more => format!("{shown}\n\n…and {more} more, which `rearview check` lists"),
        }
    };
    broken.map(first_errors).or_else(|| game.notice.as_ref().map(|(line, _)| line.clone()))
}

/// The free camera's position and heading, written as they would be in a level file.
fn camera_position_text(render_state: &RenderState, camera: Transform) -> String {
    // Adding 0 turns -0 into 0.
    let at = place(camera.translation).round() + 0.0;
    let heading = Heading::of(place(*camera.forward())).0.round() as u32 % 360;
    let ground = render_state.level().ground.height(at);
    format!("at = [{:.0}, {:.0}]    heading = {heading}    ground {ground:.1} m", at.x, at.y)
}

/// The countdown to being caught, while pursuers are holding the player still.
fn caught_warning_text(snapshot: &Snapshot) -> Option<String> {
    let left = ((1.0 - snapshot.caught_progress) * 10.0).ceil() as usize;
    (snapshot.caught_progress > CAUGHT_WARNING_FROM && snapshot.outcome == Outcome::Driving)
        .then(|| format!("They have you. Move!\n{}{}", "●".repeat(left), "○".repeat(10 - left)))
}

/// Reads the game's state, and works out what each of the HUD's texts should say.
#[derive(SystemParam)]
pub struct HudContent<'w, 's> {
    game: Res<'w, Game>,
    render_state: Res<'w, RenderState>,
    camera_controller: Res<'w, CameraController>,
    settings: Res<'w, Persistent<Settings>>,
    bindings: Res<'w, Bindings>,
    labels: Res<'w, Labels>,
    /// The guide's text, and the tick at which it was worked out.
    cached_guide: Local<'s, Option<(Tick, String)>>,
}

impl HudContent<'_, '_> {
    /// Whether a run or a replay is on the screen, with no menu over it.
    fn in_play(&self) -> bool {
        self.game.screen().is_none() && !matches!(self.game.mode, GameMode::Attract(_))
    }

    /// The free camera's pose, if it is being used to inspect the level that is being driven.
    fn free_camera(&self) -> Option<Transform> {
        self.camera_controller.free.filter(|_| self.game.drive().is_some() && self.in_play())
    }

    /// Replaces placeholders such as `{brake}` with the player's keys or buttons.
    fn with_bindings(&self, template: &str) -> String {
        self.labels.expand_placeholders(template, &self.bindings)
    }

    fn text_for(&mut self, slot: HudText) -> Option<String> {
        match slot {
            HudText::Notice => notice_text(&self.game),
            _ if !self.in_play() => None,
            HudText::Message => self.message(),
            HudText::CaughtWarning => caught_warning_text(&self.render_state.snapshot),
            HudText::Captions => self.captions(),
            HudText::Guide => self.guide(),
        }
    }

    fn message(&self) -> Option<String> {
        if let Some(pose) = self.free_camera() {
            return Some(camera_position_text(&self.render_state, pose));
        }
        let drive = self.game.drive();
        if drive.is_some_and(|drive| drive.reload_error.is_some()) {
            return None;
        }
        message_text(&self.render_state, drive).map(|line| self.with_bindings(&line))
    }

    fn captions(&self) -> Option<String> {
        if self.free_camera().is_some() {
            return Some(self.with_bindings(FREE_CAMERA_HELP));
        }
        self.settings.captions.then(|| {
            let mut lines = audio::captions(self.render_state.level(), &self.render_state.snapshot);
            lines.truncate(MAX_CAPTIONS);
            lines.join("\n")
        })
    }

    fn guide(&mut self) -> Option<String> {
        if !self.settings.guide || self.game.drive().is_none() {
            return None;
        }
        let now = self.render_state.snapshot.tick;
        self.cached_guide.take_if(|(when, _)| when.0.abs_diff(now.0) >= GUIDE_INTERVAL);
        let (_, guide) =
            self.cached_guide.get_or_insert_with(|| (now, guide_text(&self.render_state)));
        Some(guide.clone())
    }

    /// Where a text belongs across the screen, and how far down in percent. Texts keep clear of the
    /// large mirrors along the top, and of the touch controls in the corners.
    fn placement(&self, slot: HudText) -> (JustifyContent, f32) {
        use JustifyContent::{Center, End, Start};
        let large_mirrors = self.settings.large_mirrors && self.free_camera().is_none();
        let touch = self.labels.device == Device::Touch;
        match slot {
            HudText::Message if large_mirrors => (Center, 88.0),
            HudText::Message if touch => (Center, 12.0),
            HudText::Message => (Center, 9.0),
            HudText::CaughtWarning => (Center, 61.0),
            HudText::Captions if touch => (Start, 38.0),
            HudText::Captions => (End, 84.0),
            HudText::Guide if touch => (Start, 29.0),
            HudText::Guide => (End, 77.0),
            HudText::Notice => (End, 1.5),
        }
    }
}

/// Updates each text, and hides the plates of those that are empty.
pub fn update_hud(
    mut content: HudContent,
    mut slots: Query<(&HudText, &mut Text, &ChildOf)>,
    mut nodes: Query<&mut Node>,
    parents: Query<&ChildOf>,
) {
    for (slot, mut text, child_of) in &mut slots {
        let new_text = sanitize(&content.text_for(*slot).unwrap_or_default());
        if text.0 == new_text {
            continue;
        }
        let plate = child_of.parent();
        if let Ok(mut node) = nodes.get_mut(plate) {
            node.display = if new_text.is_empty() { Display::None } else { Display::Flex };
        }
        if let Ok(strip) = parents.get(plate).map(ChildOf::parent)
            && let Ok(mut node) = nodes.get_mut(strip)
        {
            let (justify_content, top) = content.placement(*slot);
            node.justify_content = justify_content;
            node.top = percent(top);
        }
        text.0 = new_text;
    }
}
