//! Everyone who drives but the player: pursuers and the bot. They all give `Controls`.

mod attack;
mod bot;
mod course;
mod cross_country;
mod hideout;
mod intent;
mod pack;
mod pilot;
mod pursuer;
mod route;
mod senses;
mod spacing;
mod station;
mod traffic;

pub use bot::{Bot, Reflexes, Temper};
pub(super) use pack::Pack;
pub use senses::{hearing_range, sight_range};
