//! Everyone who drives but the player: pursuers and the bot. They all give `Controls`.

mod attack;
mod avoidance;
mod bot;
mod course;
mod cross_country;
mod formation;
mod hideout;
mod pack;
mod path_follower;
mod pursuer;
mod pursuit;
mod route;
mod senses;
mod spacing;

pub use bot::{Bot, BotMode, Reflexes};
pub(super) use pack::Pack;
pub use senses::{hearing_range, sight_range};
