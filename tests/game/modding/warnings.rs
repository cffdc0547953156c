//! What `check` tells a modder about a level that loads, and about a file that is no level at all.

use super::{SMALL, assert_says, load, open, refusal, square};
use crate::cli_fixture::CliFixture;

/// Each level has just the one warning with these words or, if they are empty, none.
#[track_caller]
fn assert_warnings(cases: &[(String, &str)]) {
    for (level, words) in cases {
        let warnings = load(level).warnings;
        assert_eq!(warnings.0.len(), usize::from(!words.is_empty()), "{level}\n{warnings}");
        assert_says(&warnings.to_string(), &[words]);
    }
}

fn with(tables: &str) -> String {
    format!("{SMALL}{tables}")
}

#[test]
fn a_goal_that_can_be_missed_or_is_reached_at_once() {
    assert_warnings(&[
        (with("width = 30"), "goal is narrower than its road (20 m against 30 m)"),
        (with("width = 20"), ""),
        (with("[[checkpoint]]\nat = [0, 0]\nradius = 2"), "checkpoint is narrower"),
        (SMALL.replace("[0, 90]", "[0, -70]"), "only 10 m from the start"),
        (SMALL.replace("[0, 90]", "[0, -85]"), "starts in the goal"),
        (SMALL.replace("[0, 90]", "[0, -40]"), ""),
    ]);
}

#[test]
fn a_checkpoint_or_trigger_that_no_road_comes_near() {
    let area = |east, half| with(&format!("[[trigger]]\narea = {}", square(east, 0, half)));
    assert_warnings(&[
        (
            with("[[checkpoint]]\nat = [-120, 0]"),
            "11:6: no road comes within 30 m of this checkpoint",
        ),
        (with("[[trigger]]\nat = [120, 0]\nradius = 2"), "of this trigger"),
        (with("[[trigger]]\nat = [120, 0]\nradius = 100"), ""),
        (with("[[trigger]]\ntime = 3"), ""),
        (area(100, 20), "of this trigger"),
        (area(40, 20), ""),
        (area(0, 145), ""),
    ]);
}

#[test]
fn a_hidden_prop_that_nothing_shows() {
    let figure = "[[prop]]\nkind = 'figure'\nname = 'ghost'\nhidden = true\nat = [5, 0]\n";
    assert_warnings(&[
        (with(figure), "nothing shows this prop"),
        (with(&format!("{figure}[[trigger]]\ntime = 3\nhide = ['ghost']")), "nothing shows"),
        (with(&format!("{figure}[[trigger]]\ntime = 3\nshow = ['Ghost']")), ""),
    ]);
}

#[test]
fn buildings_that_overlap() {
    // A house is 7 m wide and 8 m deep.
    let beside_house =
        |keys: &str| with(&format!("[[prop]]\nkind = 'house'\nat = [30, 0]\n[[prop]]\n{keys}"));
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
        (with("[[prop]]\nkind = 'house'\nroad = 'main'\nspacing = 5\noffset = 9"), "overlaps"),
    ]);
}

#[test]
fn roads_that_lie_on_top_of_each_other() {
    let road = |points: &str| with(&format!("[[road]]\npoints = {points}"));
    assert_warnings(&[
        (road("[[0, -100], [0, 100]]"), "11:10: this road lies on top of another"),
        (road("[[0.5, 60], [0.5, -60]]"), "lies on top of another"),
        (road("[[-100, 0], [100, 0]]"), ""),
        (road("[[0, 100], [0, 200]]"), ""),
        (road("[[0, 0], [8, 0]]"), ""),
    ]);
}

#[test]
fn text_that_cannot_be_drawn() {
    let sign =
        |text: &str| with(&format!("[[prop]]\nkind = 'sign'\nat = [9, 0]\ntext = \"{text}\""));
    assert_warnings(&[
        (sign("出口"), "cannot draw `出` (U+51FA)"),
        (sign("אב גד"), "come out backwards"),
        (sign("Väg → Αθήνα\\nМосква 12 km"), ""),
        (with("[[trigger]]\ntime = 1\nsay = '逃げろ'"), "cannot draw `逃`"),
        (SMALL.replace("Small", "夜"), "2:8: the font cannot draw"),
    ]);
}

#[test]
fn a_heightmap_that_is_not_grey_fails_the_check_and_still_opens() {
    let cli = CliFixture::new();
    let level = cli.write("level.toml", with("[terrain]\nrelief = 2\nheightmap = 'hills.png'"));
    let save = |colour: fn(u8) -> [u8; 3]| {
        let picture = image::RgbImage::from_fn(20, 20, |x, _| image::Rgb(colour(x as u8 * 10)));
        picture.save(cli.path("hills.png")).unwrap();
    };
    save(|height| [height; 3]);
    assert_eq!(cli.ok(&["check", "level.toml"]).err, "");
    save(|height| [1, 134, height]);
    assert_says(&cli.fails(&["check", "level.toml"]), &["error: level.toml:12:13", "is not grey"]);
    assert_says(&open(&level).warnings.to_string(), &["warning:", "is not grey"]);
}

#[test]
fn another_name_is_suggested_only_when_it_is_really_close() {
    let help = |key: &str| refusal(&format!("{key} = 1\n{SMALL}"));
    for (key, meant) in
        [("sead", "seed"), ("roads", "road"), ("Terain", "terrain"), ("level_name", "name")]
    {
        assert_says(&help(key), &[&format!("did you mean `{meant}`?")]);
    }
    for key in ["traffic", "portal", "building", "music", "x"] {
        let said = help(key);
        assert!(!said.contains("did you mean") && !said.contains("nearest"), "{said}");
        assert_says(&said, &["the choices are about, checkpoint,"]);
    }
}

#[test]
fn a_binary_file_is_not_told_to_be_saved_as_text() {
    let cli = CliFixture::new();
    cli.write("mod.zip", b"PK\x03\x04\x14\0\0\0\x08\0\xe4\x91level.toml");
    cli.write("town.osm.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xb5\x92");
    image::GrayImage::new(9, 9).save(cli.path("hills.png")).unwrap();
    for file in ["mod.zip", "town.osm.gz", "hills.png"] {
        for args in [&["check", file][..], &["import", file, "--out", "new.toml"]] {
            let said = cli.fails(args);
            assert!(said.contains("a binary file") && !said.contains("UTF-8"), "{said}");
        }
    }
}
