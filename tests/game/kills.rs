//! A kill in the middle of a save.

use std::{process::Stdio, thread::sleep, time::Duration};

use rand::RngExt;
use rearview::{profile::UserDirs, units::Seed};

use crate::{cli_fixture::CliFixture, subprocess};

/// Enough to make each file several blocks long.
const ENTRIES: usize = 400;

/// Each round changes both files, and progress last.
fn save_for_ever(home: &UserDirs) -> ! {
    let (mut settings, mut progress) = (home.settings(), home.progress());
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

#[test]
fn a_kill_during_a_save_loses_neither_settings_nor_progress() {
    if let Some(folder) = subprocess::folder() {
        save_for_ever(&UserDirs::at(folder));
    }
    let (cli, mut rng, mut rounds) = (CliFixture::new(), Seed(1).rng("kills", 0), 0);
    let home = UserDirs::at(cli.path("home"));
    // It is read at any moment as it is saved, which sees all that a kill then would leave.
    let whole = |at_least: u32| {
        let (mut progress, mut settings) = (home.progress(), home.settings());
        assert_eq!((settings.take_error(), progress.take_error()), (None, None));
        assert!(progress.endless >= at_least, "{} after {at_least}", progress.endless);
        if progress.endless > 0 {
            assert_eq!((settings.aims.len(), progress.best.len()), (ENTRIES, ENTRIES));
            assert!(settings.aims.values().all(|aim| aim.x >= progress.endless as f32));
        }
        progress.endless
    };
    for _ in 0..25 {
        let mut game =
            subprocess::Process::of(subprocess::again(&cli.path("home")).stdout(Stdio::null()));
        while whole(rounds) < rounds + 2 {
            assert!(game.is_running());
        }
        sleep(Duration::from_micros(rng.random_range(0..10_000)));
        drop(game);
        rounds = whole(rounds + 2);
    }
}
