//! Draws the current menu page as a dark panel on the left of the window, with the scene still
//! visible beside it. The panel is respawned whenever anything that it shows changes.

use bevy::{asset::RenderAssetUsages, prelude::*};

use super::{
    menu::{Hotspot, Menu},
    page::{Page, Row},
    pointer::Pointer,
    rebinding::Rebinding,
    style::{ACCENT, ALERT, BACKGROUND, Fonts, MUTED, Metrics, TEXT, text},
};
use crate::{
    game::{Game, Screen},
    input::{Bindings, Device, Labels, Nav},
};

/// The panel's width, in pixels.
const WIDTH: f32 = 470.0;
/// The left margin, in pixels, that lines other text up with the rows' labels.
const TEXT_INDENT: f32 = 17.0;
/// A page with more rows than this starts higher up the window, so that they fit.
const SHORT_PAGE_ROWS: usize = 9;

/// The panel's root. It holds the state that the panel was built from, to detect changes.
#[derive(Component, PartialEq)]
pub struct MenuPanel {
    page: Page,
    focus: usize,
    /// The index of the first row that is scrolled into view.
    first_row: usize,
    /// What the focused row asks for, while it is being rebound.
    rebinding_prompt: Option<&'static str>,
    labels: Labels,
}

fn row_color(row: &Row, focused: bool) -> Color {
    if row.alert {
        ALERT
    } else if focused {
        ACCENT
    } else {
        TEXT
    }
}

/// Spawns a row: its label, then its value, which is between arrows if it can be adjusted.
fn spawn_row(list: &mut ChildSpawnerCommands, fonts: &Fonts, panel: &MenuPanel, index: usize) {
    let metrics = Metrics::of(panel.labels.device);
    let row = &panel.page.rows[index];
    let focused = index == panel.focus;
    let node = Node {
        height: px(metrics.row_height),
        align_items: AlignItems::Center,
        column_gap: px(8),
        padding: UiRect::horizontal(px(14)),
        border: UiRect::left(px(3)),
        flex_shrink: 0.0,
        ..default()
    };
    let color = row_color(row, focused);
    let highlight = if focused { 1.0 } else { 0.0 };
    list.spawn((
        node,
        Hotspot { row: index, nav: Nav::Accept },
        BackgroundColor(ACCENT.with_alpha(0.035 * highlight)),
        BorderColor::all(ACCENT.with_alpha(highlight)),
    ))
    .with_children(|line| {
        line.spawn(row_label(row, fonts, color));
        let arrow_color = if focused { color } else { MUTED };
        if row.adjust.is_some() {
            line.spawn(arrow(
                "‹",
                Hotspot { row: index, nav: Nav::Left },
                fonts,
                metrics,
                arrow_color,
            ));
        }
        let value = panel.rebinding_prompt.filter(|_| focused).unwrap_or(&row.value);
        let value_color = if focused || row.alert { color } else { MUTED };
        let slot = Node {
            min_width: px(if row.adjust.is_some() { 70 } else { 0 }),
            justify_content: JustifyContent::Center,
            ..default()
        };
        line.spawn((
            slot,
            children![(text(value, &fonts.plain, 18.0, value_color), TextLayout::no_wrap())],
        ));
        if row.adjust.is_some() {
            line.spawn(arrow(
                "›",
                Hotspot { row: index, nav: Nav::Right },
                fonts,
                metrics,
                arrow_color,
            ));
        }
    });
}

/// A row's label, which takes the width that the value leaves, and is clipped to it.
fn row_label(row: &Row, fonts: &Fonts, color: Color) -> impl Bundle + use<> {
    let node = Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        overflow: Overflow::clip_x(),
        ..default()
    };
    (node, children![(text(&row.label, &fonts.plain, 21.0, color), TextLayout::no_wrap())])
}

/// A clickable arrow beside a row's value.
fn arrow(
    symbol: &str,
    hotspot: Hotspot,
    fonts: &Fonts,
    metrics: &Metrics,
    color: Color,
) -> impl Bundle + use<> {
    (
        hotspot,
        Node {
            height: percent(100),
            align_items: AlignItems::Center,
            padding: UiRect::horizontal(px(metrics.arrow_padding)),
            ..default()
        },
        children![text(symbol, &fonts.plain, 21.0, color)],
    )
}

/// Respawns the panel if the page, the focus or the input device has changed.
pub fn update_menu_panel(
    mut commands: Commands,
    menu: Res<Menu>,
    game: Res<Game>,
    fonts: Res<Fonts>,
    labels: Res<Labels>,
    pointer: Res<Pointer>,
    bindings: Res<Bindings>,
    panels: Query<(Entity, &MenuPanel)>,
    mut images: ResMut<Assets<Image>>,
) {
    let current = panels.single().ok();
    let focus = menu.focus();
    let wanted = menu.page.clone().map(|page| {
        // Unless it is scrolled, the list moves only as far as it must, so that it holds still
        // under the pointer.
        let visible_rows = Metrics::of(labels.device).visible_rows;
        let first_row = current
            .filter(|(_, panel)| panel.page.title == page.title)
            .map_or(0, |(_, panel)| panel.first_row)
            .saturating_add_signed(pointer.scrolled_rows as isize)
            .min(page.rows.len().saturating_sub(visible_rows))
            .clamp((focus + 1).saturating_sub(visible_rows), focus);
        MenuPanel {
            page,
            focus,
            first_row,
            rebinding_prompt: menu.rebinding.as_ref().map(Rebinding::prompt),
            labels: labels.clone(),
        }
    });
    if current.map(|(_, panel)| panel) == wanted.as_ref() {
        return;
    }
    if let Some((entity, _)) = current {
        commands.entity(entity).despawn();
    }
    let Some(panel) = wanted else { return };
    let mut root = commands.spawn((Node { height: percent(100), ..default() }, GlobalZIndex(1)));
    root.with_children(|root| {
        spawn_column(root, &panel, game.screen(), &fonts, &bindings);
        let entry = game.levels.get(focus).filter(|_| game.screen() == Some(&Screen::Levels));
        if let Some(Ok(preview)) = entry.and_then(|entry| entry.preview.get()) {
            let map =
                Image::from_dynamic(preview.map.clone().into(), true, RenderAssetUsages::default());
            root.spawn(level_map(images.add(map)));
        }
    });
    root.insert(panel);
}

/// Spawns the title, the description, the rows, the focused row's note and the key hints.
fn spawn_column(
    root: &mut ChildSpawnerCommands,
    panel: &MenuPanel,
    screen: Option<&Screen>,
    fonts: &Fonts,
    bindings: &Bindings,
) {
    let page = &panel.page;
    let metrics = Metrics::of(panel.labels.device);
    let [above_long, above_short] = metrics.top_padding;
    let top_padding = if page.rows.len() > SHORT_PAGE_ROWS { above_long } else { above_short };
    let column = Node {
        width: px(WIDTH),
        flex_direction: FlexDirection::Column,
        padding: UiRect::new(px(34), px(22), px(top_padding), px(20)),
        row_gap: px(14),
        overflow: Overflow::clip(),
        ..default()
    };
    let indented = || Node { margin: UiRect::left(px(TEXT_INDENT)), ..default() };
    let paragraph = |content: &str, size, color| {
        (
            indented(),
            text(content, &fonts.plain, size, color),
            TextLayout::linebreak(LineBreak::WordOrCharacter),
        )
    };
    root.spawn((column, BackgroundColor(BACKGROUND.with_alpha(1.0)))).with_children(|column| {
        let title_size = if screen == Some(&Screen::Title) { 64.0 } else { 42.0 };
        let title_color = if page.alert { ALERT } else { ACCENT };
        column.spawn((indented(), text(&page.title, &fonts.heading, title_size, title_color)));
        if !page.description.is_empty() {
            column.spawn(paragraph(
                &panel.labels.expand_placeholders(&page.description, bindings),
                18.0,
                TEXT,
            ));
        }
        let list = Node {
            flex_direction: FlexDirection::Column,
            margin: UiRect::top(px(8)),
            flex_shrink: 0.0,
            ..default()
        };
        column.spawn(list).with_children(|list| {
            for index in (panel.first_row..page.rows.len()).take(metrics.visible_rows) {
                spawn_row(list, fonts, panel, index);
            }
        });
        if let Some(focused) = page.rows.get(panel.focus) {
            column.spawn(paragraph(&focused.note, 16.0, if focused.alert { ALERT } else { MUTED }));
        }
        column.spawn((
            Node {
                margin: UiRect { left: px(TEXT_INDENT), top: auto(), ..default() },
                ..default()
            },
            text(&footer_text(panel, screen), &fonts.plain, 14.0, MUTED),
        ));
    });
}

/// The key hints, followed by the position in the list if the list scrolls.
fn footer_text(panel: &MenuPanel, screen: Option<&Screen>) -> String {
    let labels = &panel.labels;
    let count = panel.page.rows.len();
    let scrolls = count > Metrics::of(labels.device).visible_rows;
    let has_back = !matches!(screen, Some(Screen::Title | Screen::Result));
    let mut parts = Vec::new();
    match labels.device {
        Device::Keyboard => {
            parts.push("↑↓ move    Enter choose".to_owned());
            parts.extend(has_back.then(|| "Esc back".into()));
        }
        Device::Gamepad => {
            parts.push(format!("{} choose", labels.button(GamepadButton::South)));
            parts.extend(has_back.then(|| format!("{} back", labels.button(GamepadButton::East))));
        }
        Device::Touch => parts.extend(scrolls.then(|| "Drag to scroll".into())),
    }
    parts.extend(scrolls.then(|| format!("{} of {count}", panel.focus + 1)));
    parts.join("    ")
}

/// The framed map that is shown beside the list of levels.
fn level_map(map: Handle<Image>) -> impl Bundle {
    let frame = Node {
        width: px(384),
        height: px(384),
        margin: UiRect { left: px(40), top: auto(), bottom: px(40), ..default() },
        border: UiRect::all(px(1)),
        ..default()
    };
    (
        frame,
        BorderColor::all(MUTED),
        children![(ImageNode::new(map), Node { width: percent(100), ..default() })],
    )
}
