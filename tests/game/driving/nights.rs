//! The five nights. Their wins and losses are the scenarios and recordings in tests/nights.

use std::path::Path;

use rearview::{
    replay::{Recording, Run},
    sim::{Difficulty, EventKind, Outcome},
};

use crate::cli_fixture::project;

fn win(night: u32, ending: &str) -> String {
    project(&format!("tests/nights/night-{night}-win.{ending}"))
}

#[test]
fn each_has_a_winning_recording_of_the_level_as_it_ships() {
    for night in 1..=5 {
        let recording = Recording::open(Path::new(&win(night, "replay"))).unwrap();
        assert_eq!(
            (recording.outcome(), recording.config.difficulty),
            (Outcome::Escaped, Difficulty::Normal)
        );
        // A recording carries its own copy of the level, so its controls are tried on today's.
        let level = rearview::level::Level::open(Path::new(&format!("night-{night}"))).unwrap();
        let mut controls = recording.controls.iter();
        let log = super::RunLog::of(
            &rearview::sim::PreparedLevel::new(level),
            recording.end().seconds(),
            |_| *controls.next().unwrap(),
        );
        assert_eq!(log.outcome(), Outcome::Escaped, "night {night}: run scripts/record-nights");
    }
}

#[test]
fn none_goes_half_a_minute_without_a_pursuer_near_or_a_line() {
    for night in 1..=5 {
        let run = Run::open(Path::new(&win(night, "scenario.toml")), None).unwrap();
        let (mut playback, mut quiet, mut checkpoints) = (run.play(), 0, 0);
        while playback.advance() {
            let snapshot = playback.snapshot();
            let spoken = snapshot.line.is_some_and(|(_, when)| when == snapshot.tick);
            let hunted = snapshot.nearest_pursuer().is_some_and(|metres| metres < 100.0);
            quiet = if spoken || hunted { 0 } else { quiet + 1 };
            assert!(quiet < 30 * 60, "night {night}, at {} s", snapshot.tick.seconds());
            checkpoints +=
                playback.events().iter().filter(|it| it.kind() == EventKind::Checkpoint).count();
        }
        assert_eq!(checkpoints, run.level().file.checkpoint.len(), "night {night}");
        assert!(checkpoints >= 2 && run.level().warnings.0.is_empty(), "night {night}");
    }
}

/// Whether a slow driver on a keyboard wins, for each of twelve draws of the pursuers' timing on the
/// same land. The first is the night as it ships. One draw alone turns on millimetres.
fn keyboard_wins(night: u32) -> Vec<bool> {
    let wins = |draw| {
        let mut level = rearview::level::Level::open(Path::new(&format!("night-{night}"))).unwrap();
        level.seed.0 += draw;
        let prepared = rearview::sim::PreparedLevel::new(level);
        super::RunLog::of(&prepared, 500.0, super::networks::keyboard_driver()).outcome()
            == Outcome::Escaped
    };
    let wins: Vec<_> = (0..12).map(wins).collect();
    println!("night {night}: {wins:?}");
    wins
}

#[test]
fn a_slow_driver_on_a_keyboard_usually_wins_the_wet_one() {
    let wins = keyboard_wins(3);
    assert!(wins[0] && wins.iter().filter(|won| **won).count() > wins.len() / 2);
}

#[test]
fn a_slow_driver_on_a_keyboard_usually_wins_the_first() {
    assert!(keyboard_wins(1).into_iter().filter(|won| *won).count() > 6);
}

#[test]
fn a_slow_driver_on_a_keyboard_can_win_the_others_that_need_no_hiding() {
    for night in [4, 5] {
        assert!(keyboard_wins(night).contains(&true), "night {night}");
    }
}
