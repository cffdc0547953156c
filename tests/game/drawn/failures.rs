//! A picture that could not be drawn is an error, and never a black picture.

use bevy::{prelude::*, render::render_resource::TextureFormat};

use super::set::{SMALL, parked, renderer};
use crate::cli_fixture::CliFixture;

#[test]
fn a_validation_error_fails_the_very_frame_that_it_is_in() {
    let mut renderer = renderer(SMALL);
    let render_state = parked("");
    renderer.screenshot(render_state.clone()).unwrap();
    let too_wide = Image::new_target_texture(1 << 20, 1, TextureFormat::Rgba8UnormSrgb, None);
    let _held = renderer.world().resource_mut::<Assets<Image>>().add(too_wide);
    let error = renderer.next_frame(render_state).unwrap_err().to_string();
    assert!(error.contains("could not draw") && error.contains("1048576"), "{error}");
}

#[test]
fn a_shader_that_does_not_compile_is_an_error() {
    let mut renderer = renderer(SMALL);
    let mut shaders = renderer.world().resource_mut::<Assets<Shader>>();
    let (sky, _) = shaders.iter().find(|(_, shader)| shader.path == "sky.wgsl").unwrap();
    shaders.insert(sky, Shader::from_wgsl("fn broken( {", "sky.wgsl")).unwrap();
    let error = renderer.screenshot(parked("")).unwrap_err().to_string();
    assert!(error.contains("could not draw"), "{error}");
}

#[test]
fn a_very_wide_picture_is_drawn_and_one_that_cannot_be_is_not_written() {
    let cli = CliFixture::new();
    cli.scenario("a", "", 1.0, "");
    let shot = |size, out| {
        [
            "shot",
            "a.scenario.toml",
            "--at",
            "0",
            "--quality",
            "medium",
            "--size",
            size,
            "--out",
            out,
        ]
    };
    cli.ok(&shot("2560x60", "wide.png"));
    let picture = image::open(cli.path("wide.png")).unwrap().into_luma8();
    assert!(picture.pixels().filter(|pixel| pixel.0[0] > 40).count() > 500);
    // Even the least bloom is too wide for this.
    assert!(cli.fails(&shot("8192x1", "line.png")).contains("could not draw"));
    assert!(!cli.path("line.png").exists());
}
