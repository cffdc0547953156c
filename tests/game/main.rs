//! The integration tests. They are modules of one binary, because each binary has to link Bevy.
//!
//! `cli_fixture`, `test_level`, `subprocess` and `audio_track` are shared helpers. Every other
//! module tests one subject.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod architecture;
mod audio_device;
mod audio_track;
mod browser;
mod cli_contract;
mod cli_fixture;
mod driving;
mod film;
mod interrupted_saves;
mod memory;
mod modding;
mod output_files;
mod player_recordings;
mod playing;
mod released_files;
mod rendering;
mod replays;
mod scenarios;
mod settings;
mod shell;
mod sound;
mod subprocess;
mod test_command;
mod test_level;
mod visual_expectations;
