//! `rearview check`, and the levels that the menu lists.

use rearview::level::folder::installed;

use super::{SMALL, assert_says, example, install_example, load, refusal};
use crate::cli_fixture::{CliFixture, project};

#[test]
fn all_of_a_files_faults_come_at_once_each_with_its_place_and_a_cure() {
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
    let said = refusal(&lines.map(|(line, _)| line).join("\n"));
    let faults: Vec<_> = lines.iter().map(|it| it.1).filter(|it| !it.is_empty()).collect();
    assert_says(&said, &faults);
    assert_eq!(
        [said.matches("error:").count(), said.matches("help:").count()],
        [faults.len(); 2],
        "{said}"
    );
}

#[test]
fn a_faulty_road_does_not_hide_a_missing_file_or_bring_false_faults() {
    let said = refusal(&format!(
        "{}[[prop]]\nkind = 'gone.glb'\nat = [900, 0]",
        SMALL.replace("-100", "nan")
    ));
    assert_says(&said, &["finite number", "cannot read `gone.glb`"]);
    assert_eq!(said.matches("error:").count(), 2, "{said}");
}

#[test]
fn bends_and_slopes_that_cannot_be_driven_are_warned_of() {
    let warnings =
        |points| load(&format!("{SMALL}[[road]]\npoints = {points}")).warnings.to_string();
    assert_says(&warnings("[[0, 0], [90, 0], [40, 1]]"), &["11:19: the road bends too tightly"]);
    assert_says(&warnings("[[0, 0, 0], [60, 0, 0], [90, 0, 25], [120, 0, 25]]"), &["too steep"]);
    assert_eq!(warnings("[[0, 0], [90, 0], [120, 60]]"), "");
}

#[test]
fn the_projects_own_files_pass_without_a_warning() {
    let folders = ["assets", "examples", "tests/levels"].map(project);
    let output = CliFixture::new().ok(&["check", &folders[0], &folders[1], &folders[2], "chase"]);
    assert_eq!(output.err, "");
    assert_says(&output.out, &["saloon.toml (car)", "waver.gltf (model)", "ok chase (level)"]);
}

#[test]
fn files_are_told_apart_even_when_broken_and_out_of_their_folders() {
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
        cli.write("thing.toml", example(file).replace("format = 1", "format = one"));
        assert_says(
            &cli.fails(&["check", "thing.toml"]),
            &[&format!("({kind})"), "not valid TOML"],
        );
    }
    cli.write("cars/empty.toml", "");
    assert_says(&cli.fails(&["check", "cars/empty.toml"]), &["(car)", "`body` is missing"]);
}

#[test]
fn a_fault_in_an_asset_is_told_once_and_fails_all_that_use_it() {
    let cli = CliFixture::new();
    install_example(&cli, "mod");
    cli.ok(&["record", "mod/last-fare.scenario.toml", "--out", "mod/run.replay"]);
    cli.write("mod/cars/taxi.toml", example("cars/taxi.toml").replace("1150", "1"));
    let said = cli.fails(&["check", "mod"]);
    assert_eq!(said.matches("`mass` is 1,").count(), 1, "{said}");
    assert_eq!(said.matches("FAILED").count(), 3, "{said}");
    assert_says(&said, &["run.replay (recording)"]);
    let from_within =
        cli.command(&["check", "hitchhiker.toml"]).current_dir(cli.path("mod/props")).output();
    assert!(from_within.unwrap().status.success());
}

#[test]
fn checking_nothing_is_a_failure() {
    let cli = CliFixture::new();
    cli.write("empty/notes.txt", "");
    assert_says(
        &cli.fails(&["check", "empty", "chas"]),
        &["nothing to check", "did you mean `chase`"],
    );
}

#[test]
fn the_bot_finds_a_goal_that_is_walled_in() {
    let cli = CliFixture::new();
    let wall = |east: i32, north: i32, heading: i32| {
        format!("[[prop]]\nkind = 'wall'\nsize = 12\nat = [{east}, {north}]\nheading = {heading}\n")
    };
    let walls = [wall(0, 70, 90), wall(0, 110, 90), wall(-20, 90, 0), wall(20, 90, 0)].concat();
    cli.write("open.toml", format!("{SMALL}[[pursuer]]\nat = [0, 0]"));
    cli.write("walled.toml", format!("{SMALL}{walls}"));
    assert_says(&cli.ok(&["check", "--drive", "open.toml"]).out, &["reached the goal"]);
    cli.ok(&["check", "walled.toml"]);
    assert_says(
        &cli.fails(&["check", "--drive", "walled.toml"]),
        &["walled.toml:6:6: the bot did not reach"],
    );
}

#[test]
fn the_menu_lists_loose_and_dropped_in_levels_broken_or_not() {
    let cli = CliFixture::new();
    install_example(&cli, "levels/taxi");
    cli.write("levels/taxi/cars/broken.toml", "= =");
    cli.write("levels/Loose.TOML", SMALL);
    cli.write("levels/.loose.toml", SMALL);
    cli.write("levels/torn.toml", [0xff, 0, 1]);
    cli.write("levels/zip/zip/broken.toml", "format = 1\nname = ");
    let listed = ["Loose.TOML", "taxi/last-fare.toml", "torn.toml", "zip/zip/broken.toml"];
    assert_eq!(installed(&cli.path("levels")), listed.map(|it| cli.path("levels").join(it)));
    assert!(installed(&cli.path("nowhere")).is_empty());
}

#[test]
fn a_newcomers_slips_each_get_the_cure_that_fits() {
    let cli = CliFixture::new();
    let hot_rod = "format = 1\nbase = 'saloon'\n";
    cli.write("cars/hot-rod.toml", hot_rod);
    cli.write("cars/short.toml", format!("{hot_rod}body = {{ length = 2.5, mass = 1.2 }}"));
    cli.write("a.toml", SMALL.replace("[player]", "[player]\ncar = 'hotrod'") + "seed = 2");
    cli.write(
        "b.scenario.toml",
        "format = 1\nlevel = 'chase'\nseconds = 1\n[[expect]]\nspeed_kmh = '>40'",
    );
    let late = "format = 1\nlevel = 'chase'\nseconds = 1\nexpect = [{ outcome = 'escaped' }]\n";
    cli.write("c.scenario.toml", late);
    cli.write("d.scenario.toml", format!("{late}input = [{{ at = 50, throttle = 1 }}]"));
    for (args, cures) in [
        ("check a.toml", &["did you mean `hot-rod`?", "move it to the top of the file"][..]),
        ("check cars/short.toml", &["`body.cabin` is [", "from the base", "10000. Kilograms"]),
        ("test b.scenario.toml", &["{ min = 40 }"]),
        ("test c.scenario.toml", &["nobody drives"]),
        ("test d.scenario.toml", &["comes after `seconds`"]),
        ("trace night-1", &["this is a level, not a scenario"]),
    ] {
        assert_says(&cli.fails(&args.split(' ').collect::<Vec<_>>()), cures);
    }
    for (file, kind) in [("b.scenario.toml", "a scenario"), ("cars/hot-rod.toml", "an asset")] {
        let said = cli.fails(&["map", file, "--out", "map.png"]);
        assert_says(&said, &[&format!("this is {kind}, not a level")]);
        assert_eq!(said.matches("error:").count(), 1, "{said}");
    }
}
