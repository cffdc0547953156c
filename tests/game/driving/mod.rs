//! Tests of the simulation: the car, the pursuers, the bot and the levels that they drive. None draws.
//!
//! Four modules are helpers: `levels` builds levels from text, `drivers` supplies the player's controls,
//! `run_log` runs a level and keeps what happened, and `trace` reads the output of `rearview trace`.

mod attacks;
mod bot_keys;
mod crashes;
mod damage;
mod drivers;
mod entering_and_leaving;
mod extreme_cars;
mod generated_levels;
mod handling;
mod hunt;
mod hunt_survey;
mod junctions;
mod levels;
mod nights;
mod pursuers;
mod random_controls;
mod recovery;
mod run_log;
mod trace;
mod traffic;
