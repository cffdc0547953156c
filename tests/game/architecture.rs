//! Each part imports only what docs/architecture.md allows it.

use std::{collections::BTreeSet, fs};

use walkdir::WalkDir;

use crate::desk::project;

/// Each part, the other parts that it may use, and words that must not appear in its code.
const PARTS: &[(&str, &[&str], &[&str])] = &[
    (
        "level",
        &["disk", "font", "mirror", "units"],
        &["bevy::prelude", "ecs::", "Query<", "Commands"],
    ),
    ("mirror", &[], &["pursuer", "Pursuer", "CarSpec"]),
    (
        "sim",
        &["level", "mirror", "units"],
        &["std::fs", "Instant", "SystemTime", "Window", "render::"],
    ),
    (
        "replay",
        &["console", "disk", "level", "sim", "units", "workshop"],
        &["bevy::prelude", "render::"],
    ),
    (
        "view",
        &["font", "lettering", "level", "mirror", "replay", "sim", "units"],
        &["Sim::", "Controls"],
    ),
    ("audio", &["disk", "level", "replay", "sim", "units"], &["Sim::"]),
    ("input", &["level", "sim", "units"], &["Sim::", "Snapshot"]),
    (
        "ui",
        &["audio", "font", "game", "input", "level", "mirror", "sim", "store", "units", "view"],
        &["Sim::", "Controls::"],
    ),
    (
        "workshop",
        &["disk", "lettering", "level", "replay", "sim", "units"],
        &["bevy::prelude", "render::"],
    ),
    (
        "store",
        &["audio", "console", "disk", "input", "level", "replay", "sim", "units", "view"],
        &["Commands"],
    ),
    (
        "game",
        &[
            "audio", "console", "input", "level", "replay", "sim", "store", "units", "view",
            "workshop",
        ],
        &["Node {", "Text::"],
    ),
];

/// The first name of each path that starts with `crate::`, also inside braces.
fn parts_named(code: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        let (mut depth, mut word, mut first) = (0, String::new(), true);
        for letter in rest.chars() {
            if letter.is_alphanumeric() || letter == '_' {
                word.push(letter);
                continue;
            }
            if first && !word.is_empty() {
                found.insert(word.clone());
                first = false;
            }
            word.clear();
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            first |= letter == ',' && depth == 1;
            if depth == 0 {
                break;
            }
        }
    }
    found
}

#[test]
fn nested_imports_are_read() {
    let named = parts_named("use crate::{a::{b, c}, d};\nlet x = crate::e::f();");
    assert_eq!(named, ["a", "d", "e"].map(String::from).into());
}

#[test]
fn the_parts_import_only_what_they_may() {
    let mut faults = Vec::new();
    for (part, allowed, forbidden) in PARTS {
        let files: Vec<_> = WalkDir::new(project(&format!("src/{part}")))
            .into_iter()
            .map(|it| it.unwrap().into_path())
            .collect();
        assert!(files.len() > 2, "{part}");
        for file in
            files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "rs"))
        {
            let text = fs::read_to_string(file).unwrap();
            let lines = text
                .lines()
                .take_while(|line| *line != "#[cfg(test)]")
                .filter(|line| !line.trim_start().starts_with("//"));
            let code = lines.collect::<Vec<_>>().join("\n");
            let strays = parts_named(&code)
                .into_iter()
                .filter(|name| name != part && !allowed.contains(&name.as_str()));
            let words =
                forbidden.iter().filter(|word| code.contains(*word)).map(|word| (*word).to_owned());
            faults.extend(strays.chain(words).map(|what| format!("{}: {what}", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
