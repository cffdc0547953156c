//! Shows the mirrors' render targets as UI images: along the top of the screen for the "Large
//! mirrors" setting, and unprocessed, with statistics, down the side of the mirror lab.

use std::any::TypeId;

use bevy::{
    camera::visibility::VisibleEntities,
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    debug_overlay::mirror_color,
    style::{BACKGROUND, Fonts, TEXT, text},
};
use crate::{
    game::{CameraController, Game, Screen},
    mirror::{Mirror, Picture},
    profile::Settings,
    store::Persistent,
    view::{
        CarMirror, RenderState,
        night::{Copies, NightMaterial, Triangles},
    },
};

/// The size of a preview, in UI pixels for each metre of glass, with "Large mirrors" on.
pub const LARGE_PIXELS_PER_METRE: f32 = 1250.0;
/// The same in the mirror lab.
pub const LAB_PIXELS_PER_METRE: f32 = 900.0;
/// The most UI pixels that a preview is wide.
const MAX_WIDTH: f32 = 500.0;
/// With more mirrors than this, the previews shrink to fit.
const FULL_SIZE_COUNT: f32 = 3.0;

/// The node that holds the previews. It records what it was built from, to detect changes.
#[derive(Component, PartialEq)]
pub struct PreviewStrip {
    in_lab: bool,
    images: Vec<AssetId<Image>>,
}

/// A preview image or its caption.
#[derive(Component)]
pub struct MirrorPreview {
    /// The mirror's entity, or `None` for the caption that shows the frame time.
    mirror: Option<Entity>,
}

#[derive(QueryData)]
pub struct PreviewedMirror {
    entity: Entity,
    index: &'static CarMirror,
    mirror: &'static Mirror,
    target: &'static Picture,
    material: &'static NightMaterial,
    transform: &'static Transform,
    visibility: &'static Visibility,
}

/// Counts what each mirror's camera draws, for the captions in the lab.
#[derive(SystemParam)]
pub struct MirrorStatistics<'w, 's> {
    render_state: Res<'w, RenderState>,
    visible: Query<'w, 's, &'static VisibleEntities>,
    meshes: Query<'w, 's, (&'static Triangles, Option<&'static Copies>)>,
}

impl MirrorStatistics<'_, '_> {
    fn caption(&self, mirror: &PreviewedMirrorItem) -> String {
        let drawn = self
            .visible
            .get(mirror.target.camera)
            .map_or(&[][..], |visible| visible.get(TypeId::of::<Mesh3d>()));
        let triangles: usize = self
            .meshes
            .iter_many(drawn)
            .map(|(mesh, copies)| mesh.indices.len() / 3 * copies.map_or(1, |it| it.0.len()))
            .sum();
        let specs = &self.render_state.level().player.car.mirror;
        let name = specs.get(mirror.index.0).map_or("", |spec| &spec.name);
        let size = mirror.target.size;
        format!(" {name}: {}×{}, {} meshes, {triangles} triangles ", size.x, size.y, drawn.len())
    }
}

/// Whether the "Large mirrors" previews are showing. Menus and the free camera hide them.
pub fn shows_large_mirrors(
    settings: &Settings,
    game: &Game,
    camera_controller: &CameraController,
) -> bool {
    settings.large_mirrors && game.screen().is_none() && camera_controller.free.is_none()
}

/// Respawns the previews if the set of mirrors has changed, and updates their tints and captions.
pub fn update_mirror_previews(
    mut commands: Commands,
    game: Res<Game>,
    settings: Res<Persistent<Settings>>,
    fonts: Res<Fonts>,
    time: Res<Time<Real>>,
    camera_controller: Res<CameraController>,
    mirrors: Query<PreviewedMirror>,
    statistics: MirrorStatistics,
    strips: Query<(Entity, &PreviewStrip)>,
    mut previews: Query<(&MirrorPreview, AnyOf<(&mut ImageNode, &mut Text)>)>,
    mut smoothed_frame_ms: Local<f32>,
) {
    let in_lab = game.screen() == Some(&Screen::Lab);
    *smoothed_frame_ms =
        smoothed_frame_ms.lerp(time.delta_secs() * 1000.0, (time.delta_secs() * 2.0).min(1.0));

    let enabled = in_lab || shows_large_mirrors(&settings, &game, &camera_controller);
    let mut shown: Vec<_> = mirrors
        .iter()
        .filter(|mirror| enabled && mirror.visibility != Visibility::Hidden)
        .collect();
    shown.sort_by(|a, b| a.transform.translation.x.total_cmp(&b.transform.translation.x));
    let wanted = PreviewStrip {
        in_lab,
        images: shown.iter().map(|mirror| mirror.target.image.id()).collect(),
    };
    let current = strips.single().ok();
    if current.is_none_or(|(_, strip)| *strip != wanted) {
        if let Some((entity, _)) = current {
            commands.entity(entity).despawn();
        }
        commands
            .spawn((wanted, strip_node(in_lab)))
            .with_children(|strip| spawn_previews(strip, &shown, in_lab, &fonts));
    }

    for (preview, (image, caption)) in &mut previews {
        let mirror = preview.mirror.and_then(|entity| mirrors.get(entity).ok());
        if !in_lab
            && let Some(mut image) = image
            && let Some(mirror) = &mirror
        {
            image.color =
                LinearRgba::from_vec3(mirror.material.tint.truncate() * settings.brightness).into();
        }
        if let Some(mut caption) = caption {
            caption.0 = match &mirror {
                Some(mirror) => statistics.caption(mirror),
                None => format!(" {:.0} ms a frame ", *smoothed_frame_ms),
            };
        }
    }
}

/// A column down the right of the screen in the lab, and otherwise a row along the top.
fn strip_node(in_lab: bool) -> Node {
    if in_lab {
        Node {
            position_type: PositionType::Absolute,
            right: px(0),
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::End,
            row_gap: px(5),
            padding: UiRect::all(px(16)),
            ..default()
        }
    } else {
        Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Start,
            padding: UiRect::all(px(8)),
            ..default()
        }
    }
}

fn spawn_previews(
    strip: &mut ChildSpawnerCommands,
    mirrors: &[PreviewedMirrorItem],
    in_lab: bool,
    fonts: &Fonts,
) {
    let pixels_per_metre = if in_lab { LAB_PIXELS_PER_METRE } else { LARGE_PIXELS_PER_METRE };
    let crowding = (mirrors.len() as f32 / FULL_SIZE_COUNT).max(1.0);
    let caption = |mirror| {
        (MirrorPreview { mirror }, text("", &fonts.plain, 15.0, TEXT), BackgroundColor(BACKGROUND))
    };
    for item in mirrors {
        let size = item.mirror.glass.size * pixels_per_metre / crowding;
        let outline_color = if in_lab {
            LinearRgba::from_vec3(mirror_color(item.index.0)).into()
        } else {
            BACKGROUND
        };
        strip.spawn((
            MirrorPreview { mirror: Some(item.entity) },
            Node {
                width: px(size.x.min(MAX_WIDTH)),
                aspect_ratio: Some(size.x / size.y),
                ..default()
            },
            Outline::new(px(2), px(0), outline_color),
            ImageNode {
                flip_x: !in_lab,
                image_mode: NodeImageMode::Stretch,
                ..ImageNode::new(item.target.image.clone())
            },
        ));
        if in_lab {
            strip.spawn((
                caption(Some(item.entity)),
                Node { margin: UiRect::bottom(px(12)), ..default() },
            ));
        }
    }
    if in_lab {
        strip.spawn(caption(None));
    }
}
