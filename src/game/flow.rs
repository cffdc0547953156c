//! Carries out orders, and moves the show on by a frame.

use std::path::PathBuf;

use bevy::{prelude::*, window::WindowFocused};

use super::{
    CameraController, Drive, Game, GameMode, LevelEntry, LevelId, ReplayPlayer, Screen,
    frame_length,
};
use crate::{
    audio::Speaker,
    files::Problems,
    input::{Action, PlayerInput},
    profile::{Progress, Settings, UserDirs},
    replay::Run,
    sim::Outcome,
    store::Persistent,
    view::RenderState,
};

/// Seconds between the end of a run and its result, to see what happened.
const LINGER: f32 = 1.0;

/// What a screen or a key can ask of the game.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum GameCommand {
    Open(Screen),
    /// Closes the screen that is up, or leaves a replay.
    Back,
    Play(LevelId),
    /// From the last checkpoint, if there is one.
    Retry,
    Restart,
    Watch(PathBuf),
    /// Saves a recording from ever being pruned.
    Keep(PathBuf),
    ToTitle,
    Quit,
}

/// Keys that work with no screen up, and what pauses the game unasked.
pub(super) fn interrupt(
    mut game: ResMut<Game>,
    input: Res<PlayerInput>,
    camera_controller: Res<CameraController>,
    mut focus: MessageReader<WindowFocused>,
    mut was_focused: Local<bool>,
    mut orders: MessageWriter<GameCommand>,
) {
    let mut lost_focus = false;
    for change in focus.read() {
        lost_focus |= std::mem::replace(&mut *was_focused, change.focused) && !change.focused;
    }
    // A modder leaves the window to edit the level, and wants to see it rather than a menu.
    let modding = camera_controller.free.is_some()
        || game.drive().is_some_and(|drive| drive.edited || drive.broken.is_some());
    game.away = modding && !*was_focused && (game.away || lost_focus);
    orders.write_batch(match (&game.mode, game.screen()) {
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
            (drive.over_for > LINGER).then_some(GameCommand::Open(Screen::Result))
        }
        (GameMode::Drive(_), None)
            if input.tapped(Action::Pause) || input.gamepad_lost || (lost_focus && !modding) =>
        {
            Some(GameCommand::Open(Screen::Pause))
        }
        _ => None,
    });
}

/// Takes in presses before any order is obeyed, so that one made together with a pause is kept.
pub(super) fn latch_presses(
    mut game: ResMut<Game>,
    input: Res<PlayerInput>,
    camera_controller: Res<CameraController>,
) {
    if let Game { mode: GameMode::Drive(drive), screens, .. } = &mut *game
        && screens.is_empty()
        && camera_controller.free.is_none()
    {
        drive.latch_presses(&input);
    }
}

impl Game {
    fn switch_to(&mut self, mode: GameMode) {
        *self = Self { notice: self.notice.take(), ..Self::new(mode) };
    }

    fn obey(
        &mut self,
        order: &GameCommand,
        home: &UserDirs,
        settings: &Settings,
    ) -> Result<(), Problems> {
        let recordings = home.recordings();
        match (order, &self.mode) {
            (GameCommand::Open(screen), _) => {
                match screen {
                    Screen::Levels => self.levels = LevelEntry::list(&home.levels()),
                    Screen::Replays => self.replays = recordings.list(),
                    _ => {}
                }
                self.screens.push(screen.clone());
            }
            (GameCommand::Back, GameMode::Watch(_)) if self.screens.is_empty() => {
                self.mode = self
                    .shelved
                    .take()
                    .map_or_else(GameMode::attract, |drive| Ok(GameMode::Drive(drive)))?;
                self.screens = Some(std::mem::take(&mut self.before_watching))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(vec![Screen::Title]);
            }
            (GameCommand::Back, _) => drop(
                self.screens.pop_if(|screen| !matches!(screen, Screen::Title | Screen::Result)),
            ),
            (GameCommand::Play(level_id), _) => self.switch_to(GameMode::Drive(Box::new(
                Drive::start(level_id.clone(), settings.difficulty, &recordings)?,
            ))),
            (GameCommand::Retry | GameCommand::Restart, GameMode::Drive(drive)) => {
                let checkpoint = drive.checkpoint().filter(|_| {
                    *order == GameCommand::Retry && drive.outcome() != Outcome::Escaped
                });
                let again = checkpoint.map_or_else(
                    || drive.again(settings.difficulty, &recordings),
                    |tick| drive.rewound(tick, &recordings),
                );
                self.switch_to(GameMode::Drive(Box::new(again)));
            }
            (GameCommand::Watch(path), _) => {
                let run = Run::open(path, None)?;
                if let GameMode::Drive(drive) = std::mem::replace(
                    &mut self.mode,
                    GameMode::Watch(Box::new(ReplayPlayer::of(&run))),
                ) {
                    self.shelved = Some(drive);
                }
                self.before_watching = std::mem::take(&mut self.screens);
                run.remarks.into_iter().for_each(|remark| self.report(remark));
            }
            (GameCommand::Keep(path), _) => {
                if let Err(error) = recordings.keep(path) {
                    self.report(format!("{error:#}"));
                }
                self.replays = recordings.list();
                self.screens.pop();
            }
            (GameCommand::ToTitle, _) => self.switch_to(GameMode::attract()?),
            (GameCommand::Retry | GameCommand::Restart | GameCommand::Quit, _) => {}
        }
        Ok(())
    }
}

pub(super) fn obey(
    mut orders: MessageReader<GameCommand>,
    mut game: ResMut<Game>,
    home: Res<UserDirs>,
    settings: Res<Persistent<Settings>>,
    mut exit: MessageWriter<AppExit>,
) {
    for order in orders.read() {
        if *order == GameCommand::Quit {
            exit.write(AppExit::Success);
        } else if let Err(problems) = game.obey(order, &home, &settings) {
            game.report(problems.summary());
        }
    }
}

/// Notes an escape in the player's progress, and keeps its recording if it is the best.
fn credit(
    drive: &mut Drive,
    progress: &mut Persistent<Progress>,
    home: &UserDirs,
) -> anyhow::Result<()> {
    // Another game may have set a time since this one started.
    progress.save();
    let sim = &drive.live.sim;
    if let LevelId::Endless { round, .. } = drive.level_id {
        drive.is_best = round >= progress.endless;
        progress.endless = progress.endless.max(round + 1);
    }
    let seconds = sim.snapshot().tick.seconds();
    let key = drive.level_id.record_key(&sim.level().bundle.fingerprint(), sim.config().difficulty);
    if let Some(key) = key.filter(|key| progress.best.get(key).is_none_or(|best| seconds < *best)) {
        drive.is_best = true;
        progress.best.insert(key.clone(), seconds);
        drive.saved.as_ref().map(|path| home.recordings().mark_best(path, &key)).transpose()?;
    }
    Ok(())
}

pub(super) fn advance(
    mut game: ResMut<Game>,
    mut render_state: ResMut<RenderState>,
    (time, input, camera_controller, home): (
        Res<Time<Real>>,
        Res<PlayerInput>,
        Res<CameraController>,
        Res<UserDirs>,
    ),
    (settings, mut progress): (Res<Persistent<Settings>>, ResMut<Persistent<Progress>>),
    mut speaker: ResMut<Speaker>,
) {
    let (running, mut volumes, mut take_error) =
        (game.screens.is_empty() && !game.away, settings.volumes, None);
    let (elapsed, mut events) = (frame_length(&time), Vec::new());
    let audible = match &mut game.mode {
        GameMode::Attract(attract) => {
            let (live, bot) = &mut **attract;
            live.advance(elapsed, |sim| {
                // A dipped mirror is black, and the mirror is what the title is there to show.
                let mut controls = bot.drive(sim.level(), sim.snapshot());
                controls.dip = false;
                sim.step(controls);
                events.extend(sim.events());
            });
            if live.sim.snapshot().outcome != Outcome::Driving {
                game.mode = GameMode::attract_on(live.sim.prepared().clone());
            }
            volumes.master *= 0.5;
            true
        }
        GameMode::Drive(drive) if running && camera_controller.free.is_none() => {
            events.extend(drive.advance(elapsed, &input));
            take_error = drive.take_error();
            if drive.outcome() != Outcome::Driving
                && drive.close()
                && drive.outcome() == Outcome::Escaped
                && !drive.edited
            {
                take_error = credit(drive, &mut progress, &home)
                    .err()
                    .map(|error| format!("{error:#}"))
                    .or(take_error);
            }
            drive.over_for < LINGER / 2.0
        }
        GameMode::Watch(replay_player) if running => {
            events.extend(replay_player.advance(elapsed.as_secs_f32()));
            replay_player.playing && (0.5..=2.0).contains(&replay_player.speed())
        }
        // Volumes are set by ear.
        _ => game.screen() == Some(&Screen::Sound),
    };
    *render_state = game.mode.render_state();
    if audible {
        speaker.hear(render_state.level(), &render_state.snapshot, &events, volumes);
    } else {
        speaker.hush();
    }
    take_error.into_iter().for_each(|line| game.report(line));
    game.notice.take_if(|(_, left)| {
        *left -= elapsed.as_secs_f32();
        *left < 0.0
    });
}

pub(super) fn save(
    mut game: ResMut<Game>,
    mut settings: ResMut<Persistent<Settings>>,
    mut progress: ResMut<Persistent<Progress>>,
) {
    if settings.is_changed() || progress.is_changed() {
        let (settings, progress) =
            (settings.bypass_change_detection(), progress.bypass_change_detection());
        settings.save();
        progress.save();
        let troubles: Vec<_> =
            [settings.take_error(), progress.take_error()].into_iter().flatten().collect();
        if !troubles.is_empty() {
            game.report(troubles.join("\n"));
        }
    }
}
