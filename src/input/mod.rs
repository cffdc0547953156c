//! Keyboard and gamepad, through leafwing, to what the player means. It decides nothing.

mod bindings;
mod nav;
mod player_input;
mod smoother;

use bevy::prelude::*;
use leafwing_input_manager::plugin::{InputManagerPlugin, InputManagerSystem};

pub use bindings::{Action, Binding, Bindings, Device, PadInput};
pub use nav::Nav;
pub use player_input::PlayerInput;
pub use smoother::InputSmoother;

/// Needs a [`Bindings`] resource, and follows changes to it.
pub fn plugin(app: &mut App) {
    let read =
        (player_input::rebind.run_if(resource_changed::<Bindings>), player_input::read, nav::read)
            .chain();
    app.add_plugins(InputManagerPlugin::<player_input::BoundInput>::default())
        .init_resource::<PlayerInput>()
        .add_systems(PreUpdate, read.after(InputManagerSystem::Update));
    app.world_mut().spawn(player_input::map(&Bindings::default()));
}
