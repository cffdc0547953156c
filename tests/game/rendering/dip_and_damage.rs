//! What dims or spoils the view in the car's mirrors: the dip (the centre mirror's anti-glare
//! position), dazzle from main beams, and damage to a door mirror.

use bevy::math::{DVec2, dvec2, dvec3};
use rearview::{
    sim::{MirrorCondition, rear_view::RearView},
    view::{HeadlessRenderer, RenderState},
};

use super::{scene::*, screenshot::Screenshot};
use crate::test_level::{FIRST_PURSUER, PURSUER};

fn undipped_and_dipped(renderer: &mut HeadlessRenderer, mut state: RenderState) -> [Screenshot; 2] {
    let undipped = Screenshot::settled(renderer, &state);
    state.snapshot.dip = true;
    [undipped, Screenshot::next_frame(renderer, &state)]
}

/// The fraction of the named mirror whose green is above `threshold`.
fn fraction_brighter_than(shot: &Screenshot, name: &str, threshold: f64) -> f64 {
    let samples = shot.sample_mirror(name);
    samples.iter().filter(|color| color.y > threshold).count() as f64 / samples.len() as f64
}

/// How many samples of the named mirror differ between two screenshots by more than `threshold`.
fn differing_samples(a: &Screenshot, b: &Screenshot, name: &str, threshold: f64) -> usize {
    let pairs = a.sample_mirror(name).into_iter().zip(b.sample_mirror(name));
    pairs.filter(|(a, b)| (a - b).abs().max_element() > threshold).count()
}

#[test]
fn the_dipped_mirror_reflects_a_twenty_fifth_of_the_light_and_shows_only_lamps() {
    let mut renderer = new_renderer(HD);
    // The beacon is grey because the tone curve is linear only up to half brightness.
    let beacon_at = dvec3(0.0, 1.2, 318.0);
    let state = parked(&prop("beacon", beacon_at, "size = 1.5\ncolor = \"#b0b0b0\""));
    let [undipped, dipped] = undipped_and_dipped(&mut renderer, state);
    let pixel = undipped.geometry.project_reflection("centre", beacon_at);
    let ratio = dipped.mean_color(pixel, 5).y / undipped.mean_color(pixel, 5).y;
    println!("dipped over undipped: {ratio:.4}");
    assert!((0.035..0.05).contains(&ratio), "{ratio}");
    assert_eq!(undipped.sample_mirror("left"), dipped.sample_mirror("left"));

    let [undipped, dipped] = undipped_and_dipped(&mut renderer, with_pursuer("rammer", 0.0, 30.0));
    for lamp in &dipped.geometry.headlights {
        let pixel = dipped.geometry.project_reflection("centre", *lamp);
        assert!(dipped.peak_brightness(pixel, 1) > 0.3);
    }
    let before = fraction_brighter_than(&undipped, "centre", 0.03);
    let after = fraction_brighter_than(&dipped, "centre", 0.03);
    assert!(before > 0.5 && after < 0.05, "{before} {after}");
}

#[test]
fn main_beams_close_behind_blind_the_driver_until_the_mirror_is_dipped() {
    let state = with_pursuer("dazzler", 0.0, 9.0);
    assert!(!RearView::new(state.level(), &state.snapshot).can_read_signal(FIRST_PURSUER));
    let [undipped, dipped] = undipped_and_dipped(&mut new_renderer(HD), state);
    let before = fraction_brighter_than(&undipped, "centre", 0.6);
    let after = fraction_brighter_than(&dipped, "centre", 0.6);
    assert!(before > 0.9 && after < 0.25, "{before} {after}");

    // The glare spills past the glass, over the road ahead.
    let geometry = &undipped.geometry;
    let below = geometry.project(geometry.glass("centre").point(dvec2(0.5, -0.6)));
    assert!(undipped.mean_color(below, 3).y > dipped.mean_color(below, 3).y + 0.15);
}

#[test]
fn an_unlit_car_shows_only_in_the_undipped_mirror() {
    let mut renderer = new_renderer(HD);
    let with_lurker = undipped_and_dipped(&mut renderer, with_pursuer("lurker", 0.0, 11.0));
    let empty_road = undipped_and_dipped(&mut renderer, parked(""));
    let [undipped, dipped] =
        [0, 1].map(|i| differing_samples(&with_lurker[i], &empty_road[i], "centre", 0.04));
    assert!(undipped > 20 && dipped == 0, "{undipped} {dipped}");
}

#[test]
fn a_door_mirror_is_knocked_askew_then_cracked_then_torn_off() {
    let mut renderer = new_renderer(FULL_HD);
    let undamaged = draw_for_geometry(&mut renderer, &parked(""));
    let beacon_at = undamaged.point_seen_at("left", dvec2(0.15, 0.62), 20.0);
    let mut state = parked(&format!("{PURSUER}{}", beacon(beacon_at, 0.4)));
    place_pursuer(&mut state, -2.5, 25.0);
    renderer.settle(&state).unwrap();
    let conditions = [
        MirrorCondition::Sound,
        MirrorCondition::Askew,
        MirrorCondition::Cracked,
        MirrorCondition::Gone,
    ];
    let [intact, askew, cracked, gone] = conditions.map(|condition| {
        state.snapshot.mirrors[1] = condition;
        Screenshot::next_frame(&mut renderer, &state)
    });
    let fraction_changed = |shot: &Screenshot, name| {
        let changed = differing_samples(shot, &intact, name, 0.01);
        changed as f64 / intact.sample_mirror(name).len() as f64
    };

    askew.assert_beacon_at(askew.geometry.project_reflection("left", beacon_at), "askew");
    let aim = |shot: &Screenshot| shot.geometry.point_seen_at("left", DVec2::splat(0.5), 100.0);
    assert!(aim(&intact).distance(aim(&askew)) > 10.0);

    let changed_by_cracks = fraction_changed(&cracked, "left");
    assert!((0.1..0.9).contains(&changed_by_cracks), "{changed_by_cracks}");
    assert!(!cracked.beacons().is_empty(), "cracked glass still shows something");

    assert!(gone.geometry.mirrors.iter().all(|glass| glass.name != "left"));
    assert!(gone.beacons().is_empty());
    assert_eq!(active_cameras(&mut renderer), 3);

    for shot in [&askew, &cracked, &gone] {
        assert_eq!(fraction_changed(shot, "right"), 0.0);
    }
}
