//! Saving settings keeps what the user has written in the file.

use bevy::prelude::*;
use rearview::{
    input::{Action, Binding, PadInput},
    profile::{Settings, UserDirs},
    view::Quality,
};

use crate::cli_fixture::CliFixture;

/// The text of the file after a change, once that is known to read back as it was made.
fn saved(text: &str, change: impl Fn(&mut Settings)) -> String {
    let cli = CliFixture::new();
    cli.write("settings.toml", text);
    let home = UserDirs::at(cli.path(""));
    let mut settings = home.settings();
    change(&mut settings);
    let wanted = settings.clone();
    settings.save();
    assert_eq!(settings.take_error(), None);
    assert_eq!(*home.settings(), wanted, "{}", cli.read("settings.toml"));
    cli.read("settings.toml")
}

#[test]
fn a_change_touches_only_its_own_value() {
    let text = "# Mine.\nformat = 1\n\nmph   = false # for now\nbrightness = 1.50\n\n\
                # Quiet, for the flat.\n[volumes]\nmaster = 0.3  # at night\n# The end.\n";
    let after = saved(text, |settings| {
        settings.mph = true;
        settings.volumes.master = 0.7;
    });
    assert_eq!(after, text.replace("false", "true").replace("0.3", "0.7"));
}

#[test]
fn every_comment_outlives_any_change_however_the_file_is_laid_out() {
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
        let each = changes.iter().map(|change| saved(text, change));
        let together = saved(text, |settings| changes.iter().for_each(|change| change(settings)));
        for after in each.chain([together, saved(text, |settings| *settings = default())]) {
            for comment in ["# one", "# two", "# three", "# four"] {
                assert_eq!(after.matches(comment).count(), 1, "{comment}\n{after}");
            }
        }
    }
}
