//! What is printed on the player's keys. Bindings are to a key's place, so that W A S D are under the
//! left hand on any keyboard, but hints must name the key as the player sees it.

use std::collections::BTreeMap;

use bevy::prelude::*;

/// A key whose character depends on the layout.
pub struct CharacterKey {
    pub code: KeyCode,
    /// Its PC scan code, which Windows and Linux both use.
    pub scan_code: u8,
    /// What is printed on it on a US keyboard.
    us_character: char,
}

/// Runs of keys with consecutive scan codes: the first code, the keys, and their US characters. The
/// digits are left out, since every layout prints them in the same places.
const KEY_ROWS: [(u8, &[KeyCode], &str); 5] = {
    use KeyCode::*;
    [
        (12, &[Minus, Equal], "-="),
        (
            16,
            &[
                KeyQ,
                KeyW,
                KeyE,
                KeyR,
                KeyT,
                KeyY,
                KeyU,
                KeyI,
                KeyO,
                KeyP,
                BracketLeft,
                BracketRight,
            ],
            "QWERTYUIOP[]",
        ),
        (
            30,
            &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote],
            "ASDFGHJKL;'`",
        ),
        (
            43,
            &[Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash],
            "\\ZXCVBNM,./",
        ),
        (86, &[IntlBackslash], "<"),
    ]
};

/// The last of Unicode's Latin letters. Keyboards for other scripts have the US letters on them too.
const LAST_LATIN: char = '\u{24f}';

impl CharacterKey {
    pub fn all() -> impl Iterator<Item = Self> {
        KEY_ROWS.into_iter().flat_map(|(first, codes, characters)| {
            let keys = (first..).zip(codes).zip(characters.chars());
            keys.map(|((scan_code, &code), us_character)| Self { code, scan_code, us_character })
        })
    }

    fn find(code: KeyCode) -> Option<Self> {
        Self::all().find(|key| key.code == code)
    }
}

/// The characters that are known, from the system or from the keys that have been pressed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyboardLayout {
    known: BTreeMap<KeyCode, char>,
}

impl KeyboardLayout {
    /// Notes that a key types `typed` when it is pressed alone.
    pub fn learn(&mut self, code: KeyCode, typed: char) {
        let Some(key) = CharacterKey::find(code) else { return };
        let mut capitals = typed.to_uppercase();
        // The capital of ß is two letters.
        let printed = if capitals.len() == 1 { capitals.next().unwrap_or(typed) } else { typed };
        let is_latin = typed <= LAST_LATIN && !typed.is_control() && !typed.is_whitespace();
        self.known.insert(code, if is_latin { printed } else { key.us_character });
    }

    /// What is printed on a key, if it has a character. A key that is not known is taken to be as on
    /// a US keyboard, or, if its character has turned up elsewhere, to have changed places.
    pub fn character(&self, code: KeyCode) -> Option<char> {
        let key = CharacterKey::find(code)?;
        let swapped = || {
            let (other, _) =
                self.known.iter().find(|(_, printed)| **printed == key.us_character)?;
            Some(CharacterKey::find(*other)?.us_character)
        };
        self.known.get(&code).copied().or_else(swapped).or(Some(key.us_character))
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::*;

    use super::*;

    #[test]
    fn pressing_the_w_of_a_french_keyboard_shows_where_its_z_is() {
        let mut layout = KeyboardLayout::default();
        assert_eq!(layout.character(KeyW), Some('W'));
        layout.learn(KeyZ, 'w');
        assert_eq!([KeyW, KeyZ, KeyS].map(|key| layout.character(key)), ['Z', 'W', 'S'].map(Some));
    }

    #[test]
    fn latin_characters_are_shown_and_other_scripts_keep_the_us_letters() {
        let mut layout = KeyboardLayout::default();
        for (code, typed, printed) in
            [(Semicolon, 'ö', 'Ö'), (Minus, 'ß', 'ß'), (KeyW, 'ц', 'W'), (KeyA, 'ฟ', 'A')]
        {
            layout.learn(code, typed);
            assert_eq!(layout.character(code), Some(printed));
        }
    }
}
