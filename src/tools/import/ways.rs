//! The roads that an import works on. A "way" is OpenStreetMap's word for a polyline. Its points
//! are [`GeoPoint`]s when it has been parsed, and [`FlatPoint`]s when it has been projected.

use std::ops::Range;

use bevy::math::{DVec3, FloatExt, dvec3};

use crate::units::Place;

/// The WGS 84 ellipsoid's radius at the equator, in metres.
pub const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
/// The square of the WGS 84 ellipsoid's eccentricity.
pub const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
/// Metres above sea level. GPS receivers write a height outside this range for an unknown one.
const PLAUSIBLE_HEIGHTS: Range<f64> = -500.0..9000.0;
/// Names and tags are truncated to this many characters.
pub const MAX_NAME_CHARS: usize = 100;

/// A point on the earth's surface.
#[derive(Clone, Copy)]
pub struct GeoPoint {
    /// Its earth-centred, earth-fixed coordinates in metres, as if it were at sea level.
    pub at: DVec3,
    /// Metres above sea level.
    pub height: Option<f32>,
}

impl GeoPoint {
    /// Takes degrees. Returns `None` if the latitude or the longitude is out of range.
    pub fn new(latitude: f64, longitude: f64, height: Option<f64>) -> Option<Self> {
        let (sin_lat, cos_lat) = latitude.to_radians().sin_cos();
        let (sin_lon, cos_lon) = longitude.to_radians().sin_cos();
        let radius = EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
        let at = radius
            * dvec3(cos_lat * cos_lon, cos_lat * sin_lon, (1.0 - ECCENTRICITY_SQUARED) * sin_lat);
        let height = height.filter(|it| PLAUSIBLE_HEIGHTS.contains(it)).map(|it| it as f32);
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0).then_some(Self { at, height })
    }
}

/// A point on the level's map, in metres.
#[derive(Clone, Copy, Debug)]
pub struct FlatPoint {
    pub at: Place,
    pub height: Option<f32>,
}

impl FlatPoint {
    /// The result has a height only if both points do.
    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        let height = self.height.zip(other.height).map(|(own, other)| own.lerp(other, fraction));
        Self { at: self.at.lerp(other.at, fraction), height }
    }
}

/// A road's width in metres, and the name of its surface.
#[derive(Clone, Copy, PartialEq)]
pub struct RoadStyle {
    pub width: f32,
    pub surface: &'static str,
}

impl Default for RoadStyle {
    fn default() -> Self {
        Self { width: 7.0, surface: "asphalt" }
    }
}

/// One road, as a polyline.
pub struct Way<P> {
    pub name: Option<String>,
    pub style: RoadStyle,
    /// Whether it may have been logged by a GPS receiver, and so may be noisy.
    pub is_gps_track: bool,
    /// Whether it is a later segment of the same GPX track as the way before it.
    pub continues_previous: bool,
    pub points: Vec<P>,
}

impl<P> Way<P> {
    pub fn gps_track(name: Option<String>, points: Vec<P>) -> Self {
        Self {
            name,
            style: RoadStyle::default(),
            is_gps_track: true,
            continues_previous: false,
            points,
        }
    }

    /// A copy of this way that has other points.
    pub fn with_points<Q>(&self, points: Vec<Q>) -> Way<Q> {
        let Self { style, is_gps_track, continues_previous, .. } = *self;
        Way { name: self.name.clone(), style, is_gps_track, continues_previous, points }
    }
}

/// All that a parser has read from a file.
#[derive(Default)]
pub struct ParsedRoads {
    pub title: Option<String>,
    pub ways: Vec<Way<GeoPoint>>,
    /// Notes for the user on what was left out.
    pub notes: Vec<String>,
}
