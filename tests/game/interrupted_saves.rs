//! Killing the game in the middle of a save must leave its settings and progress intact.
//!
//! The test runs itself again as a child process that saves in a loop, and kills that child at
//! random moments.

use std::{process::Stdio, thread::sleep, time::Duration};

use rand::RngExt;
use rearview::{profile::UserDirs, units::Seed};

use crate::{cli_fixture::CliFixture, subprocess};

/// Entries in each file: enough to make it several disk blocks long.
const ENTRIES: usize = 400;

/// Saves both files in a loop, progress last. `progress.endless` counts the rounds, and the
/// settings carry the same number, so that a reader can tell which round each file is from.
fn save_forever(home: &UserDirs) -> ! {
    let mut settings = home.settings();
    let mut progress = home.progress();
    loop {
        progress.endless += 1;
        for entry in 0..ENTRIES {
            settings.aims.entry(format!("mirror {entry}")).or_default().x = progress.endless as f32;
            progress.best.entry(format!("level {entry}")).or_insert(60.0);
        }
        settings.save();
        progress.save();
    }
}

/// Asserts that both files are complete and from round `at_least` or later. Returns the round.
///
/// Reading while the child saves sees exactly what a kill at that moment would leave.
fn read_intact_round(home: &UserDirs, at_least: u32) -> u32 {
    // Progress is saved last and read first, so the settings cannot be from an earlier round.
    let mut progress = home.progress();
    let mut settings = home.settings();
    assert_eq!((settings.take_error(), progress.take_error()), (None, None));
    assert!(progress.endless >= at_least, "{} after {at_least}", progress.endless);
    if progress.endless > 0 {
        assert_eq!((settings.aims.len(), progress.best.len()), (ENTRIES, ENTRIES));
        assert!(settings.aims.values().all(|aim| aim.x >= progress.endless as f32));
    }
    progress.endless
}

#[test]
fn a_kill_during_a_save_loses_neither_settings_nor_progress() {
    if let Some(folder) = subprocess::rerun_folder() {
        save_forever(&UserDirs::at(folder));
    }
    let cli = CliFixture::new();
    let mut rng = Seed(1).rng("kills", 0);
    let mut rounds = 0;
    let home = UserDirs::at(cli.path("home"));
    for _ in 0..25 {
        let mut child = subprocess::KillOnDrop::of(
            subprocess::rerun_command(&cli.path("home")).stdout(Stdio::null()),
        );
        while read_intact_round(&home, rounds) < rounds + 2 {
            assert!(child.is_running());
        }
        sleep(Duration::from_micros(rng.random_range(0..10_000)));
        // Dropping the process kills it.
        drop(child);
        rounds = read_intact_round(&home, rounds + 2);
    }
}
