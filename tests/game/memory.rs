//! A level that passes `check` is drawn within a gigabyte, and one that could not be is refused.

use bevy::math::uvec2;
use rearview::{
    level::Level,
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

use crate::{
    cli_fixture::{CliFixture, CommandOutput},
    subprocess,
    test_level::TEST_LEVEL,
};

fn scatter(kind: &str, count: u32, keys: &str) -> String {
    let area = "[[10, -400], [140, -400], [140, -200], [10, -200]]";
    format!("[[prop]]\nkind = '{kind}'\narea = {area}\ncount = {count}\n{keys}\n")
}

#[test]
#[cfg(target_os = "linux")]
fn a_crowd_of_props_signs_and_models_is_drawn_within_a_gigabyte() {
    if subprocess::folder().is_none() {
        let output = CommandOutput::of(&mut subprocess::again(".".as_ref()));
        return assert!(output.status == Some(0) && output.out.contains("1 passed"), "{output:?}");
    }
    let cli = CliFixture::new();
    cli.write("waver.gltf", include_bytes!("../../examples/mod/models/waver.gltf"));
    let crowd = [
        scatter("rock", 50_000, ""),
        scatter("sign", 20_000, "text = 'No way out'"),
        scatter("waver.gltf", 10_000, ""),
    ];
    let run = Run::open(&cli.scenario("crowd", &crowd.concat(), 1.0, ""), None).unwrap();
    let mut renderer = HeadlessRenderer::new(uvec2(160, 90), ViewOptions::default()).unwrap();
    for _ in 0..2 {
        renderer.draw(RenderState::new(run.prepared.clone(), run.at(Tick(0)))).unwrap();
    }
    let peak = subprocess::megabytes("VmHWM").unwrap();
    assert!(peak < 1000, "{peak} MB");
}

#[test]
fn more_in_one_place_than_can_be_drawn_is_refused_by_its_place() {
    let signs: String =
        (0..2000).map(|n| scatter("sign", 1, &format!("text = 'Sign {n}'"))).collect();
    for (props, excess) in [
        (scatter("stone", 600_000, ""), "MB to draw"),
        (signs, "MB to draw"),
        (scatter("wreck", 100_000, ""), "million triangles"),
    ] {
        let said = Level::parse("a.toml", &format!("{TEST_LEVEL}{props}")).unwrap_err().to_string();
        assert!(said.contains("in sight of [60, -300]") && said.contains(excess), "{said}");
    }
}

#[test]
fn a_level_that_is_too_large_as_a_whole_fails_the_check_and_still_opens() {
    let cli = CliFixture::new();
    let post = "{ shape = 'box', size = [0.1, 1, 0.1], solid = true }, ";
    cli.write("props/posts.toml", format!("format = 1\npart = [{}]", post.repeat(20)));
    let area = "[[-5000, -5000], [5000, -5000], [5000, 5000], [-5000, 5000]]";
    let forest =
        |density| format!("[[forest]]\narea = {area}\ndensity = {density}\ntrees = ['posts']");
    let vast = TEST_LEVEL.replace("[300, 900]", "[10000, 10000]");
    cli.write("level.toml", vast.clone() + &forest(5.0));
    cli.ok(&["check", "level.toml"]);
    // With a texture as large as there may be.
    cli.write("billboard.gltf", include_bytes!("../../examples/mod/models/billboard.gltf"));
    image::GrayImage::new(4096, 4096).save(cli.path("billboard.png")).unwrap();
    let billboard = "[[prop]]\nkind = 'billboard.gltf'\nat = [9, 0]\n";
    let level = cli.write("level.toml", vast + billboard + &forest(5.5));
    assert!(cli.fails(&["check", "level.toml"]).contains("MB to draw; the limit is 1000"));
    assert!(Level::open(&level).is_ok());
}
