//! Duplicate rooms.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    level::spec::Beams,
    mirror::{Picture, RoomMirror, Twin},
    view::HeadlessRenderer,
};

use super::{
    photo::{Photo, corner_of, magenta},
    rays::Plane,
    set::*,
};
use crate::test_level::FIRST_PURSUER;
use crate::test_level::PURSUER;

/// Beside the road, facing south.
const WALL: &str = "[[mirror]]\nat = [60, 0]\nheading = 180\nsize = [10, 5]\nheight = 2.6\n";
const GLASS: Plane = Plane { on: dvec3(60.0, 2.6, 0.0), normal: DVec3::Z };

fn before_the_wall(size: UVec2) -> HeadlessRenderer {
    let mut renderer = renderer(size);
    look(&mut renderer, vec3(57.0, 2.0, 9.0), vec3(60.0, 2.0, 0.0));
    renderer
}

#[test]
fn a_room_is_true_as_a_wall_leaning_or_as_a_floor_with_no_camera() {
    let (mut renderer, at) = (before_the_wall(FULL_HD), dvec3(62.0, 3.0, 3.0));
    let floor = "[[mirror]]\nat = [60, -5]\nsize = [10, 10]\nheight = 0.1\ntilt = 90\n";
    let lean = 12_f64.to_radians();
    for (mirror, plane) in [
        (WALL.into(), GLASS),
        (
            format!("{WALL}tilt = 12\n"),
            Plane { normal: dvec3(0.0, lean.sin(), lean.cos()), ..GLASS },
        ),
        (floor.into(), Plane { on: dvec3(0.0, 0.1, 0.0), normal: DVec3::Y }),
    ] {
        look(&mut renderer, vec3(57.0, 2.0, 13.0), vec3(60.0, 1.0, 0.0));
        let photo = Photo::take(&mut renderer, &parked(&(mirror + &beacon(at, 0.3))));
        photo.assert_beacon(
            photo.frame.pixel(plane.image(at)),
            &format!("room {:.2}", plane.normal),
        );
        assert_eq!(working_cameras(&mut renderer), 1);
        let world = renderer.world();
        assert_eq!(world.query::<(&RoomMirror, &Picture)>().iter(world).count(), 0);
    }
}

#[test]
fn twins_show_only_through_the_glass_and_light_nothing() {
    // The large beacon's twin is wider than the mirror. A real beacon stands behind the glass.
    let (large, hidden) = (dvec3(66.0, 3.0, 9.0), dvec3(58.0, 2.0, -2.0));
    let lamp = prop("lamp", dvec3(56.0, 0.0, 3.0), "");
    let render_state =
        parked(&format!("{WALL}{}{}{lamp}", beacon(large, 12.0), beacon(hidden, 0.5)));
    let mut renderer = before_the_wall(HD);
    let front = Photo::take(&mut renderer, &render_state);
    assert_eq!(magenta(front.mean(front.frame.pixel(hidden), 1)), 0.0);
    look(&mut renderer, vec3(63.0, 2.0, -9.0), vec3(60.0, 2.0, 0.0));
    let back = Photo::next(&mut renderer, &render_state);

    // The frame still stands, but with no glass in it no twin shows.
    let world = renderer.world();
    world.query::<&mut RoomMirror>().iter_mut(world).for_each(|mut it| it.size = Vec2::ZERO);
    assert_eq!(back.changes(&Photo::next(&mut renderer, &render_state)), []);
    look(&mut renderer, vec3(57.0, 2.0, 9.0), vec3(60.0, 2.0, 0.0));
    let changes = front.changes(&Photo::next(&mut renderer, &render_state));
    assert!(changes.len() > 50_000, "{}", changes.len());
    let corners = [(55.0, 0.1), (65.0, 0.1), (65.0, 5.1), (55.0, 5.1)]
        .map(|(x, y)| front.frame.pixel(dvec3(x, y, 0.0)));
    for pixel in changes {
        let within = |i: usize| {
            let edge = (corners[(i + 1) % 4] - corners[i]).normalize();
            edge.perp_dot(pixel.as_dvec2() + 0.5 - corners[i]) < 1.0
        };
        assert!((0..4).all(within), "{pixel} changed");
    }
}

#[test]
fn a_room_reverses_lettering_and_lights_a_twin_as_its_original() {
    let (sign, lit) = (dvec3(62.5, 3.0, 4.0), dvec3(57.0, 0.0, 3.0));
    let props = letter(sign, 0.0) + &prop("lamp", dvec3(61.0, 0.0, 4.0), "");
    let mut renderer = before_the_wall(HD);
    look(&mut renderer, vec3(58.0, 3.0, 12.0), vec3(60.0, 1.0, 0.0));
    let photo = Photo::take(&mut renderer, &parked(&format!("{WALL}{props}")));
    assert_eq!(corner_of(&photo.patch_at(photo.frame.pixel(GLASS.image(sign)))), ivec2(1, 1));
    let ground = || (0..400).map(|i| dvec3((i % 20).into(), 0.0, (i / 20).into()) * 0.1 + lit);
    let [real, twin] = [|at| at, |at| GLASS.image(at)].map(|seen: fn(DVec3) -> DVec3| {
        ground().map(|at| photo.mean(photo.frame.pixel(seen(at)), 0).x).sum::<f64>() / 400.0
    });
    assert!(real > 0.2 && (twin / real - 1.0).abs() < 0.1, "{real} {twin}");
}

#[test]
fn a_car_gets_a_twin_with_lit_lamps_that_fades_as_it_leaves() {
    let (mut renderer, mut render_state) =
        (before_the_wall(SMALL), parked(&format!("{WALL}{PURSUER}")));
    renderer.settle(&render_state).unwrap();
    let alone = count::<Twin>(&mut renderer);
    let mut lamp_at = |z: f32| {
        render_state.snapshot.vehicles[FIRST_PURSUER].position = vec3(60.0, 0.0, z);
        let photo = Photo::next(&mut renderer, &render_state);
        let lamp = photo.frame.pixel(GLASS.image(photo.frame.headlights[0]));
        (photo.peak(lamp, 1), count::<Twin>(&mut renderer))
    };
    let (inside, outside) = (lamp_at(12.0), lamp_at(60.0));
    assert!(inside.0 > 0.8 && inside.1 >= alone + 7, "{inside:?}");
    assert!(outside.0 < 0.3 && outside.1 == alone, "{outside:?}");

    // The box ends 25 m out. A car half inside shows, and is wholly faded before its twin goes.
    render_state.snapshot.vehicles[FIRST_PURSUER].beams = Beams::Dark;
    let mut at = |z: f32| {
        render_state.snapshot.vehicles[FIRST_PURSUER].position = vec3(60.0, 0.0, z);
        (Photo::next(&mut renderer, &render_state), count::<Twin>(&mut renderer))
    };
    let (half_in, last, gone) = (at(24.0), at(27.2), at(60.0));
    assert!(half_in.1 >= alone + 5 && last.1 > alone);
    assert!(!half_in.0.changes(&gone.0).is_empty());
    assert_eq!(last.0.changes(&gone.0), []);
}

#[test]
fn mirrors_that_face_each_other_breed_no_twins_of_twins() {
    let (facing, at) = ("[[mirror]]\nat = [60, -10]\nsize = [10, 5]\n", dvec3(60.0, 2.0, 3.0));
    let (mut renderer, render_state) =
        (before_the_wall(SMALL), parked(&format!("{WALL}{facing}{}", beacon(at, 0.4))));
    assert_eq!(Photo::take(&mut renderer, &render_state).beacons().len(), 2);
    let world = renderer.world();
    let originals: Vec<_> = world.query::<&Twin>().iter(world).map(|twin| twin.of).collect();
    assert!(originals.iter().all(|of| world.get::<Twin>(*of).is_none()));
}

#[test]
fn the_cars_mirror_shows_a_room_truly() {
    let behind = "[[mirror]]\nat = [0, -312]\nsize = [10, 5]\n";
    let (glass, at) =
        (Plane { on: dvec3(0.0, 0.0, 312.0), normal: DVec3::Z }, dvec3(1.6, 1.5, 303.0));
    let photo =
        Photo::take(&mut renderer(FULL_HD), &parked(&format!("{behind}{}", beacon(at, 0.25))));
    photo.assert_beacon(photo.frame.reflected("centre", glass.image(at)), "a room in the mirror");
}

#[test]
fn the_twin_of_an_animated_model_moves_in_step_with_it() {
    // To a level camera, a figure on a mirror floor and its twin are the same size, so whatever
    // moves above its feet must move as far below them.
    let floor = "[[mirror]]\nat = [60, 0]\nsize = [30, 30]\nheight = 0.1\ntilt = 90\n";
    let props = prop("waver.gltf", dvec3(60.0, 0.1, -4.0), "heading = 180\nsize = 2")
        + &prop("billboard.gltf", dvec3(69.0, 0.1, -9.0), "heading = 180")
        + &prop("lamp", dvec3(62.0, 0.0, -1.0), "");
    let (mut renderer, mut render_state) = (renderer(HD), parked(&format!("{floor}{props}")));
    look(&mut renderer, vec3(60.0, 0.6, 4.0), vec3(60.0, 0.6, 0.0));
    let mut last = Photo::take(&mut renderer, &render_state);
    let line = last.frame.pixel(dvec3(60.0, 0.1, -4.0));
    for seconds in [0.75, 0.875, 1.25] {
        render_state.seconds = seconds;
        let photo = Photo::next(&mut renderer, &render_state);
        // Clouds drift too, but faintly.
        let moved = photo
            .changes(&last)
            .into_iter()
            .filter(|at| (photo.color(*at) - last.color(*at)).abs().max_element() > 0.04);
        let (real, twin): (Vec<_>, Vec<_>) =
            moved.map(|at| at.as_dvec2() + 0.5 - line).partition(|at| at.y < 0.0);
        assert!(real.len() > 100 && twin.len() > 100, "{} {}", real.len(), twin.len());
        let [real, twin] = [real, twin].map(|it| it.iter().sum::<DVec2>() / it.len() as f64);
        assert!(real.distance(twin * dvec2(1.0, -1.0)) < 4.0, "{seconds} s: {real} {twin}");
        last = photo;
    }
}
