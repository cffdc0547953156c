//! Carries out orders, and moves the show on by a frame.

use std::path::PathBuf;

use bevy::{prelude::*, window::WindowFocused};

use super::{Choice, Drive, Entry, Game, Gaze, Reel, Screen, Show, frame_length};
use crate::{
    audio::Speaker,
    input::{Action, Intent},
    level::files::Problems,
    replay::Run,
    sim::Outcome,
    store::{Home, Kept, Progress, Settings},
    view::Stage,
};

/// Seconds between the end of a run and its result, to see what happened.
const LINGER: f32 = 1.0;

/// What a screen or a key can ask of the game.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum Order {
    Open(Screen),
    /// Closes the screen that is up, or leaves a replay.
    Back,
    Play(Choice),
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
    intent: Res<Intent>,
    gaze: Res<Gaze>,
    mut focus: MessageReader<WindowFocused>,
    mut was_focused: Local<bool>,
    mut orders: MessageWriter<Order>,
) {
    let mut lost_focus = false;
    for change in focus.read() {
        lost_focus |= std::mem::replace(&mut *was_focused, change.focused) && !change.focused;
    }
    // A modder leaves the window to edit the level, and wants to see it rather than a menu.
    let modding = gaze.free.is_some()
        || game.drive().is_some_and(|drive| drive.edited || drive.broken.is_some());
    game.away = modding && !*was_focused && (game.away || lost_focus);
    orders.write_batch(match (&game.show, game.screen()) {
        (_, Some(Screen::Lab)) if intent.tapped(Action::Lab) => Some(Order::Back),
        (_, None | Some(Screen::Title)) if intent.tapped(Action::Lab) => {
            Some(Order::Open(Screen::Lab))
        }
        (Show::Drive(_), None | Some(Screen::Result)) if intent.tapped(Action::Retry) => {
            Some(Order::Retry)
        }
        (Show::Drive(_), Some(Screen::Pause)) if intent.tapped(Action::Pause) => Some(Order::Back),
        (Show::Drive(drive), None) if drive.outcome() != Outcome::Driving => {
            (drive.over_for > LINGER).then_some(Order::Open(Screen::Result))
        }
        (Show::Drive(_), None)
            if intent.tapped(Action::Pause) || intent.gamepad_lost || (lost_focus && !modding) =>
        {
            Some(Order::Open(Screen::Pause))
        }
        _ => None,
    });
}

/// Takes in presses before any order is obeyed, so that one made together with a pause is kept.
pub(super) fn feel(mut game: ResMut<Game>, intent: Res<Intent>, gaze: Res<Gaze>) {
    if let Game { show: Show::Drive(drive), screens, .. } = &mut *game
        && screens.is_empty()
        && gaze.free.is_none()
    {
        drive.feel(&intent);
    }
}

impl Game {
    fn stage(&mut self, show: Show) {
        *self = Self { notice: self.notice.take(), ..Self::new(show) };
    }

    fn obey(&mut self, order: &Order, home: &Home, settings: &Settings) -> Result<(), Problems> {
        let recordings = home.recordings();
        match (order, &self.show) {
            (Order::Open(screen), _) => {
                match screen {
                    Screen::Levels => self.levels = Entry::list(&home.levels()),
                    Screen::Replays => self.replays = recordings.list(),
                    _ => {}
                }
                self.screens.push(screen.clone());
            }
            (Order::Back, Show::Watch(_)) if self.screens.is_empty() => {
                self.show = self
                    .shelved
                    .take()
                    .map_or_else(Show::attract, |drive| Ok(Show::Drive(drive)))?;
                self.screens = Some(std::mem::take(&mut self.before_watching))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(vec![Screen::Title]);
            }
            (Order::Back, _) => drop(
                self.screens.pop_if(|screen| !matches!(screen, Screen::Title | Screen::Result)),
            ),
            (Order::Play(choice), _) => self.stage(Show::Drive(Box::new(Drive::start(
                choice.clone(),
                settings.difficulty,
                &recordings,
            )?))),
            (Order::Retry | Order::Restart, Show::Drive(drive)) => {
                let checkpoint = drive
                    .checkpoint()
                    .filter(|_| *order == Order::Retry && drive.outcome() != Outcome::Escaped);
                let again = checkpoint.map_or_else(
                    || drive.again(settings.difficulty, &recordings),
                    |tick| drive.rewound(tick, &recordings),
                );
                self.stage(Show::Drive(Box::new(again)));
            }
            (Order::Watch(path), _) => {
                let run = Run::open(path, None)?;
                if let Show::Drive(drive) =
                    std::mem::replace(&mut self.show, Show::Watch(Box::new(Reel::of(&run))))
                {
                    self.shelved = Some(drive);
                }
                self.before_watching = std::mem::take(&mut self.screens);
                run.remarks.into_iter().for_each(|remark| self.report(remark));
            }
            (Order::Keep(path), _) => {
                if let Err(error) = recordings.keep(path) {
                    self.report(format!("{error:#}"));
                }
                self.replays = recordings.list();
                self.screens.pop();
            }
            (Order::ToTitle, _) => self.stage(Show::attract()?),
            (Order::Retry | Order::Restart | Order::Quit, _) => {}
        }
        Ok(())
    }
}

pub(super) fn obey(
    mut orders: MessageReader<Order>,
    mut game: ResMut<Game>,
    home: Res<Home>,
    settings: Res<Kept<Settings>>,
    mut exit: MessageWriter<AppExit>,
) {
    for order in orders.read() {
        if *order == Order::Quit {
            exit.write(AppExit::Success);
        } else if let Err(problems) = game.obey(order, &home, &settings) {
            game.report(problems.summary());
        }
    }
}

/// Notes an escape in the player's progress, and keeps its recording if it is the best.
fn credit(drive: &mut Drive, progress: &mut Kept<Progress>, home: &Home) -> anyhow::Result<()> {
    // Another game may have set a time since this one started.
    progress.save();
    let sim = &drive.live.sim;
    if let Choice::Endless { round, .. } = drive.choice {
        drive.is_best = round >= progress.endless;
        progress.endless = progress.endless.max(round + 1);
    }
    let seconds = sim.snapshot().tick.seconds();
    let key = drive.choice.record_key(&sim.level().bundle.fingerprint(), sim.outset().difficulty);
    if let Some(key) = key.filter(|key| progress.best.get(key).is_none_or(|best| seconds < *best)) {
        drive.is_best = true;
        progress.best.insert(key.clone(), seconds);
        drive.saved.as_ref().map(|path| home.recordings().mark_best(path, &key)).transpose()?;
    }
    Ok(())
}

pub(super) fn advance(
    mut game: ResMut<Game>,
    mut stage: ResMut<Stage>,
    (time, intent, gaze, home): (Res<Time<Real>>, Res<Intent>, Res<Gaze>, Res<Home>),
    (settings, mut progress): (Res<Kept<Settings>>, ResMut<Kept<Progress>>),
    mut speaker: ResMut<Speaker>,
) {
    let (running, mut volumes, mut trouble) =
        (game.screens.is_empty() && !game.away, settings.volumes, None);
    let (elapsed, mut events) = (frame_length(&time), Vec::new());
    let audible = match &mut game.show {
        Show::Attract(attract) => {
            let (live, bot) = &mut **attract;
            live.advance(elapsed, |sim| {
                // A dipped mirror is black, and the mirror is what the title is there to show.
                let mut controls = bot.drive(sim.level(), sim.snapshot());
                controls.dip = false;
                sim.step(controls);
                events.extend(sim.events());
            });
            if live.sim.snapshot().outcome != Outcome::Driving {
                game.show = Show::attract_on(live.sim.arena().clone());
            }
            volumes.master *= 0.5;
            true
        }
        Show::Drive(drive) if running && gaze.free.is_none() => {
            events.extend(drive.advance(elapsed, &intent));
            trouble = drive.trouble();
            if drive.outcome() != Outcome::Driving
                && drive.close()
                && drive.outcome() == Outcome::Escaped
                && !drive.edited
            {
                trouble = credit(drive, &mut progress, &home)
                    .err()
                    .map(|error| format!("{error:#}"))
                    .or(trouble);
            }
            drive.over_for < LINGER / 2.0
        }
        Show::Watch(reel) if running => {
            events.extend(reel.advance(elapsed.as_secs_f32()));
            reel.playing && (0.5..=2.0).contains(&reel.speed())
        }
        // Volumes are set by ear.
        _ => game.screen() == Some(&Screen::Sound),
    };
    *stage = game.show.stage();
    if audible {
        speaker.hear(stage.level(), &stage.snapshot, &events, volumes);
    } else {
        speaker.hush();
    }
    trouble.into_iter().for_each(|line| game.report(line));
    game.notice.take_if(|(_, left)| {
        *left -= elapsed.as_secs_f32();
        *left < 0.0
    });
}

pub(super) fn save(
    mut game: ResMut<Game>,
    mut settings: ResMut<Kept<Settings>>,
    mut progress: ResMut<Kept<Progress>>,
) {
    if settings.is_changed() || progress.is_changed() {
        let (settings, progress) =
            (settings.bypass_change_detection(), progress.bypass_change_detection());
        settings.save();
        progress.save();
        let troubles: Vec<_> =
            [settings.trouble(), progress.trouble()].into_iter().flatten().collect();
        if !troubles.is_empty() {
            game.report(troubles.join("\n"));
        }
    }
}
