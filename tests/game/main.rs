//! The integration tests. They are modules of one binary, since each binary links Bevy.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod contract;

mod desk;

mod drawn;

mod driving;

mod modding;

mod pictures;

mod recordings;

mod replays;

mod scenarios;

mod sound;

mod suite;

mod track;

mod yard;
