//! Reflections in the ground: pools of water, and wet roads.

use bevy::{
    math::{DVec2, DVec3, dvec2, dvec3},
    prelude::*,
};
use rearview::{
    mirror::{GroundMirror, Picture},
    view::{HeadlessRenderer, Quality, Viewpoint},
};

use super::{
    geometry::{FrameGeometry, Plane},
    scene::*,
    screenshot::{Patch, Screenshot},
};
use crate::test_level::PURSUER;

/// Metres by which the game raises water above its height in the level, to keep it clear of the ground.
const WATER_LIFT: f64 = 0.025;
/// The surface of a pool that has no `height` or `slope`.
const FLAT_WATER: Plane = Plane { point: dvec3(0.0, WATER_LIFT, 0.0), normal: DVec3::Y };
/// A square pool beside the road, centred on x = 60, z = 0.
const POOL: &str = "[[pool]]\narea = [[48, -12], [72, -12], [72, 12], [48, 12]]\n";

fn renderer_facing_pool(size: UVec2) -> HeadlessRenderer {
    let mut renderer = new_renderer(size);
    place_camera(&mut renderer, vec3(59.0, 2.5, 16.0), vec3(60.0, 0.0, 0.0));
    renderer
}

#[test]
fn a_flat_or_tilted_pool_reflects_accurately_and_does_not_lag() {
    let mut renderer = new_renderer(FULL_HD);
    let beacon_prop = beacon(dvec3(62.0, 2.6, -6.0), 0.5);
    let tilted =
        Plane { point: dvec3(60.0, 0.5 + WATER_LIFT, 0.0), normal: dvec3(-0.15, 1.0, 0.05) };
    for (keys, plane) in [("", FLAT_WATER), ("height = 0.5\nslope = [0.15, 0.05]\n", tilted)] {
        let state = parked(&format!("{POOL}{keys}{beacon_prop}"));
        place_camera(&mut renderer, vec3(50.0, 3.0, 25.0), vec3(60.0, 0.0, 0.0));
        renderer.settle(&state).unwrap();

        // The camera jumps and rolls, and the very next frame must be right.
        let pose = Transform::from_xyz(59.0, 2.5, 16.0)
            .looking_at(vec3(60.0, 0.0, 0.0), vec3(0.3, 1.0, 0.0));
        renderer.look_from(Viewpoint::Free(pose));
        let shot = Screenshot::next_frame(&mut renderer, &state);
        // A prop's height is measured from the ground, which a pool tilts, so ask where it ended up.
        let beacon_at = state.level().scenery[0].at.as_dvec3();
        let expected = shot.geometry.project(plane.reflect(beacon_at));
        shot.assert_beacon_at(expected, &format!("pool {keys:?}"));
    }
}

/// Where a pixel's ray meets [`FLAT_WATER`], as x and z.
fn point_on_water(geometry: &FrameGeometry, pixel: IVec2) -> DVec2 {
    let clip = (pixel.as_dvec2() + 0.5) / geometry.size.as_dvec2() * 2.0 - 1.0;
    let on_ray = geometry.clip_from_world.inverse().project_point3(dvec3(clip.x, -clip.y, 0.01));
    let direction = on_ray - geometry.eye;
    (geometry.eye + direction * (WATER_LIFT - geometry.eye.y) / direction.y).xz()
}

#[test]
fn a_pool_changes_nothing_outside_its_outline_and_lights_nothing() {
    // A square with a notch cut from its near side, under a lamp and a very large beacon.
    let notched = "[[pool]]\narea = [[52, -10], [58, -10], [58, 0], [62, 0], [62, -10], [68, -10], [68, 8], [52, 8]]\n";
    let props = beacon(dvec3(60.0, 9.0, -14.0), 16.0) + &prop("lamp", dvec3(70.0, 0.0, 0.0), "");
    let mut renderer = renderer_facing_pool(HD);
    let state = parked(&format!("{notched}{props}"));
    let with_pool = Screenshot::settled(&mut renderer, &state);
    hide_all::<GroundMirror>(&mut renderer);
    let changed = with_pool.changed_pixels(&Screenshot::next_frame(&mut renderer, &state));
    assert!(changed.len() > 20_000, "{}", changed.len());
    for pixel in changed {
        let point = point_on_water(&with_pool.geometry, pixel);
        // The outline is symmetric about x = 60.
        let offset = dvec2((point.x - 60.0).abs(), point.y);
        let in_square = offset.x < 8.02 && (-8.1..10.02).contains(&offset.y);
        let clear_of_notch = offset.x > 1.98 || offset.y < 0.05;
        assert!(in_square && clear_of_notch, "{pixel} changed, at {offset}");
    }
}

#[test]
fn a_pool_reverses_lettering_and_reflects_no_sunken_or_direct_only_prop() {
    let sign_at = dvec3(58.0, 1.8, -2.0);
    let sign = letter(sign_at, 180.0);
    let sunken = beacon(dvec3(62.0, -1.0, 0.0), 0.6);
    let direct_only = beacon(dvec3(65.0, 1.5, -2.0), 0.6) + "seen = \"direct\"\n";
    let mut renderer = renderer_facing_pool(FULL_HD);
    let state = parked(&format!("{POOL}{sign}{sunken}{direct_only}"));
    let shot = Screenshot::settled(&mut renderer, &state);
    let corner_at = |point| shot.patch_at(shot.geometry.project(point)).letter_corner();
    assert_eq!(corner_at(sign_at), ivec2(-1, 1));
    assert_eq!(corner_at(FLAT_WATER.reflect(sign_at)), ivec2(-1, -1));
    // The letter, its reflection, and the direct-only beacon itself.
    assert_eq!(shot.beacons().len(), 3, "{:?}", shot.beacons());
}

/// How many pixels of one patch are not in another.
fn pixels_lost(before: &Patch, after: &Patch) -> usize {
    let is_lost = |centre: DVec2| after.pixels.iter().all(|pixel| pixel.centre != centre);
    before.pixels.iter().filter(|pixel| is_lost(pixel.centre)).count()
}

#[test]
fn a_pools_reflection_depends_on_angle_and_strength_and_ripples_in_rain() {
    let mut renderer = new_renderer(SMALL);
    let beacon_at = dvec3(60.0, 2.0, -4.0);
    let beacon_prop = beacon(beacon_at, 2.0);
    let reflection = FLAT_WATER.reflect(beacon_at);
    let mut brightness = |keys: &str, eye: Vec3| {
        place_camera(&mut renderer, eye, reflection.as_vec3());
        let state = parked(&format!("{POOL}{keys}{beacon_prop}"));
        let shot = Screenshot::settled(&mut renderer, &state);
        shot.mean_color(shot.geometry.project(reflection), 1).z
    };
    let low_eye = vec3(60.0, 1.5, 16.0);
    let high_eye = vec3(60.0, 14.0, 6.0);
    let grazing = brightness("", low_eye);
    let steep = brightness("", high_eye);
    let weak = brightness("strength = 0.4\n", low_eye);
    assert!(
        grazing > steep * 1.5 && grazing > weak * 1.5 && weak > 0.1,
        "{grazing} {steep} {weak}"
    );

    renderer.resize(HD).unwrap();
    place_camera(&mut renderer, low_eye, reflection.as_vec3());
    let mut state = parked(&format!("{POOL}{beacon_prop}"));
    renderer.settle(&state).unwrap();
    let [still, rippled] = [0.0, 1.0].map(|rain| {
        state.snapshot.weather.rain = rain;
        let [before, after] = [0.0, 0.3].map(|seconds| {
            state.seconds = seconds;
            let shot = Screenshot::next_frame(&mut renderer, &state);
            shot.patch_at(shot.geometry.project(reflection))
        });
        pixels_lost(&before, &after)
    });
    assert!(rippled > 10 + still * 3, "{still} {rippled}");
}

#[test]
fn quality_limits_how_many_pools_get_a_camera_and_each_target_is_cropped() {
    let pool = |index: i32| {
        let west = 44 + index * 6;
        let east = west + 1 + index;
        format!("[[pool]]\narea = [[{west}, 0], [{east}, 0], [{east}, 9], [{west}, 9]]\n")
    };
    let mut renderer = renderer_facing_pool(SMALL);
    let state = parked(&(0..5).map(pool).collect::<String>());
    for (quality, cameras) in [(Quality::Low, 1), (Quality::Medium, 2)] {
        renderer.options().quality = quality;
        draw_for_geometry(&mut renderer, &state);
        let world = renderer.world();
        let mut targets = world.query_filtered::<&Picture, With<GroundMirror>>();
        assert_eq!(targets.iter(world).count(), cameras);
        let pixel_limit = SMALL.element_product() / 40;
        assert!(targets.iter(world).all(|target| target.size.element_product() < pixel_limit));
    }
}

#[test]
fn a_pursuers_lamps_streak_on_a_wet_road_in_the_cars_mirror() {
    let mut renderer = new_renderer(HD);
    let mut state = parked(PURSUER);
    place_pursuer(&mut state, 0.0, 45.0);
    renderer.settle(&state).unwrap();
    // How much brighter the road is in line with the pursuer than to one side.
    let [dry, wet] = [0.0, 1.0].map(|rain| {
        state.snapshot.weather.rain = rain;
        let shot = Screenshot::next_frame(&mut renderer, &state);
        let road_brightness = |x| {
            let pixel = shot.geometry.project_reflection("centre", dvec3(x, 0.0, 324.0));
            shot.mean_color(pixel, 2).y
        };
        road_brightness(0.0) / road_brightness(2.5)
    });
    assert!(wet > 2.0 && wet > dry * 1.3, "{dry} {wet}");
}
