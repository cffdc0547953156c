//! The render layers that separate what the viewer draws from what mirror cameras draw, and
//! [`Reflect`], which puts an entity on the reflected layer.

use bevy::{
    app::Propagate,
    camera::visibility::{Layer, RenderLayers},
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::Component,
};

/// Bevy's default layer, which the viewer sees.
pub const DIRECT_LAYER: Layer = 0;
/// The layer that mirror cameras see.
pub const REFLECTED_LAYER: Layer = 1;
/// The mirrors' own surfaces. Only the viewer sees them, so that no mirror draws into itself.
pub const SURFACE_LAYER: Layer = 2;

/// Puts an entity and all its descendants on the reflected layer. Lights need it too.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(immutable, on_insert = insert_render_layers)]
pub enum Reflect {
    /// Seen both directly and in mirrors.
    #[default]
    Also,
    /// Seen only in mirrors: a cheap stand-in, or a ghost.
    Only,
}

impl Reflect {
    /// The render layers that an entity with this component is put on.
    pub fn layers(self) -> RenderLayers {
        match self {
            Self::Also => RenderLayers::layer(DIRECT_LAYER),
            Self::Only => RenderLayers::none(),
        }
        .with(REFLECTED_LAYER)
    }
}

/// Sets the entity's render layers, and has Bevy propagate them to its descendants.
fn insert_render_layers(mut world: DeferredWorld, context: HookContext) {
    if let Some(layers) = world.get::<Reflect>(context.entity).map(|reflect| reflect.layers()) {
        world.commands().entity(context.entity).insert((layers.clone(), Propagate(layers)));
    }
}
