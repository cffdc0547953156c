//! Keeps the tutorial (`docs/modding.md`) and the reference (`docs/reference.md`) true to the code.

use std::{collections::BTreeSet, fs};

use rearview::{
    files::built_in_names,
    level::{FileKind, spec::ACTIONS},
    tools::schema::for_editors,
};
use serde_json::Value;

use super::open_level;
use crate::cli_fixture::{CliFixture, project_path};

fn read_page(name: &str) -> String {
    fs::read_to_string(project_path(&format!("docs/{name}.md"))).unwrap().replace("\r\n", "\n")
}

/// Writes out a page's TOML examples in order, and runs `check --drive` after each. An example
/// begins with a comment that names its file, and is appended to what that file has so far.
fn write_and_check_examples(page_name: &str) -> CliFixture {
    let cli = CliFixture::new();
    let page = read_page(page_name);
    let examples = page.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for example in examples {
        let file = example.strip_prefix("# ").unwrap().split([',', '\n']).next().unwrap();
        cli.write(file, fs::read_to_string(cli.path(file)).unwrap_or_default() + example);
        assert_eq!(cli.ok(&["check", "--drive", "."]).stderr, "", "{example}");
    }
    cli
}

#[test]
fn every_example_in_the_tutorial_loads_and_can_be_driven() {
    let cli = write_and_check_examples("modding");
    cli.ok(&["new", "starter"]);
    for file in ["road.toml", "starter.toml"] {
        let level = open_level(&cli.path(file));
        // The distance to the road's edge, which is negative on the road.
        let verge = |at| level.ground.verge(&level.roads, at);
        assert!(
            level.spawns().take(2).all(|spawn| verge(spawn.at) < -2.0),
            "a car is off the road"
        );
    }
    cli.ok(&["test", "."]);
}

#[test]
fn every_example_in_the_reference_loads_and_can_be_driven() {
    let cli = write_and_check_examples("reference");
    cli.ok(&["check", "."]);
}

/// The dotted path of each key in a JSON Schema that holds a value rather than tables.
fn leaf_keys(schema: &Value, path: &str) -> BTreeSet<String> {
    let shapes = [schema, &schema["items"], &schema["anyOf"][0]];
    match shapes.iter().find_map(|shape| shape["properties"].as_object()) {
        Some(table) => table
            .iter()
            .flat_map(|(key, child)| leaf_keys(child, &format!("{path}.{key}")))
            .collect(),
        None => [path[1..].to_owned()].into(),
    }
}

#[test]
fn the_reference_has_a_row_for_every_key_and_for_no_other() {
    let page = read_page("reference");
    for kind in
        [FileKind::Level, FileKind::Car, FileKind::Pursuer, FileKind::Surface, FileKind::Prop]
    {
        let heading = format!("{} files\n", kind.name());
        let section =
            page.split("\n## ").find(|it| it.to_lowercase().starts_with(&heading)).unwrap();
        let rows =
            section.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
        let documented = rows.map(str::to_owned).collect();
        let in_schema = leaf_keys(&for_editors(kind), "");
        let wrong: Vec<_> = in_schema.symmetric_difference(&documented).collect();
        assert!(
            wrong.is_empty(),
            "in docs/reference.md, add or remove the {kind:?} rows {wrong:?}"
        );
    }
}

#[test]
fn the_reference_names_every_built_in_asset_and_action() {
    let page = read_page("reference");
    let assets = ["cars", "pursuers", "surfaces", "props"].into_iter().flat_map(built_in_names);
    let names = assets.map(|it| format!("`{it}`")).chain(ACTIONS.map(|it| format!("`{{{it}}}`")));
    let missing: Vec<_> = names.filter(|name| !page.contains(name)).collect();
    assert!(missing.is_empty(), "add {missing:?} to docs/reference.md");
}
