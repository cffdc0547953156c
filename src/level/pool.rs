//! A puddle, ford or lake: an outline on a plane, which may be tilted.

use bevy::math::{Mat2, Rect, Vec2, Vec3, vec3};

use super::spec::{Area, PoolEntry};
use crate::units::Place;

/// The steepest that a pool's plane can be, as rise over run.
const MAX_SLOPE: f32 = 1.5;
/// Square metres added to the fit's diagonal, so that it can be solved for corners in one line.
const REGULARISATION: f32 = 1e-3;

#[derive(Clone, Debug)]
pub struct Pool {
    pub area: Area,
    pub bounds: Rect,
    /// The mean of its corners.
    pub middle: Place,
    /// How much it reflects, from 0 to 1.
    pub strength: f32,
    /// The height of its plane at `middle`.
    height: f32,
    /// The plane's rise for each metre east and north.
    slope: Vec2,
}

impl Pool {
    /// Where the entry gives no height, the plane is the least-squares fit to the ground at the
    /// pool's corners. A slope that the entry gives replaces the fitted one.
    pub(super) fn new(entry: &PoolEntry, ground_height: impl Fn(Place) -> f32) -> Self {
        let middle = entry.area.middle();
        let corners = &entry.area.0;
        let mean_height =
            corners.iter().map(|at| ground_height(*at)).sum::<f32>() / corners.len() as f32;
        let mut covariance = Mat2::IDENTITY * REGULARISATION;
        let mut height_covariance = Vec2::ZERO;
        for corner in corners {
            let offset = *corner - middle;
            covariance += Mat2::from_cols(offset * offset.x, offset * offset.y);
            height_covariance += offset * (ground_height(*corner) - mean_height);
        }
        let fitted_slope = Some(covariance.inverse() * height_covariance)
            .filter(|slope| entry.height.is_none() && slope.is_finite());
        Self {
            area: entry.area.clone(),
            bounds: entry.area.bounds(),
            middle,
            strength: entry.strength,
            height: entry.height.unwrap_or(mean_height),
            slope: entry.slope.or(fitted_slope).unwrap_or_default().clamp_length_max(MAX_SLOPE),
        }
    }

    /// The height of its plane over a place.
    pub fn height_at(&self, place: Place) -> f32 {
        self.height + self.slope.dot(place - self.middle)
    }

    /// The upward normal of its plane, in world space.
    pub fn normal(&self) -> Vec3 {
        vec3(-self.slope.x, 1.0, self.slope.y).normalize()
    }
}
