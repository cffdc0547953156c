//! The colours, fonts and text helpers that all of the UI shares. The colours match the night
//! scene, and the fonts cover accented letters.

use bevy::prelude::*;

use crate::{files::printable, font};

/// The UI is laid out for a window this many pixels high, and scaled to the actual window.
pub const REFERENCE_HEIGHT: f32 = 720.0;

/// The amber of a tungsten lamp, for headings and whatever has the focus.
pub const ACCENT: Color = Color::srgb(1.0, 0.8, 0.48);
pub const TEXT: Color = Color::srgb(0.8, 0.82, 0.84);
/// For secondary text.
pub const MUTED: Color = Color::srgb(0.52, 0.58, 0.66);
/// The red of a tail light, for errors and danger.
pub const ALERT: Color = Color::srgb(1.0, 0.33, 0.25);
pub const BACKGROUND: Color = Color::srgba(0.012, 0.018, 0.032, 0.965);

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
