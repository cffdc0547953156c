//! The render scale setting. Below 100%, the main camera renders to a smaller texture, which is
//! stretched over the window behind the full-resolution UI.

use bevy::{camera::RenderTarget, prelude::*, render::render_resource::TextureFormat};

use super::auto_quality::AutoQuality;
use crate::{profile::Settings, store::Persistent, view::MainCamera};

/// At this render scale and above, the main camera renders straight to the window.
const FULL_SCALE: f32 = 0.99;

/// Marks the camera and the UI node that stretch the texture over the window.
#[derive(Component)]
pub struct Upscaler {
    texture_size: UVec2,
}

/// Replaces the main camera's render target when the render scale or the window's size changes.
pub fn apply_render_scale(
    mut commands: Commands,
    settings: Res<Persistent<Settings>>,
    auto_quality: Res<AutoQuality>,
    window: Single<&Window>,
    camera: Single<(&mut RenderTarget, &mut Projection), With<MainCamera>>,
    upscalers: Query<(Entity, &Upscaler)>,
    mut images: ResMut<Assets<Image>>,
) {
    let scale = auto_quality.render_scale(&settings);
    let wanted_size = (scale < FULL_SCALE)
        .then(|| (window.physical_size().as_vec2() * scale).as_uvec2().max(UVec2::ONE));
    if wanted_size == upscalers.iter().next().map(|(_, upscaler)| upscaler.texture_size) {
        return;
    }
    for (entity, _) in &upscalers {
        commands.entity(entity).despawn();
    }
    let (mut target, mut projection) = camera.into_inner();
    // A camera measures its target again only when its projection changes.
    projection.set_changed();
    *target = match wanted_size {
        Some(size) => {
            let texture = images.add(Image::new_target_texture(
                size.x,
                size.y,
                TextureFormat::Rgba8UnormSrgb,
                None,
            ));
            spawn_upscaler(&mut commands, texture.clone(), size);
            RenderTarget::Image(texture.into())
        }
        None => RenderTarget::default(),
    };
}

fn spawn_upscaler(commands: &mut Commands, texture: Handle<Image>, texture_size: UVec2) {
    commands.spawn((
        Upscaler { texture_size },
        Camera2d,
        Camera { order: 1, ..default() },
        Msaa::Off,
        IsDefaultUiCamera,
    ));
    let whole_window = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    commands.spawn((
        Upscaler { texture_size },
        whole_window,
        GlobalZIndex(-1),
        ImageNode::new(texture).with_mode(NodeImageMode::Stretch),
    ));
}
