//! The computer drivers: the pursuers, the traffic, and the bot that drives the player's car in
//! tests. All of them give [`Controls`](super::Controls), as a player does.
//!
//! From deciding to steering:
//! - `director` decides when the pack presses; `pack` shares sightings and gives turns.
//! - `pursuer` is one pursuer's state machine. `senses` is what it notices, `pursuit` where it heads,
//!   and `formation` where it sits.
//! - `attack` is the ram and the swipe. A new kind of attack goes there.
//! - `route` picks roads, `course` makes a smooth line with speeds, and `path_follower` steers along it.

mod attack;
mod avoidance;
mod bot;
mod chase_target;
mod course;
mod cross_country;
mod director;
mod drive_target;
mod formation;
mod give_way;
mod itinerary;
mod lights_out_search;
mod pack;
mod path_follower;
mod player_trail;
mod pursuer;
mod pursuit;
mod route;
mod senses;
mod spacing;
mod steering;
mod traffic;
mod unstick;

pub use bot::{Bot, BotConfig, Sense, Via};
pub use itinerary::Stop;
pub(super) use pack::Pack;
pub use senses::{hearing_range, sight_range};
pub(super) use traffic::TrafficDriver;
