//! Expectations of what is seen, held against what is really drawn.

use bevy::math::{IRect, Vec3, uvec2, vec2};
use rearview::{
    replay::{Run, Scenario},
    tools::suite::FreshRenderer,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

use crate::{
    cli_fixture::{CliFixture, noted},
    test_level::PURSUER,
};

#[test]
fn a_reference_picture_passes_until_the_view_changes() {
    let cli = CliFixture::new();
    let expect = "[[expect]]\nat = 1\npicture = 'view.png'\n";
    cli.scenario("a", PURSUER, 1.0, &format!("{expect}tolerance = 0\n"));
    cli.ok(&["shot", "a.scenario.toml", "--at", "1", "--size", "320x180", "--out", "view.png"]);
    cli.ok(&["test", "."]);

    let reference = image::open(cli.path("view.png")).unwrap();
    cli.scenario("a", PURSUER, 1.0, &format!("{expect}[[input]]\nat = 0\nlights = false\n"));
    let said = cli.fails(&["test", ".", "--bless"]);
    assert!(said.contains("of the picture to differ from `view.png`"), "{said}");
    let picture = |path: &str| image::open(cli.path(path)).unwrap();
    assert!(picture("view.png") == reference, "blessing leaves a reference alone");
    assert!(picture(noted(&said, "difference picture")).to_rgb8().pixels().any(|it| it[0] > 200));

    let shot = shlex::split(noted(&said, "see it")).unwrap();
    cli.ok(&shot[1..].iter().map(String::as_str).collect::<Vec<_>>());
    assert!(picture(&shot[6]) == picture(noted(&said, "actual picture")));
}

#[test]
fn a_mirror_is_said_to_show_lamps_just_when_they_are_drawn_in_it() {
    const BARN: &str = "[[prop]]\nkind = 'barn'\nat = [0, -320]\n";
    let size = uvec2(960, 540);
    let (cli, mut renderer) =
        (CliFixture::new(), HeadlessRenderer::new(size, ViewOptions::default()).unwrap());
    let mut verdicts = Vec::new();
    for (at, more) in
        [("0, -340", ""), ("-7, -322", ""), ("7, -322", ""), ("-40, -310", ""), ("0, -340", BARN)]
    {
        let level = format!("[[pursuer]]\nat = [{at}]\nheading = 0\n{more}");
        let run = Run::open(&cli.scenario("a", &level, 0.0, ""), None).unwrap();
        let picture =
            renderer.screenshot(RenderState::new(run.prepared.clone(), run.at(Tick(0)))).unwrap();
        let geometry = renderer.geometry().unwrap();
        let pixel = |point: Vec3| {
            let seen = geometry.clip_from_world.project_point3(point);
            (vec2(1.0 + seen.x, 1.0 - seen.y) / 2.0 * size.as_vec2()).as_ivec2()
        };
        for mirror in &geometry.mirrors {
            let glass = IRect::from_corners(pixel(mirror.corners[0]), pixel(mirror.corners[2]));
            let brightest = (picture.enumerate_pixels())
                .filter(|(x, y, _)| glass.contains(uvec2(*x, *y).as_ivec2()))
                .map(|(_, _, colour)| colour[1])
                .max();
            let expect = format!("[[expect]]\nmirror = '{}'\nshows = 1\n", mirror.name);
            let scenario = Scenario::open(&cli.scenario("a", &level, 0.0, &expect)).unwrap();
            let said = scenario.test(&run, &FreshRenderer::default()).0.is_empty();
            verdicts.push((
                said,
                brightest.unwrap(),
                format!("{} with [{at}] {more}", mirror.name),
            ));
        }
    }
    assert!(verdicts.iter().all(|(said, green, _)| *said == (*green > 215)), "{verdicts:#?}");
    let shown = verdicts.iter().filter(|it| it.0).count();
    assert!((3..=9).contains(&shown), "both answers must be tried: {verdicts:#?}");
}
