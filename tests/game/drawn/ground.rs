//! Ground reflections.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    mirror::{GroundMirror, Picture},
    view::{HeadlessRenderer, Quality, Viewpoint},
};

use super::{
    photo::{Photo, corner_of},
    rays::Plane,
    set::*,
};
use crate::test_level::PURSUER;

/// Metres that the game lays water above the height in the level, to keep it clear of the ground.
const FILM: f64 = 0.025;
const LEVEL: Plane = Plane { on: dvec3(0.0, FILM, 0.0), normal: DVec3::Y };
/// Beside the road, about x = 60, z = 0.
const POND: &str = "[[pool]]\narea = [[48, -12], [72, -12], [72, 12], [48, 12]]\n";

fn on_the_bank(size: UVec2) -> HeadlessRenderer {
    let mut renderer = renderer(size);
    look(&mut renderer, vec3(59.0, 2.5, 16.0), vec3(60.0, 0.0, 0.0));
    renderer
}

#[test]
fn a_pool_is_true_level_or_tilted_and_does_not_lag() {
    let (mut renderer, at) = (renderer(FULL_HD), dvec3(62.0, 2.6, -6.0));
    let tilted = Plane { on: dvec3(60.0, 0.5 + FILM, 0.0), normal: dvec3(-0.15, 1.0, 0.05) };
    for (keys, plane) in [("", LEVEL), ("height = 0.5\nslope = [0.15, 0.05]\n", tilted)] {
        let render_state = parked(&format!("{POND}{keys}{}", beacon(at, 0.5)));
        look(&mut renderer, vec3(50.0, 3.0, 25.0), vec3(60.0, 0.0, 0.0));
        renderer.settle(&render_state).unwrap();
        let pose = Transform::from_xyz(59.0, 2.5, 16.0)
            .looking_at(vec3(60.0, 0.0, 0.0), vec3(0.3, 1.0, 0.0));
        renderer.look_from(Viewpoint::Free(pose));
        let photo = Photo::next(&mut renderer, &render_state);
        // A prop's height is above the ground, which a pool tilts.
        let at = render_state.level().scenery[0].at.as_dvec3();
        photo.assert_beacon(photo.frame.pixel(plane.image(at)), &format!("pool {keys:?}"));
    }
}

/// Where a pixel's ray meets the level water, as x and z.
fn on_the_water(photo: &Photo, pixel: IVec2) -> DVec2 {
    let share = (pixel.as_dvec2() + 0.5) / photo.frame.size.as_dvec2() * 2.0 - 1.0;
    let point =
        photo.frame.clip_from_world.inverse().project_point3(dvec3(share.x, -share.y, 0.01));
    let way = point - photo.frame.eye;
    (photo.frame.eye + way * (FILM - photo.frame.eye.y) / way.y).xz()
}

#[test]
fn a_pool_changes_nothing_outside_its_outline_and_lights_nothing() {
    // A square with a notch cut from its near side, under a lamp and a very large beacon.
    let notched = "[[pool]]\narea = [[52, -10], [58, -10], [58, 0], [62, 0], [62, -10], [68, -10], [68, 8], [52, 8]]\n";
    let props = beacon(dvec3(60.0, 9.0, -14.0), 16.0) + &prop("lamp", dvec3(70.0, 0.0, 0.0), "");
    let (mut renderer, render_state) = (on_the_bank(HD), parked(&format!("{notched}{props}")));
    let wet = Photo::take(&mut renderer, &render_state);
    show::<GroundMirror>(&mut renderer, false);
    let changes = wet.changes(&Photo::next(&mut renderer, &render_state));
    assert!(changes.len() > 20_000, "{}", changes.len());
    for pixel in changes {
        let at = on_the_water(&wet, pixel);
        let at = dvec2((at.x - 60.0).abs(), at.y);
        let inside = at.x < 8.02 && (-8.1..10.02).contains(&at.y) && (at.x > 1.98 || at.y < 0.05);
        assert!(inside, "{pixel} changed, at {at}");
    }
}

#[test]
fn a_pool_reverses_lettering_and_shows_nothing_from_below_or_left_out() {
    let (sign, sunk, direct) =
        (dvec3(58.0, 1.8, -2.0), dvec3(62.0, -1.0, 0.0), dvec3(65.0, 1.5, -2.0));
    let props = format!(
        "{}{}{}seen = \"direct\"\n",
        letter(sign, 180.0),
        beacon(sunk, 0.6),
        beacon(direct, 0.6)
    );
    let photo = Photo::take(&mut on_the_bank(FULL_HD), &parked(&format!("{POND}{props}")));
    assert_eq!(corner_of(&photo.patch_at(photo.frame.pixel(sign))), ivec2(-1, 1));
    assert_eq!(corner_of(&photo.patch_at(photo.frame.pixel(LEVEL.image(sign)))), ivec2(-1, -1));
    assert_eq!(photo.beacons().len(), 3, "{:?}", photo.beacons());
}

#[test]
fn a_pool_reflects_most_at_a_grazing_angle_and_by_its_strength_and_rain_ripples_it() {
    let (mut renderer, at) = (renderer(SMALL), dvec3(60.0, 2.0, -4.0));
    let mut reflected = |keys: &str, eye: Vec3| {
        look(&mut renderer, eye, LEVEL.image(at).as_vec3());
        let photo =
            Photo::take(&mut renderer, &parked(&format!("{POND}{keys}{}", beacon(at, 2.0))));
        photo.mean(photo.frame.pixel(LEVEL.image(at)), 1).z
    };
    let (low, high) = (vec3(60.0, 1.5, 16.0), vec3(60.0, 14.0, 6.0));
    let (grazing, steep, weak) =
        (reflected("", low), reflected("", high), reflected("strength = 0.4\n", low));
    assert!(
        grazing > steep * 1.5 && grazing > weak * 1.5 && weak > 0.1,
        "{grazing} {steep} {weak}"
    );

    renderer.resize(HD).unwrap();
    look(&mut renderer, low, LEVEL.image(at).as_vec3());
    let mut render_state = parked(&format!("{POND}{}", beacon(at, 2.0)));
    renderer.settle(&render_state).unwrap();
    let [still, rippled] = [0.0, 1.0].map(|rain| {
        render_state.snapshot.weather.rain = rain;
        let [first, second] = [0.0, 0.3].map(|seconds| {
            render_state.seconds = seconds;
            let photo = Photo::next(&mut renderer, &render_state);
            photo.patch_at(photo.frame.pixel(LEVEL.image(at)))
        });
        first.iter().filter(|(at, _)| second.iter().all(|it| it.0 != *at)).count()
    });
    assert!(rippled > 10 + still * 3, "{still} {rippled}");
}

#[test]
fn only_the_pools_that_matter_get_a_camera_and_each_a_cropped_target() {
    let pool = |i: i32| {
        let (east, side) = (44 + i * 6, 1 + i);
        format!("[[pool]]\narea = [[{east}, 0], [{0}, 0], [{0}, 9], [{east}, 9]]\n", east + side)
    };
    let (mut renderer, render_state) =
        (on_the_bank(SMALL), parked(&(0..5).map(pool).collect::<String>()));
    for (quality, cameras) in [(Quality::Low, 1), (Quality::Medium, 2)] {
        renderer.options().quality = quality;
        survey(&mut renderer, &render_state);
        let world = renderer.world();
        let mut drawn = world.query_filtered::<&Picture, With<GroundMirror>>();
        assert_eq!(drawn.iter(world).count(), cameras);
        assert!(
            drawn.iter(world).all(|it| it.size.element_product() < SMALL.element_product() / 40)
        );
    }
}

#[test]
fn a_pursuers_lamps_streak_on_a_wet_road_in_the_cars_mirror() {
    let (mut renderer, mut render_state) = (renderer(HD), parked(PURSUER));
    put_pursuer(&mut render_state, 0.0, 45.0);
    renderer.settle(&render_state).unwrap();
    let [dry, wet] = [0.0, 1.0].map(|rain| {
        render_state.snapshot.weather.rain = rain;
        let photo = Photo::next(&mut renderer, &render_state);
        let road = |x| photo.mean(photo.frame.reflected("centre", dvec3(x, 0.0, 324.0)), 2).y;
        road(0.0) / road(2.5)
    });
    assert!(wet > 2.0 && wet > dry * 1.3, "{dry} {wet}");
}
