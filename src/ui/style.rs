//! The colours, fonts and text helpers that all of the UI shares. The colours match the night
//! scene, and the fonts cover accented letters.

use bevy::prelude::*;

use crate::{files::printable, font, input::Device};

/// The UI's sizes, in its own pixels, that differ between a monitor and a phone.
pub struct Metrics {
    /// The smallest window that the UI fits in at a scale of 1. It is scaled to the actual window.
    pub window: Vec2,
    pub row_height: f32,
    /// The most rows of a menu that are shown at once.
    pub visible_rows: usize,
    /// The space at each side of the arrows that adjust a row.
    pub arrow_padding: f32,
    /// The space above the title of a long menu, and of a short one.
    pub top_padding: [f32; 2],
}

const MONITOR_METRICS: Metrics = Metrics {
    window: vec2(960.0, 720.0),
    row_height: 36.0,
    visible_rows: 12,
    arrow_padding: 7.0,
    top_padding: [40.0, 110.0],
};

pub const TOUCH_METRICS: Metrics = Metrics {
    window: vec2(880.0, 520.0),
    row_height: 46.0,
    visible_rows: 6,
    arrow_padding: 18.0,
    top_padding: [14.0, 14.0],
};

impl Metrics {
    pub fn of(device: Device) -> &'static Self {
        if device == Device::Touch { &TOUCH_METRICS } else { &MONITOR_METRICS }
    }
}

/// The amber of a tungsten lamp, for headings and whatever has the focus.
pub const ACCENT: Color = Color::srgb(1.0, 0.8, 0.48);
pub const TEXT: Color = Color::srgb(0.8, 0.82, 0.84);
/// For secondary text.
pub const MUTED: Color = Color::srgb(0.52, 0.58, 0.66);
/// The red of a tail light, for errors and danger.
pub const ALERT: Color = Color::srgb(1.0, 0.33, 0.25);
pub const BACKGROUND: Color = Color::srgba(0.012, 0.018, 0.032, 0.965);
/// For touch controls, through which the cabin just shows.
pub const BUTTON_COLOR: Color = Color::srgba(0.012, 0.018, 0.032, 0.88);

#[derive(Resource)]
pub struct Fonts {
    pub plain: Handle<Font>,
    pub heading: Handle<Font>,
    pub code: Handle<Font>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let mut assets = world.resource_mut::<Assets<Font>>();
        let mut load = |bytes: &[u8]| assets.add(Font::from_bytes(bytes.to_vec()));
        Self {
            plain: load(font::screen()),
            heading: load(dejavu::serif_condensed::bold()),
            code: load(dejavu::sans_mono::regular()),
        }
    }
}

/// Makes a user's text safe to display: keeps its line breaks, but no other control characters.
pub fn sanitize(content: &str) -> String {
    content.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// The components of a UI text node that shows `content`, sanitized.
pub fn text(content: &str, font: &Handle<Font>, size: f32, color: Color) -> impl Bundle + use<> {
    (
        Text::new(sanitize(content)),
        TextFont { font: font.clone().into(), font_size: FontSize::Px(size), ..default() },
        TextColor(color),
    )
}

/// Formats a duration as minutes, seconds and tenths, such as `1:07.3`.
pub fn format_time(seconds: f32) -> String {
    let tenths = (seconds * 10.0) as u32;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
