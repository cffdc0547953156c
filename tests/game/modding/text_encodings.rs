//! Files load however an editor saved them and a person typed them: any common encoding, line
//! ending, letter case or path separator. Text that cannot be read gets a specific error.

use std::fs;

use super::{
    MINIMAL_LEVEL, assert_contains_all, import_command, install_example_mod, level_errors,
    open_level, pinned_levels::digests, read_example,
};
use crate::cli_fixture::CliFixture;

/// The text with a byte-order mark, with CRLF line ends, and as UTF-16 in both byte orders.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn a_level_and_its_car_load_the_same_in_every_encoding() {
    let cli = CliFixture::new();
    install_example_mod(&cli, "Åke's mod");
    let text = read_example("last-fare.toml").replace("Last fare", "Sista körningen");
    let plain = open_level(&cli.write("Åke's mod/väg 1.toml", &text));
    for (level, car) in encodings(&text).into_iter().zip(encodings(&read_example("cars/taxi.toml")))
    {
        cli.write("Åke's mod/cars/taxi.toml", car);
        let level = open_level(&cli.write("Åke's mod/väg 1.toml", level));
        assert_eq!((&*level.file.name, level.player.car.body.mass), ("Sista körningen", 1150.0));
        assert_eq!(digests(&level), digests(&plain));
    }
}

#[test]
fn an_import_gives_the_same_level_in_every_encoding() {
    let cli = CliFixture::new();
    for text in import_command::sample_files() {
        let import = |bytes: &[u8]| {
            cli.write("min väg", bytes);
            cli.ok(&["import", "min väg", "--out", "out.toml", "--force"]);
            cli.read("out.toml")
        };
        let plain = import(text.as_bytes());
        for bytes in encodings(&text) {
            assert_eq!(import(&bytes), plain);
        }
    }
}

#[test]
fn names_may_be_in_any_case_and_paths_may_use_backslashes() {
    let cli = CliFixture::new();
    install_example_mod(&cli, ".");
    fs::copy(cli.path("models/waver.gltf"), cli.path("models/två män.gltf")).unwrap();
    // In the last of these, TOML reads `\t` as a tab.
    for kind in [r"'models\två män.gltf'", r#""models\\två män.gltf""#, r#""models\två män.gltf""#]
    {
        let text = format!(
            "{MINIMAL_LEVEL}surface = 'Gravel'\nmarkings = 'SOLID'\n[[prop]]\nkind = {kind}\nat = [9, 0]"
        );
        let level = open_level(&cli.write("level.toml", text));
        assert_eq!(level.surface(level.roads.roads[0].surface).name, "gravel");
        assert_eq!(level.prop_kind(level.scenery[0].kind).name, "två män");
    }
}

#[test]
fn typing_and_encoding_mistakes_are_refused_with_the_reason() {
    let typed =
        "surface = “mud”\nwidth = 7,5\n[terrain]\nheightmap = \"maps\\some.png\"\nrelief\u{a0}= 1";
    let causes =
        ["10:11", "straight quotes", "with a point", "with / rather than", "no-break space"];
    assert_contains_all(&level_errors(&format!("{MINIMAL_LEVEL}{typed}")), &causes);
    let cli = CliFixture::new();
    cli.write("latin.toml", b"format = 1\nname = \"V\xe4g\"");
    assert_contains_all(
        &cli.fails(&["check", "latin.toml"]),
        &["latin.toml:2:10", "save the file as UTF-8"],
    );
}
