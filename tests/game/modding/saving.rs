//! Files as people save and type them.

use std::fs;

use super::{
    SMALL, assert_says, example, imports, install_example, open, permanence::digests, refusal,
};
use crate::cli_fixture::CliFixture;

/// With a byte-order mark, with CRLF, and as UTF-16 both ways round.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn a_level_and_its_car_are_the_same_however_they_are_saved() {
    let cli = CliFixture::new();
    install_example(&cli, "Åke's mod");
    let text = example("last-fare.toml").replace("Last fare", "Sista körningen");
    let clean = open(&cli.write("Åke's mod/väg 1.toml", &text));
    for (level, car) in savings(&text).into_iter().zip(savings(&example("cars/taxi.toml"))) {
        cli.write("Åke's mod/cars/taxi.toml", car);
        let level = open(&cli.write("Åke's mod/väg 1.toml", level));
        assert_eq!((&*level.file.name, level.player.car.body.mass), ("Sista körningen", 1150.0));
        assert_eq!(digests(&level), digests(&clean));
    }
}

#[test]
fn an_import_is_the_same_however_it_is_saved() {
    let cli = CliFixture::new();
    for text in imports::samples() {
        let import = |bytes: &[u8]| {
            cli.write("min väg", bytes);
            cli.ok(&["import", "min väg", "--out", "out.toml", "--force"]);
            cli.read("out.toml")
        };
        let clean = import(text.as_bytes());
        savings(&text).iter().for_each(|bytes| assert_eq!(import(bytes), clean));
    }
}

#[test]
fn names_may_have_any_case_and_paths_backslashes() {
    let cli = CliFixture::new();
    install_example(&cli, ".");
    fs::copy(cli.path("models/waver.gltf"), cli.path("models/två män.gltf")).unwrap();
    // The last is TOML's escape for a tab.
    for kind in [r"'models\två män.gltf'", r#""models\\två män.gltf""#, r#""models\två män.gltf""#]
    {
        let text = format!(
            "{SMALL}surface = 'Gravel'\nmarkings = 'SOLID'\n[[prop]]\nkind = {kind}\nat = [9, 0]"
        );
        let level = open(&cli.write("level.toml", text));
        assert_eq!(level.surface(level.roads.roads[0].surface).name, "gravel");
        assert_eq!(level.kind(level.scenery[0].kind).name, "två män");
    }
}

#[test]
fn what_is_not_toml_is_refused_by_its_cause() {
    let typed =
        "surface = “mud”\nwidth = 7,5\n[terrain]\nheightmap = \"maps\\some.png\"\nrelief\u{a0}= 1";
    let causes =
        ["10:11", "straight quotes", "with a point", "with / rather than", "no-break space"];
    assert_says(&refusal(&format!("{SMALL}{typed}")), &causes);
    let cli = CliFixture::new();
    cli.write("latin.toml", b"format = 1\nname = \"V\xe4g\"");
    assert_says(
        &cli.fails(&["check", "latin.toml"]),
        &["latin.toml:2:10", "save the file as UTF-8"],
    );
}
