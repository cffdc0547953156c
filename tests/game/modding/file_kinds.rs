//! Detecting a file's kind from its keys.
//!
//! `level` may not import `replay`, so `src/level/file_kind.rs` has its own list of a scenario's
//! keys, `SCENARIO_KEYS`. The test here keeps that private list in step with the scenario's schema.

use rearview::{level::FileKind, tools::schema::for_editors};

/// Scenario keys that the list leaves out on purpose, because a settings file has them too.
const SHARED_WITH_SETTINGS: [&str; 2] = ["controls", "difficulty"];

const KINDS: [FileKind; 6] = [
    FileKind::Level,
    FileKind::Car,
    FileKind::Pursuer,
    FileKind::Surface,
    FileKind::Prop,
    FileKind::Scenario,
];

fn top_level_keys(kind: FileKind) -> Vec<String> {
    for_editors(kind)["properties"].as_object().unwrap().keys().cloned().collect()
}

/// Tries each key of each kind of file, alone beside `format`. The kind is detected if just one
/// schema has that key, and is otherwise unknown.
#[test]
fn the_keys_that_mark_a_scenario_agree_with_its_schema() {
    let mut keys_by_kind = KINDS.map(|kind| (kind, top_level_keys(kind)));
    let [.., (_, scenario_keys)] = &mut keys_by_kind;
    scenario_keys.retain(|key| !SHARED_WITH_SETTINGS.contains(&key.as_str()));

    let mut keys: Vec<_> = KINDS.into_iter().flat_map(top_level_keys).collect();
    keys.retain(|key| key != "format");
    for key in keys {
        let owners: Vec<_> = keys_by_kind
            .iter()
            .filter(|(_, keys)| keys.contains(&key))
            .map(|(kind, _)| *kind)
            .collect();
        let expected = match owners[..] {
            [only] => Some(only),
            _ => None,
        };
        assert_eq!(
            FileKind::of_text(&format!("format = 1\n{key} = 1\n")),
            expected,
            "add `{key}` to SCENARIO_KEYS in src/level/file_kind.rs, or remove it from there"
        );
    }
}
