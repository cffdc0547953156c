//! Turns keyboard and gamepad input into game actions and menu navigation, with
//! leafwing-input-manager. It fills the [`PlayerInput`] resource each frame, for `game` and `ui`.

mod bindings;
mod nav;
mod player_input;
mod smoother;
mod systems;

use bevy::prelude::*;
use leafwing_input_manager::plugin::{InputManagerPlugin, InputManagerSystem};

pub use bindings::{Action, Binding, Bindings, Device, PadInput};
pub use nav::Nav;
pub use player_input::PlayerInput;
pub use smoother::InputSmoother;

/// Needs a [`Bindings`] resource, and follows changes to it.
pub fn plugin(app: &mut App) {
    let read_input = (
        systems::rebuild_input_map.run_if(resource_changed::<Bindings>),
        systems::update_player_input,
        systems::update_menu_navigation,
    )
        .chain();
    app.add_plugins(InputManagerPlugin::<systems::BoundInput>::default())
        .init_resource::<PlayerInput>()
        .add_systems(PreUpdate, read_input.after(InputManagerSystem::Update));
    app.world_mut().spawn(systems::build_input_map(&Bindings::default()));
}
