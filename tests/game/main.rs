//! The integration tests. They are modules of one binary, since each binary links Bevy.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod architecture;
mod cli_fixture;
mod contract;
mod drawn;
mod driving;
mod film;
mod kills;
mod memory;
mod modding;
mod outputs;
mod pictures;
mod playing;
mod recordings;
mod released;
mod replays;
mod scenarios;
mod settings;
mod shell;
mod sound;
mod subprocess;
mod suite;
mod test_level;
mod track;
