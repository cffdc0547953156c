//! Backward compatibility: files that a released Rearview wrote still open with nothing lost.
//!
//! The files in `tests/released` have file format 1 and simulation version 1. Never edit or
//! regenerate them.

use std::fs;

use bevy::prelude::*;
use rearview::{
    game::LevelId,
    input::{Action, PadInput},
    profile::UserDirs,
    replay::{Recording, Run},
    sim::{Difficulty, EventKind, Outcome},
    units::Tick,
    view::{MirrorMode, Quality},
};

use crate::cli_fixture::{CliFixture, project_path};

fn released_path(name: &str) -> String {
    project_path(&format!("tests/released/{name}"))
}

/// Copies the released settings and progress into the fixture, and uses it as the user's folder.
fn released_user_dirs(cli: &CliFixture) -> UserDirs {
    for name in ["settings.toml", "progress.toml"] {
        cli.write(name, fs::read(released_path(name)).unwrap());
    }
    UserDirs::at(cli.path(""))
}

/// A recording, and what the released game reported about it.
struct ReleasedRecording {
    file: &'static str,
    level: &'static str,
    difficulty: Difficulty,
    end: Tick,
    outcome: Outcome,
    /// The player's final position.
    place: Vec2,
    /// The player's final damage.
    damage: f32,
    events: usize,
    /// How many attacks landed on the player.
    attacks_landed: usize,
}

const RECORDINGS: [ReleasedRecording; 2] = [
    ReleasedRecording {
        file: "chase.jsonl",
        level: "The chase",
        difficulty: Difficulty::Hard,
        end: Tick(1500),
        outcome: Outcome::Driving,
        place: vec2(179.5711, -387.5367),
        damage: 0.616,
        events: 7,
        attacks_landed: 2,
    },
    ReleasedRecording {
        file: "last-fare.jsonl",
        level: "Last fare",
        difficulty: Difficulty::Normal,
        end: Tick(2474),
        outcome: Outcome::Escaped,
        place: vec2(-42.6042, 510.5369),
        damage: 0.0,
        events: 7,
        attacks_landed: 0,
    },
];

#[test]
fn a_recording_of_a_built_in_level_and_one_of_a_mod_open_and_play_to_their_ends() {
    for expected in RECORDINGS {
        let file = released_path(expected.file);
        let recording = Recording::open(file.as_ref()).unwrap();
        assert_eq!(recording.prepared.level.file.name, expected.level);
        assert_eq!(recording.config.difficulty, expected.difficulty);
        assert_eq!((recording.end(), recording.is_truncated), (expected.end, false));
        assert_eq!(recording.events.len(), expected.events);

        let mut playback = Run::open(file.as_ref(), None).unwrap().play();
        let mut attacks_landed = 0;
        while playback.advance() {
            attacks_landed +=
                playback.events().iter().filter(|it| it.kind() == EventKind::Struck).count();
        }
        let last = playback.snapshot();
        assert_eq!(
            (last.tick, last.outcome, attacks_landed),
            (expected.end, expected.outcome, expected.attacks_landed)
        );
        // Snapshots are stored to the centimetre, and damage to the hundredth.
        assert!(last.player().place().distance(expected.place) < 0.01, "{}", last.player().place());
        assert!((last.damage() - expected.damage).abs() <= 0.005, "{}", last.damage());
        assert_eq!(last.pursuers().count(), 2);
    }
}

#[test]
fn a_recorded_mod_is_drawn_from_the_files_inside_it() {
    let cli = CliFixture::new();
    cli.ok(&[
        "shot",
        &released_path("last-fare.jsonl"),
        "--at",
        "20",
        "--size",
        "160x90",
        "--out",
        "a.png",
    ]);
    let screenshot = image::open(cli.path("a.png")).unwrap().into_luma8();
    assert!(screenshot.pixels().filter(|pixel| pixel.0[0] > 40).count() > 500);
}

#[test]
fn released_settings_open_with_every_value_and_rebound_key() {
    let cli = CliFixture::new();
    let mut settings = released_user_dirs(&cli).settings();
    assert_eq!(settings.take_error(), None);
    assert_eq!(settings.difficulty, Difficulty::Hard);
    assert_eq!((settings.quality, settings.mirrors), (Some(Quality::Medium), MirrorMode::Live));
    assert_eq!(
        [settings.render_scale, settings.field_of_view, settings.brightness],
        [0.7, 85.0, 1.4]
    );
    assert!(settings.full_screen && !settings.vsync && settings.right_hand_drive && settings.mph);
    assert!(settings.guide && settings.less_motion && settings.less_glare);
    assert!(settings.captions && settings.large_mirrors);
    assert_eq!(settings.aims["left"], vec2(-2.0, 1.5));
    assert_eq!([settings.volumes.master, settings.volumes.drone], [0.6, 1.0]);

    let controls = &settings.controls;
    assert_eq!([controls.stick_dead_zone, controls.trigger_dead_zone], [0.2, 0.15]);
    assert_eq!(controls.keys(Action::Throttle), [KeyCode::KeyI, KeyCode::ArrowUp]);
    assert_eq!(controls.keys(Action::Brake), [KeyCode::KeyS]);
    assert_eq!(controls.keys(Action::Dip), [KeyCode::ArrowDown]);
    assert_eq!(controls.pad(Action::Throttle), Some(PadInput::Plus(GamepadAxis::LeftStickY)));
    assert_eq!(controls.pad(Action::Brake), Some(PadInput::Minus(GamepadAxis::LeftStickY)));
    assert_eq!(controls.pad(Action::Horn), Some(PadInput::Button(GamepadButton::DPadLeft)));
    assert_eq!(
        cli.read("settings.toml"),
        fs::read_to_string(released_path("settings.toml")).unwrap()
    );
}

#[test]
fn released_progress_opens_with_each_best_time_under_its_level() {
    let cli = CliFixture::new();
    let mut progress = released_user_dirs(&cli).progress();
    assert_eq!((progress.take_error(), progress.endless, progress.best.len()), (None, 3, 3));
    let best = |level: LevelId, fingerprint: &str, difficulty| {
        progress.best[&level.record_key(fingerprint, difficulty).unwrap()]
    };
    assert_eq!(best(LevelId::BuiltIn("night-1".into()), "", Difficulty::Normal), 189.75);
    assert_eq!(best(LevelId::BuiltIn("night-2".into()), "", Difficulty::Easy), 259.18332);
    let recording = Recording::open(released_path("last-fare.jsonl").as_ref()).unwrap();
    let fingerprint = recording.prepared.level.bundle.fingerprint();
    assert_eq!(best(LevelId::File("last-fare.toml".into()), &fingerprint, Difficulty::Hard), 61.5);
    assert_eq!(
        LevelId::next_unbeaten_night(&progress).unwrap().1,
        LevelId::BuiltIn("night-3".into())
    );
}
