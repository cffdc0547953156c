//! Room mirrors, which need no camera: each thing in front of the glass gets a *twin*, a mirrored copy
//! behind it.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    level::spec::Beams,
    mirror::{Picture, RoomMirror, Twin},
    view::{HeadlessRenderer, RenderState},
};

use super::{
    geometry::Plane,
    scene::*,
    screenshot::{Screenshot, magenta},
};
use crate::test_level::{FIRST_PURSUER, PURSUER};

/// An upright room mirror beside the road, facing south.
const WALL: &str = "[[mirror]]\nat = [60, 0]\nheading = 180\nsize = [10, 5]\nheight = 2.6\n";
const WALL_PLANE: Plane = Plane { point: dvec3(60.0, 2.6, 0.0), normal: DVec3::Z };

fn renderer_facing_wall(size: UVec2) -> HeadlessRenderer {
    let mut renderer = new_renderer(size);
    place_camera(&mut renderer, vec3(57.0, 2.0, 9.0), vec3(60.0, 2.0, 0.0));
    renderer
}

#[test]
fn an_upright_leaning_or_flat_room_mirror_is_accurate_and_needs_no_camera() {
    let mut renderer = renderer_facing_wall(FULL_HD);
    let beacon_at = dvec3(62.0, 3.0, 3.0);
    let tilt = 12_f64.to_radians();
    let leaning = format!("{WALL}tilt = 12\n");
    let leaning_plane = Plane { normal: dvec3(0.0, tilt.sin(), tilt.cos()), ..WALL_PLANE };
    let floor = "[[mirror]]\nat = [60, -5]\nsize = [10, 10]\nheight = 0.1\ntilt = 90\n";
    let floor_plane = Plane { point: dvec3(0.0, 0.1, 0.0), normal: DVec3::Y };
    for (mirror, plane) in [(WALL, WALL_PLANE), (&leaning, leaning_plane), (floor, floor_plane)] {
        place_camera(&mut renderer, vec3(57.0, 2.0, 13.0), vec3(60.0, 1.0, 0.0));
        let state = parked(&format!("{mirror}{}", beacon(beacon_at, 0.3)));
        let shot = Screenshot::settled(&mut renderer, &state);
        let expected = shot.geometry.project(plane.reflect(beacon_at));
        shot.assert_beacon_at(expected, &format!("room {:.2}", plane.normal));
        assert_eq!(active_cameras(&mut renderer), 1);
        let world = renderer.world();
        assert_eq!(world.query::<(&RoomMirror, &Picture)>().iter(world).count(), 0);
    }
}

#[test]
fn twins_show_only_through_the_glass_and_light_nothing() {
    // This beacon's twin is wider than the mirror.
    let large = beacon(dvec3(66.0, 3.0, 9.0), 12.0);
    // This one really stands behind the glass, which must hide it.
    let hidden_at = dvec3(58.0, 2.0, -2.0);
    let hidden = beacon(hidden_at, 0.5);
    let lamp = prop("lamp", dvec3(56.0, 0.0, 3.0), "");
    let state = parked(&format!("{WALL}{large}{hidden}{lamp}"));
    let mut renderer = renderer_facing_wall(HD);
    let front = Screenshot::settled(&mut renderer, &state);
    assert_eq!(magenta(front.mean_color(front.geometry.project(hidden_at), 1)), 0.0);
    place_camera(&mut renderer, vec3(63.0, 2.0, -9.0), vec3(60.0, 2.0, 0.0));
    let back = Screenshot::next_frame(&mut renderer, &state);

    // Shrinking the glass to nothing leaves the mirror's frame standing, and hides every twin.
    let world = renderer.world();
    for mut mirror in world.query::<&mut RoomMirror>().iter_mut(world) {
        mirror.size = Vec2::ZERO;
    }
    // That changes nothing from behind, and from the front only pixels within the glass.
    assert_eq!(back.changed_pixels(&Screenshot::next_frame(&mut renderer, &state)), []);
    place_camera(&mut renderer, vec3(57.0, 2.0, 9.0), vec3(60.0, 2.0, 0.0));
    let changed = front.changed_pixels(&Screenshot::next_frame(&mut renderer, &state));
    assert!(changed.len() > 50_000, "{}", changed.len());
    let corners = [(55.0, 0.1), (65.0, 0.1), (65.0, 5.1), (55.0, 5.1)]
        .map(|(x, y)| front.geometry.project(dvec3(x, y, 0.0)));
    for pixel in changed {
        let inside_edge = |i: usize| {
            let edge = (corners[(i + 1) % 4] - corners[i]).normalize();
            edge.perp_dot(pixel.as_dvec2() + 0.5 - corners[i]) < 1.0
        };
        assert!((0..4).all(inside_edge), "{pixel} changed");
    }
}

#[test]
fn a_room_mirror_reverses_lettering_and_lights_a_twin_like_its_original() {
    let sign_at = dvec3(62.5, 3.0, 4.0);
    let props = letter(sign_at, 0.0) + &prop("lamp", dvec3(61.0, 0.0, 4.0), "");
    let mut renderer = renderer_facing_wall(HD);
    place_camera(&mut renderer, vec3(58.0, 3.0, 12.0), vec3(60.0, 1.0, 0.0));
    let shot = Screenshot::settled(&mut renderer, &parked(&format!("{WALL}{props}")));
    let reflected_sign = shot.patch_at(shot.geometry.project(WALL_PLANE.reflect(sign_at)));
    assert_eq!(reflected_sign.letter_corner(), ivec2(1, 1));

    // Compares a grid of 20 by 20 points on the lamplit ground with its reflection.
    let grid_corner = dvec3(57.0, 0.0, 3.0);
    let grid =
        || (0..400).map(|i| dvec3((i % 20).into(), 0.0, (i / 20).into()) * 0.1 + grid_corner);
    let red_at = |point| shot.mean_color(shot.geometry.project(point), 0).x;
    let real = grid().map(red_at).sum::<f64>() / 400.0;
    let twin = grid().map(|point| red_at(WALL_PLANE.reflect(point))).sum::<f64>() / 400.0;
    assert!(real > 0.2 && (twin / real - 1.0).abs() < 0.1, "{real} {twin}");
}

/// Moves the pursuer this far in front of [`WALL`]. Returns the next frame, and the number of twins.
fn draw_pursuer_at(
    renderer: &mut HeadlessRenderer,
    state: &mut RenderState,
    metres: f32,
) -> (Screenshot, usize) {
    state.snapshot.vehicles[FIRST_PURSUER].position = vec3(60.0, 0.0, metres);
    let shot = Screenshot::next_frame(renderer, state);
    (shot, count::<Twin>(renderer))
}

#[test]
fn a_car_gets_a_twin_with_lit_lamps_that_fades_as_it_leaves() {
    let mut renderer = renderer_facing_wall(SMALL);
    let mut state = parked(&format!("{WALL}{PURSUER}"));
    renderer.settle(&state).unwrap();
    let twins_without_car = count::<Twin>(&mut renderer);
    let mut lamp_and_twins_at = |metres: f32| {
        let (shot, twins) = draw_pursuer_at(&mut renderer, &mut state, metres);
        let lamp = shot.geometry.project(WALL_PLANE.reflect(shot.geometry.headlights[0]));
        (shot.peak_brightness(lamp, 1), twins)
    };
    let (brightness, twins) = lamp_and_twins_at(12.0);
    assert!(brightness > 0.8 && twins >= twins_without_car + 7, "{brightness} {twins}");
    let (brightness, twins) = lamp_and_twins_at(60.0);
    assert!(brightness < 0.3 && twins == twins_without_car, "{brightness} {twins}");

    // The mirrored box ends 25 m from the glass. A car that is half inside it shows, and has faded
    // completely before its twin is despawned.
    state.snapshot.vehicles[FIRST_PURSUER].beams = Beams::Dark;
    let (half_inside, half_inside_twins) = draw_pursuer_at(&mut renderer, &mut state, 24.0);
    let (leaving, leaving_twins) = draw_pursuer_at(&mut renderer, &mut state, 27.2);
    let (gone, _) = draw_pursuer_at(&mut renderer, &mut state, 60.0);
    assert!(half_inside_twins >= twins_without_car + 5 && leaving_twins > twins_without_car);
    assert!(!half_inside.changed_pixels(&gone).is_empty());
    assert_eq!(leaving.changed_pixels(&gone), []);
}

#[test]
fn mirrors_that_face_each_other_make_no_twins_of_twins() {
    let opposite_wall = "[[mirror]]\nat = [60, -10]\nsize = [10, 5]\n";
    let mut renderer = renderer_facing_wall(SMALL);
    let state = parked(&format!("{WALL}{opposite_wall}{}", beacon(dvec3(60.0, 2.0, 3.0), 0.4)));
    assert_eq!(Screenshot::settled(&mut renderer, &state).beacons().len(), 2);
    let world = renderer.world();
    let originals: Vec<_> = world.query::<&Twin>().iter(world).map(|twin| twin.of).collect();
    assert!(originals.iter().all(|original| world.get::<Twin>(*original).is_none()));
}

#[test]
fn the_cars_mirror_shows_a_reflection_in_a_room_mirror_accurately() {
    let wall_behind = "[[mirror]]\nat = [0, -312]\nsize = [10, 5]\n";
    let plane = Plane { point: dvec3(0.0, 0.0, 312.0), normal: DVec3::Z };
    let beacon_at = dvec3(1.6, 1.5, 303.0);
    let mut renderer = new_renderer(FULL_HD);
    let state = parked(&format!("{wall_behind}{}", beacon(beacon_at, 0.25)));
    let shot = Screenshot::settled(&mut renderer, &state);
    let expected = shot.geometry.project_reflection("centre", plane.reflect(beacon_at));
    shot.assert_beacon_at(expected, "a room in the mirror");
}

#[test]
fn the_twin_of_an_animated_model_moves_in_step_with_it() {
    // To a level camera, a figure on a mirror floor and its twin are the same size, so whatever
    // moves above its feet must move as far below them.
    let floor = "[[mirror]]\nat = [60, 0]\nsize = [30, 30]\nheight = 0.1\ntilt = 90\n";
    let figure_at = dvec3(60.0, 0.1, -4.0);
    let props = prop("waver.gltf", figure_at, "heading = 180\nsize = 2")
        + &prop("billboard.gltf", dvec3(69.0, 0.1, -9.0), "heading = 180")
        + &prop("lamp", dvec3(62.0, 0.0, -1.0), "");
    let mut renderer = new_renderer(HD);
    let mut state = parked(&format!("{floor}{props}"));
    place_camera(&mut renderer, vec3(60.0, 0.6, 4.0), vec3(60.0, 0.6, 0.0));
    let mut previous = Screenshot::settled(&mut renderer, &state);
    let feet = previous.geometry.project(figure_at);
    let mean = |offsets: &[DVec2]| offsets.iter().sum::<DVec2>() / offsets.len() as f64;
    for seconds in [0.75, 0.875, 1.25] {
        state.seconds = seconds;
        let shot = Screenshot::next_frame(&mut renderer, &state);
        // Drifting clouds change pixels too, but only faintly.
        let changed_clearly = |pixel: &IVec2| {
            (shot.color(*pixel) - previous.color(*pixel)).abs().max_element() > 0.04
        };
        let moved = shot.changed_pixels(&previous).into_iter().filter(changed_clearly);
        let offsets = moved.map(|pixel| pixel.as_dvec2() + 0.5 - feet);
        let (above, below): (Vec<_>, Vec<_>) = offsets.partition(|offset| offset.y < 0.0);
        assert!(above.len() > 100 && below.len() > 100, "{} {}", above.len(), below.len());
        let real = mean(&above);
        let twin = mean(&below);
        assert!(real.distance(twin * dvec2(1.0, -1.0)) < 4.0, "{seconds} s: {real} {twin}");
        previous = shot;
    }
}
