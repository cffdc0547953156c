//! `rearview check` and its error messages, and which installed levels the menu lists.

use rearview::level::folder::installed;

use super::{
    MINIMAL_LEVEL, assert_contains_all, install_example_mod, level_errors, parse_level,
    read_example,
};
use crate::cli_fixture::{CliFixture, project_path};

#[test]
fn all_errors_in_a_file_are_reported_together_each_with_its_location_and_help() {
    // Each piece of the level, with the error that it causes, if any.
    let lines = [
        ("format = 1\nname = 'x'", ""),
        ("sead = 3", "3:1: unknown key `sead`"),
        ("terrain.heightmap = 'gone.png'", "4:21: cannot read `gone.png`"),
        ("terrain.relief = -4", "5:18: `relief` is -4"),
        ("player.at = [0, 0]", "6:13: this car starts inside something solid"),
        ("player.car = 'salon'", "7:14: there is no `salon`"),
        ("goal.at = [0, 300]", "8:11: the goal cannot be reached"),
        ("road = [{ points = [[0, 0], [0, 99]] }, { points = [[0, 150], [0, 300]] }]", ""),
        ("[[pursuer]]\nat = [nan, 0]", "11:7: `at` must be a finite number"),
        ("[[pursuer]]\nat = [9000, 0]", "13:6: this pursuer is off the map"),
        ("[[prop]]\nkind = 'house'\nat = [0, 0]", ""),
        ("[[prop]]\nkind = 'rock'\nat = [0, inf]", "19:10: `at` must be a finite number"),
    ];
    let message = level_errors(&lines.map(|(line, _)| line).join("\n"));
    let errors: Vec<_> =
        lines.iter().map(|(_, error)| *error).filter(|error| !error.is_empty()).collect();
    assert_contains_all(&message, &errors);
    assert_eq!(
        [message.matches("error:").count(), message.matches("help:").count()],
        [errors.len(); 2],
        "{message}"
    );
}

#[test]
fn an_invalid_road_neither_hides_a_missing_file_nor_causes_false_errors() {
    let message = level_errors(&format!(
        "{}[[prop]]\nkind = 'gone.glb'\nat = [900, 0]",
        MINIMAL_LEVEL.replace("-100", "nan")
    ));
    assert_contains_all(&message, &["finite number", "cannot read `gone.glb`"]);
    assert_eq!(message.matches("error:").count(), 2, "{message}");
}

#[test]
fn bends_and_slopes_that_cannot_be_driven_cause_warnings() {
    let warnings = |points| {
        parse_level(&format!("{MINIMAL_LEVEL}[[road]]\npoints = {points}")).warnings.to_string()
    };
    assert_contains_all(
        &warnings("[[0, 0], [90, 0], [40, 1]]"),
        &["11:19: the road bends too tightly"],
    );
    assert_contains_all(
        &warnings("[[0, 0, 0], [60, 0, 0], [90, 0, 25], [120, 0, 25]]"),
        &["too steep"],
    );
    assert_eq!(warnings("[[0, 0], [90, 0], [120, 60]]"), "");
}

#[test]
fn the_projects_own_files_pass_without_a_warning() {
    let folders = ["assets", "examples", "tests/levels"].map(project_path);
    let output = CliFixture::new().ok(&["check", &folders[0], &folders[1], &folders[2], "chase"]);
    assert_eq!(output.stderr, "");
    assert_contains_all(
        &output.stdout,
        &["saloon.toml (car)", "waver.gltf (model)", "ok chase (level)"],
    );
}

#[test]
fn the_kind_of_a_file_is_detected_even_when_it_is_broken_and_outside_its_folder() {
    let cli = CliFixture::new();
    let files = [
        ("cars/taxi.toml", "car"),
        ("pursuers/cyclops.toml", "pursuer kind"),
        ("surfaces/clay.toml", "surface"),
        ("props/hitchhiker.toml", "prop"),
        ("last-fare.scenario.toml", "scenario"),
        ("last-fare.toml", "level"),
    ];
    for (file, kind) in files {
        cli.write("thing.toml", read_example(file).replace("format = 1", "format = one"));
        assert_contains_all(
            &cli.fails(&["check", "thing.toml"]),
            &[&format!("({kind})"), "not valid TOML"],
        );
    }
    cli.write("cars/empty.toml", "");
    assert_contains_all(&cli.fails(&["check", "cars/empty.toml"]), &["(car)", "`body` is missing"]);
}

#[test]
fn an_error_in_an_asset_is_reported_once_and_fails_every_file_that_uses_it() {
    let cli = CliFixture::new();
    install_example_mod(&cli, "mod");
    cli.ok(&["record", "mod/last-fare.scenario.toml", "--out", "mod/run.replay"]);
    cli.write("mod/cars/taxi.toml", read_example("cars/taxi.toml").replace("1150", "1"));
    let output = cli.fails(&["check", "mod"]);
    assert_eq!(output.matches("`mass` is 1,").count(), 1, "{output}");
    assert_eq!(output.matches("FAILED").count(), 3, "{output}");
    assert_contains_all(&output, &["run.replay (recording)"]);
    let from_within =
        cli.command(&["check", "hitchhiker.toml"]).current_dir(cli.path("mod/props")).output();
    assert!(from_within.unwrap().status.success());
}

#[test]
fn checking_nothing_is_a_failure() {
    let cli = CliFixture::new();
    cli.write("empty/notes.txt", "");
    assert_contains_all(
        &cli.fails(&["check", "empty", "chas"]),
        &["nothing to check", "did you mean `chase`"],
    );
}

#[test]
fn check_with_drive_fails_when_the_goal_is_walled_in() {
    let cli = CliFixture::new();
    let wall = |east: i32, north: i32, heading: i32| {
        format!("[[prop]]\nkind = 'wall'\nsize = 12\nat = [{east}, {north}]\nheading = {heading}\n")
    };
    let walls = [wall(0, 70, 90), wall(0, 110, 90), wall(-20, 90, 0), wall(20, 90, 0)].concat();
    cli.write("open.toml", format!("{MINIMAL_LEVEL}[[pursuer]]\nat = [0, 0]"));
    cli.write("walled.toml", format!("{MINIMAL_LEVEL}{walls}"));
    assert_contains_all(&cli.ok(&["check", "--drive", "open.toml"]).stdout, &["reached the goal"]);
    cli.ok(&["check", "walled.toml"]);
    assert_contains_all(
        &cli.fails(&["check", "--drive", "walled.toml"]),
        &["walled.toml:6:6: the bot did not reach"],
    );
}

#[test]
fn the_menu_lists_levels_in_the_levels_folder_and_its_subfolders_even_if_broken() {
    let cli = CliFixture::new();
    install_example_mod(&cli, "levels/taxi");
    cli.write("levels/taxi/cars/broken.toml", "= =");
    cli.write("levels/Loose.TOML", MINIMAL_LEVEL);
    cli.write("levels/.loose.toml", MINIMAL_LEVEL);
    cli.write("levels/torn.toml", [0xff, 0, 1]);
    cli.write("levels/zip/zip/broken.toml", "format = 1\nname = ");
    let listed = ["Loose.TOML", "taxi/last-fare.toml", "torn.toml", "zip/zip/broken.toml"];
    assert_eq!(installed(&cli.path("levels")), listed.map(|it| cli.path("levels").join(it)));
    assert!(installed(&cli.path("nowhere")).is_empty());
}

#[test]
fn common_beginner_mistakes_each_get_specific_help() {
    let cli = CliFixture::new();
    let hot_rod = "format = 1\nbase = 'saloon'\n";
    cli.write("cars/hot-rod.toml", hot_rod);
    cli.write("cars/short.toml", format!("{hot_rod}body = {{ length = 2.5, mass = 1.2 }}"));
    cli.write("a.toml", MINIMAL_LEVEL.replace("[player]", "[player]\ncar = 'hotrod'") + "seed = 2");
    cli.write(
        "b.scenario.toml",
        "format = 1\nlevel = 'chase'\nseconds = 1\n[[expect]]\nspeed_kmh = '>40'",
    );
    let undriven = "format = 1\nlevel = 'chase'\nseconds = 1\nexpect = [{ outcome = 'escaped' }]\n";
    cli.write("c.scenario.toml", undriven);
    cli.write("d.scenario.toml", format!("{undriven}input = [{{ at = 50, throttle = 1 }}]"));
    for (args, hints) in [
        ("check a.toml", &["did you mean `hot-rod`?", "move it to the top of the file"][..]),
        ("check cars/short.toml", &["`body.cabin` is [", "from the base", "10000. Kilograms"]),
        ("test b.scenario.toml", &["{ min = 40 }"]),
        ("test c.scenario.toml", &["nobody drives"]),
        ("test d.scenario.toml", &["comes after `seconds`"]),
        ("trace night-1", &["this is a level, not a scenario"]),
    ] {
        assert_contains_all(&cli.fails(&args.split(' ').collect::<Vec<_>>()), hints);
    }
    for (file, kind) in [("b.scenario.toml", "a scenario"), ("cars/hot-rod.toml", "an asset")] {
        let output = cli.fails(&["map", file, "--out", "map.png"]);
        assert_contains_all(&output, &[&format!("this is {kind}, not a level")]);
        assert_eq!(output.matches("error:").count(), 1, "{output}");
    }
}
