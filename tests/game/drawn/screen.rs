//! Where the mirrors are on screen, how large their targets are, and what `shot` gives.

use bevy::{
    math::{DVec2, dvec2, dvec3},
    prelude::*,
};
use rearview::view::MirrorMode;

use super::{photo::Photo, rays::Frame, set::*};
use crate::{cli_fixture::CliFixture, test_level::PURSUER};

#[test]
fn all_three_mirrors_are_whole_on_screens_of_every_shape() {
    // So large a beacon fills each mirror above the horizon.
    let wall = prop("beacon", dvec3(0.0, 0.0, 362.0), "size = 100\ncolor = \"#ff00ff\"");
    let (mut renderer, render_state) = (renderer(SMALL), parked(&wall));
    for size in [uvec2(960, 540), uvec2(720, 540), uvec2(1260, 540)] {
        renderer.resize(size).unwrap();
        let photo = Photo::take(&mut renderer, &render_state);
        let (frame, centre) = (&photo.frame, photo.frame.glass("centre"));
        for name in MIRRORS {
            for corner in frame.outline(name) {
                let inside = corner.cmpgt(DVec2::ZERO) & corner.cmplt(size.as_dvec2());
                assert!(inside.all(), "{size}, {name}: {corner}");
            }
        }
        for (name, x) in [("centre", 0.5), ("left", 0.1), ("right", 0.9)] {
            let at = frame.pixel(frame.glass(name).point(dvec2(x, 0.8)));
            assert!(super::photo::magenta(photo.mean(at, 1)) > 0.2, "{size}: {name} is hidden");
        }
        let [left, right, ..] = frame.outline("centre");
        let [from, to] = [0.0, 1.0].map(|x| centre.bounce(frame.eye, dvec2(x, 0.5)));
        let (share, field) = ((right - left).x / f64::from(size.x), from.angle_between(to));
        println!("{size}: {share:.3} of the width, {:.1} degrees", field.to_degrees());
        assert!(share >= 0.15 && field.to_degrees() >= 20.0, "{size}: {share}, {field}");
    }
}

#[test]
fn targets_follow_the_size_of_the_glass_on_screen_and_never_pass_it() {
    let (mut renderer, render_state) = (renderer(SMALL), parked(""));
    for size in [SMALL, FULL_HD, uvec2(800, 600), uvec2(780, 590)] {
        renderer.resize(size).unwrap();
        let frame = survey(&mut renderer, &render_state);
        for name in MIRRORS {
            let [a, b, c, d] = frame.outline(name);
            let glass = dvec2(a.distance(b).max(d.distance(c)), a.distance(d).max(b.distance(c)));
            let share = frame.glass(name).target.as_dvec2() / glass;
            assert!(
                share.max_element() <= 1.0 && share.min_element() > 0.8,
                "{size} {name} {share}"
            );
        }
    }
    renderer.options().mirrors = MirrorMode::Off;
    assert!(
        survey(&mut renderer, &render_state)
            .mirrors
            .iter()
            .all(|glass| glass.target == UVec2::ZERO)
    );
}

#[test]
fn the_same_shot_gives_the_same_picture_and_its_geometry_finds_the_lamps() {
    let cli = CliFixture::new();
    cli.scenario("wet", &format!("weather = {{ rain = 0.5 }}\n{PURSUER}"), 5.0, "");
    let screenshot = |out: &str| {
        let args = ["shot", "wet.scenario.toml", "--at", "3", "--size", "1280x720", "--json"];
        let json = cli.ok(&[&args[..], &["--out", out]].concat()).out;
        (json, image::open(cli.path(out)).unwrap().into_rgb8())
    };
    let (first, second) = (screenshot("first.png"), screenshot("second.png"));
    assert!(first == second, "two shots differ");

    let frame: Frame = serde_json::from_str(&first.0).unwrap();
    let photo = Photo { frame, picture: first.1 };
    assert_eq!((photo.frame.size, photo.frame.headlights.len()), (HD, 2));
    for lamp in &photo.frame.headlights {
        assert!(photo.peak(photo.frame.reflected("centre", *lamp), 1) > 0.7);
    }
}
