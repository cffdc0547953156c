//! Where each controller's axes are. Bevy's `Gamepad` gives 0 for an axis that has not moved yet,
//! which would be half throttle on a pedal that rests at -1, so this follows the raw events.

use bevy::{input::gamepad::RawGamepadEvent, platform::collections::HashMap, prelude::*};
use leafwing_input_manager::prelude::AxisDeadZone;

use super::{Bindings, ControllerId, PadInput};

/// One report from an axis.
#[derive(Clone, Copy, Debug)]
pub struct AxisMove {
    pub controller: ControllerId,
    pub axis: GamepadAxis,
    /// The position before, unless this is the axis's first report.
    pub from: Option<f32>,
    pub to: f32,
}

#[derive(Resource, Default)]
pub(super) struct Axes {
    /// The latest report of each connected controller's axes.
    latest: HashMap<(Entity, GamepadAxis), AxisMove>,
    /// This frame's reports, in order.
    pub moves: Vec<AxisMove>,
}

pub(super) fn track_axes(
    mut axes: ResMut<Axes>,
    mut events: MessageReader<RawGamepadEvent>,
    controllers: Query<&Name, With<Gamepad>>,
) {
    axes.moves.clear();
    for event in events.read() {
        let RawGamepadEvent::Axis(event) = event else { continue };
        let Ok(name) = controllers.get(event.gamepad) else { continue };
        let key = (event.gamepad, event.axis);
        let report = AxisMove {
            controller: ControllerId::from_name(name),
            axis: event.axis,
            from: axes.latest.get(&key).map(|previous| previous.to),
            to: event.value,
        };
        axes.latest.insert(key, report);
        axes.moves.push(report);
    }
    axes.latest.retain(|(entity, _), _| controllers.contains(*entity));
}

impl Axes {
    /// How far an input is pushed on any controller, from 0 to 1. A button gives 0.
    pub fn travel(&self, input: PadInput, bindings: &Bindings) -> f32 {
        let fraction = |report: &AxisMove| {
            // A pedal may arrive as a stick's axis, and at rest it must not hold that stick over.
            let is_stick = |axis| {
                let mut pedals = bindings.travels().filter(|travel| travel.is_pedal());
                report.axis == axis
                    && !pedals.any(|it| it.controller == report.controller && it.axis == axis)
            };
            match input {
                PadInput::Plus(axis) if is_stick(axis) => report.to,
                PadInput::Minus(axis) if is_stick(axis) => -report.to,
                PadInput::Travel(it)
                    if it.controller == report.controller && it.axis == report.axis =>
                {
                    it.fraction(report.to)
                }
                _ => 0.0,
            }
        };
        self.latest.values().map(fraction).fold(0.0, f32::max)
    }

    /// How far an input is pushed beyond its dead zone, from 0 to 1.
    pub fn value(&self, input: PadInput, bindings: &Bindings) -> f32 {
        let dead_zone = match input {
            PadInput::Travel(travel) if travel.is_pedal() => bindings.trigger_dead_zone,
            _ => bindings.stick_dead_zone,
        };
        apply_dead_zone(self.travel(input, bindings), dead_zone)
    }
}

/// Rescales the positive travel beyond the dead zone to run from 0 to 1. Negative travel gives 0,
/// since the two directions of an axis are bound separately.
pub(super) fn apply_dead_zone(value: f32, dead_zone: f32) -> f32 {
    // `symmetric` panics if it is given a negative size.
    AxisDeadZone::symmetric(dead_zone.max(0.0)).normalize(value.max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Controls;

    #[test]
    fn any_dead_zone_ignores_its_own_travel_and_still_allows_full_throttle_and_lock() {
        for percent in 0..=50 {
            let dead_zone = percent as f32 / 100.0;
            assert_eq!(apply_dead_zone(-1.0, dead_zone), 0.0);
            assert_eq!(apply_dead_zone(dead_zone, dead_zone), 0.0);
            let halfway = apply_dead_zone((dead_zone + 1.0) / 2.0, dead_zone);
            assert!((halfway - 0.5).abs() < 1e-6, "{halfway}");
            let controls = |value| Controls::default().with_throttle(value).with_steer(value);
            assert_eq!(controls(apply_dead_zone(1.0, dead_zone)), controls(1.0));
        }
    }
}
