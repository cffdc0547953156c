//! The tutorial and the reference say what is so.

use std::{collections::BTreeSet, fs};

use rearview::files::built_in_names;
use rearview::{level::FileKind, level::spec::ACTIONS, tools::schema::for_editors};
use serde_json::Value;

use crate::cli_fixture::{CliFixture, project};

fn page(name: &str) -> String {
    fs::read_to_string(project(&format!("docs/{name}.md"))).unwrap().replace("\r\n", "\n")
}

/// Each example begins with a comment that names its file, and adds to what that has so far.
#[test]
fn every_example_in_the_manuals_loads_and_can_be_driven() {
    for name in ["modding", "reference"] {
        let (cli, page) = (CliFixture::new(), page(name));
        let examples =
            page.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        for example in examples {
            let file = example.strip_prefix("# ").unwrap().split([',', '\n']).next().unwrap();
            cli.write(file, fs::read_to_string(cli.path(file)).unwrap_or_default() + example);
            assert_eq!(cli.ok(&["check", "--drive", "."]).err, "", "{example}");
        }
        if name == "modding" {
            cli.ok(&["new", "starter"]);
            for level in ["road.toml", "starter.toml"].map(|it| super::open(&cli.path(it))) {
                let verge = |at| level.ground.verge(&level.roads, at);
                assert!(
                    level.spawns().take(2).all(|it| verge(it.at) < -2.0),
                    "a car is off the road"
                );
            }
        }
        cli.ok(&[if name == "modding" { "test" } else { "check" }, "."]);
    }
}

/// The dotted path of each key that holds a value rather than tables.
fn keys(schema: &Value, path: &str) -> BTreeSet<String> {
    let shapes = [schema, &schema["items"], &schema["anyOf"][0]];
    match shapes.iter().find_map(|shape| shape["properties"].as_object()) {
        Some(table) => {
            table.iter().flat_map(|(key, it)| keys(it, &format!("{path}.{key}"))).collect()
        }
        None => [path[1..].to_owned()].into(),
    }
}

#[test]
fn the_reference_has_a_row_for_every_key_and_for_no_other() {
    let page = page("reference");
    for kind in
        [FileKind::Level, FileKind::Car, FileKind::Pursuer, FileKind::Surface, FileKind::Prop]
    {
        let heading = format!("{} files\n", kind.name());
        let section =
            page.split("\n## ").find(|it| it.to_lowercase().starts_with(&heading)).unwrap();
        let rows =
            section.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
        let (listed, real) = (rows.map(str::to_owned).collect(), keys(&for_editors(kind), ""));
        let wrong: Vec<_> = real.symmetric_difference(&listed).collect();
        assert!(
            wrong.is_empty(),
            "in docs/reference.md, add or remove the {kind:?} rows {wrong:?}"
        );
    }
}

#[test]
fn the_reference_names_every_built_in_asset_and_action() {
    let page = page("reference");
    let assets = ["cars", "pursuers", "surfaces", "props"].into_iter().flat_map(built_in_names);
    let names = assets.map(|it| format!("`{it}`")).chain(ACTIONS.map(|it| format!("`{{{it}}}`")));
    let missing: Vec<_> = names.filter(|name| !page.contains(name)).collect();
    assert!(missing.is_empty(), "add {missing:?} to docs/reference.md");
}
