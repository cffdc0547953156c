//! Fences, posts and signs that cars break.
//!
//! Such a prop has no collider. A car that reaches it loses the momentum that the prop takes, and the
//! snapshot notes when and how fast. The view works out the flight of the pieces from that alone.

use bevy::math::Vec3;

use super::{BrokenProp, EventData, EventLog, PreparedLevel, Snapshot, physics::Physics};
use crate::level::Role;

/// The least speed, in m/s, at which a car breaks anything.
const SLOWEST_BREAK: f32 = 0.3;

/// Breaks what any car has reached in the last tick, and slows that car.
pub(super) fn break_props(
    prepared: &PreparedLevel,
    physics: &mut Physics,
    snapshot: &mut Snapshot,
    events: &mut EventLog,
) {
    let level = &prepared.level;
    for state in snapshot.vehicles.iter().filter(|state| state.speed() > SLOWEST_BREAK) {
        for index in prepared.breakables.touched_by(level, state) {
            let prop = &level.scenery[index as usize];
            if snapshot.broken.contains(index) || snapshot.hidden.hides(level.group(prop)) {
                continue;
            }
            let mass = level.prop_kind(prop.kind).spec.breaks.unwrap_or_default();
            let share = mass / (mass + level.car(state.id).body.mass);
            physics.add_velocity(state.id, -state.velocity * share, Vec3::ZERO);
            snapshot.broken.push(BrokenProp {
                index,
                tick: snapshot.tick,
                velocity: state.velocity,
            });
            if state.role == Role::Player {
                events.add(EventData::PropBroken);
            }
        }
    }
}
