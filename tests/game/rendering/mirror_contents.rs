//! What the car's mirrors show and what they leave out, and that the simulation's own account of that
//! (`RearView`) matches the pixels.

use bevy::{
    math::{DVec2, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    level::spec::Beams,
    sim::{MirrorCondition, rear_view::RearView},
    view::RenderState,
};

use super::{scene::*, screenshot::Screenshot};
use crate::test_level::{FIRST_PURSUER, PLAYER, PURSUER};

#[test]
fn a_pursuer_behind_on_the_left_is_on_the_left_of_the_centre_mirror() {
    let mut renderer = new_renderer(HD);
    for side in [-1.0, 1.0] {
        let shot = Screenshot::settled(&mut renderer, &with_pursuer("rammer", side * 3.0, 35.0));
        let [left, right, ..] = shot.geometry.outline("centre");
        for lamp in &shot.geometry.headlights {
            let pixel = shot.geometry.project_reflection("centre", *lamp);
            assert_eq!((pixel.x - left.midpoint(right).x).signum(), f64::from(side));
            assert!(shot.peak_brightness(pixel, 1) > 0.8);
        }
        // Rows are 41 samples wide, so column 20 is the middle of the glass.
        let samples = shot.sample_mirror("centre");
        let brightest = (0..samples.len()).max_by(|a, b| samples[*a].y.total_cmp(&samples[*b].y));
        assert_eq!(brightest.unwrap() % 41 < 20, side < 0.0);
    }
}

#[test]
fn lamps_show_at_150_m_and_do_not_flicker_as_they_cross_pixels() {
    let mut renderer = new_renderer(HD);
    let mut state = with_pursuer("rammer", 0.0, 152.0);
    // Moves both cars north, so that the pursuer is still on the road.
    state.snapshot.vehicles[PLAYER].position.z -= 100.0;
    place_pursuer(&mut state, 0.0, 152.0);
    renderer.settle(&state).unwrap();

    // For each small shift of the pursuer: the light of both lamps, and where one is in the image.
    let mut totals = Vec::new();
    let mut positions = Vec::new();
    for step in 0..9u8 {
        let shift = f32::from(step) * 0.04;
        place_pursuer(&mut state, shift, 152.0);
        state.snapshot.vehicles[FIRST_PURSUER].position.y += shift * 0.7;
        let shot = Screenshot::next_frame(&mut renderer, &state);
        let geometry = &shot.geometry;
        let lamps = [0, 1].map(|i| geometry.project_reflection("centre", geometry.headlights[i]));
        let background = shot.mean_color(lamps[0] + dvec2(-25.0, -3.0), 2).y;
        for lamp in lamps {
            let peak = shot.peak_brightness(lamp, 1);
            assert!(peak > 0.5_f64.max(background * 8.0), "{peak}");
        }
        let around_lamps = shot.colors_around(lamps[0].midpoint(lamps[1]), 7);
        totals.push(around_lamps.map(|color| color.y - background).sum::<f64>());
        positions.push(lamps[0]);
    }
    // The lamps must have moved by about a pixel on each axis, or nothing was tested.
    assert!((positions[8] - positions[0]).abs().min_element() > 0.9, "{positions:?}");
    let dimmest = totals.iter().copied().fold(f64::MAX, f64::min);
    let brightest = totals.iter().copied().fold(0.0, f64::max);
    println!("brightest over dimmest: {:.3}", brightest / dimmest);
    assert!(brightest / dimmest < 1.15, "{totals:.2?}");
}

#[test]
fn a_props_seen_key_shows_it_directly_in_mirrors_or_both() {
    let mut renderer = new_renderer(HD);
    let ahead = dvec3(-1.0, 1.6, 280.0);
    let behind = dvec3(0.3, 1.2, 320.0);
    for (seen, expected) in
        [("both", [true, true]), ("direct", [true, false]), ("mirror", [false, true])]
    {
        let props = [ahead, behind].map(|at| format!("{}seen = \"{seen}\"\n", beacon(at, 0.4)));
        let shot = Screenshot::settled(&mut renderer, &parked(&props.concat()));
        let direct = shot.geometry.project(ahead);
        let reflected = shot.geometry.project_reflection("centre", behind);
        let is_drawn = [direct, reflected].map(|pixel| shot.distance_to_beacon(pixel) < 2.0);
        assert_eq!(is_drawn, expected, "{seen}");
        if seen == "direct" {
            assert_eq!(shot.beacons().len(), 1, "{:?}", shot.beacons());
        }
    }
}

/// Whether the named mirror is bright where it should reflect one of the pursuer's lamps.
fn draws_lamps(shot: &Screenshot, name: &str) -> bool {
    let geometry = &shot.geometry;
    let Some(glass) = geometry.mirrors.iter().find(|glass| glass.name == name) else {
        return false;
    };
    geometry.headlights.iter().any(|lamp| {
        let uv = glass.uv_showing(geometry.eye, *lamp);
        let on_glass = uv.clamp(DVec2::ZERO, DVec2::ONE) == uv;
        on_glass && shot.peak_brightness(geometry.project(glass.point(uv)), 1) > 0.6
    })
}

/// Variations of a scene, in which the pursuer's lamps are visible in different mirrors or in none.
fn visibility_cases(base: &RenderState) -> Vec<RenderState> {
    let pursuer_at = |right: f32, back: f32| {
        let mut state = base.clone();
        place_pursuer(&mut state, right, back);
        state
    };
    let in_blind_spot = pursuer_at(-5.0, 5.0);
    let behind_building = pursuer_at(-7.0, 70.0);
    let mut unlit = pursuer_at(3.0, 35.0);
    unlit.snapshot.vehicles[FIRST_PURSUER].beams = Beams::Dark;
    let mut facing_away = pursuer_at(3.0, 35.0);
    facing_away.snapshot.vehicles[FIRST_PURSUER].rotation = Quat::from_rotation_y(3.1);
    let mut mirror_gone = pursuer_at(-3.5, 35.0);
    mirror_gone.snapshot.mirrors[1] = MirrorCondition::Gone;
    let mut mirror_askew = pursuer_at(-3.5, 35.0);
    mirror_askew.snapshot.mirrors[1] = MirrorCondition::Askew;
    vec![
        pursuer_at(0.0, 12.0),
        pursuer_at(0.0, 30.0),
        pursuer_at(-3.5, 12.0),
        pursuer_at(3.5, 12.0),
        pursuer_at(-3.5, 35.0),
        pursuer_at(4.0, 70.0),
        pursuer_at(15.0, 60.0),
        in_blind_spot,
        behind_building,
        unlit,
        facing_away,
        mirror_gone,
        mirror_askew,
    ]
}

#[test]
fn the_simulation_reports_lamps_in_a_mirror_exactly_when_they_are_drawn() {
    let building = prop("garage", dvec3(-9.5, 0.0, 345.0), "");
    let base = parked(&format!("{PURSUER}{building}"));
    let mut renderer = new_renderer(HD);
    renderer.settle(&base).unwrap();
    let mut reports = Vec::new();
    for (case, state) in visibility_cases(&base).iter().enumerate() {
        let shot = Screenshot::next_frame(&mut renderer, state);
        let view = RearView::new(state.level(), &state.snapshot);
        let reported = [0, 1, 2].map(|mirror| view.shows_lamps(mirror, FIRST_PURSUER));
        assert_eq!(reported, MIRRORS.map(|name| draws_lamps(&shot, name)), "case {case}");
        reports.push(reported);
    }
    // The cases must give both answers for every mirror.
    for mirror in 0..3 {
        assert!(reports.iter().any(|reported| reported[mirror]));
        assert!(reports.iter().any(|reported| !reported[mirror]));
    }
}
