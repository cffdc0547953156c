//! Draws the page that is up: a dark sheet on the left, with the night going on beside it.

use bevy::{asset::RenderAssetUsages, prelude::*};

use super::{
    menu::{Hotspot, Menu},
    page::{Page, Row},
    style::{DARK, Fonts, MIST, PAPER, TAIL, TUNGSTEN, text},
};
use crate::{
    game::{Game, Screen},
    input::{Bindings, Device, Nav, PlayerInput},
};

const WIDTH: f32 = 470.0;
/// The most rows that are shown at once.
const ROWS: usize = 12;

/// All that the sheet was last drawn from.
#[derive(Component, PartialEq)]
pub struct MenuPanel {
    page: Page,
    focus: usize,
    first: usize,
    rebinding: bool,
    device: Device,
}

fn row(
    list: &mut ChildSpawnerCommands,
    fonts: &Fonts,
    index: usize,
    row: &Row,
    focused: bool,
    rebinding: bool,
) {
    let color = if row.alarming {
        TAIL
    } else if focused {
        TUNGSTEN
    } else {
        PAPER
    };
    let node = Node {
        height: px(36),
        align_items: AlignItems::Center,
        column_gap: px(8),
        padding: UiRect::horizontal(px(14)),
        border: UiRect::left(px(3)),
        flex_shrink: 0.0,
        ..default()
    };
    let lit = if focused { 1.0 } else { 0.0 };
    list.spawn((
        node,
        Hotspot(index, Nav::Accept),
        BackgroundColor(TUNGSTEN.with_alpha(0.035 * lit)),
        BorderColor::all(TUNGSTEN.with_alpha(lit)),
    ))
    .with_children(|line| {
        let label = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            min_width: px(0),
            overflow: Overflow::clip_x(),
            ..default()
        };
        line.spawn((
            label,
            children![(text(&row.label, &fonts.plain, 21.0, color), TextLayout::no_wrap())],
        ));
        let arrow = |line: &mut ChildSpawnerCommands, sign: &str, nav| {
            if row.adjust.is_some() {
                line.spawn((
                    Hotspot(index, nav),
                    Node { padding: UiRect::axes(px(7), px(4)), ..default() },
                    children![text(sign, &fonts.plain, 21.0, if focused { color } else { MIST })],
                ));
            }
        };
        arrow(line, "‹", Nav::Left);
        let value = if focused && rebinding { "press a key or button…" } else { &row.value };
        let slot = Node {
            min_width: px(if row.adjust.is_some() { 70 } else { 0 }),
            justify_content: JustifyContent::Center,
            ..default()
        };
        line.spawn((
            slot,
            children![(
                text(value, &fonts.plain, 18.0, if focused || row.alarming { color } else { MIST }),
                TextLayout::no_wrap()
            )],
        ));
        arrow(line, "›", Nav::Right);
    });
}

pub fn show(
    mut commands: Commands,
    (menu, game, fonts, input, bindings): (
        Res<Menu>,
        Res<Game>,
        Res<Fonts>,
        Res<PlayerInput>,
        Res<Bindings>,
    ),
    drawn: Query<(Entity, &MenuPanel)>,
    mut images: ResMut<Assets<Image>>,
) {
    let (drawn, focus) = (drawn.single().ok(), menu.focus());
    let wanted = menu.page.clone().map(|page| {
        // The list scrolls only as far as it must, so that it holds still under the mouse.
        let first = drawn
            .filter(|(_, menu_panel)| menu_panel.page.title == page.title)
            .map_or(0, |(_, menu_panel)| menu_panel.first)
            .clamp((focus + 1).saturating_sub(ROWS), focus);
        MenuPanel { page, focus, first, rebinding: menu.rebinding.is_some(), device: input.device }
    });
    if drawn.map(|(_, menu_panel)| menu_panel) == wanted.as_ref() {
        return;
    }
    drawn.into_iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    let Some(menu_panel) = wanted else { return };
    let (page, is_title) = (&menu_panel.page, game.screen() == Some(&Screen::Title));
    let mut root = commands.spawn((Node { height: percent(100), ..default() }, GlobalZIndex(1)));
    let column = Node {
        width: px(WIDTH),
        flex_direction: FlexDirection::Column,
        padding: UiRect::new(
            px(34),
            px(22),
            px(if page.rows.len() > 9 { 40 } else { 110 }),
            px(20),
        ),
        row_gap: px(14),
        overflow: Overflow::clip(),
        ..default()
    };
    let inset = || Node { margin: UiRect::left(px(17)), ..default() };
    root.with_children(|root| {
        root.spawn((column, BackgroundColor(DARK.with_alpha(1.0)))).with_children(|column| {
            column.spawn((
                inset(),
                text(
                    &page.title,
                    &fonts.heading,
                    if is_title { 64.0 } else { 42.0 },
                    if page.alarming { TAIL } else { TUNGSTEN },
                ),
            ));
            if !page.about.is_empty() {
                column.spawn((
                    inset(),
                    text(
                        &bindings.spell(&page.about, menu_panel.device),
                        &fonts.plain,
                        18.0,
                        PAPER,
                    ),
                    TextLayout::linebreak(LineBreak::WordOrCharacter),
                ));
            }
            column
                .spawn(Node {
                    flex_direction: FlexDirection::Column,
                    margin: UiRect::top(px(8)),
                    flex_shrink: 0.0,
                    ..default()
                })
                .with_children(|list| {
                    for (index, it) in
                        page.rows.iter().enumerate().skip(menu_panel.first).take(ROWS)
                    {
                        row(list, &fonts, index, it, index == focus, menu_panel.rebinding);
                    }
                });
            if let Some(focused) = page.rows.get(focus) {
                column.spawn((
                    inset(),
                    text(
                        &focused.note,
                        &fonts.plain,
                        16.0,
                        if focused.alarming { TAIL } else { MIST },
                    ),
                    TextLayout::linebreak(LineBreak::WordOrCharacter),
                ));
            }
            let (choose, back) = if menu_panel.device == Device::Gamepad {
                ("A choose", "    B back")
            } else {
                ("↑↓ move    Enter choose", "    Esc back")
            };
            let back = if is_title || game.screen() == Some(&Screen::Result) { "" } else { back };
            let more = if page.rows.len() > ROWS {
                format!("    {} of {}", focus + 1, page.rows.len())
            } else {
                String::new()
            };
            column.spawn((
                Node { margin: UiRect { left: px(17), top: auto(), ..default() }, ..default() },
                text(&format!("{choose}{back}{more}"), &fonts.plain, 14.0, MIST),
            ));
        });
        let entry = game.levels.get(focus).filter(|_| game.screen() == Some(&Screen::Levels));
        if let Some(Ok(preview)) = entry.and_then(|entry| entry.preview.get()) {
            let map = images.add(Image::from_dynamic(
                preview.map.clone().into(),
                true,
                RenderAssetUsages::default(),
            ));
            let frame = Node {
                width: px(384),
                height: px(384),
                margin: UiRect { left: px(40), top: auto(), bottom: px(40), ..default() },
                border: UiRect::all(px(1)),
                ..default()
            };
            root.spawn((
                frame,
                BorderColor::all(MIST),
                children![(ImageNode::new(map), Node { width: percent(100), ..default() })],
            ));
        }
    });
    root.insert(menu_panel);
}
