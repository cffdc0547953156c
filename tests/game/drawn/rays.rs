//! The law of reflection, worked out from what `shot --json` prints and with none of the game's optics.

use bevy::math::{DMat4, DVec2, DVec3, UVec2, dvec2};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub struct Frame {
    pub size: UVec2,
    pub eye: DVec3,
    pub clip_from_world: DMat4,
    pub mirrors: Vec<Glass>,
    pub headlights: Vec<DVec3>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Glass {
    pub name: String,
    pub corners: [DVec3; 4],
    pub radius: Option<f64>,
    pub target: UVec2,
}

/// A flat reflector without edges.
#[derive(Clone, Copy)]
pub struct Plane {
    pub on: DVec3,
    pub normal: DVec3,
}

impl Plane {
    pub fn image(&self, thing: DVec3) -> DVec3 {
        let normal = self.normal.normalize();
        thing - 2.0 * (thing - self.on).dot(normal) * normal
    }
}

impl Frame {
    pub fn glass(&self, name: &str) -> &Glass {
        self.mirrors.iter().find(|glass| glass.name == name).unwrap()
    }

    /// Where a point is in the picture. A pixel's middle is at a half.
    pub fn pixel(&self, point: DVec3) -> DVec2 {
        let clip = self.clip_from_world.project_point3(point);
        dvec2(1.0 + clip.x, 1.0 - clip.y) / 2.0 * self.size.as_dvec2()
    }

    /// Where in the picture a mirror shows `thing`.
    pub fn reflected(&self, name: &str, thing: DVec3) -> DVec2 {
        let glass = self.glass(name);
        self.pixel(glass.point(glass.find(self.eye, thing)))
    }

    /// The point this far out along the ray that leaves a mirror at `share`.
    pub fn behind(&self, name: &str, share: DVec2, metres: f64) -> DVec3 {
        let glass = self.glass(name);
        glass.point(share) + glass.bounce(self.eye, share) * metres
    }

    /// The corners of a mirror in the picture.
    pub fn outline(&self, name: &str) -> [DVec2; 4] {
        self.glass(name).corners.map(|corner| self.pixel(corner))
    }
}

/// A `share` is a place on the glass, from 0 at its bottom left to 1 at its top right.
impl Glass {
    fn facing(&self) -> DVec3 {
        let [a, b, _, d] = self.corners;
        (b - a).cross(d - a).normalize()
    }

    /// The middle of the sphere through the corners, which lies away from the driver.
    fn hub(&self) -> Option<(DVec3, f64)> {
        let (middle, radius) = (self.corners[0].midpoint(self.corners[2]), self.radius?);
        let depth = (radius * radius - middle.distance_squared(self.corners[0])).sqrt();
        Some((middle - self.facing() * depth, radius))
    }

    pub fn point(&self, share: DVec2) -> DVec3 {
        let [a, b, _, d] = self.corners;
        let flat = a + (b - a) * share.x + (d - a) * share.y;
        self.hub().map_or(flat, |(hub, radius)| hub + (flat - hub).normalize() * radius)
    }

    /// The way that a look from `eye` leaves the glass.
    pub fn bounce(&self, eye: DVec3, share: DVec2) -> DVec3 {
        let point = self.point(share);
        let normal = self.hub().map_or(self.facing(), |(hub, radius)| (point - hub) / radius);
        let arriving = (point - eye).normalize();
        arriving - 2.0 * arriving.dot(normal) * normal
    }

    /// Tries rays, ever closer together, for the one that hits `thing`.
    pub fn find(&self, eye: DVec3, thing: DVec3) -> DVec2 {
        let miss = |share: &DVec2| {
            self.bounce(eye, *share).distance((thing - self.point(*share)).normalize())
        };
        (0..40).fold(DVec2::splat(0.5), |best, round| {
            let step = 0.5 * 0.7_f64.powi(round);
            let near = (0..25).map(|i| best + dvec2((i % 5 - 2).into(), (i / 5 - 2).into()) * step);
            near.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap()
        })
    }
}
