//! The game round the simulation: what is being played or watched, which screen is up, and what
//! follows what. It draws nothing itself: it sets the view's stage, and the screens send it orders.

mod choice;
mod drive;
mod flow;
mod gaze;
mod reel;
mod reload;

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::prelude::*;

pub use choice::{Choice, Entry, NIGHTS};
pub use drive::{Drive, Live};
pub use flow::Order;
pub use gaze::{Gaze, Lab};
pub use reel::{Reel, ReelCamera};

use crate::{
    level::{Level, files::Problems},
    sim::{Arena, Bot, Difficulty, Temper},
    store::recordings::Saved,
    view::{Stage, ViewSystems},
};

/// The game's frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    /// The screens turn presses into orders.
    Menus,
    /// Orders are carried out, and the run moves on.
    Play,
    /// The screens catch up.
    Show,
}

/// What is on the stage.
pub enum Show {
    /// The bot's chase behind the title.
    Attract(Box<(Live, Bot)>),
    Drive(Box<Drive>),
    Watch(Box<Reel>),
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
    pub show: Show,
    /// The last is the one that is up. With none, the player is driving or watching.
    pub screens: Vec<Screen>,
    /// A drive whose replay is being watched, to come back to.
    shelved: Option<Box<Drive>>,
    /// The screens to go back to after watching.
    before_watching: Vec<Screen>,
    /// A modder has gone to another window. The run waits, with no menu over the level.
    away: bool,
    /// Listed when their screens open.
    pub levels: Vec<Entry>,
    pub replays: Vec<Saved>,
    /// Something that went wrong, and the seconds for which it is still shown.
    pub notice: Option<(String, f32)>,
}

impl Show {
    pub fn attract() -> Result<Self, Problems> {
        Ok(Self::attract_on(Arena::new(Level::open("chase".as_ref())?)))
    }

    fn attract_on(arena: Arc<Arena>) -> Self {
        Self::Attract(Box::new((Live::new(arena, Difficulty::Easy), Bot::new(Temper::Watchful))))
    }

    pub fn stage(&self) -> Stage {
        match self {
            Self::Attract(attract) => attract.0.stage(),
            Self::Drive(drive) => drive.live.stage(),
            Self::Watch(reel) => reel.stage(),
        }
    }
}

impl Game {
    pub fn new(show: Show) -> Self {
        let screens =
            if matches!(show, Show::Attract(_)) { vec![Screen::Title] } else { Vec::new() };
        Self {
            show,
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
        if let Show::Drive(drive) = &self.show { Some(drive) } else { None }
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

/// Needs [`Game`], [`crate::store::Home`], and the settings and progress from that.
pub fn plugin(app: &mut App) {
    use GameSystems::{Menus, Play};
    app.add_message::<Order>()
        .init_resource::<Gaze>()
        .configure_sets(
            Update,
            (
                (Menus, Play).chain().before(ViewSystems::Strike),
                GameSystems::Show.after(ViewSystems::Light),
            ),
        )
        .add_systems(
            Update,
            (
                flow::feel,
                flow::interrupt,
                flow::obey,
                reload::watch,
                flow::advance,
                gaze::look,
                flow::save,
            )
                .chain()
                .in_set(Play),
        );
}
