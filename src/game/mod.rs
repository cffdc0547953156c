//! The game round the simulation: what is being played or watched, which screen is up, and what
//! follows what. It draws nothing itself: it sets the view's stage, and the screens send it orders.

mod camera_controller;
mod drive;
mod flow;
mod level_id;
mod reload;
mod replay_player;

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::prelude::*;

pub use camera_controller::{CameraController, Lab};
pub use drive::{Drive, LiveSim};
pub use flow::GameCommand;
pub use level_id::{LevelEntry, LevelId, NIGHTS};
pub use replay_player::{ReplayCamera, ReplayPlayer};

use crate::files::Problems;
use crate::{
    level::Level,
    profile::recordings::SavedRecording,
    sim::{Bot, BotMode, Difficulty, PreparedLevel},
    view::{RenderState, ViewSystems},
};

/// The game's frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    /// The screens turn presses into orders.
    Menus,
    /// Orders are carried out, and the run moves on.
    Play,
    /// The screens catch up.
    Display,
}

/// What is on the stage.
pub enum GameMode {
    /// The bot's chase behind the title.
    Attract(Box<(LiveSim, Bot)>),
    Drive(Box<Drive>),
    Watch(Box<ReplayPlayer>),
}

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
    Access,
    Controls,
}

#[derive(Resource)]
pub struct Game {
    pub mode: GameMode,
    /// The last is the one that is up. With none, the player is driving or watching.
    pub screens: Vec<Screen>,
    /// A drive whose replay is being watched, to come back to.
    shelved: Option<Box<Drive>>,
    /// The screens to go back to after watching.
    before_watching: Vec<Screen>,
    /// A modder has gone to another window. The run waits, with no menu over the level.
    away: bool,
    /// Listed when their screens open.
    pub levels: Vec<LevelEntry>,
    pub replays: Vec<SavedRecording>,
    /// Something that went wrong, and the seconds for which it is still shown.
    pub notice: Option<(String, f32)>,
}

impl GameMode {
    pub fn attract() -> Result<Self, Problems> {
        Ok(Self::attract_on(PreparedLevel::new(Level::open("chase".as_ref())?)))
    }

    fn attract_on(prepared: Arc<PreparedLevel>) -> Self {
        Self::Attract(Box::new((
            LiveSim::new(prepared, Difficulty::Easy),
            Bot::new(BotMode::Watchful),
        )))
    }

    pub fn render_state(&self) -> RenderState {
        match self {
            Self::Attract(attract) => attract.0.render_state(),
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
            shelved: None,
            away: false,
            before_watching: Vec::new(),
            levels: Vec::new(),
            replays: Vec::new(),
            notice: None,
        }
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.screens.last()
    }

    pub fn drive(&self) -> Option<&Drive> {
        if let GameMode::Drive(drive) = &self.mode { Some(drive) } else { None }
    }

    /// Shows a line for a while, and writes it to standard error.
    pub fn report(&mut self, line: String) {
        if self.notice.as_ref().is_none_or(|(last, _)| *last != line) {
            crate::console::say(format!("warning: {line}"));
        }
        self.notice = Some((line, 10.0));
    }
}

/// The time that this frame adds. After a stall the game goes on from where it was.
fn frame_length(time: &Time<Real>) -> Duration {
    const LONGEST: Duration = Duration::from_millis(250);
    time.delta().min(LONGEST)
}

/// Needs [`Game`], [`crate::profile::UserDirs`], and the settings and progress from that.
pub fn plugin(app: &mut App) {
    use GameSystems::{Menus, Play};
    app.add_message::<GameCommand>()
        .init_resource::<CameraController>()
        .configure_sets(
            Update,
            (
                (Menus, Play).chain().before(ViewSystems::Despawn),
                GameSystems::Display.after(ViewSystems::Light),
            ),
        )
        .add_systems(
            Update,
            (
                flow::latch_presses,
                flow::interrupt,
                flow::obey,
                reload::watch,
                flow::advance,
                camera_controller::look,
                flow::save,
            )
                .chain()
                .in_set(Play),
        );
}
