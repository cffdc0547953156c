//! Everyone who drives but the player: pursuers and the bot. They all give `Controls`.

mod attack;
mod bot;
mod course;
mod cross_country;
mod pack;
mod pilot;
mod pursuer;
mod senses;

pub use bot::{Bot, Temper};
pub(super) use pack::Pack;
pub use senses::{hearing_range, sight_range};
