//! What is in the mirrors and what is not.

use bevy::{
    math::{DVec2, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    level::spec::Beams,
    sim::{MirrorCondition, rear_view::RearView},
    view::RenderState,
};

use super::{photo::Photo, set::*};
use crate::test_level::PURSUER;
use crate::test_level::{FIRST_PURSUER, PLAYER};

#[test]
fn a_pursuer_behind_on_the_left_is_on_the_left_of_the_centre_mirror() {
    let mut renderer = renderer(HD);
    for side in [-1.0, 1.0] {
        let photo = Photo::take(&mut renderer, &followed("rammer", side * 3.0, 35.0));
        let ([left, right, ..], glass) = (photo.frame.outline("centre"), photo.across("centre"));
        let lamps = photo.frame.headlights.iter().map(|at| photo.frame.reflected("centre", *at));
        for lamp in lamps {
            assert_eq!((lamp.x - left.midpoint(right).x).signum(), f64::from(side));
            assert!(photo.peak(lamp, 1) > 0.8);
        }
        // Rows are 41 samples wide, so the twentieth is the middle of the glass.
        let brightest = (0..glass.len()).max_by(|a, b| glass[*a].y.total_cmp(&glass[*b].y));
        assert_eq!(brightest.unwrap() % 41 < 20, side < 0.0);
    }
}

#[test]
fn lamps_show_at_150_m_and_hold_steady_as_they_cross_pixels() {
    let (mut renderer, mut render_state) = (renderer(HD), followed("rammer", 0.0, 152.0));
    render_state.snapshot.vehicles[PLAYER].position.z -= 100.0;
    put_pursuer(&mut render_state, 0.0, 152.0);
    renderer.settle(&render_state).unwrap();
    let (mut sums, mut places) = (Vec::new(), Vec::new());
    for step in 0..9u8 {
        let shift = f32::from(step) * 0.04;
        put_pursuer(&mut render_state, shift, 152.0);
        render_state.snapshot.vehicles[FIRST_PURSUER].position.y += shift * 0.7;
        let photo = Photo::next(&mut renderer, &render_state);
        let [a, b] = [0, 1].map(|i| photo.frame.reflected("centre", photo.frame.headlights[i]));
        let beside = photo.mean(a + dvec2(-25.0, -3.0), 2).y;
        for lamp in [a, b] {
            assert!(photo.peak(lamp, 1) > 0.5_f64.max(beside * 8.0), "{}", photo.peak(lamp, 1));
        }
        sums.push(photo.around(a.midpoint(b), 7).map(|color| color.y - beside).sum::<f64>());
        places.push(a);
    }
    assert!((places[8] - places[0]).abs().min_element() > 0.9, "{places:?}");
    let (least, most) = sums.iter().fold((f64::MAX, 0.0), |(a, b), sum| (sum.min(a), sum.max(b)));
    println!("brightest over dimmest: {:.3}", most / least);
    assert!(most / least < 1.15, "{sums:.2?}");
}

#[test]
fn what_is_seen_only_one_way_is_absent_from_the_other() {
    let mut renderer = renderer(HD);
    let (ahead, behind) = (dvec3(-1.0, 1.6, 280.0), dvec3(0.3, 1.2, 320.0));
    for (seen, expected) in
        [("both", [true, true]), ("direct", [true, false]), ("mirror", [false, true])]
    {
        let props = [ahead, behind].map(|at| format!("{}seen = \"{seen}\"\n", beacon(at, 0.4)));
        let photo = Photo::take(&mut renderer, &parked(&props.concat()));
        let places = [photo.frame.pixel(ahead), photo.frame.reflected("centre", behind)];
        assert_eq!(places.map(|at| photo.miss(at) < 2.0), expected, "{seen}");
        assert!(seen != "direct" || photo.beacons().len() == 1, "{:?}", photo.beacons());
    }
}

/// Whether a mirror's picture has a lamp where the ray from one of the pursuer's lands.
fn draws_lamps(photo: &Photo, name: &str) -> bool {
    let Some(glass) = photo.frame.mirrors.iter().find(|it| it.name == name) else { return false };
    photo.frame.headlights.iter().any(|lamp| {
        let share = glass.find(photo.frame.eye, *lamp);
        share.clamp(DVec2::ZERO, DVec2::ONE) == share
            && photo.peak(photo.frame.pixel(glass.point(share)), 1) > 0.6
    })
}

#[test]
fn what_a_scenario_is_told_of_the_mirrors_is_what_is_drawn() {
    let barn = prop("garage", dvec3(-9.5, 0.0, 345.0), "");
    let open = parked(&format!("{PURSUER}{barn}"));
    let put = |right: f32, back: f32, edit: fn(&mut RenderState)| {
        let mut render_state = open.clone();
        put_pursuer(&mut render_state, right, back);
        edit(&mut render_state);
        render_state
    };
    let stages = [
        put(0.0, 12.0, |_| ()),
        put(0.0, 30.0, |_| ()),
        put(-3.5, 12.0, |_| ()),
        put(3.5, 12.0, |_| ()),
        put(-3.5, 35.0, |_| ()),
        put(4.0, 70.0, |_| ()),
        put(15.0, 60.0, |_| ()),
        // In the blind spot, behind the building, dark, facing away, and in a mirror that is gone.
        put(-5.0, 5.0, |_| ()),
        put(-7.0, 70.0, |_| ()),
        put(3.0, 35.0, |render_state| {
            render_state.snapshot.vehicles[FIRST_PURSUER].beams = Beams::Dark
        }),
        put(3.0, 35.0, |render_state| {
            render_state.snapshot.vehicles[FIRST_PURSUER].rotation = Quat::from_rotation_y(3.1)
        }),
        put(-3.5, 35.0, |render_state| render_state.snapshot.mirrors[1] = MirrorCondition::Gone),
        put(-3.5, 35.0, |render_state| render_state.snapshot.mirrors[1] = MirrorCondition::Askew),
    ];
    let (mut renderer, mut told) = (renderer(HD), Vec::new());
    renderer.settle(&open).unwrap();
    for (case, render_state) in stages.iter().enumerate() {
        let (photo, view) = (
            Photo::next(&mut renderer, render_state),
            RearView::new(render_state.level(), &render_state.snapshot),
        );
        let said = [0, 1, 2].map(|mirror| view.shows_lamps(mirror, FIRST_PURSUER));
        assert_eq!(said, MIRRORS.map(|name| draws_lamps(&photo, name)), "case {case}");
        told.push(said);
    }
    for mirror in 0..3 {
        assert!(told.iter().any(|it| it[mirror]) && told.iter().any(|it| !it[mirror]));
    }
}
