//! Handles the commands that menus and shortcut keys send: opening screens, and starting runs and
//! replays.

use std::{mem, path::PathBuf};

use bevy::{
    prelude::*,
    window::{WindowFocused, WindowOccluded},
};

use super::{
    CameraController, Drive, Game, GameMode, LevelEntry, LevelId, ReplayPlayer, Screen,
    advance::RESULT_DELAY, dropped_files::DroppedContent,
};
use crate::{
    files::{MemoryFolder, Problems},
    input::{Action, PlayerInput},
    profile::{Settings, UserDirs},
    replay::{Recording, Run},
    sim::Outcome,
    store::Persistent,
};

/// A request to the game from a menu or a key.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum GameCommand {
    Open(Screen),
    /// Closes the top screen, or leaves a replay.
    Back,
    Play(LevelId),
    /// Drives again from the last checkpoint, or from the start if there is none.
    Retry,
    /// Drives again from the start.
    Restart,
    /// Plays the recording at this path.
    Watch(PathBuf),
    /// Copies a recording to where it is never pruned.
    Keep(PathBuf),
    /// Plays the level or the recording that is among these files.
    OpenDropped(MemoryFolder),
    ToTitle,
    Quit,
    Browser(BrowserCommand),
}

/// A request that only the web page can carry out.
#[derive(Clone, Debug, PartialEq)]
pub enum BrowserCommand {
    /// Saves the recording at this path as a file.
    Download(PathBuf),
    /// Asks the player for files, which then count as dropped.
    ChooseFiles,
    ToggleFullScreen,
}

/// Sends the commands that do not come from a menu: those of shortcut keys, the result screen after
/// a run, and a pause when the window loses focus or is hidden, or a gamepad is disconnected.
pub(super) fn send_in_game_commands(
    mut game: ResMut<Game>,
    input: Res<PlayerInput>,
    camera_controller: Res<CameraController>,
    mut focus: MessageReader<WindowFocused>,
    mut occlusion: MessageReader<WindowOccluded>,
    mut was_focused: Local<bool>,
    mut commands: MessageWriter<GameCommand>,
) {
    let mut lost_focus = occlusion.read().filter(|change| change.occluded).count() > 0;
    for change in focus.read() {
        lost_focus |= *was_focused && !change.focused;
        *was_focused = change.focused;
    }
    // A modder leaves the window to edit the level, and wants to see it rather than a menu.
    let modding = camera_controller.free.is_some()
        || game.drive().is_some_and(|drive| drive.edited || drive.reload_error.is_some());
    game.modder_away = modding && !*was_focused && (game.modder_away || lost_focus);
    let command = match (&game.mode, game.screen()) {
        (_, Some(Screen::Lab)) if input.tapped(Action::Lab) => Some(GameCommand::Back),
        (_, None | Some(Screen::Title)) if input.tapped(Action::Lab) => {
            Some(GameCommand::Open(Screen::Lab))
        }
        (GameMode::Drive(_), None | Some(Screen::Result)) if input.tapped(Action::Retry) => {
            Some(GameCommand::Retry)
        }
        (GameMode::Drive(_), Some(Screen::Pause)) if input.tapped(Action::Pause) => {
            Some(GameCommand::Back)
        }
        (GameMode::Drive(drive), None) if drive.outcome() != Outcome::Driving => {
            (drive.seconds_since_end > RESULT_DELAY).then_some(GameCommand::Open(Screen::Result))
        }
        (GameMode::Drive(_), None)
            if input.tapped(Action::Pause) || input.gamepad_lost || (lost_focus && !modding) =>
        {
            Some(GameCommand::Open(Screen::Pause))
        }
        _ => None,
    };
    if let Some(command) = command {
        commands.write(command);
    }
}

pub(super) fn handle_commands(
    mut commands: MessageReader<GameCommand>,
    mut game: ResMut<Game>,
    user_dirs: Res<UserDirs>,
    settings: Res<Persistent<Settings>>,
    mut exit: MessageWriter<AppExit>,
) {
    for command in commands.read() {
        if *command == GameCommand::Quit {
            exit.write(AppExit::Success);
        } else if let Err(problems) = game.handle_command(command, &user_dirs, &settings) {
            game.report(problems.summary());
        }
    }
}

impl Game {
    fn handle_command(
        &mut self,
        command: &GameCommand,
        user_dirs: &UserDirs,
        settings: &Settings,
    ) -> Result<(), Problems> {
        let recordings = user_dirs.recordings();
        match (command, &self.mode) {
            (GameCommand::Open(screen), _) => {
                match screen {
                    Screen::Levels => self.levels = LevelEntry::list(&user_dirs.levels()),
                    Screen::Replays => self.replays = recordings.list(),
                    _ => {}
                }
                self.screens.push(screen.clone());
            }
            (GameCommand::Back, GameMode::Watch(_)) if self.screens.is_empty() => {
                self.leave_replay()?
            }
            (GameCommand::Back, _) => {
                self.screens.pop_if(|screen| !matches!(screen, Screen::Title | Screen::Result));
            }
            (GameCommand::Play(level_id), _) => {
                let drive = Drive::start(level_id.clone(), settings.difficulty, &recordings)?;
                self.switch_to(GameMode::Drive(Box::new(drive)));
            }
            (GameCommand::Retry | GameCommand::Restart, GameMode::Drive(drive)) => {
                let from_checkpoint =
                    *command == GameCommand::Retry && drive.outcome() != Outcome::Escaped;
                let new_drive = match drive.checkpoint() {
                    Some(tick) if from_checkpoint => drive.rewound(tick, &recordings),
                    _ => drive.again(settings.difficulty, &recordings),
                };
                self.switch_to(GameMode::Drive(Box::new(new_drive)));
            }
            (GameCommand::Watch(path), _) => self.start_replay(recordings.open(path)?),
            (GameCommand::OpenDropped(files), _) => match DroppedContent::find(files)? {
                DroppedContent::Level(level_id) => {
                    self.handle_command(&GameCommand::Play(level_id), user_dirs, settings)?
                }
                DroppedContent::Recording(recording) => self.start_replay(*recording),
            },
            (GameCommand::Keep(path), _) => {
                if let Err(error) = recordings.keep(path) {
                    self.report(format!("{error:#}"));
                }
                self.replays = recordings.list();
                self.screens.pop();
            }
            (GameCommand::ToTitle, _) => self.switch_to(GameMode::attract()?),
            (
                GameCommand::Retry
                | GameCommand::Restart
                | GameCommand::Quit
                | GameCommand::Browser(_),
                _,
            ) => {}
        }
        Ok(())
    }

    /// Starts afresh in another mode, keeping only the notice.
    fn switch_to(&mut self, mode: GameMode) {
        *self = Self { notice: self.notice.take(), ..Self::new(mode) };
    }

    /// Starts watching a recording, and remembers the drive and the screens to return to.
    fn start_replay(&mut self, recording: Recording) {
        let run = Run::from_recording(recording);
        let replay = GameMode::Watch(Box::new(ReplayPlayer::new(&run)));
        let screens = mem::take(&mut self.screens);
        match mem::replace(&mut self.mode, replay) {
            GameMode::Drive(drive) => {
                self.suspended_drive = Some(drive);
                self.screens_before_replay =
                    if screens.is_empty() { vec![Screen::Pause] } else { screens };
            }
            GameMode::Attract(_) => self.screens_before_replay = screens,
            GameMode::Watch(_) => {}
        }
        for note in run.notes {
            self.report(note);
        }
    }

    /// Returns to what was showing before the replay, or else to the title.
    fn leave_replay(&mut self) -> Result<(), Problems> {
        self.mode = match self.suspended_drive.take() {
            Some(drive) => GameMode::Drive(drive),
            None => GameMode::attract()?,
        };
        self.screens = mem::take(&mut self.screens_before_replay);
        if self.screens.is_empty() {
            self.screens.push(Screen::Title);
        }
        Ok(())
    }
}
