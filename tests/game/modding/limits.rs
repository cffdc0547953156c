//! The documented size limits: a level within them loads, and one beyond them is refused.

use super::{MINIMAL_LEVEL, assert_contains_all, level_errors, parse_level, read_example, square};
use crate::cli_fixture::CliFixture;

/// The text of a level 8 km square, followed by `extra`.
fn huge_level(extra: &str) -> String {
    format!("{MINIMAL_LEVEL}[terrain]\nsize = [8000, 8000]\nrelief = 20\n{extra}")
}

fn roads(count: i32) -> String {
    (0..count)
        .map(|i| format!("[[road]]\npoints = [[-3900, {0}], [3900, {0}]]\n", i * 30))
        .collect()
}

fn pursuers(count: i32) -> String {
    (0..count).map(|i| format!("[[pursuer]]\nat = [{}, 0]\n", 20 + i * 10)).collect()
}

fn forest(density: u32) -> String {
    format!("[[forest]]\narea = {}\ndensity = {density}\n", square(0, 0, 4000))
}

#[test]
fn a_level_of_the_documented_size_loads() {
    let level = parse_level(&huge_level(&[roads(26), pursuers(64), forest(85)].concat()));
    assert!(level.roads.roads.iter().map(|road| road.length).sum::<f32>() > 200_000.0);
    assert!(level.scenery.len() > 500_000);
    assert_eq!(level.pursuers.len(), 64);
}

#[test]
fn a_level_beyond_a_limit_is_refused_and_the_limit_is_named() {
    let scatter =
        format!("[[prop]]\nkind = 'rock'\ncount = 600000\narea = {}\n", square(0, 0, 900));
    let row = "[[road]]\nname = 'long'\npoints = [[0, 0], [3900, 0]]\n".to_owned()
        + &"[[prop]]\nkind = 'post'\nroad = 'long'\nspacing = 0.5\n".repeat(200);
    // A comb-shaped forest. Estimating its area from only a few samples would miss the teeth.
    let teeth = (0..100).flat_map(|i| {
        [[-4000, 0], [4000, 0], [4000, 39], [-4000, 39]].map(|[x, y]| [x, y + i * 80 - 4000])
    });
    let comb = format!("[[forest]]\ndensity = 2000\narea = {:?}", teeth.collect::<Vec<_>>());
    for (extra, limit) in [
        (roads(60), "metres of road; the limit is 400000"),
        (pursuers(65), "at most 64"),
        (forest(2000), "trees and props; the limit is 1000000"),
        (scatter.repeat(2), "trees and props; the limit is 1000000"),
        (row, "trees and props; the limit is 1000000"),
        (comb, "trees and props; the limit is 1000000"),
        (format!("[[pool]]\narea = {}", square(0, 0, 3000)), "round pools"),
        ("#".repeat(5 << 20), "limit of 4 MB"),
    ] {
        assert_contains_all(&level_errors(&huge_level(&extra)), &[limit]);
    }
    assert_contains_all(
        &level_errors(&huge_level("").replace("8000", "1e9")),
        &["outside 20 to 10000"],
    );
}

#[test]
fn a_row_of_props_counts_only_the_stretch_of_road_that_it_covers() {
    let road = "[[road]]\nname = 'long'\npoints = [[0, 0], [3900, 0]]\n";
    let rows =
        "[[prop]]\nkind = 'post'\nroad = 'long'\nspacing = 0.5\nalong = [100, 101]\n".repeat(200);
    assert_eq!(parse_level(&format!("{MINIMAL_LEVEL}{road}{rows}")).scenery.len(), 600);
}

#[test]
fn an_oversized_image_or_model_is_refused() {
    let cli = CliFixture::new();
    image::GrayImage::new(5000, 1).save(cli.path("billboard.png")).unwrap();
    cli.write("billboard.gltf", read_example("models/billboard.gltf"));
    cli.write(
        "level.toml",
        format!("{MINIMAL_LEVEL}[terrain]\nrelief = 1\nheightmap = 'billboard.png'"),
    );
    cli.write(
        "huge.gltf",
        read_example("models/waver.gltf").replacen("\"count\": ", "\"count\": 4000000", 1),
    );
    let output = cli.fails(&["check", "."]);
    assert_eq!(output.matches("over 4097 pixels").count(), 2, "{output}");
    assert_contains_all(&output, &["outside its buffer"]);
}
