//! Saving the settings preserves the comments and layout that the user gave the file.

use bevy::prelude::*;
use rearview::{
    input::{Action, Binding, PadInput},
    profile::{Settings, UserDirs},
    view::Quality,
};

use crate::cli_fixture::CliFixture;

/// Loads `text` as the settings, applies `change` and saves. Asserts that the changed settings
/// load back the same, and returns the new text of the file.
fn text_after_saving(text: &str, change: impl Fn(&mut Settings)) -> String {
    let cli = CliFixture::new();
    cli.write("settings.toml", text);
    let home = UserDirs::at(cli.path(""));
    let mut settings = home.settings();
    change(&mut settings);
    let expected = settings.clone();
    settings.save();
    assert_eq!(settings.take_error(), None);
    assert_eq!(*home.settings(), expected, "{}", cli.read("settings.toml"));
    cli.read("settings.toml")
}

#[test]
fn a_change_touches_only_its_own_value() {
    let text = "# Mine.\nformat = 1\n\nmph   = false # for now\nbrightness = 1.50\n\n\
                # Quiet, for the flat.\n[volumes]\nmaster = 0.3  # at night\n# The end.\n";
    let after = text_after_saving(text, |settings| {
        settings.mph = true;
        settings.volumes.master = 0.7;
    });
    assert_eq!(after, text.replace("false", "true").replace("0.3", "0.7"));
}

#[test]
fn every_comment_survives_any_change_in_any_file_layout() {
    let layouts = [
        "format = 1\n# one\nquality = 'high' # two\n[controls.keys]\n\
         horn = [\n  'KeyH', # three\n]\n[controls.pad.horn]\nplus = 'LeftStickY' # four",
        "format = 1 # one\r\nquality = 'high' # two\r\nvolumes.drone = 0.1 # three\r\n\
         controls.pad.horn.plus = 'LeftStickY' # four\r\n",
        "\u{feff}# one\nformat = 1 # two\nvolumes = { drone = 0.1 } # three\n\
         controls = { pad = { horn = { plus = 'LeftStickY' } } } # four\n",
    ];
    let changes: [fn(&mut Settings); 6] = [
        |settings| settings.quality = None,
        |settings| settings.quality = Some(Quality::Low),
        |settings| settings.volumes.master = 0.2,
        |settings| _ = settings.aims.insert("left wing".into(), vec2(1.5, -2.0)),
        |settings| settings.controls.bind(Action::Horn, Binding::Key(KeyCode::KeyJ)),
        |settings| {
            let button = PadInput::Button(GamepadButton::North);
            settings.controls.bind(Action::Horn, Binding::Pad(button));
        },
    ];
    for text in layouts {
        let mut results: Vec<_> =
            changes.iter().map(|change| text_after_saving(text, change)).collect();
        let apply_all = |settings: &mut Settings| {
            for change in changes {
                change(settings);
            }
        };
        results.push(text_after_saving(text, apply_all));
        results.push(text_after_saving(text, |settings| *settings = default()));
        for after in results {
            for comment in ["# one", "# two", "# three", "# four"] {
                assert_eq!(after.matches(comment).count(), 1, "{comment}\n{after}");
            }
        }
    }
}
