//! The car's mirrors show things where the law of reflection puts them.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::view::{Glance, HeadlessRenderer, MirrorMode, Quality, RenderState, Viewpoint};

use super::{
    photo::{Photo, TRUE_WITHIN, corner_of},
    rays::Frame,
    set::*,
};
use crate::test_level::PLAYER;

/// A place on each mirror that is above the horizon and clear of the car's own body.
const CLEAR: [(&str, DVec2); 3] =
    [("centre", dvec2(0.45, 0.72)), ("left", dvec2(0.35, 0.7)), ("right", dvec2(0.65, 0.7))];

/// The moment again with a beacon for each mirror, and where they are.
fn with_beacons(
    renderer: &mut HeadlessRenderer,
    moment: impl Fn(&str) -> RenderState,
) -> (RenderState, [DVec3; 3]) {
    let frame = survey(renderer, &moment(""));
    let beacons = CLEAR.map(|(name, share)| frame.behind(name, share, 20.0));
    (moment(&beacons.map(|at| beacon(at, 0.35)).concat()), beacons)
}

#[track_caller]
fn assert_true(photo: &Photo, beacons: [DVec3; 3], what: &str) {
    for (name, at) in MIRRORS.into_iter().zip(beacons) {
        photo.assert_beacon(photo.frame.reflected(name, at), &format!("{what}, {name}"));
    }
}

/// Off the ground, so that rays can go down as well as up.
fn lifted(mut render_state: RenderState, metres: f32) -> RenderState {
    render_state.snapshot.vehicles[PLAYER].position.y += metres;
    render_state
}

#[test]
fn a_parked_cars_mirrors_are_true_at_every_quality() {
    let mut renderer = renderer(SMALL);
    let (render_state, beacons) = with_beacons(&mut renderer, parked);
    renderer.resize(FULL_HD).unwrap();
    for quality in [Quality::Low, Quality::High] {
        renderer.options().quality = quality;
        assert_true(&Photo::take(&mut renderer, &render_state), beacons, &format!("{quality:?}"));
    }
}

#[test]
fn mirrors_do_not_lag_in_a_fast_corner() {
    const CORNER: &str = "[[input]]\nat = 0\nthrottle = 1\n[[input]]\nat = 5\nsteer = 0.5\n";
    let mut renderer = renderer(FULL_HD);
    let (render_state, beacons) = with_beacons(&mut renderer, |more| driven(more, CORNER, 6.0));
    let player = render_state.snapshot.player();
    assert!(player.speed() > 14.0 && player.turning > 0.2, "{player:?}");

    let before = RenderState::new(render_state.prepared.clone(), driven("", CORNER, 5.8).snapshot);
    let (old, photo) =
        (Photo::take(&mut renderer, &before), Photo::next(&mut renderer, &render_state));
    assert_true(&photo, beacons, "cornering");
    for (name, at) in MIRRORS.into_iter().zip(beacons) {
        let lagging = old.miss(photo.frame.reflected(name, at));
        assert!(lagging > 2.0 * TRUE_WITHIN, "a frame of lag would pass in the {name} mirror");
    }
}

#[test]
fn mirrors_are_true_with_the_car_on_its_side() {
    let mut renderer = renderer(FULL_HD);
    let (render_state, beacons) = with_beacons(&mut renderer, |more| {
        let mut render_state = lifted(parked(more), 6.0);
        render_state.snapshot.vehicles[PLAYER].rotation =
            Quat::from_rotation_y(0.4) * Quat::from_rotation_z(1.57);
        render_state
    });
    assert_true(&Photo::take(&mut renderer, &render_state), beacons, "on its side");
}

#[test]
fn convex_glass_is_true_all_over_from_15_m_out() {
    let mut renderer = renderer(FULL_HD);
    let frame = survey(&mut renderer, &lifted(parked(""), 20.0));
    for metres in [15.0, 30.0, 100.0] {
        let mut beacons = Vec::new();
        // The innermost part of each door mirror shows the car's own flank.
        for (name, across) in [("left", [0.1, 0.4, 0.7]), ("right", [0.3, 0.6, 0.9])] {
            assert!(frame.glass(name).radius.is_some());
            let shares = across.into_iter().flat_map(|x| [0.17, 0.5, 0.83].map(|y| dvec2(x, y)));
            beacons.extend(shares.map(|share| (name, frame.behind(name, share, metres))));
        }
        let props: String = beacons.iter().map(|(_, at)| beacon(*at, metres * 0.016)).collect();
        let photo = Photo::take(&mut renderer, &lifted(parked(&props), 20.0));
        for (name, at) in beacons {
            photo.assert_beacon(photo.frame.reflected(name, at), &format!("{name}, {metres} m"));
        }
    }
}

#[test]
fn a_lean_changes_what_live_mirrors_show_and_they_stay_true() {
    let mut renderer = renderer(FULL_HD);
    let (render_state, beacons) = with_beacons(&mut renderer, parked);
    let upright = survey(&mut renderer, &render_state);
    let on_glass = |frame: &Frame| frame.glass("centre").find(frame.eye, beacons[0]);
    let lean = Viewpoint::Driver(Glance { lean: 0.4, ..default() });

    renderer.options().mirrors = MirrorMode::Live;
    renderer.settle(&render_state).unwrap();
    renderer.look_from(lean);
    let live = Photo::next(&mut renderer, &render_state);
    assert_true(&live, beacons, "leaning");
    assert!((on_glass(&live.frame) - on_glass(&upright)).x.abs() > 0.1);

    renderer.options().mirrors = MirrorMode::Dumb;
    let dumb = Photo::next(&mut renderer, &render_state);
    let unmoved = dumb.frame.glass("centre").point(on_glass(&upright));
    dumb.assert_beacon(dumb.frame.pixel(unmoved), "a dumb mirror, leaning");
}

#[test]
fn a_mirror_that_is_aimed_anew_turns_its_view_that_far_and_stays_true() {
    let mut renderer = renderer(FULL_HD);
    let (render_state, beacons) = with_beacons(&mut renderer, parked);
    let before = survey(&mut renderer, &render_state);
    renderer.options().aims = MIRRORS.map(|name| (name.into(), vec2(2.0, 1.0))).into();
    let photo = Photo::next(&mut renderer, &render_state);
    assert_true(&photo, beacons, "aimed");
    for name in MIRRORS {
        let way = |frame: &Frame| frame.glass(name).bounce(frame.eye, DVec2::splat(0.5));
        let turn = (way(&photo.frame) - way(&before)).truncate().map(f64::to_degrees);
        assert!(turn.abs_diff_eq(dvec2(2.0, 1.0), 0.2), "{name}: {turn}");
    }
}

#[test]
fn a_mirror_off_screen_is_not_drawn_and_is_true_in_the_frame_that_it_comes_back() {
    let mut renderer = renderer(FULL_HD);
    let (render_state, beacons) = with_beacons(&mut renderer, parked);
    let mut elsewhere = render_state.clone();
    elsewhere.snapshot.vehicles[PLAYER].rotation = Quat::from_rotation_y(1.0);
    renderer.settle(&elsewhere).unwrap();
    assert_eq!(working_cameras(&mut renderer), 4);

    renderer.look_from(Viewpoint::Driver(Glance { turn: vec2(-60.0, 0.0), ..default() }));
    let away = survey(&mut renderer, &elsewhere);
    assert_eq!(MIRRORS.map(|name| away.glass(name).target != UVec2::ZERO), [false, true, false]);
    assert_eq!(working_cameras(&mut renderer), 2);

    renderer.look_from(Viewpoint::Driver(Glance::default()));
    assert_true(&Photo::next(&mut renderer, &render_state), beacons, "back in view");
}

#[test]
fn lettering_is_reversed_in_every_mirror() {
    let mut renderer = renderer(FULL_HD);
    let frame = survey(&mut renderer, &parked(""));
    let places = CLEAR.map(|(name, share)| frame.behind(name, share, 22.0));
    let ahead = dvec3(-1.0, 2.0, 280.0);
    let props = places.map(|at| letter(at, 0.0)).concat() + &letter(ahead, 180.0);
    let photo = Photo::take(&mut renderer, &parked(&props));
    assert_eq!(corner_of(&photo.patch_at(photo.frame.pixel(ahead))), ivec2(-1, 1));
    for (name, at) in MIRRORS.into_iter().zip(places) {
        assert_eq!(
            corner_of(&photo.patch_at(photo.frame.reflected(name, at))),
            ivec2(1, 1),
            "{name}"
        );
    }
}
