//! The five built-in levels, or nights, can be won and keep up their pace. The scenarios and recordings
//! in `tests/nights` hold a win and a loss for each.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rearview::{
    level::Level,
    replay::{ProcessorFamily, Recording, Run},
    sim::{Difficulty, EventKind, Outcome, PreparedLevel},
};

use super::{drivers::keyboard_driver, run_log::RunLog};
use crate::cli_fixture::project_path;

fn open_night(night: u32) -> Level {
    Level::open(Path::new(&format!("night-{night}"))).unwrap()
}

/// The path of a night's winning scenario or recording.
fn win_file(night: u32, extension: &str) -> PathBuf {
    project_path(&format!("tests/nights/night-{night}-win.{extension}")).into()
}

#[test]
fn each_night_has_a_recording_that_wins_the_current_level() {
    for night in 1..=5 {
        let recording = Recording::open(&win_file(night, "replay")).unwrap();
        assert_eq!(recording.outcome(), Outcome::Escaped);
        assert_eq!(recording.config.difficulty, Difficulty::Normal);
        // On other processors the same controls drift off the road. The scenarios still test the level.
        if !recording.processor.agrees_with(ProcessorFamily::CURRENT) {
            continue;
        }
        // A recording carries its own copy of the level, so replay its controls on the current one.
        let level = PreparedLevel::new(open_night(night));
        let mut controls = recording.controls.iter();
        let log = RunLog::run(&level, recording.end().seconds(), |_| *controls.next().unwrap());
        assert_eq!(log.outcome(), Outcome::Escaped, "night {night}: run scripts/record-nights");
    }
}

/// A quiet that the player has earned takes most of that minute.
#[test]
fn no_night_goes_a_minute_without_a_nearby_pursuer_or_a_line_of_text() {
    for night in 1..=5 {
        let run = Run::open(&win_file(night, "scenario.toml"), None).unwrap();
        let mut playback = run.play();
        let mut quiet_ticks = 0;
        let mut checkpoints = 0;
        while playback.advance() {
            let snapshot = playback.snapshot();
            let new_line = snapshot.spoken_line.is_some_and(|(_, shown)| shown == snapshot.tick);
            let pursuer_near = snapshot.nearest_pursuer().is_some_and(|metres| metres < 100.0);
            quiet_ticks = if new_line || pursuer_near { 0 } else { quiet_ticks + 1 };
            assert!(quiet_ticks < 60 * 60, "night {night}, at {} s", snapshot.tick.seconds());
            let events = playback.events().iter();
            checkpoints += events.filter(|event| event.kind() == EventKind::Checkpoint).count();
        }
        // The winning route passes every checkpoint.
        assert_eq!(checkpoints, run.level().file.checkpoint.len(), "night {night}");
        assert!(checkpoints >= 2, "night {night}");
        assert!(run.level().warnings.0.is_empty(), "night {night}");
    }
}

/// Whether a slow driver on a keyboard wins, for each of forty seeds. The first is the night's own.
///
/// The seed is changed after the land is built, so only the pursuers' timing varies. One seed would
/// prove little, since a difference of millimetres can decide a run.
fn keyboard_wins(night: u32) -> Vec<bool> {
    let wins_with = |seed_offset| {
        let mut level = open_night(night);
        level.seed.0 += seed_offset;
        let log = RunLog::run(&PreparedLevel::new(level), 500.0, keyboard_driver());
        log.outcome() == Outcome::Escaped
    };
    let wins: Vec<_> = (0..40).into_par_iter().map(wins_with).collect();
    println!("night {night}: {} wins of 40", wins.iter().filter(|won| **won).count());
    wins
}

#[test]
fn a_slow_driver_on_a_keyboard_wins_night_1_eight_times_in_ten() {
    assert!(keyboard_wins(1).into_iter().filter(|won| *won).count() >= 32);
}

#[test]
fn a_slow_driver_on_a_keyboard_usually_wins_the_wet_night_3() {
    let wins = keyboard_wins(3);
    assert!(wins.iter().filter(|won| **won).count() > wins.len() / 2);
}

/// Night 2 is left out because winning it needs hiding, which this driver cannot do.
#[test]
fn a_slow_driver_on_a_keyboard_can_win_nights_4_and_5() {
    for night in [4, 5] {
        assert!(keyboard_wins(night).contains(&true), "night {night}");
    }
}
