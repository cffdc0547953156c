//! The limits: what is promised loads, and what is past them is refused.

use super::{SMALL, assert_says, example, load, refusal, square};
use crate::cli_fixture::CliFixture;

fn vast(more: &str) -> String {
    format!("{SMALL}[terrain]\nsize = [8000, 8000]\nrelief = 20\n{more}")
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
fn a_level_of_the_promised_size_loads() {
    let level = load(&vast(&[roads(26), pursuers(64), forest(85)].concat()));
    assert!(level.roads.roads.iter().map(|road| road.length).sum::<f32>() > 200_000.0);
    assert!(level.scenery.len() > 500_000);
    assert_eq!(level.pursuers.len(), 64);
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let scatter =
        format!("[[prop]]\nkind = 'rock'\ncount = 600000\narea = {}\n", square(0, 0, 900));
    let row = "[[road]]\nname = 'long'\npoints = [[0, 0], [3900, 0]]\n".to_owned()
        + &"[[prop]]\nkind = 'post'\nroad = 'long'\nspacing = 0.5\n".repeat(200);
    // A comb, whose teeth a few samples of its width would miss.
    let teeth = (0..100).flat_map(|i| {
        [[-4000, 0], [4000, 0], [4000, 39], [-4000, 39]].map(|[x, y]| [x, y + i * 80 - 4000])
    });
    let comb = format!("[[forest]]\ndensity = 2000\narea = {:?}", teeth.collect::<Vec<_>>());
    for (more, limit) in [
        (roads(60), "metres of road; the limit is 400000"),
        (pursuers(65), "at most 64"),
        (forest(2000), "trees and props; the limit is 1000000"),
        (scatter.repeat(2), "trees and props; the limit is 1000000"),
        (row, "trees and props; the limit is 1000000"),
        (comb, "trees and props; the limit is 1000000"),
        (format!("[[pool]]\narea = {}", square(0, 0, 3000)), "round pools"),
        ("#".repeat(5 << 20), "limit of 4 MB"),
    ] {
        assert_says(&refusal(&vast(&more)), &[limit]);
    }
    assert_says(&refusal(&vast("").replace("8000", "1e9")), &["outside 20 to 10000"]);
}

#[test]
fn a_short_stretch_of_a_long_road_counts_as_short() {
    let road = "[[road]]\nname = 'long'\npoints = [[0, 0], [3900, 0]]\n";
    let rows =
        "[[prop]]\nkind = 'post'\nroad = 'long'\nspacing = 0.5\nalong = [100, 101]\n".repeat(200);
    assert_eq!(load(&format!("{SMALL}{road}{rows}")).scenery.len(), 600);
}

#[test]
fn an_oversized_picture_or_model_is_refused() {
    let cli = CliFixture::new();
    image::GrayImage::new(5000, 1).save(cli.path("billboard.png")).unwrap();
    cli.write("billboard.gltf", example("models/billboard.gltf"));
    cli.write("level.toml", format!("{SMALL}[terrain]\nrelief = 1\nheightmap = 'billboard.png'"));
    cli.write(
        "huge.gltf",
        example("models/waver.gltf").replacen("\"count\": ", "\"count\": 4000000", 1),
    );
    let said = cli.fails(&["check", "."]);
    assert_eq!(said.matches("over 4097 pixels").count(), 2, "{said}");
    assert_says(&said, &["outside its buffer"]);
}
