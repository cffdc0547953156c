//! Works out where a mirror should show a point, by the law of reflection.
//!
//! It starts from the geometry that `shot --json` prints and uses none of the game's optics, so a
//! mistake in those cannot cancel itself out. Points are in world space, and a `uv` is a position on a
//! mirror's glass, from (0, 0) at its bottom left to (1, 1) at its top right.

use bevy::math::{DMat4, DVec2, DVec3, UVec2, dvec2};
use rearview::view::HeadlessRenderer;
use serde::Deserialize;

/// The camera and the car's mirrors in one frame.
#[derive(Clone, Debug, Deserialize)]
pub struct FrameGeometry {
    /// The size of the image, in pixels.
    pub size: UVec2,
    pub eye: DVec3,
    pub clip_from_world: DMat4,
    pub mirrors: Vec<Glass>,
    /// The pursuers' headlights.
    pub headlights: Vec<DVec3>,
}

/// One of the car's mirrors.
#[derive(Clone, Debug, Deserialize)]
pub struct Glass {
    pub name: String,
    /// Bottom left, bottom right, top right and top left.
    pub corners: [DVec3; 4],
    /// The radius of curvature in metres, or `None` for flat glass.
    pub radius: Option<f64>,
    /// The size of its render target in pixels, or zero while the mirror is not drawn.
    pub target: UVec2,
}

/// A flat reflector without edges.
#[derive(Clone, Copy)]
pub struct Plane {
    /// Any point on the plane.
    pub point: DVec3,
    /// Need not have unit length.
    pub normal: DVec3,
}

impl Plane {
    /// The mirror image of a point.
    pub fn reflect(&self, object: DVec3) -> DVec3 {
        let normal = self.normal.normalize();
        object - 2.0 * (object - self.point).dot(normal) * normal
    }
}

impl FrameGeometry {
    /// The geometry of the frame that was drawn last, read back from its JSON form.
    pub fn of_last_frame(renderer: &mut HeadlessRenderer) -> Self {
        let json = serde_json::to_value(renderer.geometry().unwrap()).unwrap();
        serde_json::from_value(json).unwrap()
    }

    pub fn glass(&self, name: &str) -> &Glass {
        self.mirrors.iter().find(|glass| glass.name == name).unwrap()
    }

    /// Where a point is in the image, in pixels. The centre of the top left pixel is (0.5, 0.5).
    pub fn project(&self, point: DVec3) -> DVec2 {
        let clip = self.clip_from_world.project_point3(point);
        dvec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * self.size.as_dvec2()
    }

    /// Where in the image the named mirror shows `object`.
    pub fn project_reflection(&self, name: &str, object: DVec3) -> DVec2 {
        let glass = self.glass(name);
        self.project(glass.point(glass.uv_showing(self.eye, object)))
    }

    /// The point that the named mirror shows at `uv`, this far from the glass.
    pub fn point_seen_at(&self, name: &str, uv: DVec2, metres: f64) -> DVec3 {
        let glass = self.glass(name);
        glass.point(uv) + glass.reflected_direction(self.eye, uv) * metres
    }

    /// The corners of the named mirror in the image, in the order of [`Glass::corners`].
    pub fn outline(&self, name: &str) -> [DVec2; 4] {
        self.glass(name).corners.map(|corner| self.project(corner))
    }
}

impl Glass {
    /// The normal of the plane through the corners, towards the driver.
    fn flat_normal(&self) -> DVec3 {
        let [bottom_left, bottom_right, _, top_left] = self.corners;
        (bottom_right - bottom_left).cross(top_left - bottom_left).normalize()
    }

    /// The centre and radius of the sphere that convex glass is cut from. The sphere passes through the
    /// corners, and its centre lies on the side away from the driver.
    fn sphere(&self) -> Option<(DVec3, f64)> {
        let radius = self.radius?;
        let middle = self.corners[0].midpoint(self.corners[2]);
        let depth = (radius * radius - middle.distance_squared(self.corners[0])).sqrt();
        Some((middle - self.flat_normal() * depth, radius))
    }

    /// The point on the surface of the glass at `uv`.
    pub fn point(&self, uv: DVec2) -> DVec3 {
        let [bottom_left, bottom_right, _, top_left] = self.corners;
        let flat =
            bottom_left + (bottom_right - bottom_left) * uv.x + (top_left - bottom_left) * uv.y;
        match self.sphere() {
            Some((centre, radius)) => centre + (flat - centre).normalize() * radius,
            None => flat,
        }
    }

    /// The direction in which a ray from `eye` leaves the glass at `uv`.
    pub fn reflected_direction(&self, eye: DVec3, uv: DVec2) -> DVec3 {
        let point = self.point(uv);
        let normal = match self.sphere() {
            Some((centre, radius)) => (point - centre) / radius,
            None => self.flat_normal(),
        };
        let incoming = (point - eye).normalize();
        incoming - 2.0 * incoming.dot(normal) * normal
    }

    /// Where on the glass `eye` sees `object`, which is outside 0 to 1 if the mirror does not show it.
    ///
    /// Each round tries a 5 by 5 grid of rays about the best so far, on a finer grid than the last.
    pub fn uv_showing(&self, eye: DVec3, object: DVec3) -> DVec2 {
        let error = |uv: &DVec2| {
            let to_object = (object - self.point(*uv)).normalize();
            self.reflected_direction(eye, *uv).distance(to_object)
        };
        let mut best = DVec2::splat(0.5);
        for round in 0..40 {
            let step = 0.5 * 0.7_f64.powi(round);
            let grid = (0..25).map(|i| best + dvec2((i % 5 - 2).into(), (i / 5 - 2).into()) * step);
            best = grid.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap();
        }
        best
    }
}
