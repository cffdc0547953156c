//! Projects parsed roads from the earth's surface onto a level's flat map, after removing GPS
//! glitches, and crops them to the largest terrain.

use bevy::math::{DVec3, Rect, Vec2, dvec3};

use super::{
    source_file::SourceFile,
    ways::{ECCENTRICITY_SQUARED, EQUATORIAL_RADIUS, FlatPoint, GeoPoint, Way},
};
use crate::{files::Problem, level::spec::MAX_TERRAIN_SIZE};

/// Metres of land that are left around the roads.
pub const MARGIN: f32 = 150.0;
/// The most metres that the roads may span on each axis.
const MAX_SPAN: f32 = MAX_TERRAIN_SIZE - 2.0 * MARGIN;
/// A glitch is more than this many metres from both of its neighbours...
const GLITCH_DISTANCE: f64 = 50.0;
/// ...and more than this many times as far from them as they are from each other.
const GLITCH_RATIO: f64 = 4.0;
/// A track with fewer points than this is too short to judge which of them are glitches.
const MIN_POINTS_FOR_GLITCHES: usize = 5;
/// A point within this many metres of 0°, 0° is a receiver's placeholder...
const NULL_ISLAND_RADIUS: f64 = 0.1;
/// ...unless the whole track is within this many metres of there.
const NULL_ISLAND_REGION: f64 = 1e5;

/// Removes repeated points, single points that jump away from a track and back, and points at
/// 0°, 0°, which a receiver logs before it knows where it is.
fn drop_glitches(points: &mut Vec<GeoPoint>) {
    let from_null_island = |point: &GeoPoint| point.at.distance(DVec3::X * EQUATORIAL_RADIUS);
    if points.iter().any(|point| from_null_island(point) > NULL_ISLAND_REGION) {
        points.retain(|point| from_null_island(point) > NULL_ISLAND_RADIUS);
    }
    points.dedup_by_key(|point| point.at);
    // This gives `None` for the first and last points.
    let is_glitch = |i: usize| {
        let gap = |a: usize, b: usize| Some(points.get(a)?.at.distance(points.get(b)?.at));
        let before = i.checked_sub(1)?;
        let jump = gap(before, i)?.min(gap(i, i + 1)?);
        Some(
            jump > GLITCH_DISTANCE
                && jump > GLITCH_RATIO * gap(before, i + 1)?
                && points.len() >= MIN_POINTS_FOR_GLITCHES,
        )
    };
    *points =
        (0..points.len()).filter(|i| is_glitch(*i) != Some(true)).map(|i| points[i]).collect();
}

/// The projection onto the plane that touches the earth at `origin`.
fn tangent_projection(origin: DVec3) -> impl Fn(&GeoPoint) -> FlatPoint {
    let up = (origin / dvec3(1.0, 1.0, 1.0 - ECCENTRICITY_SQUARED)).normalize();
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    move |point| {
        let offset = point.at - origin;
        let on_plane = Vec2::new(offset.dot(east) as f32, offset.dot(up.cross(east)) as f32);
        // Keeping the true distance stops the far side of the earth from landing near the origin.
        let at = on_plane.normalize_or(Vec2::Y) * offset.length() as f32;
        FlatPoint { at, height: point.height }
    }
}

/// Projects the ways about their first point, and centres them on [0, 0]. Roads that span more
/// than a level can hold are an error, unless `crop` is set.
pub fn project(
    mut ways: Vec<Way<GeoPoint>>,
    input: SourceFile,
    crop: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Way<FlatPoint>>, Problem> {
    for way in ways.iter_mut().filter(|way| way.is_gps_track) {
        drop_glitches(&mut way.points);
    }
    ways.retain(|way| way.points.len() > 1);
    let Some(first) = ways.first() else { return Ok(Vec::new()) };
    let to_flat = tangent_projection(first.points[0].at);

    let mut kept_bounds = Rect::default();
    let mut full_bounds = Rect::default();
    let mut try_keep = |point: &FlatPoint| {
        full_bounds = full_bounds.union_point(point.at);
        let grown = kept_bounds.union_point(point.at);
        let fits = grown.size().max_element() <= MAX_SPAN;
        if fits {
            kept_bounds = grown;
        }
        fits
    };
    let mut projected = Vec::new();
    for way in &ways {
        let points: Vec<_> = way.points.iter().map(&to_flat).collect();
        let stretches = points.split(|point| !try_keep(point)).filter(|stretch| stretch.len() > 1);
        projected.extend(stretches.map(|stretch| way.with_points(stretch.to_vec())));
    }
    if full_bounds != kept_bounds {
        let size_km = full_bounds.size() / 1000.0;
        let limit_km = MAX_SPAN / 1000.0;
        let message = format!(
            "the roads span {:.1} by {:.1} km, and the limit is {limit_km} km each way",
            size_km.x, size_km.y
        );
        if !crop {
            let help = "add --crop to keep the first part, or export a smaller area";
            return Err(input.problem(message, help));
        }
        notes.push(format!("{message}: the rest is left out"));
    }
    for point in projected.iter_mut().flat_map(|way| &mut way.points) {
        point.at -= kept_bounds.center();
    }
    Ok(projected)
}
