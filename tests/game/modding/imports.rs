//! Real roads, as GPX, GeoJSON and OpenStreetMap XML.

use bevy::math::{Vec2, vec2};
use rand::RngExt;
use rearview::{level::Level, units::Seed};
use serde_json::json;

use super::{assert_near, assert_says, open};
use crate::cli_fixture::CliFixture;

/// [longitude, latitude] of a place near 60° north, 179.995° east, by the published lengths of a
/// degree there. Roads that run east cross the date line.
fn degrees(at: Vec2) -> [f64; 2] {
    let east = 179.995 + f64::from(at.x) / 55_800.0;
    [if east > 180.0 { east - 360.0 } else { east }, 60.0 + f64::from(at.y) / 111_412.0]
}

fn point(element: &str, at: Vec2, inside: &str) -> String {
    let [lon, lat] = degrees(at);
    format!(
        "<{element} lat=\"{lat:.7}\" lon=\"{lon:.7}\">{inside}</{}>\n",
        element.split(' ').next().unwrap()
    )
}

fn gpx(inside: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<gpx xmlns=\"http://www.topografix.com/GPX/1/1\">\n{inside}</gpx>"
    )
}

/// A main road 800 m east, a track 300 m north from its middle, a footpath and a barn.
const TOWN: [[f32; 2]; 5] = [[0.0, 0.0], [400.0, 0.0], [800.0, 0.0], [400.0, 300.0], [0.0, 300.0]];
const WAYS: [(&[usize], &[[&str; 2]]); 4] = [
    (&[0, 1, 2], &[["highway", "primary"], ["width", "9.5 m"], ["name", "Storvägen"]]),
    (&[1, 3], &[["highway", "track"], ["surface", "dirt"]]),
    (&[0, 4], &[["highway", "footway"]]),
    (&[3, 4], &[["building", "barn"]]),
];

/// A small file of each format: GPX, then the town as OpenStreetMap XML and as GeoJSON.
pub fn samples() -> [String; 3] {
    let track =
        (0..8).map(|i| point("trkpt", vec2(i as f32 * 30.0, 0.0), &format!("<ele>{i}</ele>")));
    let track =
        gpx(&format!("<trk><name>Väg</name><trkseg>{}</trkseg></trk>", track.collect::<String>()));
    let nodes = TOWN
        .iter()
        .enumerate()
        .map(|(id, at)| point(&format!("node id=\"{id}\""), Vec2::from(*at), ""));
    let ways = WAYS.iter().map(|(nodes, tags)| {
        let nodes = nodes.iter().map(|id| format!("<nd ref=\"{id}\"/>"));
        let tags = tags.iter().map(|[key, value]| format!("<tag k=\"{key}\" v=\"{value}\"/>"));
        format!("<way>{}</way>\n", nodes.chain(tags).collect::<String>())
    });
    let features = WAYS.map(|(nodes, tags)| {
        let line: Vec<_> = nodes.iter().map(|id| degrees(TOWN[*id].into())).collect();
        let tags: serde_json::Map<_, _> = tags.iter().map(|[key, value]| (key.to_string(), json!(value))).collect();
        json!({ "type": "Feature", "properties": tags, "geometry": { "type": "LineString", "coordinates": line } })
    });
    let collection = json!({ "type": "FeatureCollection", "features": features });
    [
        track,
        format!("<osm>\n{}</osm>", nodes.chain(ways).collect::<String>()),
        format!("{collection:#}"),
    ]
}

/// Imports it, and holds that the bot can drive it with no warning.
fn imported(text: &str) -> Level {
    let cli = CliFixture::new();
    cli.write("roads", text);
    cli.ok(&["import", "roads", "--out", "level.toml"]);
    assert_eq!(cli.ok(&["check", "--drive", "level.toml"]).err, "");
    open(&cli.path("level.toml"))
}

#[test]
fn tagged_ways_keep_their_scale_width_surface_and_junction() {
    for text in &samples()[1..] {
        let level = imported(text);
        let [main, track] = &level.file.road[..] else { panic!("{:?}", level.file.road) };
        assert_eq!(
            (main.name.as_deref(), main.width, &*main.surface),
            (Some("Storvägen"), 9.5, "asphalt")
        );
        assert_eq!((track.width, &*track.surface), (4.0, "mud"));
        assert_near(level.roads.roads[0].length, 800.0, 1.0);
        let way = track.points.last().unwrap().place() - track.points[0].place();
        assert!(way.distance(vec2(0.0, 300.0)) < 0.5, "{way}");
        assert_eq!(
            level.roads.reachable(level.roads.nearest(Vec2::ZERO)).count(),
            level.roads.nodes.len()
        );
        assert_eq!(level.pursuers.len(), 1);
    }
}

#[test]
fn a_jittery_walk_with_stops_a_gap_and_a_glitch_becomes_one_smooth_road() {
    // A quarter of a circle of 600 m, climbing 50 m.
    let (length, mut rng) = (300.0 * std::f32::consts::PI, Seed(1).rng("jitter", 0));
    let mut track = String::new();
    for step in (0..=600).filter(|step| !(300..340).contains(step)) {
        let share = step as f32 / 600.0;
        let at = Vec2::from_angle(share * length / 600.0) * 600.0
            + Vec2::X * 900.0 * f32::from(step == 77);
        track += if step == 340 { "</trkseg><trkseg>" } else { "" };
        for _ in 0..if step % 250 == 0 { 80 } else { 1 } {
            let [x, y, z] = [(); 3].map(|()| rng.random_range(-4.0..4.0));
            track += &point(
                "trkpt",
                at + vec2(x, y),
                &format!("<ele>{}</ele>", 700.0 + 50.0 * share + z),
            )
            .repeat(2);
        }
    }
    let level = imported(&gpx(&format!("<trk><trkseg>{track}</trkseg></trk>")));
    assert_eq!(level.roads.roads.len(), 1);
    assert_near(level.roads.roads[0].length, length, length * 0.02);
    assert!(level.file.road[0].points.len() < 60, "{}", level.file.road[0].points.len());
    let (first, last) = (&level.roads.nodes[0], level.roads.nodes.last().unwrap());
    assert_near(last.height - first.height, 50.0, 6.0);
    assert!(level.player.at.distance(first.at) < 100.0 && level.file.goal.contains(last.at));
    let middle = &level.roads.nodes[level.roads.nodes.len() / 2];
    assert_near(level.ground.height(middle.beside(50.0)), middle.height, 5.0);
}

#[test]
fn a_round_trip_keeps_its_straights_and_ends_on_the_far_side() {
    let corners = [[0.0, 0.0], [500.0, 0.0], [500.0, 300.0], [0.0, 300.0], [0.0, 0.0]];
    let route: String = corners.iter().map(|at| point("rtept", Vec2::from(*at), "")).collect();
    let level = imported(&gpx(&format!("<rte>{route}</rte>")));
    for node in &level.roads.nodes {
        assert_near((node.at.abs() - vec2(250.0, 150.0)).max_element(), 0.0, 3.0);
    }
    assert!(level.file.goal.at.distance(vec2(250.0, 150.0)) < 15.0, "{}", level.file.goal.at);
}

#[test]
fn what_cannot_be_imported_is_refused_by_its_cause() {
    let cli = CliFixture::new();
    let [track, town, _] = samples();
    let far: String = (0..30).map(|km| point("rtept", vec2(0.0, km as f32 * 1000.0), "")).collect();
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
        assert_says(&cli.fails(&["import", "roads", "--out", "level.toml"]), &[cause]);
        assert!(!cli.path("level.toml").exists());
    }
    assert_says(
        &cli.ok(&["import", "roads", "--out", "level.toml", "--crop"]).err,
        &["9.00 km of road"],
    );
}
