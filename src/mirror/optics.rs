//! The optics of flat and convex glass, as plain functions. Mirror cameras use them to draw, and
//! the simulation uses them to work out what the driver can see.
//!
//! Positions are in the *glass's own frame*: its rectangle lies in z = 0 round the origin, with x
//! to the viewer's right, y up and z towards the viewer.

use bevy::math::{Mat2, Mat3, Mat4, Quat, Rect, Vec2, Vec3, Vec4, Vec4Swizzles, vec2};

use super::polygon;

/// Metres from a convex mirror at which its picture is exact. One camera cannot be at every ray's
/// origin, but from half this distance outwards the parallax error is a fraction of a pixel.
const FOCUS_DISTANCE: f32 = 30.0;
/// Metres from the glass's plane within which an eye sees the glass only edge on.
const MIN_EYE_DISTANCE: f32 = 0.01;
/// The number of segments in a rounded corner.
const CORNER_STEPS: u8 = 5;

/// A piece of mirror glass.
#[derive(Clone, Debug, PartialEq)]
pub struct Glass {
    /// The width and height of its rectangle.
    pub size: Vec2,
    /// For convex glass, the radius of the sphere through the rectangle's corners.
    pub radius: Option<f32>,
    /// Its edge, anticlockwise in metres. A line from the centre must reach every point of it.
    pub outline: Vec<Vec2>,
}

/// The position and frustum of a camera behind the glass that sees what the glass shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The reflected eye.
    pub eye: Vec3,
    /// The frustum's near rectangle, in the plane of the glass. For flat glass, the glass itself.
    pub window: Rect,
}

/// The rotation that makes glass at `at` show the direction `towards` to `eye`. The glass's x axis
/// stays horizontal.
pub fn aim(at: Vec3, eye: Vec3, towards: Vec3) -> Quat {
    let normal =
        ((eye - at).normalize_or_zero() + towards.normalize_or_zero()).normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(right, normal.cross(right), normal))
}

/// Reflects `point` in the plane through `on` with this unit normal.
pub fn reflect(point: Vec3, on: Vec3, normal: Vec3) -> Vec3 {
    on + (point - on).reflect(normal)
}

/// The bounding rectangle of a flat polygon on screen, from -1 to 1. `None` if it is out of view.
pub fn covered(clip_from_world: Mat4, outline: impl Iterator<Item = Vec3>) -> Option<Rect> {
    let mut points: Vec<_> = outline.map(|point| clip_from_world * point.extend(1.0)).collect();
    // Clip the polygon against each side of the frustum (Sutherland-Hodgman).
    for side in [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y] {
        let inside = |point: Vec4| point.w - side.dot(point);
        let cut = |(a, b): (&Vec4, &Vec4)| {
            let from = inside(*a);
            let to = inside(*b);
            let kept = (from >= 0.0).then_some(*a);
            let crossing = ((from < 0.0) != (to < 0.0)).then(|| a.lerp(*b, from / (from - to)));
            kept.into_iter().chain(crossing)
        };
        points = points.iter().zip(points.iter().cycle().skip(1)).flat_map(cut).collect();
    }
    let in_front = points.iter().filter(|point| point.w > 0.0);
    let rect = polygon::bounds(in_front.map(|point| point.xy() / point.w));
    (!rect.is_empty()).then_some(rect)
}

impl Glass {
    /// A flat rectangle.
    pub fn flat(size: Vec2) -> Self {
        Self::shaped(size, None, &[], 0.0)
    }

    /// Glass cut to `corners`, which run from -1 to 1 across the rectangle. With fewer than three
    /// it is the whole rectangle. Each corner is rounded over `rounding` metres.
    pub fn shaped(size: Vec2, radius: Option<f32>, corners: &[Vec2], rounding: f32) -> Self {
        let whole = [vec2(-1.0, -1.0), vec2(1.0, -1.0), Vec2::ONE, vec2(-1.0, 1.0)];
        let mut corners: Vec<_> = if corners.len() < 3 { &whole[..] } else { corners }
            .iter()
            .map(|it| *it * size / 2.0)
            .collect();
        if corners[0].perp_dot(corners[1]) < 0.0 {
            corners.reverse();
        }
        let count = corners.len();
        let round = |i: usize| {
            let corner = corners[i];
            let [from, to] = [count - 1, 1].map(|step| {
                let edge = corners[(i + step) % count] - corner;
                corner + edge.clamp_length_max(rounding.min(edge.length() / 2.0))
            });
            (0..=CORNER_STEPS).map(move |step| {
                let t = f32::from(step) / f32::from(CORNER_STEPS);
                from.lerp(corner, t).lerp(corner.lerp(to, t), t)
            })
        };
        let mut outline: Vec<_> = (0..count).flat_map(round).collect();
        outline.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-5));
        Self { size, radius, outline }
    }

    /// The rectangle's bottom left, bottom right, top right and top left, as the viewer sees them.
    pub fn corners(&self) -> [Vec3; 4] {
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|corner| (Vec2::from(corner) * self.size).extend(0.0))
    }

    /// Whether `at` is inside the outline or on it.
    pub fn contains(&self, at: Vec2) -> bool {
        at.abs().cmple(self.size / 2.0).all() && polygon::signed_distance(&self.outline, at) <= 0.0
    }

    /// The point of the surface over `at`, and the normal there.
    pub fn surface(&self, at: Vec2) -> (Vec3, Vec3) {
        let Some(radius) = self.radius else { return (at.extend(0.0), Vec3::Z) };
        let rise = |at: Vec2| (radius * radius - at.length_squared()).max(1e-6).sqrt();
        (at.extend(rise(at) - rise(self.size / 2.0)), at.extend(rise(at)).normalize())
    }

    /// The origin and direction of the reflected ray when `eye` looks at the point `at`.
    pub fn ray(&self, eye: Vec3, at: Vec2) -> (Vec3, Vec3) {
        let (point, normal) = self.surface(at);
        (point, (point - eye).normalize().reflect(normal))
    }

    /// The point of the glass at which `eye` sees `thing`, which may lie outside the outline.
    /// `None` if either is behind the glass.
    pub fn find(&self, eye: Vec3, thing: Vec3) -> Option<Vec2> {
        if eye.z < MIN_EYE_DISTANCE || thing.z <= 0.0 {
            return None;
        }
        let flat = eye.truncate().lerp(thing.truncate(), eye.z / (eye.z + thing.z));
        if self.radius.is_none() {
            return Some(flat);
        }
        // Newton's method on the gap between the normal and the bisector of the two directions.
        let gap = |at: Vec2| {
            let (point, normal) = self.surface(at);
            (((eye - point).normalize() + (thing - point).normalize()).normalize() - normal)
                .truncate()
        };
        const STEP: f32 = 1e-3;
        let mut at = Vec2::ZERO;
        for _ in 0..4 {
            let here = gap(at);
            let jacobian =
                Mat2::from_cols(gap(at + Vec2::X * STEP) - here, gap(at + Vec2::Y * STEP) - here)
                    / STEP;
            at = (at - jacobian.inverse() * here).clamp_length_max(self.size.length());
        }
        at.is_finite().then_some(at)
    }

    /// The camera that sees what `eye` sees in the glass. `None` if the eye is behind the glass.
    pub fn lens(&self, eye: Vec3) -> Option<Lens> {
        if eye.z < MIN_EYE_DISTANCE {
            return None;
        }
        if self.radius.is_none() {
            return Some(Lens {
                eye: reflect(eye, Vec3::ZERO, Vec3::Z),
                window: Rect::from_center_size(Vec2::ZERO, self.size),
            });
        }
        // The reflected rays of convex glass nearly meet behind it. Solve by least squares for the
        // point that is nearest to nine of them.
        let grid = || {
            (-1..=1).flat_map(|x| (-1..=1).map(move |y| vec2(x as f32, y as f32) * self.size / 2.0))
        };
        let mut matrix = Mat3::ZERO;
        let mut right_side = Vec3::ZERO;
        for (point, direction) in grid().map(|at| self.ray(eye, at)) {
            // This removes the part of a vector that lies along the ray.
            let rejection = Mat3::IDENTITY
                - Mat3::from_cols(
                    direction * direction.x,
                    direction * direction.y,
                    direction * direction.z,
                );
            matrix += rejection;
            right_side += rejection * point;
        }
        let reflected = (matrix.as_dmat3().inverse() * right_side.as_dvec3()).as_vec3();
        let window = polygon::bounds(grid().map(|at| self.window_point(eye, reflected, at)));
        (reflected.z < 0.0 && window.size().is_finite()).then_some(Lens { eye: reflected, window })
    }

    /// The point of the glass's plane through which a camera at `reflected` sees what `eye` sees at
    /// `at`.
    fn window_point(&self, eye: Vec3, reflected: Vec3, at: Vec2) -> Vec2 {
        let (point, direction) = self.ray(eye, at);
        let seen = point + direction * FOCUS_DISTANCE;
        reflected
            .truncate()
            .lerp(seen.truncate(), reflected.z / (reflected.z - seen.z.max(MIN_EYE_DISTANCE)))
    }

    /// The UV in the lens's picture for the point `at` of the glass. This is the only place where
    /// the picture is flipped: the camera faces the viewer, so its picture runs from right to left.
    pub fn uv(&self, eye: Vec3, lens: &Lens, at: Vec2) -> Vec2 {
        (lens.window.max - self.window_point(eye, lens.eye, at)) / lens.window.size()
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::vec3;

    use super::*;

    const EYE: Vec3 = vec3(0.4, 0.1, 1.2);

    #[test]
    fn aimed_glass_shows_the_direction_asked_for() {
        let at = vec3(0.9, 1.0, -0.8);
        let eye = vec3(-0.2, 1.2, 0.4);
        let towards = vec3(0.1, 0.0, 1.0).normalize();
        let normal = aim(at, eye, towards) * Vec3::Z;
        let arriving = (at - eye).normalize();
        assert!((arriving - 2.0 * arriving.dot(normal) * normal).abs_diff_eq(towards, 1e-5));
    }

    #[test]
    fn a_thing_is_found_where_the_path_by_the_glass_is_shortest() {
        for radius in [None, Some(1.4)] {
            let glass = Glass::shaped(vec2(0.2, 0.12), radius, &[], 0.0);
            let thing = vec3(-4.0, -0.8, 15.0);
            let found = glass.find(EYE, thing).unwrap();
            let path = |at: Vec2| {
                let point = glass.surface(at).0.as_dvec3();
                point.distance(EYE.as_dvec3()) + point.distance(thing.as_dvec3())
            };
            for step in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                assert!(path(found + step * 0.002) > path(found), "{radius:?} {step}");
            }
        }
    }

    #[test]
    fn rounding_cuts_the_corners_and_keeps_the_edges() {
        let glass = Glass::shaped(vec2(0.2, 0.1), None, &[], 0.03);
        assert!(glass.contains(vec2(0.099, 0.0)) && glass.contains(vec2(0.0, -0.049)));
        assert!(!glass.contains(vec2(0.099, 0.049)) && !glass.contains(vec2(0.101, 0.0)));
    }

    #[test]
    fn glass_shows_nothing_to_an_eye_behind_it() {
        assert_eq!(Glass::flat(Vec2::ONE).lens(-EYE), None);
    }
}
