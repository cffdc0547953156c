//! Building a level: the ground, roads and scenery that each table of a level file produces.

use bevy::math::{Vec2, vec2};
use image::{ImageBuffer, Luma};
use rearview::{
    level::{HiddenGroups, Level, PlacedProp},
    units::place,
};

use super::{
    MINIMAL_LEVEL, assert_contains_all, assert_near, install_example_mod, level_errors, open_level,
    parse_level, square,
};
use crate::cli_fixture::{CliFixture, project_path};

/// The text of a level that starts at [0, -180]. Each of `roads` is one road's `points`.
fn level_with_roads(relief: u32, goal: [i32; 2], roads: &[&str]) -> String {
    let roads: String =
        roads.iter().map(|points| format!("[[road]]\npoints = {points}\n")).collect();
    format!(
        "format = 1\nname = 'x'\nterrain.relief = {relief}\nplayer.at = [0, -180]\ngoal.at = {goal:?}\n{roads}"
    )
}

/// The distance by road from the start to the goal, in metres.
fn route_length(level: &Level) -> f32 {
    let roads = &level.roads;
    let from = roads.nearest(level.player.at);
    let to = roads.nearest(level.file.goal.at);
    let route = roads.route(from, to, |_| 0.0).unwrap();
    route.windows(2).map(|pair| roads[pair[0]].at.distance(roads[pair[1]].at)).sum()
}

/// The scenery that `[[prop]]` tables placed, which leaves out the trees of forests.
fn props(level: &Level) -> Vec<&PlacedProp> {
    level.scenery.iter().filter(|it| it.entry.is_some()).collect()
}

#[test]
fn the_basic_keys_of_a_level_file_all_take_effect() {
    let level = open_level(project_path("tests/scenarios/straight.toml").as_ref());
    assert_eq!(level.ground.bounds.size(), vec2(600.0, 2000.0));
    assert_eq!(level.ground.height(vec2(150.0, 30.0)), 0.0);
    let surface =
        |east| &level.surface(level.ground.surface(&level.roads, vec2(east, -900.0))).name;
    assert_eq!([surface(3.8), surface(4.2)], ["asphalt", "grass"]);
    assert_eq!(
        (level.player.at, level.pursuers[0].spawn.at),
        (vec2(0.0, -800.0), vec2(0.0, -860.0))
    );
    // 70 trees a hectare on 76 hectares, less a strip 15 m wide along the road.
    assert_near(level.scenery.len() as f32, 70.0 * (76.0 - 2.7), 150.0);
    let beacon = props(&level)[0];
    assert_eq!((beacon.at.to_array(), beacon.scale), ([3.0, 1.2, 830.0], 0.3));
    assert_eq!(level.obstacles.near(vec2(3.0, -830.0), 1.0, HiddenGroups::default()).count(), 0);
}

#[test]
fn roads_join_where_they_cross_meet_or_end() {
    let main = "[[0, -200], [0, 200]]";
    let junctions = [
        [main, "[[-200, 0], [200, 0]]"],
        [main, "[[0, 0], [200, 0]]"],
        [main, "[[6, 0], [200, 0]]"],
        ["[[0, -200], [0, 0]]", "[[200, 0], [0, 0]]"],
    ];
    let bare_hill = parse_level(&level_with_roads(40, [180, 0], &["[[0, -200], [0, -100]]"]));
    let rise = |level: &Level| {
        (level.ground.height(vec2(8.0, 0.0)) - level.ground.height(vec2(0.0, -8.0))).abs()
    };
    for roads in junctions {
        let level = parse_level(&level_with_roads(40, [180, 0], &roads));
        assert_near(route_length(&level), 360.0, 8.0);
        assert!(level.warnings.0.is_empty(), "{}", level.warnings);
        assert!(rise(&level) <= rise(&bare_hill), "there is a step at the junction of {roads:?}");
    }
}

#[test]
fn a_road_joins_itself_where_it_crosses_itself_or_loops() {
    let eight = "[[0, -200], [0, -30], [0, 0], [30, 100], [130, 100], [120, 10], [0, 0], [-30, 0], [-200, 0]]";
    assert_near(route_length(&parse_level(&level_with_roads(0, [-180, 0], &[eight]))), 360.0, 12.0);
    let ring = "[[0, -180], [180, 0], [0, 180], [-180, 0]]\nloop = true";
    let quarter = 180.0 * std::f32::consts::FRAC_PI_2;
    assert_near(
        route_length(&parse_level(&level_with_roads(0, [-180, 0], &[ring]))),
        quarter,
        10.0,
    );
}

#[test]
fn a_gap_in_the_roads_is_reported_with_both_its_ends() {
    let message = level_errors(&level_with_roads(
        0,
        [0, 180],
        &["[[0, -200], [0, 0]]", "[[0, 40], [0, 200]]"],
    ));
    assert_contains_all(&message, &["level.toml:5:11", "cannot be reached", "[0, 0] and [0, 40]"]);
}

#[test]
fn fixed_heights_are_kept_and_ramped_up_to() {
    let steady = parse_level(&level_with_roads(40, [0, 180], &["[[0, -200, 10], [0, 200, 30]]"]));
    assert_near(steady.ground.height(vec2(0.0, 100.0)), 25.0, 0.1);
    let one_height = ["[[0, -300], [0, 0, 12], [0, 300]]", "[[0, 0], [300, 0]]"];
    let one_height = parse_level(&level_with_roads(0, [0, 180], &one_height));
    assert_near(one_height.ground.height(Vec2::ZERO), 12.0, 0.3);
    assert_near(one_height.ground.height(vec2(0.0, 290.0)), 0.0, 0.1);
    assert!(one_height.warnings.0.is_empty(), "{}", one_height.warnings);
}

#[test]
fn the_land_can_follow_the_roads() {
    let text = level_with_roads(0, [0, 180], &["[[0, -600, 0], [0, 600, 100]]"]);
    let level = parse_level(&format!("terrain.follow_roads = true\n{text}"));
    assert_near(level.ground.height(vec2(60.0, 300.0)), 75.0, 2.0);
    assert_eq!(parse_level(&text).ground.height(vec2(60.0, 300.0)), 0.0);
}

#[test]
fn a_road_is_level_from_side_to_side_on_a_hill() {
    let level = parse_level(&level_with_roads(120, [0, 180], &["[[0, -200], [0, 200]]"]));
    let tilt = |north: i32, east: f32| {
        let height = |east| level.ground.height(vec2(east, north as f32));
        (height(east + 4.0) - height(east - 4.0)).abs()
    };
    let worst = |east| (-190..190).map(|north| tilt(north, east)).fold(0.0, f32::max);
    assert!(worst(0.0) < 0.02 && worst(60.0) > 0.3, "{} {}", worst(0.0), worst(60.0));
}

#[test]
fn heightmaps_of_8_and_16_bits_give_their_heights_with_north_at_the_top() {
    let cli = CliFixture::new();
    let eight_bit =
        ImageBuffer::from_fn(8, 8, |x, y| Luma([if x >= 4 && y < 4 { 51_u8 } else { 0 }]));
    eight_bit.save(cli.path("8.png")).unwrap();
    // This value lies between two of the 256 that 8 bits can hold.
    let sixteen_bit =
        ImageBuffer::from_fn(8, 8, |x, y| Luma([if x >= 4 && y < 4 { 13_235_u16 } else { 0 }]));
    sixteen_bit.save(cli.path("16.png")).unwrap();
    for (map, height) in [("8.png", 20.0), ("16.png", 20.195)] {
        let terrain = format!("[terrain]\nsize = [800, 800]\nrelief = 100\nheightmap = '{map}'");
        let level = open_level(&cli.write("level.toml", format!("{MINIMAL_LEVEL}{terrain}")));
        assert_near(level.ground.height(vec2(200.0, 200.0)), height, 0.005);
        assert_eq!(level.ground.height(vec2(200.0, -200.0)), 0.0);
        assert_eq!(level.ground.height(vec2(-200.0, 200.0)), 0.0);
    }
}

#[test]
fn a_row_keeps_its_spacing_and_side_and_leaves_a_gap_for_a_side_road() {
    let row =
        "[[prop]]\nkind = 'post'\nroad = 'Main'\nspacing = 25\noffset = -2\nalong = [50, 150]";
    let level =
        parse_level(&format!("{MINIMAL_LEVEL}[[road]]\npoints = [[0, 0], [-90, 0]]\n{row}"));
    let places: Vec<_> = props(&level).iter().map(|it| place(it.at).round().to_array()).collect();
    assert_eq!(places, [[-6.0, -50.0], [-6.0, -25.0], [-6.0, 25.0], [-6.0, 50.0]]);
}

#[test]
fn scatters_and_forests_keep_off_roads_out_of_water_and_away_from_signs() {
    let all = square(0, 0, 100);
    let pond = square(50, 50, 20);
    let level = parse_level(&format!(
        "{MINIMAL_LEVEL}[[pool]]\narea = {pond}\n[[forest]]\narea = {all}\ndensity = 900\n\
         [[prop]]\nkind = 'bush'\narea = {all}\ncount = 300\n[[prop]]\nkind = 'sign'\nat = [-30, 0]"
    ));
    assert_eq!(props(&level).len(), 301);
    for placed in &level.scenery {
        let at = place(placed.at);
        assert!(at.x.abs() > 7.0 && at.abs().max_element() <= 100.0, "{at}");
        assert!((at - 50.0).abs().max_element() >= 20.0, "{at}");
        assert!(placed.entry.is_some() || at.distance(vec2(-30.0, 0.0)) > 5.0, "{at}");
    }
}

#[test]
fn a_patch_covers_the_road_and_a_pool_sinks_its_bed() {
    let patch = square(0, 0, 20);
    let pool = square(90, 0, 30);
    let level = parse_level(&format!(
        "{MINIMAL_LEVEL}[[patch]]\narea = {patch}\nsurface = 'mud'\n[[pool]]\narea = {pool}\ndepth = 2"
    ));
    let surface = |north| &level.surface(level.ground.surface(&level.roads, vec2(0.0, north))).name;
    assert_eq!([surface(10.0), surface(30.0)], ["mud", "asphalt"]);
    assert_near(level.pools[0].height_at(vec2(90.0, 0.0)), 0.0, 0.01);
    assert_near(level.ground.height(vec2(90.0, 0.0)), -2.0, 0.01);
}

#[test]
fn a_trigger_acts_on_everything_with_the_given_name_in_any_case() {
    let pursuer =
        |name, east| format!("[[pursuer]]\nname = '{name}'\nat = [{east}, 0]\nstart = 'sleep'\n");
    let gate = "[[prop]]\nkind = 'barrier'\nname = 'Gate'\nat = [0, 30]\nhidden = true\n";
    let pursuers = [pursuer("pair", 20), pursuer("other", 30), pursuer("Pair", 40)].concat();
    let level = parse_level(&format!(
        "{MINIMAL_LEVEL}{pursuers}{gate}[[trigger]]\ntime = 1\nwake = ['PAIR']\nshow = ['gate']"
    ));
    assert_eq!(level.trigger_effects[0].wake, [0, 2].map(rearview::level::VehicleId::of_pursuer));
    let mut hidden = level.hidden;
    assert_eq!(level.query(hidden).blocking_obstacles(vec2(0.0, 30.0), 0.5).count(), 0);
    hidden.set(level.trigger_effects[0].show[0], false);
    assert_eq!(level.query(hidden).blocking_obstacles(vec2(0.0, 30.0), 0.5).count(), 1);
    assert_contains_all(&level.warnings.to_string(), &["nothing wakes this pursuer"]);
}

#[test]
fn the_example_mod_brings_its_own_assets_and_passes_its_scenario() {
    let level = open_level(project_path("examples/mod/last-fare.toml").as_ref());
    assert_eq!(level.player.car.mirror[1].size, vec2(0.16, 0.16));
    assert_eq!(level.pursuers[0].spawn.car.lamps.head.len(), 1);
    assert!(level.surfaces.iter().any(|surface| surface.name == "clay"));
    let model =
        |name| level.prop_kinds.iter().find(|it| it.name == name).unwrap().model.clone().unwrap();
    assert_eq!(model("billboard").textures[0].decode(u32::MAX).dimensions(), (256, 128));
    assert!(
        level.query(level.hidden).blocking_obstacles(vec2(10.0, -370.0), 2.5).count() >= 2,
        "its posts are solid"
    );
    let waver = model("hitchhiker");
    let positions_at = |seconds| -> Vec<_> {
        waver.meshes[0].posed(&waver.pose(seconds)).map(|(position, _normal)| position).collect()
    };
    // Each vertex's height, and how far it moves between the two poses.
    let moved: Vec<_> = positions_at(0.25)
        .iter()
        .zip(positions_at(0.75))
        .map(|(a, b)| (a.y, a.distance(b)))
        .collect();
    assert!(
        moved.iter().any(|(height, distance)| *height > 1.7 && *distance > 0.4),
        "the hand waves"
    );
    assert!(
        moved.iter().all(|(height, distance)| *height > 0.6 || *distance < 1e-5),
        "the legs stand still"
    );
    CliFixture::new().ok(&["test", &project_path("examples/mod")]);
}

#[test]
fn an_inherited_path_is_relative_to_the_file_that_gives_it() {
    let cli = CliFixture::new();
    install_example_mod(&cli, ".");
    cli.write("deep/er/kind.toml", "format = 1\nbase = 'rammer'\ncar = '../../cars/one-eye.toml'");
    cli.write("heir.toml", "format = 1\nbase = 'deep/er/kind.toml'");
    let level = open_level(&cli.write(
        "level.toml",
        format!("{MINIMAL_LEVEL}[[pursuer]]\nkind = 'heir.toml'\nat = [0, 0]"),
    ));
    assert_eq!(level.pursuers[0].spawn.car.lamps.head.len(), 1);
}
