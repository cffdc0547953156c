//! A picture that could not be drawn is an error, and never a black picture.

use bevy::{prelude::*, render::render_resource::TextureFormat};

use super::set::{SMALL, parked, studio};
use crate::desk::Desk;

#[test]
fn a_validation_error_fails_the_very_frame_that_it_is_in() {
    let mut studio = studio(SMALL);
    let stage = parked("");
    studio.shoot(stage.clone()).unwrap();
    let too_wide = Image::new_target_texture(1 << 20, 1, TextureFormat::Rgba8UnormSrgb, None);
    let _held = studio.world().resource_mut::<Assets<Image>>().add(too_wide);
    let error = studio.next_frame(stage).unwrap_err().to_string();
    assert!(error.contains("could not draw") && error.contains("1048576"), "{error}");
}

#[test]
fn a_shader_that_does_not_compile_is_an_error() {
    let mut studio = studio(SMALL);
    let mut shaders = studio.world().resource_mut::<Assets<Shader>>();
    let (sky, _) = shaders.iter().find(|(_, shader)| shader.path == "sky.wgsl").unwrap();
    shaders.insert(sky, Shader::from_wgsl("fn broken( {", "sky.wgsl")).unwrap();
    let error = studio.shoot(parked("")).unwrap_err().to_string();
    assert!(error.contains("could not draw"), "{error}");
}

#[test]
fn a_very_wide_picture_is_drawn_and_one_that_cannot_be_is_not_written() {
    let desk = Desk::new();
    desk.scenario("a", "", 1.0, "");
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
    desk.ok(&shot("2560x60", "wide.png"));
    let picture = image::open(desk.path("wide.png")).unwrap().into_luma8();
    assert!(picture.pixels().filter(|pixel| pixel.0[0] > 40).count() > 500);
    // Even the least bloom is too wide for this.
    assert!(desk.fails(&shot("8192x1", "line.png")).contains("could not draw"));
    assert!(!desk.path("line.png").exists());
}
