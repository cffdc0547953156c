//! Turns keyboard and gamepad input into game actions and menu navigation, with
//! leafwing-input-manager. It fills the [`PlayerInput`] resource each frame, for `game` and `ui`.
//! It also names the keys and buttons, and makes a gamepad rumble.

mod axes;
mod bindings;
mod calibration;
mod labels;
mod layout;
mod nav;
mod player_input;
mod rumble;
mod smoother;
#[cfg(feature = "desktop")]
pub mod system_layout;
mod systems;
mod travel;

use bevy::prelude::*;
use leafwing_input_manager::plugin::{InputManagerPlugin, InputManagerSystem};

pub use axes::AxisMove;
pub use bindings::{Action, Binding, Bindings, Device, PadInput};
pub use calibration::Calibration;
pub use labels::{Labels, PadStyle, touch_label};
pub use layout::{CharacterKey, KeyboardLayout};
pub use nav::Nav;
pub use player_input::PlayerInput;
pub use rumble::Rumble;
pub use smoother::InputSmoother;
pub use travel::{ControllerId, Travel};

/// Needs a [`Bindings`] resource, and follows changes to it.
pub fn plugin(app: &mut App) {
    let read_input = (
        systems::rebuild_input_map.run_if(resource_changed::<Bindings>),
        axes::track_axes,
        systems::update_player_input,
        systems::update_labels,
        systems::update_menu_navigation,
    )
        .chain();
    app.add_plugins(InputManagerPlugin::<systems::BoundInput>::default())
        .init_resource::<axes::Axes>()
        .init_resource::<PlayerInput>()
        .init_resource::<Labels>()
        .init_resource::<Rumble>()
        .add_systems(PreUpdate, read_input.after(InputManagerSystem::Update))
        .add_systems(PostUpdate, rumble::send_rumble);
    app.world_mut().spawn(systems::build_input_map(&Bindings::default()));
}
