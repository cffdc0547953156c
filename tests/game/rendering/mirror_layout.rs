//! Where the car's mirrors are on screen, how large their render targets are, and the geometry that the
//! `shot` command reports.

use bevy::{
    math::{DVec2, dvec2, dvec3},
    prelude::*,
};
use rearview::view::MirrorMode;

use super::{
    scene::*,
    screenshot::{Screenshot, magenta},
};
use crate::{cli_fixture::CliFixture, test_level::PURSUER};

#[test]
fn all_three_mirrors_are_fully_visible_at_every_aspect_ratio() {
    let mut renderer = new_renderer(SMALL);
    // This beacon is so large that it fills each mirror above the horizon.
    let state = parked(&beacon(dvec3(0.0, 0.0, 362.0), 100.0));
    for size in [uvec2(960, 540), uvec2(720, 540), uvec2(1260, 540)] {
        renderer.resize(size).unwrap();
        let shot = Screenshot::settled(&mut renderer, &state);
        let geometry = &shot.geometry;
        for name in MIRRORS {
            for corner in geometry.outline(name) {
                let on_screen = corner.cmpgt(DVec2::ZERO) & corner.cmplt(size.as_dvec2());
                assert!(on_screen.all(), "{size}, {name}: {corner}");
            }
        }
        for (name, u) in [("centre", 0.5), ("left", 0.1), ("right", 0.9)] {
            let pixel = geometry.project(geometry.glass(name).point(dvec2(u, 0.8)));
            assert!(magenta(shot.mean_color(pixel, 1)) > 0.2, "{size}: {name} is hidden");
        }

        // The centre mirror must also be large enough, and see widely enough, to be of use.
        let [left, right, ..] = geometry.outline("centre");
        let width_fraction = (right - left).x / f64::from(size.x);
        let ray_at = |u| geometry.glass("centre").reflected_direction(geometry.eye, dvec2(u, 0.5));
        let fov_degrees = ray_at(0.0).angle_between(ray_at(1.0)).to_degrees();
        println!("{size}: {width_fraction:.3} of the width, {fov_degrees:.1} degrees");
        assert!(
            width_fraction >= 0.15 && fov_degrees >= 20.0,
            "{size}: {width_fraction}, {fov_degrees}"
        );
    }
}

#[test]
fn render_targets_follow_the_size_of_the_glass_on_screen_and_never_exceed_it() {
    let mut renderer = new_renderer(SMALL);
    let state = parked("");
    for size in [SMALL, FULL_HD, uvec2(800, 600), uvec2(780, 590)] {
        renderer.resize(size).unwrap();
        let geometry = draw_for_geometry(&mut renderer, &state);
        for name in MIRRORS {
            let [bottom_left, bottom_right, top_right, top_left] = geometry.outline(name);
            let width = bottom_left.distance(bottom_right).max(top_left.distance(top_right));
            let height = bottom_left.distance(top_left).max(bottom_right.distance(top_right));
            let ratio = geometry.glass(name).target.as_dvec2() / dvec2(width, height);
            assert!(
                ratio.max_element() <= 1.0 && ratio.min_element() > 0.8,
                "{size} {name} {ratio}"
            );
        }
    }
    renderer.options().mirrors = MirrorMode::Off;
    let geometry = draw_for_geometry(&mut renderer, &state);
    assert!(geometry.mirrors.iter().all(|glass| glass.target == UVec2::ZERO));
}

#[test]
fn the_shot_command_is_repeatable_and_its_geometry_locates_the_lamps() {
    let cli = CliFixture::new();
    cli.scenario("wet", &format!("weather = {{ rain = 0.5 }}\n{PURSUER}"), 5.0, "");
    let run_shot = |out: &str| {
        let args = ["shot", "wet.scenario.toml", "--at", "3", "--size", "1280x720", "--json"];
        let json = cli.ok(&[&args[..], &["--out", out]].concat()).stdout;
        (json, image::open(cli.path(out)).unwrap().into_rgb8())
    };
    let first = run_shot("first.png");
    let second = run_shot("second.png");
    assert!(first == second, "two shots differ");

    let (json, image) = first;
    let shot = Screenshot { image, geometry: serde_json::from_str(&json).unwrap() };
    assert_eq!(shot.geometry.size, HD);
    assert_eq!(shot.geometry.headlights.len(), 2);
    for lamp in &shot.geometry.headlights {
        assert!(shot.peak_brightness(shot.geometry.project_reflection("centre", *lamp), 1) > 0.7);
    }
}
