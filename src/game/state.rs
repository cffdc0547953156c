//! The [`Game`] resource: what is being played or watched, and which menu screens are open.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use super::{Drive, LevelEntry, LiveSim, ReplayPlayer};
use crate::{
    console,
    files::Problems,
    level::Level,
    profile::recordings::SavedRecording,
    sim::{Bot, BotConfig, Difficulty, PreparedLevel},
    view::RenderState,
};

/// Seconds for which a notice is shown.
const NOTICE_SECONDS: f32 = 10.0;

/// The run that is being shown.
pub enum GameMode {
    /// Attract mode: the bot drives a chase behind the title screen.
    Attract(Box<AttractRun>),
    /// The player is driving.
    Drive(Box<Drive>),
    /// The player is watching a replay.
    Watch(Box<ReplayPlayer>),
}

/// The run behind the title screen, and the bot that drives it.
pub struct AttractRun {
    pub(super) live: LiveSim,
    pub(super) bot: Bot,
}

/// A menu screen. `ui` decides what is on each one.
#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Title,
    Levels,
    Endless,
    Pause,
    Result,
    Replays,
    Replay(PathBuf),
    Lab,
    Settings,
    Picture,
    Mirrors,
    Sound,
    Accessibility,
    Controls,
}

#[derive(Resource)]
pub struct Game {
    pub mode: GameMode,
    /// The stack of open screens, of which the last is shown. It is empty while driving or watching.
    pub screens: Vec<Screen>,
    /// The drive to return to after watching its replay.
    pub(super) suspended_drive: Option<Box<Drive>>,
    /// The screens to return to after watching a replay.
    pub(super) screens_before_replay: Vec<Screen>,
    /// Whether a modder has switched to another window. The run pauses, with no menu over the level.
    pub(super) modder_away: bool,
    /// The level menu's entries, refreshed when it opens.
    pub levels: Vec<LevelEntry>,
    /// The replay menu's entries, refreshed when it opens.
    pub replays: Vec<SavedRecording>,
    /// A warning for the player, and the seconds left to show it.
    pub notice: Option<(String, f32)>,
}

impl GameMode {
    pub fn attract() -> Result<Self, Problems> {
        Ok(Self::attract_on(PreparedLevel::new(Level::open("chase".as_ref())?)))
    }

    pub(super) fn attract_on(prepared: Arc<PreparedLevel>) -> Self {
        let live = LiveSim::new(prepared, Difficulty::Easy);
        let bot = Bot::new(live.sim.level(), BotConfig::default());
        Self::Attract(Box::new(AttractRun { live, bot }))
    }

    pub fn render_state(&self) -> RenderState {
        match self {
            Self::Attract(attract) => attract.live.render_state(),
            Self::Drive(drive) => drive.live.render_state(),
            Self::Watch(replay_player) => replay_player.render_state(),
        }
    }
}

impl Game {
    pub fn new(mode: GameMode) -> Self {
        let screens =
            if matches!(mode, GameMode::Attract(_)) { vec![Screen::Title] } else { Vec::new() };
        Self {
            mode,
            screens,
            suspended_drive: None,
            modder_away: false,
            screens_before_replay: Vec::new(),
            levels: Vec::new(),
            replays: Vec::new(),
            notice: None,
        }
    }

    /// The screen that is shown, if any.
    pub fn screen(&self) -> Option<&Screen> {
        self.screens.last()
    }

    /// The player's run, if they are driving.
    pub fn drive(&self) -> Option<&Drive> {
        if let GameMode::Drive(drive) = &self.mode { Some(drive) } else { None }
    }

    /// Whether any of the level menu's previews is still to come.
    pub fn is_loading_previews(&self) -> bool {
        self.levels.iter().any(|entry| entry.preview.get().is_none())
    }

    /// Shows a warning for a while. It also goes to standard error, unless it is already showing.
    pub fn report(&mut self, line: String) {
        if self.notice.as_ref().is_none_or(|(last, _)| *last != line) {
            console::say(format!("warning: {line}"));
        }
        self.notice = Some((line, NOTICE_SECONDS));
    }

    /// Counts down the notice's time, and removes it when that has run out.
    pub(super) fn age_notice(&mut self, seconds: f32) {
        if let Some((_, seconds_left)) = &mut self.notice {
            *seconds_left -= seconds;
            if *seconds_left < 0.0 {
                self.notice = None;
            }
        }
    }
}
