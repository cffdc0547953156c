//! Warns of text that the game's fonts would draw wrongly: missing letters, or right-to-left script
//! on a sign.

use crate::{
    files::{Problems, printable},
    font,
    level::{loaded_file::LoadedFile, spec::LevelFile},
};

const UNSUPPORTED_TEXT_HELP: &str =
    "use Latin, Greek or Cyrillic letters; a sign can also be a picture on a model";

pub fn check(level: &LevelFile, file: &LoadedFile, problems: &mut Problems) {
    let lines = level.trigger.iter().enumerate().filter_map(|(index, trigger)| {
        Some((format!("/trigger/{index}/say"), trigger.say.as_ref()?))
    });
    let menu = [("/name".to_owned(), &level.name), ("/about".to_owned(), &level.about)];
    for (path, text) in lines.chain(menu) {
        // Control characters are escaped on screen, so they need no glyph.
        warn_of_missing_glyph(font::screen(), &printable(text), &path, file, problems);
    }
    for (index, prop) in level.prop.iter().enumerate() {
        let Some(text) = &prop.text else { continue };
        let path = format!("/prop/{index}/text");
        warn_of_missing_glyph(font::sign(), text, &path, file, problems);
        if let Some(letter) = font::first_right_to_left(text) {
            let message = format!(
                "a sign is lettered from left to right, so the words with `{letter}` come out backwards"
            );
            file.warn(&path, message, UNSUPPORTED_TEXT_HELP, problems);
        }
    }
}

fn warn_of_missing_glyph(
    font: &[u8],
    text: &str,
    path: &str,
    file: &LoadedFile,
    problems: &mut Problems,
) {
    if let Some(letter) = font::first_missing_glyph(font, text) {
        let code = u32::from(letter);
        let message =
            format!("the font cannot draw `{letter}` (U+{code:04X}), so it shows as a box");
        file.warn(path, message, UNSUPPORTED_TEXT_HELP, problems);
    }
}
