//! Roads as a file gives them, in degrees, and how they are laid flat in metres.

use bevy::math::{DVec3, Rect, Vec2, dvec3};

use super::{Input, tags::Make};
use crate::files::Problem;
use crate::{level::spec::LARGEST_TERRAIN, units::Place};

/// The WGS 84 ellipsoid: its radius at the equator in metres, and its eccentricity squared.
const EQUATOR: f64 = 6_378_137.0;
const FLATNESS: f64 = 6.694_379_990_14e-3;
/// Metres of land that are left round the roads.
pub const MARGIN: f32 = 150.0;
const WIDEST: f32 = LARGEST_TERRAIN - 2.0 * MARGIN;
/// A fix is a glitch when it is this many metres off, and this many times its neighbours' gap.
const GLITCH: (f64, f64) = (50.0, 4.0);

/// A point of the earth's surface.
#[derive(Clone, Copy)]
pub struct Fix {
    /// Metres from the earth's centre, at sea level.
    at: DVec3,
    height: Option<f32>,
}

impl Fix {
    /// `None` unless the degrees are possible ones.
    pub fn new(latitude: f64, longitude: f64, height: Option<f64>) -> Option<Self> {
        let (up, round) = (latitude.to_radians().sin_cos(), longitude.to_radians().sin_cos());
        let radius = EQUATOR / (1.0 - FLATNESS * up.0 * up.0).sqrt();
        let at = radius * dvec3(up.1 * round.1, up.1 * round.0, (1.0 - FLATNESS) * up.0);
        // Receivers write impossible heights for unknown ones.
        let height = height.filter(|it| (-500.0..9000.0).contains(it)).map(|it| it as f32);
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0).then_some(Self { at, height })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: Place,
    pub height: Option<f32>,
}

pub struct Way<P> {
    pub name: Option<String>,
    pub make: Make,
    /// Whether it may have been logged by a receiver, and so may jitter.
    pub traced: bool,
    /// Whether it is a later segment of the track before it.
    pub resumes: bool,
    pub points: Vec<P>,
}

impl<P> Way<P> {
    pub fn trace(name: Option<String>, points: Vec<P>) -> Self {
        Self { name, make: Make::default(), traced: true, resumes: false, points }
    }

    pub fn with<Q>(&self, points: Vec<Q>) -> Way<Q> {
        let Self { make, traced, resumes, .. } = *self;
        Way { name: self.name.clone(), make, traced, resumes, points }
    }
}

#[derive(Default)]
pub struct Survey {
    pub title: Option<String>,
    pub ways: Vec<Way<Fix>>,
    pub notes: Vec<String>,
}

/// Takes out lone fixes that leap away from a trace and back, and those at 0°, 0°, which is what
/// a receiver logs before it knows where it is.
fn drop_glitches(fixes: &mut Vec<Fix>) {
    let from_nowhere = |fix: &Fix| fix.at.distance(DVec3::X * EQUATOR);
    if fixes.iter().any(|fix| from_nowhere(fix) > 1e5) {
        fixes.retain(|fix| from_nowhere(fix) > 0.1);
    }
    fixes.dedup_by_key(|fix| fix.at);
    let leaps = |i: usize| {
        let gap = |a: usize, b: usize| Some(fixes.get(a)?.at.distance(fixes.get(b)?.at));
        let before = i.checked_sub(1)?;
        let off = gap(before, i)?.min(gap(i, i + 1)?);
        Some(off > GLITCH.0 && off > GLITCH.1 * gap(before, i + 1)? && fixes.len() > 4)
    };
    *fixes = (0..fixes.len()).filter(|i| leaps(*i) != Some(true)).map(|i| fixes[i]).collect();
}

impl Survey {
    /// The ways on the plane that touches the earth at their first point, centred on [0, 0].
    pub fn lay_flat(
        mut self,
        input: Input,
        crop: bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Way<Point>>, Problem> {
        self.ways
            .iter_mut()
            .filter(|way| way.traced)
            .for_each(|way| drop_glitches(&mut way.points));
        self.ways.retain(|way| way.points.len() > 1);
        let Some(origin) = self.ways.first().map(|way| way.points[0].at) else {
            return Ok(Vec::new());
        };
        let up = (origin / dvec3(1.0, 1.0, 1.0 - FLATNESS)).normalize();
        let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
        let flat = |fix: &Fix| {
            let out = fix.at - origin;
            // Keeping the distance stops the far side of the earth from landing near by.
            let way = Vec2::new(out.dot(east) as f32, out.dot(up.cross(east)) as f32);
            Point { at: way.normalize_or(Vec2::Y) * out.length() as f32, height: fix.height }
        };
        let (mut kept, mut all) = (Rect::default(), Rect::default());
        let mut fits = |point: &Point| {
            all = all.union_point(point.at);
            let fits = kept.union_point(point.at).size().max_element() <= WIDEST;
            kept = if fits { kept.union_point(point.at) } else { kept };
            fits
        };
        let mut ways = Vec::new();
        for way in &self.ways {
            let points: Vec<_> = way.points.iter().map(flat).collect();
            let stretches = points.split(|point| !fits(point)).filter(|stretch| stretch.len() > 1);
            ways.extend(stretches.map(|stretch| way.with(stretch.to_vec())));
        }
        if all != kept {
            let (size, most) = (all.size() / 1000.0, WIDEST / 1000.0);
            let span = format!(
                "the roads span {:.1} by {:.1} km, and the limit is {most} km each way",
                size.x, size.y
            );
            if !crop {
                return Err(input
                    .problem(span, "add --crop to keep the first part, or export a smaller area"));
            }
            notes.push(format!("{span}: the rest is left out"));
        }
        ways.iter_mut().flat_map(|way| &mut way.points).for_each(|point| point.at -= kept.center());
        Ok(ways)
    }
}
