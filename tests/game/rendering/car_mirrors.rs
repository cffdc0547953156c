//! The car's mirrors are accurate: they show things where the law of reflection puts them.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::view::{Glance, HeadlessRenderer, MirrorMode, Quality, RenderState, Viewpoint};

use super::{
    geometry::FrameGeometry,
    scene::*,
    screenshot::{Screenshot, TOLERANCE_PIXELS},
};
use crate::test_level::PLAYER;

/// For each mirror, a position on its glass that is above the horizon and clear of the car's own body.
pub const CLEAR_SPOTS: [(&str, DVec2); 3] =
    [("centre", dvec2(0.45, 0.72)), ("left", dvec2(0.35, 0.7)), ("right", dvec2(0.65, 0.7))];

/// Builds a scene with a beacon in view of each mirror, and returns it with the beacons' positions.
///
/// `build_scene` takes extra level text. It is called first with none, to find where the mirrors point.
fn with_beacons(
    renderer: &mut HeadlessRenderer,
    build_scene: impl Fn(&str) -> RenderState,
) -> (RenderState, [DVec3; 3]) {
    let geometry = draw_for_geometry(renderer, &build_scene(""));
    let beacons = CLEAR_SPOTS.map(|(name, uv)| geometry.point_seen_at(name, uv, 20.0));
    let props = beacons.map(|at| beacon(at, 0.35)).concat();
    (build_scene(&props), beacons)
}

/// Checks that each mirror shows its beacon where the traced ray lands.
#[track_caller]
pub fn assert_accurate(shot: &Screenshot, beacons: [DVec3; 3], label: &str) {
    for (name, at) in MIRRORS.into_iter().zip(beacons) {
        let expected = shot.geometry.project_reflection(name, at);
        shot.assert_beacon_at(expected, &format!("{label}, {name}"));
    }
}

/// Lifts the player's car off the ground, so that reflected rays can go down as well as up.
fn lifted(mut state: RenderState, metres: f32) -> RenderState {
    state.snapshot.vehicles[PLAYER].position.y += metres;
    state
}

#[test]
fn a_parked_cars_mirrors_are_accurate_at_low_and_high_quality() {
    let mut renderer = new_renderer(SMALL);
    let (state, beacons) = with_beacons(&mut renderer, parked);
    renderer.resize(FULL_HD).unwrap();
    for quality in [Quality::Low, Quality::High] {
        renderer.options().quality = quality;
        let shot = Screenshot::settled(&mut renderer, &state);
        assert_accurate(&shot, beacons, &format!("{quality:?}"));
    }
}

#[test]
fn mirrors_do_not_lag_in_a_fast_corner() {
    const INPUTS: &str = "[[input]]\nat = 0\nthrottle = 1\n[[input]]\nat = 5\nsteer = 0.5\n";
    let mut renderer = new_renderer(FULL_HD);
    let (state, beacons) = with_beacons(&mut renderer, |props| after_driving(props, INPUTS, 6.0));
    let player = state.snapshot.player();
    assert!(player.speed() > 14.0 && player.yaw_rate > 0.2, "{player:?}");

    let earlier = RenderState::new(state.prepared.clone(), after_driving("", INPUTS, 5.8).snapshot);
    let previous_shot = Screenshot::settled(&mut renderer, &earlier);
    let shot = Screenshot::next_frame(&mut renderer, &state);
    assert_accurate(&shot, beacons, "cornering");
    // The two frames must differ by enough that a stale image would have failed.
    for (name, at) in MIRRORS.into_iter().zip(beacons) {
        let error = previous_shot.distance_to_beacon(shot.geometry.project_reflection(name, at));
        assert!(error > 2.0 * TOLERANCE_PIXELS, "a frame of lag would pass in the {name} mirror");
    }
}

#[test]
fn mirrors_are_accurate_with_the_car_on_its_side() {
    let mut renderer = new_renderer(FULL_HD);
    let (state, beacons) = with_beacons(&mut renderer, |props| {
        let mut state = lifted(parked(props), 6.0);
        state.snapshot.vehicles[PLAYER].rotation =
            Quat::from_rotation_y(0.4) * Quat::from_rotation_z(1.57);
        state
    });
    assert_accurate(&Screenshot::settled(&mut renderer, &state), beacons, "on its side");
}

#[test]
fn convex_mirrors_are_accurate_all_over_for_things_15_m_away_or_more() {
    let mut renderer = new_renderer(FULL_HD);
    let geometry = draw_for_geometry(&mut renderer, &lifted(parked(""), 20.0));
    for metres in [15.0, 30.0, 100.0] {
        let mut beacons = Vec::new();
        // The innermost part of each door mirror is skipped, since it shows the car's own side.
        for (name, columns) in [("left", [0.1, 0.4, 0.7]), ("right", [0.3, 0.6, 0.9])] {
            assert!(geometry.glass(name).radius.is_some());
            let grid = columns.into_iter().flat_map(|u| [0.17, 0.5, 0.83].map(|v| dvec2(u, v)));
            beacons.extend(grid.map(|uv| (name, geometry.point_seen_at(name, uv, metres))));
        }
        let props: String = beacons.iter().map(|(_, at)| beacon(*at, metres * 0.016)).collect();
        let shot = Screenshot::settled(&mut renderer, &lifted(parked(&props), 20.0));
        for (name, at) in beacons {
            let expected = shot.geometry.project_reflection(name, at);
            shot.assert_beacon_at(expected, &format!("{name}, {metres} m"));
        }
    }
}

#[test]
fn leaning_changes_the_view_in_live_mirrors_but_not_in_dumb_ones() {
    let mut renderer = new_renderer(FULL_HD);
    let (state, beacons) = with_beacons(&mut renderer, parked);
    let upright = draw_for_geometry(&mut renderer, &state);
    let beacon_uv =
        |geometry: &FrameGeometry| geometry.glass("centre").uv_showing(geometry.eye, beacons[0]);

    renderer.options().mirrors = MirrorMode::Live;
    renderer.settle(&state).unwrap();
    renderer.look_from(Viewpoint::Driver(Glance { lean: 0.4, ..default() }));
    let live = Screenshot::next_frame(&mut renderer, &state);
    assert_accurate(&live, beacons, "leaning");
    assert!((beacon_uv(&live.geometry) - beacon_uv(&upright)).x.abs() > 0.1);

    // A dumb mirror is drawn for the seat's fixed eye point, so the beacon stays put on the glass.
    renderer.options().mirrors = MirrorMode::Dumb;
    let dumb = Screenshot::next_frame(&mut renderer, &state);
    let unmoved = dumb.geometry.glass("centre").point(beacon_uv(&upright));
    dumb.assert_beacon_at(dumb.geometry.project(unmoved), "a dumb mirror, leaning");
}

#[test]
fn adjusting_a_mirror_turns_its_view_by_that_angle_and_keeps_it_accurate() {
    let mut renderer = new_renderer(FULL_HD);
    let (state, beacons) = with_beacons(&mut renderer, parked);
    let before = draw_for_geometry(&mut renderer, &state);
    renderer.options().mirror_aims = MIRRORS.map(|name| (name.into(), vec2(2.0, 1.0))).into();
    let shot = Screenshot::next_frame(&mut renderer, &state);
    assert_accurate(&shot, beacons, "aimed");
    for name in MIRRORS {
        let central_ray = |geometry: &FrameGeometry| {
            geometry.glass(name).reflected_direction(geometry.eye, DVec2::splat(0.5))
        };
        // For a small turn, the change in a unit vector is the angle in radians.
        let change = central_ray(&shot.geometry) - central_ray(&before);
        let degrees = change.truncate().map(f64::to_degrees);
        assert!(degrees.abs_diff_eq(dvec2(2.0, 1.0), 0.2), "{name}: {degrees}");
    }
}

#[test]
fn a_mirror_off_screen_is_not_drawn_and_is_accurate_in_its_first_frame_back() {
    let mut renderer = new_renderer(FULL_HD);
    let (state, beacons) = with_beacons(&mut renderer, parked);
    let mut turned_car = state.clone();
    turned_car.snapshot.vehicles[PLAYER].rotation = Quat::from_rotation_y(1.0);
    renderer.settle(&turned_car).unwrap();
    assert_eq!(active_cameras(&mut renderer), 4);

    renderer.look_from(Viewpoint::Driver(Glance { turn: vec2(-60.0, 0.0), ..default() }));
    let looking_left = draw_for_geometry(&mut renderer, &turned_car);
    let is_drawn = MIRRORS.map(|name| looking_left.glass(name).target != UVec2::ZERO);
    assert_eq!(is_drawn, [false, true, false]);
    assert_eq!(active_cameras(&mut renderer), 2);

    renderer.look_from(Viewpoint::Driver(Glance::default()));
    assert_accurate(&Screenshot::next_frame(&mut renderer, &state), beacons, "back in view");
}

#[test]
fn lettering_is_reversed_in_every_mirror() {
    let mut renderer = new_renderer(FULL_HD);
    let geometry = draw_for_geometry(&mut renderer, &parked(""));
    let behind = CLEAR_SPOTS.map(|(name, uv)| geometry.point_seen_at(name, uv, 22.0));
    let ahead = dvec3(-1.0, 2.0, 280.0);
    let props = behind.map(|at| letter(at, 0.0)).concat() + &letter(ahead, 180.0);
    let shot = Screenshot::settled(&mut renderer, &parked(&props));
    assert_eq!(shot.patch_at(shot.geometry.project(ahead)).letter_corner(), ivec2(-1, 1));
    for (name, at) in MIRRORS.into_iter().zip(behind) {
        let reflection = shot.patch_at(shot.geometry.project_reflection(name, at));
        assert_eq!(reflection.letter_corner(), ivec2(1, 1), "{name}");
    }
}
