//! The mirrors' own targets, shown again on the screen: large for access, and raw in the lab.

use std::any::TypeId;

use bevy::{camera::visibility::VisibleEntities, prelude::*};

use super::{
    overlay::mirror_color,
    style::{DARK, Fonts, PAPER, text},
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

/// Pixels on the screen for each metre of glass.
pub const LARGE: f32 = 1250.0;
pub const IN_LAB: f32 = 900.0;

/// Whether it is the lab's, and the pictures in it.
#[derive(Component, PartialEq)]
pub struct Strip(bool, Vec<AssetId<Image>>);

/// A picture or its caption, for the mirror with this entity.
#[derive(Component)]
pub struct Inset(Entity);

pub fn enlarged(settings: &Settings, game: &Game, camera_controller: &CameraController) -> bool {
    settings.large_mirrors && game.screen().is_none() && camera_controller.free.is_none()
}

pub fn show(
    mut commands: Commands,
    (game, render_state, settings, fonts, time): (
        Res<Game>,
        Res<RenderState>,
        Res<Persistent<Settings>>,
        Res<Fonts>,
        Res<Time<Real>>,
    ),
    mirrors: Query<(
        Entity,
        &CarMirror,
        &Mirror,
        &Picture,
        &NightMaterial,
        &Transform,
        &Visibility,
    )>,
    (seen, triangles): (Query<&VisibleEntities>, Query<(&Triangles, Option<&Copies>)>),
    strip: Query<(Entity, &Strip)>,
    mut insets: Query<(&Inset, AnyOf<(&mut ImageNode, &mut Text)>)>,
    camera_controller: Res<CameraController>,
    mut frame: Local<f32>,
) {
    let in_lab = game.screen() == Some(&Screen::Lab);
    *frame = frame.lerp(time.delta_secs() * 1000.0, (time.delta_secs() * 2.0).min(1.0));
    let mut shown: Vec<_> = mirrors
        .iter()
        .filter(|it| {
            it.6 != Visibility::Hidden && (in_lab || enlarged(&settings, &game, &camera_controller))
        })
        .collect();
    shown.sort_by(|a, b| a.5.translation.x.total_cmp(&b.5.translation.x));
    let (wanted, strip) =
        (Strip(in_lab, shown.iter().map(|it| it.3.image.id()).collect()), strip.single().ok());
    if strip.is_none_or(|(_, strip)| *strip != wanted) {
        strip.into_iter().for_each(|(entity, _)| commands.entity(entity).despawn());
        let across = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            justify_content: JustifyContent::SpaceBetween,
            align_items: AlignItems::Start,
            padding: UiRect::all(px(8)),
            ..default()
        };
        let down = Node {
            position_type: PositionType::Absolute,
            right: px(0),
            flex_direction: FlexDirection::Column,
            align_items: AlignItems::End,
            row_gap: px(5),
            padding: UiRect::all(px(16)),
            ..default()
        };
        commands.spawn((wanted, if in_lab { down } else { across })).with_children(|strip| {
            for (entity, index, mirror, picture, ..) in &shown {
                let size = mirror.glass.size * if in_lab { IN_LAB } else { LARGE }
                    / (shown.len() as f32 / 3.0).max(1.0);
                let node = Node {
                    width: px(size.x.min(500.0)),
                    aspect_ratio: Some(size.x / size.y),
                    ..default()
                };
                let edge = Outline::new(
                    px(2),
                    px(0),
                    if in_lab { LinearRgba::from_vec3(mirror_color(index.0)).into() } else { DARK },
                );
                strip.spawn((
                    Inset(*entity),
                    node,
                    edge,
                    ImageNode {
                        flip_x: !in_lab,
                        image_mode: NodeImageMode::Stretch,
                        ..ImageNode::new(picture.image.clone())
                    },
                ));
                if in_lab {
                    strip.spawn((
                        Inset(*entity),
                        text("", &fonts.plain, 15.0, PAPER),
                        BackgroundColor(DARK),
                        Node { margin: UiRect::bottom(px(12)), ..default() },
                    ));
                }
            }
            if in_lab {
                strip.spawn((
                    Inset(Entity::PLACEHOLDER),
                    text("", &fonts.plain, 15.0, PAPER),
                    BackgroundColor(DARK),
                ));
            }
        });
    }
    for (inset, (image, caption)) in &mut insets {
        let mirror = mirrors.get(inset.0).ok();
        if let Some((mut image, (.., look, _, _))) = image.zip(mirror).filter(|_| !in_lab) {
            image.color = LinearRgba::from_vec3(look.tint.truncate() * settings.brightness).into();
        }
        if let Some(mut caption) = caption {
            caption.0 = mirror.map_or(
                format!(" {:.0} ms a frame ", *frame),
                |(_, index, _, picture, ..)| {
                    let drawn = seen
                        .get(picture.camera)
                        .map_or(&[][..], |seen| seen.get(TypeId::of::<Mesh3d>()));
                    let count: usize = triangles
                        .iter_many(drawn)
                        .map(|(mesh, copies)| {
                            mesh.indices.len() / 3 * copies.map_or(1, |it| it.0.len())
                        })
                        .sum();
                    let name = render_state
                        .level()
                        .player
                        .car
                        .mirror
                        .get(index.0)
                        .map_or("", |mirror| &mirror.name);
                    format!(
                        " {name}: {}×{}, {} meshes, {count} triangles ",
                        picture.size.x,
                        picture.size.y,
                        drawn.len()
                    )
                },
            );
        }
    }
}
