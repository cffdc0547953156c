//! Deep water: it slows a car, and drowns its engine.

use bevy::math::Vec3;

use crate::{
    level::{DROWNING_DEPTH, SpatialQuery},
    sim::VehicleState,
    units::{Tick, smoothstep},
};

/// Metres of water from which it reaches the body. In less, the surface's own `drag` is all.
const WADING_DEPTH: f32 = 0.4;
/// The share of its speed that a car in deep water would lose in a second, at the starting rate.
const DRAG_RATE: f32 = 1.8;
/// Seconds in deep water that wreck a sound car.
const DROWNING_SECONDS: f32 = 2.0;

/// Metres of water above the car's wheels.
fn depth(query: SpatialQuery, state: &VehicleState) -> f32 {
    query.water_level(state.place()).map_or(0.0, |level| level - state.position.y)
}

/// The acceleration with which water holds a car back.
pub fn water_drag(query: SpatialQuery, state: &VehicleState) -> Vec3 {
    -state.velocity * DRAG_RATE * smoothstep(WADING_DEPTH, DROWNING_DEPTH, depth(query, state))
}

/// Does one tick's harm to a car that is in deep water.
pub fn flood(query: SpatialQuery, state: &mut VehicleState) {
    state.damage.is_flooded = depth(query, state) > DROWNING_DEPTH;
    if state.damage.is_flooded {
        state.damage.total = (state.damage.total + Tick::SECONDS / DROWNING_SECONDS).min(1.0);
    }
}
