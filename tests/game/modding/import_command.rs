//! `rearview import`, which makes a level from real roads in GPX, GeoJSON or OpenStreetMap XML.

use bevy::math::{Vec2, vec2};
use rand::RngExt;
use rearview::{level::Level, units::Seed};
use serde_json::json;

use super::{assert_contains_all, assert_near, open_level};
use crate::cli_fixture::CliFixture;

/// Converts metres east and north of 60° N, 179.995° E to `[longitude, latitude]`, using the
/// published lengths of a degree there. That origin makes eastward roads cross the date line.
fn to_degrees(at: Vec2) -> [f64; 2] {
    let east = 179.995 + f64::from(at.x) / 55_800.0;
    [if east > 180.0 { east - 360.0 } else { east }, 60.0 + f64::from(at.y) / 111_412.0]
}

/// An XML element with `lat` and `lon` attributes. `element` is its name and any other attributes.
fn xml_point(element: &str, at: Vec2, inside: &str) -> String {
    let [lon, lat] = to_degrees(at);
    let name = element.split(' ').next().unwrap();
    format!("<{element} lat=\"{lat:.7}\" lon=\"{lon:.7}\">{inside}</{name}>\n")
}

fn gpx(inside: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<gpx xmlns=\"http://www.topografix.com/GPX/1/1\">\n{inside}</gpx>"
    )
}

/// The nodes of a small town, in metres east and north.
const TOWN_NODES: [[f32; 2]; 5] =
    [[0.0, 0.0], [400.0, 0.0], [800.0, 0.0], [400.0, 300.0], [0.0, 300.0]];

/// An OpenStreetMap way: a line through some nodes, with tags.
struct Way {
    /// Indices into [`TOWN_NODES`].
    nodes: &'static [usize],
    /// Each is `[key, value]`.
    tags: &'static [[&'static str; 2]],
}

/// A main road 800 m east, a track 300 m north from its middle, a footpath and a barn.
const TOWN_WAYS: [Way; 4] = [
    Way {
        nodes: &[0, 1, 2],
        tags: &[["highway", "primary"], ["width", "9.5 m"], ["name", "Storvägen"]],
    },
    Way { nodes: &[1, 3], tags: &[["highway", "track"], ["surface", "dirt"]] },
    Way { nodes: &[0, 4], tags: &[["highway", "footway"]] },
    Way { nodes: &[3, 4], tags: &[["building", "barn"]] },
];

/// A small file of each format: a GPX track, then the town as OpenStreetMap XML and as GeoJSON.
pub fn sample_files() -> [String; 3] {
    [track_as_gpx(), town_as_osm(), town_as_geojson()]
}

fn track_as_gpx() -> String {
    let points: String = (0..8)
        .map(|i| xml_point("trkpt", vec2(i as f32 * 30.0, 0.0), &format!("<ele>{i}</ele>")))
        .collect();
    gpx(&format!("<trk><name>Väg</name><trkseg>{points}</trkseg></trk>"))
}

fn town_as_osm() -> String {
    let nodes = TOWN_NODES
        .iter()
        .enumerate()
        .map(|(id, at)| xml_point(&format!("node id=\"{id}\""), Vec2::from(*at), ""));
    let ways = TOWN_WAYS.iter().map(|way| {
        let nodes = way.nodes.iter().map(|id| format!("<nd ref=\"{id}\"/>"));
        let tags = way.tags.iter().map(|[key, value]| format!("<tag k=\"{key}\" v=\"{value}\"/>"));
        format!("<way>{}</way>\n", nodes.chain(tags).collect::<String>())
    });
    format!("<osm>\n{}</osm>", nodes.chain(ways).collect::<String>())
}

fn town_as_geojson() -> String {
    let features = TOWN_WAYS.map(|way| {
        let line: Vec<_> = way.nodes.iter().map(|id| to_degrees(TOWN_NODES[*id].into())).collect();
        let tags: serde_json::Map<_, _> =
            way.tags.iter().map(|[key, value]| (key.to_string(), json!(value))).collect();
        let geometry = json!({ "type": "LineString", "coordinates": line });
        json!({ "type": "Feature", "properties": tags, "geometry": geometry })
    });
    let collection = json!({ "type": "FeatureCollection", "features": features });
    format!("{collection:#}")
}

/// Imports `text` as a level, and asserts that the bot can drive it and that it has no warnings.
fn import_and_drive(text: &str) -> Level {
    let cli = CliFixture::new();
    cli.write("roads", text);
    cli.ok(&["import", "roads", "--out", "level.toml"]);
    assert_eq!(cli.ok(&["check", "--drive", "level.toml"]).stderr, "");
    open_level(&cli.path("level.toml"))
}

#[test]
fn tagged_ways_keep_their_scale_width_surface_and_junction() {
    for text in &sample_files()[1..] {
        let level = import_and_drive(text);
        let [main, track] = &level.file.road[..] else { panic!("{:?}", level.file.road) };
        assert_eq!(
            (main.name.as_deref(), main.width, &*main.surface),
            (Some("Storvägen"), 9.5, "asphalt")
        );
        assert_eq!((track.width, &*track.surface), (4.0, "mud"));
        assert_near(level.roads.roads[0].length, 800.0, 1.0);
        let track_offset = track.points.last().unwrap().place() - track.points[0].place();
        assert!(track_offset.distance(vec2(0.0, 300.0)) < 0.5, "{track_offset}");
        assert_eq!(
            level.roads.reachable(level.roads.nearest(Vec2::ZERO)).count(),
            level.roads.nodes.len()
        );
        assert_eq!(level.pursuers.len(), 1);
    }
}

/// The length of [`noisy_walk`] in metres: a quarter of a circle with a radius of 600 m.
const WALK_LENGTH: f32 = 300.0 * std::f32::consts::PI;

/// A GPX track along a quarter circle, climbing 50 m, with the faults of a real GPS log: jitter,
/// repeated points, long stops, a gap, and one point that is 900 m out.
fn noisy_walk() -> String {
    let mut rng = Seed(1).rng("jitter", 0);
    let gap = 300..340;
    let mut track = String::new();
    for step in (0..=600).filter(|step| !gap.contains(step)) {
        let fraction = step as f32 / 600.0;
        let glitch = Vec2::X * 900.0 * f32::from(step == 77);
        let at = Vec2::from_angle(fraction * WALK_LENGTH / 600.0) * 600.0 + glitch;
        if step == gap.end {
            track += "</trkseg><trkseg>";
        }
        let is_stop = step % 250 == 0;
        let readings = if is_stop { 80 } else { 1 };
        for _ in 0..readings {
            let [x, y, z] = [(); 3].map(|()| rng.random_range(-4.0..4.0));
            let elevation = format!("<ele>{}</ele>", 700.0 + 50.0 * fraction + z);
            track += &xml_point("trkpt", at + vec2(x, y), &elevation).repeat(2);
        }
    }
    gpx(&format!("<trk><trkseg>{track}</trkseg></trk>"))
}

#[test]
fn a_jittery_walk_with_stops_a_gap_and_a_glitch_becomes_one_smooth_road() {
    let level = import_and_drive(&noisy_walk());
    assert_eq!(level.roads.roads.len(), 1);
    assert_near(level.roads.roads[0].length, WALK_LENGTH, WALK_LENGTH * 0.02);
    assert!(level.file.road[0].points.len() < 60, "{}", level.file.road[0].points.len());
    let first = &level.roads.nodes[0];
    let last = level.roads.nodes.last().unwrap();
    assert_near(last.height - first.height, 50.0, 6.0);
    assert!(level.player.at.distance(first.at) < 100.0 && level.file.goal.contains(last.at));
    let middle = &level.roads.nodes[level.roads.nodes.len() / 2];
    assert_near(level.ground.height(middle.beside(50.0)), middle.height, 5.0);
}

#[test]
fn a_round_trip_keeps_its_straights_and_ends_on_the_far_side() {
    let corners = [[0.0, 0.0], [500.0, 0.0], [500.0, 300.0], [0.0, 300.0], [0.0, 0.0]];
    let route: String = corners.iter().map(|at| xml_point("rtept", Vec2::from(*at), "")).collect();
    let level = import_and_drive(&gpx(&format!("<rte>{route}</rte>")));
    for node in &level.roads.nodes {
        assert_near((node.at.abs() - vec2(250.0, 150.0)).max_element(), 0.0, 3.0);
    }
    assert!(level.file.goal.at.distance(vec2(250.0, 150.0)) < 15.0, "{}", level.file.goal.at);
}

#[test]
fn a_file_that_cannot_be_imported_is_refused_with_the_reason() {
    let cli = CliFixture::new();
    let [track, town, _] = sample_files();
    let far: String =
        (0..30).map(|km| xml_point("rtept", vec2(0.0, km as f32 * 1000.0), "")).collect();
    let far = gpx(&format!("<rte>{far}</rte>"));
    for (text, cause) in [
        (&*track.replace("60.0", "60,0"), "roads:3:30: this point has no usable `lat`"),
        (&track[..200], "not valid XML"),
        (&town.replace("primary", "steps").replace("track", "path"), "left out `highway=steps`"),
        (
            r#"{"type": "LineString", "coordinates": [[674000, 6580000], [674100, 6580000]]}"#,
            "WGS 84",
        ),
        ("<kml/>", "this XML is <kml>"),
        (&"<a b='/>'>".repeat(200_000), "nested"),
        ("<!DOCTYPE gpx [<!ENTITY a 'b'>]><gpx>&a;</gpx>", "DTD"),
        (&far, "29.0 km, and the limit is 9.7 km"),
    ] {
        cli.write("roads", text);
        assert_contains_all(&cli.fails(&["import", "roads", "--out", "level.toml"]), &[cause]);
        assert!(!cli.path("level.toml").exists());
    }
    // The last of those files, which is too large, can still be imported by cropping it.
    assert_contains_all(
        &cli.ok(&["import", "roads", "--out", "level.toml", "--crop"]).stderr,
        &["9.00 km of road"],
    );
}
