//! A frame that cannot be drawn is reported as an error, and never saved as a black screenshot.

use bevy::{prelude::*, render::render_resource::TextureFormat};

use super::scene::{SMALL, new_renderer, parked};
use crate::cli_fixture::CliFixture;

#[test]
fn a_validation_error_fails_the_frame_in_which_it_happens() {
    let mut renderer = new_renderer(SMALL);
    let state = parked("");
    renderer.screenshot(state.clone()).unwrap();
    let too_wide = Image::new_target_texture(1 << 20, 1, TextureFormat::Rgba8UnormSrgb, None);
    let _handle = renderer.world().resource_mut::<Assets<Image>>().add(too_wide);
    let error = renderer.next_frame(state).unwrap_err().to_string();
    assert!(error.contains("could not draw") && error.contains("1048576"), "{error}");
}

#[test]
fn a_shader_that_does_not_compile_is_an_error() {
    let mut renderer = new_renderer(SMALL);
    let mut shaders = renderer.world().resource_mut::<Assets<Shader>>();
    let (sky, _) = shaders.iter().find(|(_, shader)| shader.path == "sky.wgsl").unwrap();
    shaders.insert(sky, Shader::from_wgsl("fn broken( {", "sky.wgsl")).unwrap();
    let error = renderer.screenshot(parked("")).unwrap_err().to_string();
    assert!(error.contains("could not draw"), "{error}");
}

#[test]
fn a_very_wide_screenshot_is_drawn_and_an_impossible_one_writes_no_file() {
    let cli = CliFixture::new();
    cli.scenario("a", "", 1.0, "");
    let shot_args = |size, out| {
        let common = ["shot", "a.scenario.toml", "--at", "0", "--quality", "medium"];
        [&common[..], &["--size", size, "--out", out]].concat()
    };
    cli.ok(&shot_args("2560x60", "wide.png"));
    let image = image::open(cli.path("wide.png")).unwrap().into_luma8();
    assert!(image.pixels().filter(|pixel| pixel.0[0] > 40).count() > 500);

    // At this aspect ratio, even the smallest bloom texture would be too wide.
    assert!(cli.fails(&shot_args("8192x1", "line.png")).contains("could not draw"));
    assert!(!cli.path("line.png").exists());
}
