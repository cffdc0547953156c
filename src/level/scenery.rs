//! A tree or prop that stands in the world: its pose, its appearance, and the obstacles that it
//! makes. `placement` decides where each one goes.

use bevy::{
    math::{Mat3, Quat, Vec2, Vec3, vec2, vec3},
    transform::components::Transform,
};
use rand::RngExt;

use super::{
    GroupId, Obstacle, PropKind, PropKindId,
    spec::{Area, PropEntry, PropPart, PropVisibility, Shape},
};
use crate::units::{Heading, Place, Rng, place};

/// The most by which a copy's scale and tint differ from 1, at a `variety` of 1.
const SCALE_VARIATION: f32 = 0.42;
const TINT_VARIATION: f32 = 0.4;
/// The most radians by which a copy leans about each axis, at a `variety` of 1.
const LEAN_VARIATION: f32 = 0.06;
/// The least size of a collider along each axis, in metres before the prop is scaled.
const MIN_COLLIDER_SIZE: f32 = 0.05;
/// A collider stands on the ground if its bottom is less than this many metres above the prop's
/// base.
const GROUNDED_HEIGHT: f32 = 0.3;
/// Metres by which such a collider extends downwards, so that no car slips under it on a slope.
const FOUNDATION_DEPTH: f32 = 1.0;

/// Where the copies of a `[[prop]]` go.
#[derive(Clone, Copy)]
pub(super) enum PropLayout<'a> {
    /// One copy, at this place.
    Single(Place),
    /// This many copies, at random places in an area.
    Scatter(&'a Area, u32),
    /// A copy every `spacing` metres beside the road with this index.
    Row { road: usize, spacing: f32 },
}

/// One tree or prop in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedProp {
    pub kind: PropKindId,
    /// The position of its base, in world space.
    pub at: Vec3,
    pub heading: Heading,
    pub scale: f32,
    /// Radians about its own x and z.
    pub lean: Vec2,
    /// Multiplies its colours.
    pub tint: f32,
    /// The index of the `[[prop]]` that put it here. `None` for a forest's tree.
    pub entry: Option<u32>,
    /// Whether it continues a row, so that any wires run to it from the previous prop in the list.
    pub continues_row: bool,
}

/// Everything that decides the mesh of a prop's parts. Copies with the same appearance share a
/// mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Appearance {
    pub kind: PropKindId,
    /// Each kind has a few random shapes, so that neighbours differ in more than size.
    pub variant: u32,
    /// The `color` that the level gives it, as bits so that it can be compared and hashed.
    paint_bits: Option<[u32; 3]>,
}

impl Appearance {
    const VARIANTS: u32 = 3;

    pub fn of(placed: &PlacedProp, entry: Option<&PropEntry>) -> Self {
        let paint = entry.and_then(|entry| entry.color);
        Self {
            kind: placed.kind,
            // The heading's bits serve as a random number.
            variant: placed.heading.0.to_bits() % Self::VARIANTS,
            paint_bits: paint.map(|paint| paint.0.to_array().map(f32::to_bits)),
        }
    }

    /// The `color` that the level gives the prop, if it gives one.
    pub fn paint(self) -> Option<Vec3> {
        self.paint_bits.map(|bits| Vec3::from(bits.map(f32::from_bits)))
    }
}

/// An upright box or cylinder in a prop's own space.
struct PropCollider {
    centre: Vec3,
    size: Vec3,
    /// Degrees clockwise from the prop's own heading.
    yaw: f32,
    round: bool,
}

impl PropCollider {
    fn aligned_box(centre: Vec3, size: Vec3) -> Self {
        Self { centre, size, yaw: 0.0, round: false }
    }

    fn of_part(part: &PropPart) -> Self {
        let is_upright = part.turn.x == 0.0 && part.turn.z == 0.0;
        if !is_upright {
            // An obstacle cannot tilt, so a tilted part gets its bounding box.
            return Self::aligned_box(part.at, Mat3::from_quat(part.rotation()).abs() * part.size);
        }
        let round =
            part.shape != Shape::Box && part.shape != Shape::Roof && part.size.x == part.size.z;
        Self { centre: part.at, size: part.size, yaw: -part.turn.y, round }
    }

    fn to_obstacle(&self, prop: &PlacedProp, group: Option<GroupId>) -> Obstacle {
        let centre = prop.at + prop.heading.rotation() * self.centre * prop.scale;
        let half = self.size.max(Vec3::splat(MIN_COLLIDER_SIZE)) * prop.scale / 2.0;
        let is_grounded = self.centre.y - self.size.y / 2.0 < GROUNDED_HEIGHT;
        let foundation = if is_grounded { FOUNDATION_DEPTH } else { 0.0 };
        Obstacle {
            at: place(centre),
            facing: Heading(prop.heading.0 + self.yaw).direction(),
            half_size: vec2(half.x, half.z),
            round: self.round,
            bottom: centre.y - half.y - foundation,
            top: centre.y + half.y,
            group,
        }
    }
}

impl PlacedProp {
    /// A copy of `kind` with a random heading. Its scale, lean and tint are random too, in
    /// proportion to `variety`.
    pub fn randomised(kind: PropKindId, variety: f32, at: Vec3, rng: &mut Rng) -> Self {
        let mut vary = |by: f32| (rng.random::<f32>() * 2.0 - 1.0) * by * variety;
        let scale = 1.0 + vary(SCALE_VARIATION);
        let lean = vec2(vary(LEAN_VARIATION), vary(LEAN_VARIATION));
        let tint = 1.0 + vary(TINT_VARIATION);
        let heading = Heading(rng.random::<f32>() * 360.0);
        Self { kind, at, heading, scale, lean, tint, entry: None, continues_row: false }
    }

    pub fn transform(&self) -> Transform {
        let lean = Quat::from_scaled_axis(vec3(self.lean.x, 0.0, self.lean.y));
        Transform {
            translation: self.at,
            rotation: self.heading.rotation() * lean,
            scale: Vec3::splat(self.scale),
        }
    }

    /// The box round all of its parts, solid or not.
    pub fn bounding_box(&self, kind: &PropKind) -> Obstacle {
        let mut min = Vec3::ZERO;
        let mut max = Vec3::ZERO;
        for part in &kind.spec.part {
            let half_size = Mat3::from_quat(part.rotation()).abs() * part.size / 2.0;
            min = min.min(part.at - half_size);
            max = max.max(part.at + half_size);
        }
        PropCollider::aligned_box(min.midpoint(max), max - min).to_obstacle(self, None)
    }

    /// The boxes and posts that a car collides with: for its solid parts, its model and its car.
    pub fn obstacles(
        &self,
        kind: &PropKind,
        group: Option<GroupId>,
    ) -> impl Iterator<Item = Obstacle> {
        let is_solid = |part: &&PropPart| part.solid && kind.spec.breaks.is_none();
        let parts = kind.spec.part.iter().filter(is_solid).map(PropCollider::of_part);
        let meshes = (kind.model.iter().filter(|_| kind.spec.solid))
            .flat_map(|model| &model.boxes)
            .map(|[min, max]| PropCollider::aligned_box(min.midpoint(*max), max - min));
        let car = kind.car.iter().map(|car| {
            let size = vec3(car.body.width, car.body.height, car.body.length);
            PropCollider::aligned_box(Vec3::Y * size.y / 2.0, size)
        });
        parts.chain(meshes).chain(car).map(move |collider| collider.to_obstacle(self, group))
    }
}

impl PropEntry {
    /// Whether cars can hit it. A prop that shows only in mirrors is not really there.
    pub fn is_solid(&self) -> bool {
        self.seen != PropVisibility::Mirror
    }
}
