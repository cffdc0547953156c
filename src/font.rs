//! The fonts in which a level's text is drawn, and checks for characters that they cannot draw.
//! The renderer and the level checker share these, so that warnings match what is on the screen.

use ab_glyph::{Font, FontRef};
use unicode_bidi::{BidiClass, bidi_class};

/// The font file for signs and dials.
pub fn sign() -> &'static [u8] {
    dejavu::sans_condensed::bold()
}

/// The font file for menus and the HUD.
pub fn screen() -> &'static [u8] {
    dejavu::sans_condensed::regular()
}

/// The first character of `text` for which `font` has no glyph, and would draw an empty box.
pub fn first_missing_glyph(font: &[u8], text: &str) -> Option<char> {
    let font = FontRef::try_from_slice(font).ok()?;
    // Glyph 0 is a font's placeholder for missing characters.
    text.lines().flat_map(str::chars).find(|character| font.glyph_id(*character).0 == 0)
}

/// The first character of `text` that belongs to a script written from right to left.
pub fn first_right_to_left(text: &str) -> Option<char> {
    text.chars().find(|character| matches!(bidi_class(*character), BidiClass::R | BidiClass::AL))
}
