//! A level file must build the same ground, roads and scenery in every version of the game.
//!
//! The levels in `tests/levels` are built, and compared with hashes that a release produced.

use bevy::math::ivec2;
use rearview::level::Level;

use super::open_level;
use crate::cli_fixture::project_path;

fn digest(numbers: impl Iterator<Item = f32>) -> String {
    let bytes: Vec<_> = numbers.flat_map(f32::to_le_bytes).collect();
    blake3::hash(&bytes).to_hex()[..12].to_owned()
}

/// Three hashes: of the ground, of the roads, and of the trees and props.
pub fn digests(level: &Level) -> [String; 3] {
    let reach = level.ground.half_cells;
    let cells = (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| ivec2(x, y)));
    let nodes = level
        .roads
        .nodes
        .iter()
        .flat_map(|node| [node.at.x, node.at.y, node.height, node.links().count() as f32]);
    let scenery = level.scenery.iter().flat_map(|prop| {
        [
            prop.at.x,
            prop.at.y,
            prop.at.z,
            prop.heading.0,
            level.prop_kind(prop.kind).name.len() as f32,
        ]
    });
    [digest(cells.map(|cell| level.ground.point(cell).height)), digest(nodes), digest(scenery)]
}

#[test]
fn a_level_file_builds_the_same_ground_roads_and_trees_as_when_released() {
    for (name, released) in [
        ("pinned", ["82540d0501e3", "aa74ec718950", "f5df76fe08a3"]),
        ("pinned-heightmap", ["3f5e2d01bba2", "29d9a2cf1115", "ee50e5cb2e31"]),
        // `import` made these two, from a GPX track and from OpenStreetMap XML of made-up places.
        ("pinned-track", ["15fe633604fc", "8454da79206a", "d12df492353d"]),
        ("pinned-village", ["ffd95c933d5a", "2aefef86bca1", "0ec697038ce0"]),
    ] {
        assert_eq!(
            digests(&open_level(project_path(&format!("tests/levels/{name}.toml")).as_ref())),
            released,
            "{name}.toml now builds other [ground, roads, trees and props]. That moves every \
             player's level, and breaks every recording and record made on it. If a change to \
             src/level or to a dependency did this, undo it, or put it behind a new key that old \
             files do not have."
        );
    }
}
