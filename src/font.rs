//! The fonts in which a level's own words are drawn, and what they cannot draw.

use ab_glyph::{Font, FontRef};
use unicode_bidi::{BidiClass, bidi_class};

/// For signs and dials.
pub fn sign() -> &'static [u8] {
    dejavu::sans_condensed::bold()
}

/// For menus and for lines over the road.
pub fn screen() -> &'static [u8] {
    dejavu::sans_condensed::regular()
}

/// The first character of `text` that would be drawn as an empty box.
pub fn first_missing(font: &[u8], text: &str) -> Option<char> {
    let font = FontRef::try_from_slice(font).ok()?;
    text.lines().flat_map(str::chars).find(|letter| font.glyph_id(*letter).0 == 0)
}

/// The first character of a script that is written from right to left.
pub fn first_right_to_left(text: &str) -> Option<char> {
    text.chars().find(|letter| matches!(bidi_class(*letter), BidiClass::R | BidiClass::AL))
}
