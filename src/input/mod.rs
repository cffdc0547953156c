//! Keyboard and gamepad, through leafwing, to what the player means. It decides nothing.

mod bindings;
mod hands;
mod intent;
mod nav;

use bevy::prelude::*;
use leafwing_input_manager::plugin::{InputManagerPlugin, InputManagerSystem};

pub use bindings::{Action, Binding, Bindings, Device, PadInput};
pub use hands::Hands;
pub use intent::Intent;
pub use nav::Nav;

/// Needs a [`Bindings`] resource, and follows changes to it.
pub fn plugin(app: &mut App) {
    let read =
        (intent::rebind.run_if(resource_changed::<Bindings>), intent::read, nav::read).chain();
    app.add_plugins(InputManagerPlugin::<intent::Channel>::default())
        .init_resource::<Intent>()
        .add_systems(PreUpdate, read.after(InputManagerSystem::Update));
    app.world_mut().spawn(intent::map(&Bindings::default()));
}
