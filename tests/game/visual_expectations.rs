//! A scenario's `picture` and `mirror` expectations, checked against what is really drawn.

use bevy::math::{IRect, Mat4, Vec3, uvec2, vec2};
use image::RgbImage;
use rearview::{
    replay::{Run, Scenario},
    tools::suite::HeadlessScreenshots,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

use crate::{
    cli_fixture::{CliFixture, labelled_value},
    test_level::PURSUER,
};

#[test]
fn a_reference_screenshot_passes_until_the_view_changes() {
    let cli = CliFixture::new();
    let expect = "[[expect]]\nat = 1\npicture = 'view.png'\n";
    cli.scenario("a", PURSUER, 1.0, &format!("{expect}tolerance = 0\n"));
    cli.ok(&["shot", "a.scenario.toml", "--at", "1", "--size", "320x180", "--out", "view.png"]);
    cli.ok(&["test", "."]);

    let reference = image::open(cli.path("view.png")).unwrap();
    cli.scenario("a", PURSUER, 1.0, &format!("{expect}[[input]]\nat = 0\nlights = false\n"));
    let output = cli.fails(&["test", ".", "--bless"]);
    assert!(output.contains("of the screenshot to differ from `view.png`"), "{output}");
    let open_image = |path: &str| image::open(cli.path(path)).unwrap();
    assert!(open_image("view.png") == reference, "blessing leaves a reference alone");
    assert!(
        open_image(labelled_value(&output, "difference picture"))
            .to_rgb8()
            .pixels()
            .any(|it| it[0] > 200)
    );

    // The command that the report suggests draws the same image that the test compared.
    let shot_command = shlex::split(labelled_value(&output, "see it")).unwrap();
    cli.ok(&shot_command[1..].iter().map(String::as_str).collect::<Vec<_>>());
    assert!(open_image(&shot_command[6]) == open_image(labelled_value(&output, "actual picture")));
}

/// A pixel whose green channel is above this is taken to be a lamp.
const LAMP_GREEN: u8 = 215;

/// For one mirror in one scene: what the expectation reports, and what was drawn.
#[derive(Debug)]
struct MirrorResult {
    /// Whether the expectation that the mirror shows the pursuer's lamps passed.
    reported_shown: bool,
    brightest_green: u8,
    description: String,
}

/// The highest green value within a mirror's glass, given its corners in world space.
fn brightest_green(screenshot: &RgbImage, clip_from_world: Mat4, corners: [Vec3; 4]) -> u8 {
    let size = uvec2(screenshot.width(), screenshot.height()).as_vec2();
    let to_pixel = |point: Vec3| {
        let clip = clip_from_world.project_point3(point);
        (vec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * size).as_ivec2()
    };
    let glass = IRect::from_corners(to_pixel(corners[0]), to_pixel(corners[2]));
    screenshot
        .enumerate_pixels()
        .filter(|(x, y, _)| glass.contains(uvec2(*x, *y).as_ivec2()))
        .map(|(_, _, colour)| colour[1])
        .max()
        .unwrap()
}

#[test]
fn a_mirror_expectation_passes_exactly_when_the_lamps_are_drawn_in_the_mirror() {
    const BARN: &str = "[[prop]]\nkind = 'barn'\nat = [0, -320]\n";
    let cli = CliFixture::new();
    let mut renderer = HeadlessRenderer::new(uvec2(960, 540), ViewOptions::default()).unwrap();
    let mut results = Vec::new();
    for (at, props) in
        [("0, -340", ""), ("-7, -322", ""), ("7, -322", ""), ("-40, -310", ""), ("0, -340", BARN)]
    {
        let level = format!("[[pursuer]]\nat = [{at}]\nheading = 0\n{props}");
        let run = Run::open(&cli.scenario("a", &level, 0.0, ""), None).unwrap();
        let screenshot =
            renderer.screenshot(RenderState::new(run.prepared.clone(), run.at(Tick(0)))).unwrap();
        let geometry = renderer.geometry().unwrap();
        for mirror in &geometry.mirrors {
            let expect = format!("[[expect]]\nmirror = '{}'\nshows = 1\n", mirror.name);
            let scenario = Scenario::open(&cli.scenario("a", &level, 0.0, &expect)).unwrap();
            let (failures, _) = scenario.test(&run, &HeadlessScreenshots::default());
            results.push(MirrorResult {
                reported_shown: failures.is_empty(),
                brightest_green: brightest_green(
                    &screenshot,
                    geometry.clip_from_world,
                    mirror.corners,
                ),
                description: format!("{} with [{at}] {props}", mirror.name),
            });
        }
    }
    for result in &results {
        let is_drawn = result.brightest_green > LAMP_GREEN;
        assert_eq!(result.reported_shown, is_drawn, "{}\n{results:#?}", result.description);
    }
    let shown = results.iter().filter(|result| result.reported_shown).count();
    assert!((3..=9).contains(&shown), "both answers must be tried: {results:#?}");
}
