//! Finds the breakable props that a car has reached.

use rstar::{RTree, primitives::GeomWithData};

use super::VehicleState;
use crate::{
    level::{Level, PlacedProp},
    units::{Tick, place},
};

/// A spatial index of the props that can break.
pub(super) struct Breakables {
    /// Each one's place, and its index in the level's scenery.
    tree: RTree<GeomWithData<[f32; 2], u32>>,
    /// Metres from its place to the furthest corner of the largest one.
    reach: f32,
}

impl Breakables {
    pub fn new(level: &Level) -> Self {
        let can_break = |prop: &PlacedProp| {
            level.prop_kind(prop.kind).spec.breaks.is_some()
                && level.prop_entry(prop).is_none_or(|entry| entry.is_solid())
        };
        let mut reach = 0.0_f32;
        let mut points = Vec::new();
        for (prop, index) in level.scenery.iter().zip(0..).filter(|(prop, _)| can_break(prop)) {
            let bounds = prop.bounding_box(level.prop_kind(prop.kind));
            reach = reach.max(bounds.at.distance(place(prop.at)) + bounds.half_size.length());
            points.push(GeomWithData::new(place(prop.at).to_array(), index));
        }
        Self { tree: RTree::bulk_load(points), reach }
    }

    /// The props, broken or not, that a car's body has swept over in the last tick.
    pub fn touched_by(&self, level: &Level, state: &VehicleState) -> impl Iterator<Item = u32> {
        let body = &level.car(state.id).body;
        let travel = place(state.velocity) * Tick::SECONDS;
        // The body is taken as a capsule, which reaches back to where it was a tick ago.
        let axis = state.facing() * (body.length - body.width) / 2.0;
        let leading = axis * axis.dot(travel).signum();
        let from = state.place() - leading - travel;
        let to = state.place() + leading;
        let range = body.length / 2.0 + travel.length() + self.reach;
        let near = self.tree.locate_within_distance(state.place().to_array(), range * range);
        near.map(|point| point.data).filter(move |index| {
            let prop = &level.scenery[*index as usize];
            let bounds = prop.bounding_box(level.prop_kind(prop.kind));
            bounds.crossing(from, to, body.width / 2.0).is_some()
                && bounds.bottom < state.position.y + body.height
                && bounds.top > state.position.y
        })
    }
}
