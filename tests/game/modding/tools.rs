//! `new`, `map`, `schema` and `completions`.

use rearview::map::thumbnail;
use serde_json::Value;

use super::{SMALL, assert_says, imports, load, open};
use crate::cli_fixture::{CliFixture, project};

#[test]
fn a_new_level_is_sound_and_its_scenario_passes() {
    let cli = CliFixture::new();
    cli.ok(&["new", "mine/Åke's väg"]);
    assert_eq!(open(&cli.path("mine/Åke's väg.toml")).file.name, "Åke's väg");
    assert_eq!(cli.ok(&["check", "--drive", "mine"]).err, "");
    cli.ok(&["test", "mine/Åke's väg.scenario.toml"]);
}

#[test]
fn no_command_overwrites_a_level_unasked() {
    let cli = CliFixture::new();
    cli.write("roads", &imports::samples()[0]);
    for command in [&["new", "mine"][..], &["import", "roads", "--out", "mine.toml"]] {
        cli.write("mine.toml", SMALL);
        assert_says(&cli.fails(command), &["mine.toml already exists", "--force"]);
        cli.fails(&["map", "mine.toml", "--out", "mine.toml"]);
        assert_eq!(cli.read("mine.toml"), SMALL);
        cli.ok(&[command, &["--force"]].concat());
        assert_ne!(cli.read("mine.toml"), SMALL);
    }
    cli.write("half.scenario.toml", "");
    cli.fails(&["new", "half"]);
    assert!(!cli.path("half.toml").exists());
}

#[test]
fn a_map_labels_what_is_placed_and_draws_a_runs_path() {
    let cli = CliFixture::new();
    let [level, run] =
        ["toml", "scenario.toml"].map(|it| project(&format!("examples/mod/last-fare.{it}")));
    cli.ok(&["map", &level, "--out", "map.SVG", "--run", &run]);
    let labels = [
        "Last fare",
        "clay pit",
        "billboard",
        "MOTEL",
        "checkpoint 1",
        "trigger 2",
        "digger",
        "-300",
    ];
    assert_says(&cli.read("map.SVG"), &labels);
    assert_says(&cli.read("map.SVG"), &["last-fare.scenario.toml"]);
    let amber = |more: &[&str]| {
        cli.ok(&[&["map", &level, "--out", "map.png"], more].concat());
        let picture = image::open(cli.path("map.png")).unwrap().into_rgb8();
        picture
            .pixels()
            .filter(|it| it[0] > 240 && (170..205).contains(&it[1]) && it[2] < 90)
            .count()
    };
    // The drive is about a kilometre, at about a pixel a metre.
    assert!(amber(&[]) == 0 && amber(&["--run", &run]) > 700);
}

#[test]
fn a_thumbnail_has_north_at_the_top() {
    let picture = thumbnail(&load(SMALL), 128);
    assert_eq!(picture.dimensions(), (128, 128));
    let greenest =
        picture.enumerate_pixels().max_by_key(|(.., it)| i32::from(it[1]) - i32::from(it[0]));
    let (x, y, _) = greenest.unwrap();
    assert!(x.abs_diff(64) < 8 && y < 30, "the goal is at {x}, {y}");
    assert!(picture.get_pixel(64, 64)[0] > 2 * picture.get_pixel(20, 64)[0], "the road stands out");
}

#[test]
fn each_schema_is_json_that_knows_its_files_keys() {
    let kinds = ["level", "car", "pursuer", "surface", "prop", "scenario"];
    for (kind, key) in kinds.into_iter().zip(["road", "mirror", "attack", "grip", "part", "expect"])
    {
        let schema: Value =
            serde_json::from_str(&CliFixture::new().ok(&["schema", kind]).out).unwrap();
        assert!(
            schema["properties"][key].is_object() && schema["additionalProperties"] == false,
            "{kind}"
        );
        // An editor must not call a file that inherits its keys incomplete.
        let inherits = schema["properties"]["base"].is_object();
        assert_eq!(
            schema["required"].as_array().unwrap().len() == 1,
            inherits || kind == "prop",
            "{kind}"
        );
    }
}

#[test]
fn the_tools_are_completed_and_have_examples() {
    let cli = CliFixture::new();
    let script = cli.ok(&["completions", "bash"]).out;
    for command in ["check", "new", "map", "import", "schema", "completions"] {
        assert_says(&script, &[command]);
        assert_says(&cli.ok(&[command, "--help"]).out, &["Example:"]);
    }
}
