//! Advances the current run or replay once a frame, passes the result to the view, the audio and
//! the gamepad, and saves the player's settings and progress.

use std::{ops::RangeInclusive, time::Duration};

use bevy::prelude::*;

use super::{
    CameraController, Drive, Game, GameMode, LevelEntry, LevelId, Screen, live_sim::frame_duration,
    rumble::drive_rumble, state::AttractRun,
};
use crate::{
    audio::Speaker,
    input::{PlayerInput, Rumble},
    profile::{Progress, Settings, UserDirs},
    sim::{Event, Outcome},
    store::Persistent,
    view::RenderState,
};

/// Seconds between the end of a run and its result screen, for the player to see what happened.
pub(super) const RESULT_DELAY: f32 = 1.0;
/// The factor on the master volume behind the title screen.
const ATTRACT_VOLUME: f32 = 0.5;
/// A replay is silent at speeds outside this range.
const AUDIBLE_REPLAY_SPEEDS: RangeInclusive<f32> = 0.5..=2.0;

/// Passes this frame's presses to the drive. It runs before commands are handled, so that a press
/// made in the same frame as a pause is not lost.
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

pub(super) fn advance_game(
    mut game: ResMut<Game>,
    mut render_state: ResMut<RenderState>,
    time: Res<Time<Real>>,
    input: Res<PlayerInput>,
    camera_controller: Res<CameraController>,
    user_dirs: Res<UserDirs>,
    settings: Res<Persistent<Settings>>,
    mut progress: ResMut<Persistent<Progress>>,
    mut speaker: ResMut<Speaker>,
    mut rumble: ResMut<Rumble>,
) {
    let running = game.screens.is_empty() && !game.modder_away;
    let elapsed = frame_duration(&time);
    let mut volumes = settings.volumes;
    let mut warning = None;
    let mut events = Vec::new();
    let audible = match &mut game.mode {
        GameMode::Attract(attract) => {
            advance_attract(attract, elapsed, &mut events);
            if attract.live.sim.snapshot().outcome != Outcome::Driving {
                game.mode = GameMode::attract_on(attract.live.sim.prepared().clone());
            }
            volumes.master *= ATTRACT_VOLUME;
            true
        }
        GameMode::Drive(drive) if running && camera_controller.free.is_none() => {
            events.extend(drive.advance(elapsed, &input));
            warning = drive.take_error();
            let just_ended = drive.outcome() != Outcome::Driving && drive.finish_recording();
            if just_ended
                && drive.outcome() == Outcome::Escaped
                && !drive.edited
                && let Err(error) = record_escape(drive, &mut progress, &user_dirs)
            {
                warning = Some(format!("{error:#}"));
            }
            drive.seconds_since_end < RESULT_DELAY / 2.0
        }
        GameMode::Watch(replay_player) if running => {
            events.extend(replay_player.advance(elapsed.as_secs_f32()));
            replay_player.playing && AUDIBLE_REPLAY_SPEEDS.contains(&replay_player.speed())
        }
        // A paused game is silent, except on the screen where the player sets the volumes by ear.
        _ => game.screen() == Some(&Screen::Sound),
    };
    *render_state = game.mode.render_state();
    if audible {
        speaker.update(render_state.level(), &render_state.snapshot, &events, volumes);
    } else {
        speaker.fade_out();
    }
    *rumble = match game.drive() {
        Some(drive) if running && audible => drive_rumble(drive).scaled(settings.clamped_rumble()),
        _ => Rumble::default(),
    };
    if let Some(warning) = warning {
        game.report(warning);
    }
    LevelEntry::request_next_preview(&mut game.levels);
    game.age_notice(elapsed.as_secs_f32());
}

/// Lets the bot drive for one frame, and adds that frame's events to `events`.
fn advance_attract(attract: &mut AttractRun, elapsed: Duration, events: &mut Vec<Event>) {
    let AttractRun { live, bot } = attract;
    live.advance(elapsed, |sim| {
        let mut controls = bot.drive(sim.level(), sim.snapshot());
        // A dipped mirror is black, and the title screen is there to show off the mirror.
        controls.dip = false;
        sim.step(controls);
        events.extend(sim.events());
    });
}

/// Adds an escape to the player's progress, and keeps its recording if it is the quickest.
fn record_escape(
    drive: &mut Drive,
    progress: &mut Persistent<Progress>,
    user_dirs: &UserDirs,
) -> anyhow::Result<()> {
    // Saving also reads the file, in which another running game may have set a new time.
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
        if let Some(path) = &drive.recording_path {
            user_dirs.recordings().mark_best(path, &key)?;
        }
    }
    Ok(())
}

/// Saves the settings and the progress when either has changed, and reports any failure.
pub(super) fn save_profile(
    mut game: ResMut<Game>,
    mut settings: ResMut<Persistent<Settings>>,
    mut progress: ResMut<Persistent<Progress>>,
) {
    if settings.is_changed() || progress.is_changed() {
        let settings = settings.bypass_change_detection();
        let progress = progress.bypass_change_detection();
        settings.save();
        progress.save();
        let errors: Vec<_> =
            [settings.take_error(), progress.take_error()].into_iter().flatten().collect();
        if !errors.is_empty() {
            game.report(errors.join("\n"));
        }
    }
}
