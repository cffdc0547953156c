//! The smaller modding commands: `new`, `map`, `schema` and `completions`.

use rearview::map::thumbnail;
use serde_json::Value;

use super::{MINIMAL_LEVEL, assert_contains_all, import_command, open_level, parse_level};
use crate::cli_fixture::{CliFixture, project_path};

#[test]
fn a_new_level_passes_check_and_its_scenario_passes() {
    let cli = CliFixture::new();
    cli.ok(&["new", "mine/Åke's väg"]);
    assert_eq!(open_level(&cli.path("mine/Åke's väg.toml")).file.name, "Åke's väg");
    assert_eq!(cli.ok(&["check", "--drive", "mine"]).stderr, "");
    cli.ok(&["test", "mine/Åke's väg.scenario.toml"]);
}

#[test]
fn no_command_overwrites_a_level_without_force() {
    let cli = CliFixture::new();
    cli.write("roads", &import_command::sample_files()[0]);
    for command in [&["new", "mine"][..], &["import", "roads", "--out", "mine.toml"]] {
        cli.write("mine.toml", MINIMAL_LEVEL);
        assert_contains_all(&cli.fails(command), &["mine.toml already exists", "--force"]);
        cli.fails(&["map", "mine.toml", "--out", "mine.toml"]);
        assert_eq!(cli.read("mine.toml"), MINIMAL_LEVEL);
        cli.ok(&[command, &["--force"]].concat());
        assert_ne!(cli.read("mine.toml"), MINIMAL_LEVEL);
    }
    cli.write("half.scenario.toml", "");
    cli.fails(&["new", "half"]);
    assert!(!cli.path("half.toml").exists());
}

#[test]
fn a_map_labels_what_is_placed_and_draws_a_runs_path() {
    let cli = CliFixture::new();
    let level = project_path("examples/mod/last-fare.toml");
    let run = project_path("examples/mod/last-fare.scenario.toml");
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
    assert_contains_all(&cli.read("map.SVG"), &labels);
    assert_contains_all(&cli.read("map.SVG"), &["last-fare.scenario.toml"]);
    // A run's path is drawn in amber.
    let amber_pixels = |extra_args: &[&str]| {
        cli.ok(&[&["map", &level, "--out", "map.png"], extra_args].concat());
        let map = image::open(cli.path("map.png")).unwrap().into_rgb8();
        map.pixels()
            .filter(|pixel| pixel[0] > 240 && (170..205).contains(&pixel[1]) && pixel[2] < 90)
            .count()
    };
    // The drive is about a kilometre, at about a pixel a metre.
    assert!(amber_pixels(&[]) == 0 && amber_pixels(&["--run", &run]) > 700);
}

#[test]
fn a_thumbnail_has_north_at_the_top() {
    let image = thumbnail(&parse_level(MINIMAL_LEVEL), 128);
    assert_eq!(image.dimensions(), (128, 128));
    let greenest = image
        .enumerate_pixels()
        .max_by_key(|(.., pixel)| i32::from(pixel[1]) - i32::from(pixel[0]));
    let (x, y, _) = greenest.unwrap();
    assert!(x.abs_diff(64) < 8 && y < 30, "the goal is at {x}, {y}");
    assert!(image.get_pixel(64, 64)[0] > 2 * image.get_pixel(20, 64)[0], "the road stands out");
}

#[test]
fn each_schema_is_json_that_lists_its_keys_and_rejects_others() {
    let kinds = ["level", "car", "pursuer", "surface", "prop", "scenario"];
    for (kind, key) in kinds.into_iter().zip(["road", "mirror", "attack", "grip", "part", "expect"])
    {
        let schema: Value =
            serde_json::from_str(&CliFixture::new().ok(&["schema", kind]).stdout).unwrap();
        assert!(
            schema["properties"][key].is_object() && schema["additionalProperties"] == false,
            "{kind}"
        );
        // A file that can inherit keys from a `base` must require only `format`, or an editor would
        // mark it as incomplete.
        let inherits = schema["properties"]["base"].is_object();
        assert_eq!(
            schema["required"].as_array().unwrap().len() == 1,
            inherits || kind == "prop",
            "{kind}"
        );
    }
}

#[test]
fn each_modding_command_has_shell_completion_and_an_example_in_its_help() {
    let cli = CliFixture::new();
    let script = cli.ok(&["completions", "bash"]).stdout;
    for command in ["check", "new", "map", "import", "schema", "completions"] {
        assert_contains_all(&script, &[command]);
        assert_contains_all(&cli.ok(&[command, "--help"]).stdout, &["Example:"]);
    }
}
