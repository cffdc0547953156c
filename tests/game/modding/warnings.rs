//! The warnings that `check` gives for a level that loads, and the help that it gives for a
//! misspelt key or a binary file.

use super::{MINIMAL_LEVEL, assert_contains_all, level_errors, open_level, parse_level, square};
use crate::cli_fixture::CliFixture;

/// Each case is a level, and text that its one warning must contain. Empty text means that the
/// level must have no warnings.
#[track_caller]
fn assert_warnings(cases: &[(String, &str)]) {
    for (level, phrase) in cases {
        let warnings = parse_level(level).warnings;
        assert_eq!(warnings.0.len(), usize::from(!phrase.is_empty()), "{level}\n{warnings}");
        assert_contains_all(&warnings.to_string(), &[phrase]);
    }
}

/// The minimal level, followed by `extra`.
fn level_with(extra: &str) -> String {
    format!("{MINIMAL_LEVEL}{extra}")
}

#[test]
fn warns_of_a_goal_that_can_be_missed_or_is_reached_at_once() {
    assert_warnings(&[
        (level_with("width = 30"), "goal is narrower than its road (20 m against 30 m)"),
        (level_with("width = 20"), ""),
        (level_with("[[checkpoint]]\nat = [0, 0]\nradius = 2"), "checkpoint is narrower"),
        (MINIMAL_LEVEL.replace("[0, 90]", "[0, -70]"), "only 10 m from the start"),
        (MINIMAL_LEVEL.replace("[0, 90]", "[0, -85]"), "starts in the goal"),
        (MINIMAL_LEVEL.replace("[0, 90]", "[0, -40]"), ""),
    ]);
}

#[test]
fn warns_of_a_checkpoint_or_trigger_far_from_any_road() {
    let area = |east, half| level_with(&format!("[[trigger]]\narea = {}", square(east, 0, half)));
    assert_warnings(&[
        (
            level_with("[[checkpoint]]\nat = [-120, 0]"),
            "11:6: no road comes within 30 m of this checkpoint",
        ),
        (level_with("[[trigger]]\nat = [120, 0]\nradius = 2"), "of this trigger"),
        (level_with("[[trigger]]\nat = [120, 0]\nradius = 100"), ""),
        (level_with("[[trigger]]\ntime = 3"), ""),
        (area(100, 20), "of this trigger"),
        (area(40, 20), ""),
        (area(0, 145), ""),
    ]);
}

#[test]
fn warns_of_a_hidden_prop_that_nothing_shows() {
    let figure = "[[prop]]\nkind = 'figure'\nname = 'ghost'\nhidden = true\nat = [5, 0]\n";
    assert_warnings(&[
        (level_with(figure), "nothing shows this prop"),
        (level_with(&format!("{figure}[[trigger]]\ntime = 3\nhide = ['ghost']")), "nothing shows"),
        (level_with(&format!("{figure}[[trigger]]\ntime = 3\nshow = ['Ghost']")), ""),
    ]);
}

#[test]
fn warns_of_buildings_that_overlap() {
    // A house is 7 m wide and 8 m deep.
    let beside_house = |keys: &str| {
        level_with(&format!("[[prop]]\nkind = 'house'\nat = [30, 0]\n[[prop]]\n{keys}"))
    };
    let ruin = "kind = 'barn'\nat = [30, 0]\nname = 'a'\nhidden = true\n[[trigger]]\ntime = 1\nshow = ['a']";
    assert_warnings(&[
        (
            beside_house("kind = 'house'\nat = [31, 1]"),
            "13:1: this `house` overlaps the `house` at [30, 0]",
        ),
        (beside_house("kind = 'barn'\nat = [39, 0]\nheading = 90"), "this `barn` overlaps"),
        (beside_house("kind = 'barn'\nat = [39, 0]"), ""),
        (beside_house("kind = 'house'\nat = [36.5, 0]"), ""),
        (beside_house("kind = 'wall'\nat = [33, 0]"), ""),
        (beside_house(ruin), ""),
        (
            level_with("[[prop]]\nkind = 'house'\nroad = 'main'\nspacing = 5\noffset = 9"),
            "overlaps",
        ),
    ]);
}

#[test]
fn warns_of_roads_that_lie_on_top_of_each_other() {
    let road = |points: &str| level_with(&format!("[[road]]\npoints = {points}"));
    assert_warnings(&[
        (road("[[0, -100], [0, 100]]"), "11:10: this road lies on top of another"),
        (road("[[0.5, 60], [0.5, -60]]"), "lies on top of another"),
        (road("[[-100, 0], [100, 0]]"), ""),
        (road("[[0, 100], [0, 200]]"), ""),
        (road("[[0, 0], [8, 0]]"), ""),
    ]);
}

#[test]
fn warns_of_text_that_cannot_be_drawn() {
    let sign = |text: &str| {
        level_with(&format!("[[prop]]\nkind = 'sign'\nat = [9, 0]\ntext = \"{text}\""))
    };
    assert_warnings(&[
        (sign("出口"), "cannot draw `出` (U+51FA)"),
        (sign("אב גד"), "come out backwards"),
        (sign("Väg → Αθήνα\\nМосква 12 km"), ""),
        (level_with("[[trigger]]\ntime = 1\nsay = '逃げろ'"), "cannot draw `逃`"),
        (MINIMAL_LEVEL.replace("Small", "夜"), "2:8: the font cannot draw"),
    ]);
}

#[test]
fn a_heightmap_that_is_not_grey_fails_the_check_and_still_opens() {
    let cli = CliFixture::new();
    let level =
        cli.write("level.toml", level_with("[terrain]\nrelief = 2\nheightmap = 'hills.png'"));
    let save = |colour: fn(u8) -> [u8; 3]| {
        let heightmap = image::RgbImage::from_fn(20, 20, |x, _| image::Rgb(colour(x as u8 * 10)));
        heightmap.save(cli.path("hills.png")).unwrap();
    };
    save(|height| [height; 3]);
    assert_eq!(cli.ok(&["check", "level.toml"]).stderr, "");
    save(|height| [1, 134, height]);
    assert_contains_all(
        &cli.fails(&["check", "level.toml"]),
        &["error: level.toml:12:13", "is not grey"],
    );
    assert_contains_all(&open_level(&level).warnings.to_string(), &["warning:", "is not grey"]);
}

#[test]
fn another_name_is_suggested_only_when_it_is_really_close() {
    let help = |key: &str| level_errors(&format!("{key} = 1\n{MINIMAL_LEVEL}"));
    for (key, meant) in
        [("sead", "seed"), ("roads", "road"), ("Terain", "terrain"), ("level_name", "name")]
    {
        assert_contains_all(&help(key), &[&format!("did you mean `{meant}`?")]);
    }
    for key in ["lasers", "portal", "building", "music", "x"] {
        let message = help(key);
        assert!(!message.contains("did you mean") && !message.contains("nearest"), "{message}");
        assert_contains_all(&message, &["the choices are about, checkpoint,"]);
    }
}

#[test]
fn a_binary_file_is_reported_as_binary_and_not_as_badly_encoded_text() {
    let cli = CliFixture::new();
    cli.write("mod.zip", b"PK\x03\x04\x14\0\0\0\x08\0\xe4\x91level.toml");
    cli.write("town.osm.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xb5\x92");
    image::GrayImage::new(9, 9).save(cli.path("hills.png")).unwrap();
    for file in ["mod.zip", "town.osm.gz", "hills.png"] {
        for args in [&["check", file][..], &["import", file, "--out", "new.toml"]] {
            let output = cli.fails(args);
            assert!(output.contains("a binary file") && !output.contains("UTF-8"), "{output}");
        }
    }
}
