//! A stranger's level reads nothing outside its folder, and its text stays text.

use super::{SMALL, assert_says, example, install_example};
use crate::cli_fixture::CliFixture;

/// A desk with the example mod's files both in `mod/` and outside it, in `private/`.
fn neighbours() -> CliFixture {
    let cli = CliFixture::new();
    for folder in ["mod", "private"] {
        install_example(&cli, folder);
        image::GrayImage::new(2, 2).save(cli.path(&format!("{folder}/hills.png"))).unwrap();
    }
    cli
}

/// Each way in which a level names a file, with `folder` before that file's path.
fn mentions(folder: &str) -> [String; 5] {
    [
        format!("{SMALL}surface = '{folder}/surfaces/clay.toml'"),
        format!("{SMALL}[terrain]\nrelief = 1\nheightmap = '{folder}/hills.png'"),
        format!("{SMALL}[[prop]]\nat = [9, 0]\nkind = '{folder}/models/waver.gltf'"),
        format!("{SMALL}[[pursuer]]\nat = [0, 0]\nkind = '{folder}/pursuers/cyclops.toml'"),
        SMALL.replace("[goal]", &format!("car = '{folder}/cars/taxi.toml'\n[goal]")),
    ]
}

/// Holds that all which names a file in `folder` is refused, or else that it all loads.
fn assert_confined(cli: &CliFixture, folder: &str, refused: bool) {
    let level = |text: String| cli.write("mod/level.toml", text);
    let judge = || match refused {
        true => {
            assert_says(&cli.fails(&["check", "mod/level.toml"]), &["outside the level's folder"])
        }
        false => drop(cli.ok(&["check", "mod/level.toml"])),
    };
    for text in mentions(folder) {
        level(text);
        judge();
    }
    level(format!("{SMALL}[[prop]]\nat = [9, 0]\nkind = 'spy.gltf'"));
    let uri =
        serde_json::to_string(&format!("{folder}/models/billboard.png").replace("..", "%2e."))
            .unwrap();
    let buffer = format!("\"buffers\": [{{ \"byteLength\": 1, \"uri\": {uri} }},");
    let model = example("models/billboard.gltf");
    cli.write("mod/spy.gltf", model.replace("\"billboard.png\"", &uri));
    judge();
    if refused {
        cli.write("mod/spy.gltf", model.replace("\"buffers\": [", &buffer));
        judge();
    }
}

#[test]
fn a_path_cannot_climb_out_of_the_folder_or_start_from_the_root() {
    let cli = neighbours();
    assert_confined(&cli, "cars/..", false);
    for folder in ["../private", r"cars\..\..\private", &cli.path("private").display().to_string()]
    {
        assert_confined(&cli, folder, true);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_folder() {
    use std::os::unix::fs::symlink;
    let cli = neighbours();
    symlink(cli.path("private"), cli.path("mod/out")).unwrap();
    symlink(cli.path("mod"), cli.path("mod/in")).unwrap();
    assert_confined(&cli, "out", true);
    assert_confined(&cli, "in", false);

    let secret = cli.write("private/secret.toml", "the secret");
    cli.write("levels/gift/real.toml", SMALL);
    symlink(secret, cli.path("levels/gift/trap.toml")).unwrap();
    let said = cli.fails(&["check", "levels"]);
    assert!(said.contains("leads outside") && !said.contains("the secret"), "{said}");
    assert_eq!(
        rearview::level::folder::installed(&cli.path("levels")),
        [cli.path("levels/gift/real.toml")]
    );
}

#[test]
fn a_recording_reads_only_what_is_in_it() {
    let cli = neighbours();
    cli.write("short.scenario.toml", "format = 1\nlevel = 'mod/last-fare.toml'\nseconds = 0.1");
    cli.ok(&["record", "short.scenario.toml", "--out", "mod/run.replay"]);
    let recording = cli.read("mod/run.replay");
    let absolute = cli.path("private/cars/taxi.toml").display().to_string().replace('\\', "/");
    for (from, to, refusal) in [
        (r#"\"taxi\""#, r#"\"../private/cars/taxi.toml\""#, "outside the level's folder"),
        (r#"\"taxi\""#, &format!("'{absolute}'"), "outside the level's folder"),
        ("level/cars/taxi.toml", "level/unused.toml", "there is no `taxi`"),
    ] {
        cli.write("mod/run.replay", recording.replace(from, to));
        assert_says(&cli.fails(&["check", "mod/run.replay"]), &[refusal]);
    }
}

#[test]
fn text_stays_text_in_the_terminal_and_in_svg() {
    let cli = CliFixture::new();
    let sly = r#""\u001b[2J</text><a>&""#;
    let level = format!(
        "{}[[prop]]\nkind = 'sign'\nat = [9, 0]\ntext = {sly}\n",
        SMALL.replace("\"Small\"", sly)
    );
    cli.write("level.toml", &level);
    cli.ok(&["map", "level.toml", "--out", "map.svg"]);
    let svg = cli.read("map.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.descendants().any(|node| node.has_tag_name("a")));
    let texts = svg.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    assert_eq!(texts.filter(|text| text.contains("[2J</text><a>&")).count(), 2);

    cli.write(
        "level.toml",
        format!("{level}{sly} = 1\nname = {sly}\n[[prop]]\nkind = {sly}\nat = [0, 0]"),
    );
    cli.write("raw.toml", "name = \u{1b}[2J\u{9b}");
    let said = cli.fails(&["check", "."]);
    assert!(said.contains("[2J") && !said.contains(['\u{1b}', '\u{9b}']), "{said:?}");
}
