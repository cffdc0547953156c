//! What a level file's tables come to on the ground.

use bevy::math::{Vec2, vec2};
use image::{ImageBuffer, Luma};
use rearview::{
    level::{HiddenGroups, Level, PlacedProp},
    units::place,
};

use super::{SMALL, assert_near, assert_says, install_example, load, open, refusal, square};
use crate::cli_fixture::{CliFixture, project};

fn with_roads(relief: u32, goal: [i32; 2], roads: &[&str]) -> String {
    let roads: String = roads.iter().map(|it| format!("[[road]]\npoints = {it}\n")).collect();
    format!(
        "format = 1\nname = 'x'\nterrain.relief = {relief}\nplayer.at = [0, -180]\ngoal.at = {goal:?}\n{roads}"
    )
}

/// Metres by road from the start to the goal.
fn drive(level: &Level) -> f32 {
    let roads = &level.roads;
    let (from, to) = (roads.nearest(level.player.at), roads.nearest(level.file.goal.at));
    let route = roads.route(from, to, |_| 0.0).unwrap();
    route.windows(2).map(|pair| roads[pair[0]].at.distance(roads[pair[1]].at)).sum()
}

fn props(level: &Level) -> Vec<&PlacedProp> {
    level.scenery.iter().filter(|it| it.entry.is_some()).collect()
}

#[test]
fn every_key_of_the_contract_takes_effect() {
    let level = open(project("tests/scenarios/straight.toml").as_ref());
    assert_eq!(level.ground.bounds.size(), vec2(600.0, 2000.0));
    assert_eq!(level.ground.height(vec2(150.0, 30.0)), 0.0);
    let surface =
        |east| &level.surface(level.ground.surface(&level.roads, vec2(east, -900.0))).name;
    assert_eq!([surface(3.8), surface(4.2)], ["asphalt", "grass"]);
    assert_eq!(
        (level.player.at, level.pursuers[0].spawn.at),
        (vec2(0.0, -800.0), vec2(0.0, -860.0))
    );
    // 76 hectares, less a strip 15 m wide along the road.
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
    let bare_hill = load(&with_roads(40, [180, 0], &["[[0, -200], [0, -100]]"]));
    let rise =
        |it: &Level| (it.ground.height(vec2(8.0, 0.0)) - it.ground.height(vec2(0.0, -8.0))).abs();
    for roads in junctions {
        let level = load(&with_roads(40, [180, 0], &roads));
        assert_near(drive(&level), 360.0, 8.0);
        assert!(level.warnings.0.is_empty(), "{}", level.warnings);
        assert!(rise(&level) <= rise(&bare_hill), "there is a step at the junction of {roads:?}");
    }
}

#[test]
fn a_road_joins_itself_where_it_crosses_itself_or_loops() {
    let eight = "[[0, -200], [0, -30], [0, 0], [30, 100], [130, 100], [120, 10], [0, 0], [-30, 0], [-200, 0]]";
    assert_near(drive(&load(&with_roads(0, [-180, 0], &[eight]))), 360.0, 12.0);
    let ring = "[[0, -180], [180, 0], [0, 180], [-180, 0]]\nloop = true";
    let quarter = 180.0 * std::f32::consts::FRAC_PI_2;
    assert_near(drive(&load(&with_roads(0, [-180, 0], &[ring]))), quarter, 10.0);
}

#[test]
fn a_gap_in_the_roads_is_pointed_out() {
    let said = refusal(&with_roads(0, [0, 180], &["[[0, -200], [0, 0]]", "[[0, 40], [0, 200]]"]));
    assert_says(&said, &["level.toml:5:11", "cannot be reached", "[0, 0] and [0, 40]"]);
}

#[test]
fn fixed_heights_are_kept_and_ramped_up_to() {
    let steady = load(&with_roads(40, [0, 180], &["[[0, -200, 10], [0, 200, 30]]"]));
    assert_near(steady.ground.height(vec2(0.0, 100.0)), 25.0, 0.1);
    let lone = ["[[0, -300], [0, 0, 12], [0, 300]]", "[[0, 0], [300, 0]]"];
    let lone = load(&with_roads(0, [0, 180], &lone));
    assert_near(lone.ground.height(Vec2::ZERO), 12.0, 0.3);
    assert_near(lone.ground.height(vec2(0.0, 290.0)), 0.0, 0.1);
    assert!(lone.warnings.0.is_empty(), "{}", lone.warnings);
}

#[test]
fn the_land_can_follow_the_roads() {
    let text = with_roads(0, [0, 180], &["[[0, -600, 0], [0, 600, 100]]"]);
    let level = load(&format!("terrain.follow_roads = true\n{text}"));
    assert_near(level.ground.height(vec2(60.0, 300.0)), 75.0, 2.0);
    assert_eq!(load(&text).ground.height(vec2(60.0, 300.0)), 0.0);
}

#[test]
fn a_road_is_level_from_side_to_side_on_a_hill() {
    let level = load(&with_roads(120, [0, 180], &["[[0, -200], [0, 200]]"]));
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
    let coarse = ImageBuffer::from_fn(8, 8, |x, y| Luma([if x >= 4 && y < 4 { 51_u8 } else { 0 }]));
    coarse.save(cli.path("8.png")).unwrap();
    // Between two of the 256 greys that 8 bits have.
    let fine =
        ImageBuffer::from_fn(8, 8, |x, y| Luma([if x >= 4 && y < 4 { 13_235_u16 } else { 0 }]));
    fine.save(cli.path("16.png")).unwrap();
    for (map, height) in [("8.png", 20.0), ("16.png", 20.195)] {
        let terrain = format!("[terrain]\nsize = [800, 800]\nrelief = 100\nheightmap = '{map}'");
        let level = open(&cli.write("level.toml", format!("{SMALL}{terrain}")));
        assert_near(level.ground.height(vec2(200.0, 200.0)), height, 0.005);
        assert_eq!(level.ground.height(vec2(200.0, -200.0)), 0.0);
        assert_eq!(level.ground.height(vec2(-200.0, 200.0)), 0.0);
    }
}

#[test]
fn a_row_keeps_its_spacing_and_side_and_leaves_a_gap_for_a_side_road() {
    let row =
        "[[prop]]\nkind = 'post'\nroad = 'Main'\nspacing = 25\noffset = -2\nalong = [50, 150]";
    let level = load(&format!("{SMALL}[[road]]\npoints = [[0, 0], [-90, 0]]\n{row}"));
    let places: Vec<_> = props(&level).iter().map(|it| place(it.at).round().to_array()).collect();
    assert_eq!(places, [[-6.0, -50.0], [-6.0, -25.0], [-6.0, 25.0], [-6.0, 50.0]]);
}

#[test]
fn scatters_and_forests_keep_off_roads_out_of_water_and_away_from_signs() {
    let (all, pond) = (square(0, 0, 100), square(50, 50, 20));
    let level = load(&format!(
        "{SMALL}[[pool]]\narea = {pond}\n[[forest]]\narea = {all}\ndensity = 900\n\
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
    let (patch, pool) = (square(0, 0, 20), square(90, 0, 30));
    let level = load(&format!(
        "{SMALL}[[patch]]\narea = {patch}\nsurface = 'mud'\n[[pool]]\narea = {pool}\ndepth = 2"
    ));
    let surface = |north| &level.surface(level.ground.surface(&level.roads, vec2(0.0, north))).name;
    assert_eq!([surface(10.0), surface(30.0)], ["mud", "asphalt"]);
    assert_near(level.pools[0].height_at(vec2(90.0, 0.0)), 0.0, 0.01);
    assert_near(level.ground.height(vec2(90.0, 0.0)), -2.0, 0.01);
}

#[test]
fn a_trigger_finds_everything_with_the_name_that_it_gives() {
    let pursuer =
        |name, east| format!("[[pursuer]]\nname = '{name}'\nat = [{east}, 0]\nstart = 'sleep'\n");
    let gate = "[[prop]]\nkind = 'barrier'\nname = 'Gate'\nat = [0, 30]\nhidden = true\n";
    let pack = [pursuer("pair", 20), pursuer("other", 30), pursuer("Pair", 40)].concat();
    let level = load(&format!(
        "{SMALL}{pack}{gate}[[trigger]]\ntime = 1\nwake = ['PAIR']\nshow = ['gate']"
    ));
    assert_eq!(level.effects[0].wake, [0, 2].map(rearview::level::VehicleId::of_pursuer));
    let mut hidden = level.hidden;
    assert_eq!(level.query(hidden).in_the_way(vec2(0.0, 30.0), 0.5).count(), 0);
    hidden.set(level.effects[0].show[0], false);
    assert_eq!(level.query(hidden).in_the_way(vec2(0.0, 30.0), 0.5).count(), 1);
    assert_says(&level.warnings.to_string(), &["nothing wakes this pursuer"]);
}

#[test]
fn the_example_mod_brings_its_own_assets_and_passes_its_scenario() {
    let level = open(project("examples/mod/last-fare.toml").as_ref());
    assert_eq!(level.player.car.mirror[1].size, vec2(0.16, 0.16));
    assert_eq!(level.pursuers[0].spawn.car.lamps.head.len(), 1);
    assert!(level.surfaces.iter().any(|surface| surface.name == "clay"));
    let model =
        |name| level.kinds.iter().find(|it| it.name == name).unwrap().model.clone().unwrap();
    assert_eq!(model("billboard").textures[0].decode(u32::MAX).dimensions(), (256, 128));
    assert!(
        level.query(level.hidden).in_the_way(vec2(10.0, -370.0), 2.5).count() >= 2,
        "its posts are solid"
    );
    let waver = model("hitchhiker");
    let posed =
        |seconds| waver.pieces[0].posed(&waver.pose(seconds)).map(|it| it.0).collect::<Vec<_>>();
    let moved: Vec<_> =
        posed(0.25).iter().zip(posed(0.75)).map(|(a, b)| (a.y, a.distance(b))).collect();
    assert!(moved.iter().any(|(height, by)| *height > 1.7 && *by > 0.4), "the hand waves");
    assert!(moved.iter().all(|(height, by)| *height > 0.6 || *by < 1e-5), "the legs stand still");
    CliFixture::new().ok(&["test", &project("examples/mod")]);
}

#[test]
fn an_inherited_path_is_relative_to_the_file_that_gives_it() {
    let cli = CliFixture::new();
    install_example(&cli, ".");
    cli.write("deep/er/kind.toml", "format = 1\nbase = 'rammer'\ncar = '../../cars/one-eye.toml'");
    cli.write("heir.toml", "format = 1\nbase = 'deep/er/kind.toml'");
    let level = open(
        &cli.write("level.toml", format!("{SMALL}[[pursuer]]\nkind = 'heir.toml'\nat = [0, 0]")),
    );
    assert_eq!(level.pursuers[0].spawn.car.lamps.head.len(), 1);
}
