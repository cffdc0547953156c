//! Holds the source to the structure that docs/architecture.md describes.

mod imports;

use std::fs;

use walkdir::WalkDir;

use crate::cli_fixture::project_path;

/// General-purpose modules. They use only each other, and any part but `mirror` may use them.
const SHARED: &[&str] = &["console", "disk", "files", "font", "platform", "units"];

/// A top-level module of the crate.
struct Part {
    name: &'static str,
    may_use: &'static [&'static str],
    /// Text that must not appear in its code.
    banned: &'static [&'static str],
}

const fn part(
    name: &'static str,
    may_use: &'static [&'static str],
    banned: &'static [&'static str],
) -> Part {
    Part { name, may_use, banned }
}

const RENDERER: &[&str] = &["bevy::prelude", "render::"];

/// Each part may use only parts above it in this list.
const PARTS: &[Part] = &[
    part("mirror", &[], &["crate::units", "pursuer", "Pursuer", "CarSpec"]),
    part("store", &[], &["Commands"]),
    part("lettering", &[], RENDERER),
    part("level", &["mirror"], &["bevy::prelude", "ecs::", "Query<&", "Commands"]),
    part("generate", &["level"], RENDERER),
    part("sim", &["level", "mirror"], &["std::fs", "disk::", "Instant", "SystemTime", "render::"]),
    part("replay", &["generate", "level", "sim"], RENDERER),
    part("map", &["lettering", "level", "replay", "sim"], RENDERER),
    part("view", &["lettering", "level", "mirror", "sim"], &["Sim::", "Controls"]),
    part("audio", &["level", "sim"], &["Sim::"]),
    part("input", &["level", "sim"], &["Sim::", "Snapshot"]),
    part("profile", &["audio", "input", "level", "replay", "sim", "store", "view"], &["std::fs"]),
    part(
        "game",
        &[
            "audio", "generate", "input", "level", "map", "profile", "replay", "sim", "store",
            "view",
        ],
        &["Node {", "Text::"],
    ),
    part(
        "ui",
        &["audio", "game", "input", "level", "mirror", "profile", "sim", "store", "view"],
        &["Sim::", "Controls::"],
    ),
    part("app", &["audio", "game", "input", "profile", "store", "ui", "view"], &[]),
    part("web", &["app", "audio", "game", "input", "profile", "store", "ui", "view"], &["std::fs"]),
    part("tools", &["audio", "generate", "level", "map", "replay", "sim", "view"], &[]),
    part("bench", &["level", "mirror", "replay", "sim", "view"], &[]),
];

/// Each Rust file of the library: its path under `src/`, and its text.
fn sources() -> Vec<(String, String)> {
    let root = project_path("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
        if name.ends_with(".rs") && name != "main.rs" {
            files.push((name, fs::read_to_string(path).unwrap()));
        }
    }
    files
}

fn crate_graph() -> imports::Graph {
    imports::graph(sources().iter().map(|(name, code)| (name.as_str(), code.as_str())))
}

/// The top-level module that a module or file belongs to.
fn part_of(path: &str) -> &str {
    path.split([':', '/', '.']).next().unwrap()
}

/// A file's text without its comments and unit tests.
fn code_only(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_cycle_is_found_through_nested_imports_and_re_exports() {
    let graph = imports::graph([
        ("lib.rs", "mod a; mod b;"),
        ("a/mod.rs", "mod one; mod two; pub use one::One; pub use two::*;"),
        ("a/one.rs", "use super::Two; pub struct One(Two);"),
        ("a/two.rs", "pub struct Two; fn run() { crate::b::run(); }"),
        ("b.rs", "use crate::{a::{One}}; pub fn run() {}"),
    ]);
    assert_eq!(imports::cycles(&graph), [["a::one", "a::two", "b"]]);
}

#[test]
fn no_files_import_each_other() {
    let graph = crate_graph();
    let mut report = String::new();
    for group in imports::cycles(&graph) {
        for module in &group {
            let used: Vec<_> = graph[*module].iter().filter(|it| group.contains(it)).collect();
            report += &format!("{module} uses {used:?}\n");
        }
        report += "\n";
    }
    assert!(report.is_empty(), "these files form cycles:\n{report}");
}

#[test]
fn the_list_of_parts_runs_one_way() {
    for (position, part) in PARTS.iter().enumerate() {
        for used in part.may_use {
            let is_above = PARTS[..position].iter().any(|it| it.name == *used);
            assert!(is_above, "{} may use {used}, which is not above it", part.name);
        }
    }
}

#[test]
fn the_parts_import_only_what_they_may() {
    let mut faults = Vec::new();
    for (module, used) in crate_graph() {
        let name = part_of(&module);
        let may_use = match PARTS.iter().find(|it| it.name == name) {
            Some(part) => part.may_use,
            None if SHARED.contains(&name) => &[],
            // The command line puts all the parts together, and the crate's root lists them.
            None if ["cli", ""].contains(&name) => continue,
            None => panic!("add `{name}` to the list of parts"),
        };
        let is_allowed = |other: &str| {
            other == name
                || may_use.contains(&other)
                || (SHARED.contains(&other) && name != "mirror")
        };
        let strays = used.iter().filter(|it| !is_allowed(part_of(it)));
        faults.extend(strays.map(|stray| format!("{module} uses {stray}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_part_does_the_work_of_another() {
    let mut faults = Vec::new();
    for (file, text) in sources() {
        let Some(part) = PARTS.iter().find(|it| it.name == part_of(&file)) else { continue };
        let code = code_only(&text);
        let found = part.banned.iter().filter(|word| code.contains(*word));
        faults.extend(found.map(|word| format!("{file} has `{word}`")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// `colliders.rs` is exempt, because it makes Rapier's colliders from the ground and the obstacles.
#[test]
fn the_simulation_asks_about_the_world_only_through_the_spatial_query() {
    for (file, text) in sources() {
        if part_of(&file) == "sim" && file != "sim/colliders.rs" {
            let code = code_only(&text);
            for field in [".ground.", ".obstacles."] {
                assert!(!code.contains(field), "{file} reads `{field}`: use `Level::query`");
            }
        }
    }
}
