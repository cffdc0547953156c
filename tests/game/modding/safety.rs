//! A stranger's level reads nothing outside its folder, and its text stays text.

use super::{SMALL, assert_says, example, install_example};
use crate::desk::Desk;

/// A desk with the example mod's files both in `mod/` and outside it, in `private/`.
fn neighbours() -> Desk {
    let desk = Desk::new();
    for folder in ["mod", "private"] {
        install_example(&desk, folder);
        image::GrayImage::new(2, 2).save(desk.path(&format!("{folder}/hills.png"))).unwrap();
    }
    desk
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
fn assert_confined(desk: &Desk, folder: &str, refused: bool) {
    let level = |text: String| desk.write("mod/level.toml", text);
    let judge = || match refused {
        true => {
            assert_says(&desk.fails(&["check", "mod/level.toml"]), &["outside the level's folder"])
        }
        false => drop(desk.ok(&["check", "mod/level.toml"])),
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
    desk.write("mod/spy.gltf", model.replace("\"billboard.png\"", &uri));
    judge();
    if refused {
        desk.write("mod/spy.gltf", model.replace("\"buffers\": [", &buffer));
        judge();
    }
}

#[test]
fn a_path_cannot_climb_out_of_the_folder_or_start_from_the_root() {
    let desk = neighbours();
    assert_confined(&desk, "cars/..", false);
    for folder in ["../private", r"cars\..\..\private", &desk.path("private").display().to_string()]
    {
        assert_confined(&desk, folder, true);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_folder() {
    use std::os::unix::fs::symlink;
    let desk = neighbours();
    symlink(desk.path("private"), desk.path("mod/out")).unwrap();
    symlink(desk.path("mod"), desk.path("mod/in")).unwrap();
    assert_confined(&desk, "out", true);
    assert_confined(&desk, "in", false);

    let secret = desk.write("private/secret.toml", "the secret");
    desk.write("levels/gift/real.toml", SMALL);
    symlink(secret, desk.path("levels/gift/trap.toml")).unwrap();
    let said = desk.fails(&["check", "levels"]);
    assert!(said.contains("leads outside") && !said.contains("the secret"), "{said}");
    assert_eq!(
        rearview::workshop::installed(&desk.path("levels")),
        [desk.path("levels/gift/real.toml")]
    );
}

#[test]
fn a_recording_reads_only_what_is_in_it() {
    let desk = neighbours();
    desk.write("short.scenario.toml", "format = 1\nlevel = 'mod/last-fare.toml'\nseconds = 0.1");
    desk.ok(&["record", "short.scenario.toml", "--out", "mod/run.replay"]);
    let recording = desk.read("mod/run.replay");
    let absolute = desk.path("private/cars/taxi.toml").display().to_string().replace('\\', "/");
    for (from, to, refusal) in [
        (r#"\"taxi\""#, r#"\"../private/cars/taxi.toml\""#, "outside the level's folder"),
        (r#"\"taxi\""#, &format!("'{absolute}'"), "outside the level's folder"),
        ("level/cars/taxi.toml", "level/unused.toml", "there is no `taxi`"),
    ] {
        desk.write("mod/run.replay", recording.replace(from, to));
        assert_says(&desk.fails(&["check", "mod/run.replay"]), &[refusal]);
    }
}

#[test]
fn text_stays_text_in_the_terminal_and_in_svg() {
    let desk = Desk::new();
    let sly = r#""\u001b[2J</text><a>&""#;
    let level = format!(
        "{}[[prop]]\nkind = 'sign'\nat = [9, 0]\ntext = {sly}\n",
        SMALL.replace("\"Small\"", sly)
    );
    desk.write("level.toml", &level);
    desk.ok(&["map", "level.toml", "--out", "map.svg"]);
    let svg = desk.read("map.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.descendants().any(|node| node.has_tag_name("a")));
    let texts = svg.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    assert_eq!(texts.filter(|text| text.contains("[2J</text><a>&")).count(), 2);

    desk.write(
        "level.toml",
        format!("{level}{sly} = 1\nname = {sly}\n[[prop]]\nkind = {sly}\nat = [0, 0]"),
    );
    desk.write("raw.toml", "name = \u{1b}[2J\u{9b}");
    let said = desk.fails(&["check", "."]);
    assert!(said.contains("[2J") && !said.contains(['\u{1b}', '\u{9b}']), "{said:?}");
}
