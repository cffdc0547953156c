//! Builds the page for each `Screen`. The settings and result pages have files of their own.

use std::{path::Path, time::SystemTime};

use super::{context::MenuContext, result};
use crate::{
    game::{BrowserCommand, GameCommand, LabOptions, LevelId, NIGHTS, Screen},
    platform,
    profile::recordings::RecordingCategory,
    sim::Outcome,
    ui::{
        page::{Effect, Page, Row},
        style::format_time,
    },
    view::MirrorMode,
};

/// The largest seed for the endless road. Seeds are kept short enough to say aloud.
pub const LARGEST_SEED: u32 = 999_999;

fn time_ago(when: SystemTime) -> String {
    match platform::now().duration_since(when).unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl MenuContext<'_> {
    /// Builds the page that `screen` shows.
    pub fn page(&self, screen: &Screen) -> Page {
        match screen {
            Screen::Title => self.title(),
            Screen::Levels => self.levels(),
            Screen::Endless => self.endless(),
            Screen::Pause => self.pause(),
            Screen::Result => self.game.drive().map(result::page).unwrap_or_default(),
            Screen::Replays => self.replays(),
            Screen::Replay(path) => self.replay(path),
            Screen::Lab => self.lab(),
            Screen::Settings => self.settings(),
            Screen::Picture => self.picture(),
            Screen::Mirrors => self.mirrors(),
            Screen::Sound => self.sound(),
            Screen::Accessibility => self.accessibility(),
            Screen::Controls => self.controls(),
        }
    }

    fn title(&self) -> Page {
        let (night, level_id) = LevelId::next_unbeaten_night(self.progress)
            .unwrap_or((0, LevelId::BuiltIn(NIGHTS[0].into())));
        let rows = [
            Row::command("Drive", GameCommand::Play(level_id))
                .value(format!("Night {}", night + 1)),
            Row::open("Levels", Screen::Levels),
            Row::open("Endless road", Screen::Endless),
            Row::open("Replays", Screen::Replays),
            Row::open("Mirror lab", Screen::Lab),
            Row::open("Settings", Screen::Settings),
        ];
        let rows = rows.into_iter().chain(Row::quit());
        Page::new("REARVIEW", "All you know of them is the headlights.", rows)
    }

    fn levels(&self) -> Page {
        let levels = self.game.levels.iter().map(|entry| {
            let play = GameCommand::Play(entry.level_id.clone());
            let kind = if matches!(entry.level_id, LevelId::File(_)) { "mod" } else { "" };
            match entry.preview.get() {
                None => Row::command(&entry.stem, play),
                Some(Err(problem)) => Row {
                    alert: true,
                    ..Row::new(&entry.stem, Effect::Nothing).value("broken").note(problem)
                },
                Some(Ok(preview)) => {
                    let best = entry
                        .level_id
                        .record_key(&preview.fingerprint, self.settings.difficulty)
                        .and_then(|key| self.progress.best.get(&key));
                    let night = NIGHTS
                        .iter()
                        .position(|night| entry.level_id == LevelId::BuiltIn((*night).into()));
                    Row::command(
                        night.map_or(preview.name.clone(), |night| {
                            format!("{}.  {}", night + 1, preview.name)
                        }),
                        play,
                    )
                    .value(
                        best.map_or(kind.into(), |best| format!("{kind} {}", format_time(*best))),
                    )
                    .note(&preview.about)
                }
            }
        });
        let open = Row::in_browser("Open a level file…", BrowserCommand::ChooseFiles)
            .map(|row| row.note("Or drop one on the page, or a mod's whole folder."));
        let back = match open {
            Some(_) => Row::back(),
            None => Row::back().note(format!("Mods go in {}", self.user_dirs.levels().display())),
        };
        Page::new("Levels", "", levels.chain(open).chain([self.difficulty_row(), back]))
    }

    fn endless(&self) -> Page {
        let seed = self.seed;
        let rows = [
            Row::command("Drive", GameCommand::Play(LevelId::Endless { seed, round: 0 })),
            Row::slider("Seed", seed as f32, 0.0..=LARGEST_SEED as f32, 1.0, |seed| {
                Effect::Seed(seed as u32)
            })
            .value(seed.to_string())
            .note("Type a friend's seed to drive the same roads."),
            Row::new("Another seed", Effect::Seed((seed * 4001 + 7919) % (LARGEST_SEED + 1))),
            self.difficulty_row(),
            Row::back(),
        ];
        Page::new(
            "Endless road",
            format!(
                "One road after another, each worse than the last. Your best: {} escaped.",
                self.progress.endless
            ),
            rows,
        )
    }

    fn pause(&self) -> Page {
        let drive = self.game.drive();
        let checkpoint = drive
            .and_then(|drive| drive.checkpoint())
            .map(|_| Row::command("Retry from the checkpoint", GameCommand::Retry));
        let rest = [
            Row::command("Restart", GameCommand::Restart),
            Row::open("Settings", Screen::Settings),
            Row::open("Mirror lab", Screen::Lab),
            Row::command("Leave", GameCommand::ToTitle),
        ];
        let rest = rest.into_iter().chain(Row::quit());
        let name = drive.map(|drive| drive.live.sim.level().file.name.clone()).unwrap_or_default();
        Page::new(
            "Paused",
            name,
            [Row::command("Drive on", GameCommand::Back)].into_iter().chain(checkpoint).chain(rest),
        )
    }

    fn replays(&self) -> Page {
        let rows = self.game.replays.iter().map(|saved| {
            let star = if saved.category == RecordingCategory::Automatic { "" } else { "★ " };
            let outcome =
                if saved.outcome == Outcome::Driving { "quit at" } else { saved.outcome.name() };
            let note = format!(
                "{}, {}, {}",
                time_ago(saved.modified),
                saved.difficulty.name(),
                saved.category.name()
            );
            Row::open(&format!("{star}{}", saved.level), Screen::Replay(saved.path.clone()))
                .value(format!("{outcome} {}", format_time(saved.seconds)))
                .note(note)
        });
        Page::new(
            "Replays",
            if self.game.replays.is_empty() {
                "Every run is recorded. Drive one first."
            } else {
                ""
            },
            rows.chain(Row::in_browser("Open a recording…", BrowserCommand::ChooseFiles))
                .chain([Row::back()]),
        )
    }

    fn replay(&self, path: &Path) -> Page {
        let automatic = self
            .game
            .replays
            .iter()
            .any(|saved| saved.path == *path && saved.category == RecordingCategory::Automatic);
        let keep = automatic.then(|| {
            Row::command("Keep", GameCommand::Keep(path.to_owned()))
                .note("Old recordings are pruned, but never one that you keep.")
        });
        Page::new(
            "Replay",
            path.display().to_string(),
            [Row::command("Watch", GameCommand::Watch(path.to_owned()))]
                .into_iter()
                .chain(keep)
                .chain(Row::in_browser("Download", BrowserCommand::Download(path.to_owned())))
                .chain([Row::back()]),
        )
    }

    fn lab(&self) -> Page {
        let modes = [
            (MirrorMode::Dumb, "dumb"),
            (MirrorMode::Live, "live"),
            (MirrorMode::WindowSized, "window-sized"),
        ];
        let note = match self.lab.mode {
            MirrorMode::Live => {
                "The same sum, redone in each frame from where the head is. Watch it from the seat."
            }
            MirrorMode::WindowSized => {
                "The usual way: each mirror draws everything, at the size of the window."
            }
            _ => "A camera at the reflected eye, locked to the car and cropped to the glass.",
        };
        let rows = [
            Row::choice("Mirrors", self.lab.mode, &modes, |mode| {
                Effect::Lab(LabOptions { mode, ..self.lab })
            })
            .note(note),
            Row::choice(
                "Seen from",
                self.lab.inside,
                &[(false, "outside"), (true, "the seat")],
                |inside| Effect::Lab(LabOptions { inside, ..self.lab }),
            )
            .note("From the seat, each target has its size in play. From outside, it is enlarged."),
            Row::back(),
        ];
        Page::new(
            "Mirror lab",
            "White is the driver's eye. Each colour is one mirror's reflected eye and frustum; its raw target is on the right.",
            rows,
        )
    }
}
