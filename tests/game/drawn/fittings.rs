//! The dip, dazzle and damage.

use bevy::math::{DVec2, DVec3, dvec2, dvec3};
use rearview::{
    sim::{MirrorCondition, rear_view::RearView},
    view::{HeadlessRenderer, RenderState},
};

use super::{photo::Photo, set::*};
use crate::test_level::FIRST_PURSUER;
use crate::test_level::PURSUER;

fn plain_and_dipped(renderer: &mut HeadlessRenderer, mut render_state: RenderState) -> [Photo; 2] {
    let plain = Photo::take(renderer, &render_state);
    render_state.snapshot.dip = true;
    [plain, Photo::next(renderer, &render_state)]
}

/// The share of a mirror whose green is above this.
fn brighter_than(photo: &Photo, name: &str, green: f64) -> f64 {
    let glass = photo.across(name);
    glass.iter().filter(|color| color.y > green).count() as f64 / glass.len() as f64
}

#[test]
fn the_dip_gives_back_a_twenty_fifth_and_leaves_only_the_lamps() {
    let mut renderer = renderer(HD);
    // Grey, because the screen's curve is straight only up to a half.
    let grey = dvec3(0.0, 1.2, 318.0);
    let render_state = parked(&prop("beacon", grey, "size = 1.5\ncolor = \"#b0b0b0\""));
    let [plain, dipped] = plain_and_dipped(&mut renderer, render_state);
    let at = plain.frame.reflected("centre", grey);
    let share = dipped.mean(at, 5).y / plain.mean(at, 5).y;
    println!("dipped over plain: {share:.4}");
    assert!((0.035..0.05).contains(&share), "{share}");
    assert_eq!(plain.across("left"), dipped.across("left"));

    let [plain, dipped] = plain_and_dipped(&mut renderer, followed("rammer", 0.0, 30.0));
    for lamp in &dipped.frame.headlights {
        assert!(dipped.peak(dipped.frame.reflected("centre", *lamp), 1) > 0.3);
    }
    let [before, after] = [plain, dipped].map(|photo| brighter_than(&photo, "centre", 0.03));
    assert!(before > 0.5 && after < 0.05, "{before} {after}");
}

#[test]
fn main_beams_close_behind_blind_the_driver_until_the_mirror_is_dipped() {
    let render_state = followed("dazzler", 0.0, 9.0);
    assert!(!RearView::new(render_state.level(), &render_state.snapshot).makes_out(FIRST_PURSUER));
    let [plain, dipped] = plain_and_dipped(&mut renderer(HD), render_state);
    let [before, after] = [&plain, &dipped].map(|photo| brighter_than(photo, "centre", 0.6));
    assert!(before > 0.9 && after < 0.25, "{before} {after}");
    // The glare spills past the glass, over the road ahead.
    let below = plain.frame.pixel(plain.frame.glass("centre").point(dvec2(0.5, -0.6)));
    assert!(plain.mean(below, 3).y > dipped.mean(below, 3).y + 0.15);
}

#[test]
fn a_car_that_runs_dark_shows_only_in_the_undipped_mirror() {
    let mut renderer = renderer(HD);
    let near = plain_and_dipped(&mut renderer, followed("lurker", 0.0, 11.0));
    let none = plain_and_dipped(&mut renderer, parked(""));
    let [plain, dipped] = [0, 1].map(|i| {
        let pairs = near[i].across("centre").into_iter().zip(none[i].across("centre"));
        pairs.filter(|(with, without)| (with - without).abs().max_element() > 0.04).count()
    });
    assert!(plain > 20 && dipped == 0, "{plain} {dipped}");
}

#[test]
fn a_door_mirror_is_knocked_askew_then_cracked_then_torn_off() {
    let mut renderer = renderer(FULL_HD);
    let sound = survey(&mut renderer, &parked(""));
    let at = sound.behind("left", dvec2(0.15, 0.62), 20.0);
    let mut render_state = parked(&format!("{PURSUER}{}", beacon(at, 0.4)));
    put_pursuer(&mut render_state, -2.5, 25.0);
    renderer.settle(&render_state).unwrap();
    let [whole, askew, cracked, gone] = [
        MirrorCondition::Sound,
        MirrorCondition::Askew,
        MirrorCondition::Cracked,
        MirrorCondition::Gone,
    ]
    .map(|wear| {
        render_state.snapshot.mirrors[1] = wear;
        Photo::next(&mut renderer, &render_state)
    });
    let differing = |photo: &Photo, name| {
        let apart = |(a, b): &(DVec3, DVec3)| (a - b).abs().max_element() > 0.01;
        let pairs = photo.across(name).into_iter().zip(whole.across(name));
        pairs.filter(apart).count() as f64 / whole.across(name).len() as f64
    };

    askew.assert_beacon(askew.frame.reflected("left", at), "askew");
    let [from, to] = [&whole, &askew].map(|it| it.frame.behind("left", DVec2::splat(0.5), 100.0));
    assert!(from.distance(to) > 10.0);

    assert!((0.1..0.9).contains(&differing(&cracked, "left")), "{}", differing(&cracked, "left"));
    assert!(!cracked.beacons().is_empty(), "cracked glass still shows something");

    assert!(gone.frame.mirrors.iter().all(|glass| glass.name != "left"));
    assert!(gone.beacons().is_empty());
    assert_eq!(working_cameras(&mut renderer), 3);
    for photo in [&askew, &cracked, &gone] {
        assert_eq!(differing(photo, "right"), 0.0);
    }
}
