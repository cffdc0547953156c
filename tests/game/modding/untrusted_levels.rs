//! A level from an untrusted source cannot read files outside its folder, or inject terminal
//! escape codes or SVG markup through its text.

use super::{MINIMAL_LEVEL, assert_contains_all, install_example_mod, read_example};
use crate::cli_fixture::CliFixture;

/// A fixture with the example mod's files both in `mod/` and outside it, in `private/`.
fn mod_beside_private_folder() -> CliFixture {
    let cli = CliFixture::new();
    for folder in ["mod", "private"] {
        install_example_mod(&cli, folder);
        image::GrayImage::new(2, 2).save(cli.path(&format!("{folder}/hills.png"))).unwrap();
    }
    cli
}

/// One level for each way in which a level can refer to a file. Each file is in `folder`.
fn levels_referring_to(folder: &str) -> [String; 5] {
    [
        format!("{MINIMAL_LEVEL}surface = '{folder}/surfaces/clay.toml'"),
        format!("{MINIMAL_LEVEL}[terrain]\nrelief = 1\nheightmap = '{folder}/hills.png'"),
        format!("{MINIMAL_LEVEL}[[prop]]\nat = [9, 0]\nkind = '{folder}/models/waver.gltf'"),
        format!("{MINIMAL_LEVEL}[[pursuer]]\nat = [0, 0]\nkind = '{folder}/pursuers/cyclops.toml'"),
        MINIMAL_LEVEL.replace("[goal]", &format!("car = '{folder}/cars/taxi.toml'\n[goal]")),
    ]
}

/// What must happen to a level that refers to files in a given folder.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Allowed,
    Refused,
}

/// Checks a level in `mod/` with each kind of reference to a file in `folder`, including those
/// from inside a glTF model.
fn assert_access(cli: &CliFixture, folder: &str, access: Access) {
    let check_level = || match access {
        Access::Allowed => {
            cli.ok(&["check", "mod/level.toml"]);
        }
        Access::Refused => {
            assert_contains_all(
                &cli.fails(&["check", "mod/level.toml"]),
                &["outside the level's folder"],
            );
        }
    };
    for text in levels_referring_to(folder) {
        cli.write("mod/level.toml", text);
        check_level();
    }

    // A model's texture. A glTF URI can disguise `..` with percent-encoding.
    cli.write("mod/level.toml", format!("{MINIMAL_LEVEL}[[prop]]\nat = [9, 0]\nkind = 'spy.gltf'"));
    let texture = format!("{folder}/models/billboard.png").replace("..", "%2e.");
    let uri = serde_json::to_string(&texture).unwrap();
    let model = read_example("models/billboard.gltf");
    cli.write("mod/spy.gltf", model.replace("\"billboard.png\"", &uri));
    check_level();

    // A model's buffer. The extra buffer breaks the model, so only a refusal can be tested.
    if access == Access::Refused {
        let buffer = format!("\"buffers\": [{{ \"byteLength\": 1, \"uri\": {uri} }},");
        cli.write("mod/spy.gltf", model.replace("\"buffers\": [", &buffer));
        check_level();
    }
}

#[test]
fn a_path_cannot_climb_out_of_the_folder_or_start_from_the_root() {
    let cli = mod_beside_private_folder();
    assert_access(&cli, "cars/..", Access::Allowed);
    for folder in ["../private", r"cars\..\..\private", &cli.path("private").display().to_string()]
    {
        assert_access(&cli, folder, Access::Refused);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_folder() {
    use std::os::unix::fs::symlink;
    let cli = mod_beside_private_folder();
    symlink(cli.path("private"), cli.path("mod/out")).unwrap();
    symlink(cli.path("mod"), cli.path("mod/in")).unwrap();
    assert_access(&cli, "out", Access::Refused);
    assert_access(&cli, "in", Access::Allowed);

    let secret = cli.write("private/secret.toml", "the secret");
    cli.write("levels/gift/real.toml", MINIMAL_LEVEL);
    symlink(secret, cli.path("levels/gift/trap.toml")).unwrap();
    let output = cli.fails(&["check", "levels"]);
    assert!(output.contains("leads outside") && !output.contains("the secret"), "{output}");
    assert_eq!(
        rearview::level::folder::installed(&cli.path("levels")),
        [cli.path("levels/gift/real.toml")]
    );
}

#[test]
fn a_recording_reads_only_the_files_embedded_in_it() {
    let cli = mod_beside_private_folder();
    cli.write("short.scenario.toml", "format = 1\nlevel = 'mod/last-fare.toml'\nseconds = 0.1");
    cli.ok(&["record", "short.scenario.toml", "--out", "mod/run.replay"]);
    let recording = cli.read("mod/run.replay");
    let absolute = cli.path("private/cars/taxi.toml").display().to_string().replace('\\', "/");
    for (from, to, reason) in [
        (r#"\"taxi\""#, r#"\"../private/cars/taxi.toml\""#, "outside the level's folder"),
        (r#"\"taxi\""#, &format!("'{absolute}'"), "outside the level's folder"),
        ("level/cars/taxi.toml", "level/unused.toml", "there is no `taxi`"),
    ] {
        cli.write("mod/run.replay", recording.replace(from, to));
        assert_contains_all(&cli.fails(&["check", "mod/run.replay"]), &[reason]);
    }
}

#[test]
fn level_text_is_escaped_in_the_terminal_and_in_svg() {
    let cli = CliFixture::new();
    let injection = r#""\u001b[2J</text><a>&""#;
    let level = format!(
        "{}[[prop]]\nkind = 'sign'\nat = [9, 0]\ntext = {injection}\n",
        MINIMAL_LEVEL.replace("\"Small\"", injection)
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
        format!(
            "{level}{injection} = 1\nname = {injection}\n[[prop]]\nkind = {injection}\nat = [0, 0]"
        ),
    );
    cli.write("raw.toml", "name = \u{1b}[2J\u{9b}");
    let output = cli.fails(&["check", "."]);
    assert!(output.contains("[2J") && !output.contains(['\u{1b}', '\u{9b}']), "{output:?}");
}
