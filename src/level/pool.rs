//! The plane of a puddle, ford or lake.

use bevy::math::{Mat2, Rect, Vec2, Vec3, vec3};

use super::{
    Ground,
    spec::{Area, PoolEntry},
};
use crate::units::Place;

#[derive(Clone, Debug)]
pub struct Pool {
    pub area: Area,
    pub bounds: Rect,
    pub middle: Place,
    pub strength: f32,
    height: f32,
    slope: Vec2,
}

impl Pool {
    /// What the entry leaves out comes from the plane that best fits the ground at its corners.
    pub(super) fn fit(entry: &PoolEntry, ground: &Ground) -> Self {
        let (middle, corners) = (entry.area.middle(), &entry.area.0);
        let mean = corners.iter().map(|at| ground.height(*at)).sum::<f32>() / corners.len() as f32;
        let (mut spread, mut rise) = (Mat2::IDENTITY * 1e-3, Vec2::ZERO);
        for corner in corners {
            let out = *corner - middle;
            spread += Mat2::from_cols(out * out.x, out * out.y);
            rise += out * (ground.height(*corner) - mean);
        }
        let fitted = Some(spread.inverse() * rise)
            .filter(|slope| entry.height.is_none() && slope.is_finite());
        let slope = entry.slope.or(fitted).unwrap_or_default().clamp_length_max(1.5);
        Self {
            area: entry.area.clone(),
            bounds: entry.area.bounds(),
            middle,
            strength: entry.strength,
            height: entry.height.unwrap_or(mean),
            slope,
        }
    }

    pub fn height_at(&self, place: Place) -> f32 {
        self.height + self.slope.dot(place - self.middle)
    }

    pub fn normal(&self) -> Vec3 {
        vec3(-self.slope.x, 1.0, self.slope.y).normalize()
    }
}
