//! The screens' look: the night's own colours, and a font with every accent.

use bevy::prelude::*;

use crate::{files::printable, font};

/// The screens are laid out for this many pixels from top to bottom, and scaled to the window.
pub const HEIGHT: f32 = 720.0;

pub const TUNGSTEN: Color = Color::srgb(1.0, 0.8, 0.48);
pub const PAPER: Color = Color::srgb(0.8, 0.82, 0.84);
pub const MIST: Color = Color::srgb(0.52, 0.58, 0.66);
pub const TAIL: Color = Color::srgb(1.0, 0.33, 0.25);
pub const DARK: Color = Color::srgba(0.012, 0.018, 0.032, 0.965);

#[derive(Resource)]
pub struct Fonts {
    pub plain: Handle<Font>,
    pub heading: Handle<Font>,
    pub code: Handle<Font>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let faces = [font::screen(), dejavu::serif_condensed::bold(), dejavu::sans_mono::regular()];
        let [plain, heading, code] = faces
            .map(|face| world.resource_mut::<Assets<Font>>().add(Font::from_bytes(face.to_vec())));
        Self { plain, heading, code }
    }
}

/// A user's text, with its line breaks and nothing else that acts.
pub fn shown(words: &str) -> String {
    words.lines().map(printable).collect::<Vec<_>>().join("\n")
}

pub fn text(words: &str, font: &Handle<Font>, size: f32, color: Color) -> impl Bundle + use<> {
    (
        Text::new(shown(words)),
        TextFont { font: font.clone().into(), font_size: FontSize::Px(size), ..default() },
        TextColor(color),
    )
}

/// Minutes, seconds and tenths.
pub fn clock(seconds: f32) -> String {
    let tenths = (seconds * 10.0) as u32;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
