//! Memory limits: a level that passes `check` is drawn within a gigabyte, and one that would need
//! more is refused.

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

/// A `[[prop]]` table that scatters `count` props over one small area beside the start.
fn scatter(kind: &str, count: u32, extra_keys: &str) -> String {
    let area = "[[10, -400], [140, -400], [140, -200], [10, -200]]";
    format!("[[prop]]\nkind = '{kind}'\narea = {area}\ncount = {count}\n{extra_keys}\n")
}

#[test]
#[cfg(target_os = "linux")]
fn a_crowd_of_props_signs_and_models_is_drawn_within_a_gigabyte() {
    // Peak memory is measured for a whole process, so this test must have one to itself.
    if subprocess::rerun_folder().is_none() {
        let output = CommandOutput::of(&mut subprocess::rerun_command(".".as_ref()));
        assert!(output.status == Some(0) && output.stdout.contains("1 passed"), "{output:?}");
        return;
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
    // `VmHWM` is the peak resident set size.
    let peak = subprocess::memory_megabytes("VmHWM").unwrap();
    assert!(peak < 1000, "{peak} MB");
}

#[test]
fn too_many_props_in_one_place_are_refused_and_the_place_is_named() {
    let signs: String =
        (0..2000).map(|n| scatter("sign", 1, &format!("text = 'Sign {n}'"))).collect();
    for (props, excess) in [
        (scatter("stone", 600_000, ""), "MB to draw"),
        (signs, "MB to draw"),
        (scatter("wreck", 100_000, ""), "million triangles"),
    ] {
        let message =
            Level::parse("a.toml", &format!("{TEST_LEVEL}{props}")).unwrap_err().to_string();
        assert!(
            message.contains("in sight of [60, -300]") && message.contains(excess),
            "{message}"
        );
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
    let huge_level = TEST_LEVEL.replace("[300, 900]", "[10000, 10000]");
    cli.write("level.toml", huge_level.clone() + &forest(5.0));
    cli.ok(&["check", "level.toml"]);
    // A slightly denser forest and a texture of the largest size take it over the limit.
    cli.write("billboard.gltf", include_bytes!("../../examples/mod/models/billboard.gltf"));
    image::GrayImage::new(4096, 4096).save(cli.path("billboard.png")).unwrap();
    let billboard = "[[prop]]\nkind = 'billboard.gltf'\nat = [9, 0]\n";
    let level = cli.write("level.toml", huge_level + billboard + &forest(5.5));
    assert!(cli.fails(&["check", "level.toml"]).contains("MB to draw; the limit is 1000"));
    assert!(Level::open(&level).is_ok());
}
