//! The force between one tyre and the ground. Vectors here are `[forward, right]` in the
//! wheel's own frame.

use bevy::math::{Vec2, vec2};

use crate::units::{Tick, smoothstep};

/// Below this speed, in m/s, slip is measured as if the wheel rolled at it. The true slip angle of
/// a crawling wheel swings too fast to be stepped at 60 Hz.
const SLOWEST_ROLL: f32 = 4.0;
/// Below this speed, in m/s, the tread holds to a spot like a spring, so a parked car never creeps.
const STICKS_BELOW: f32 = 0.6;
/// That spring's stiffness (1/s²) and damping (1/s), for each kilogram that the tyre carries.
const TREAD_STIFFNESS: f32 = 900.0;
const TREAD_DAMPING: f32 = 28.0;
/// The share of the grip that brakes or engine may take before the tyre is counted as sliding.
const USABLE: f32 = 0.96;
/// Past its peak, the grip falls to the sliding grip by this many times the peak slip.
const FULL_SLIDE: f32 = 5.0;
/// A skid is heard between these multiples of the peak slip.
const SKID_FROM: f32 = 0.8;
const SKID_FULL: f32 = 2.5;
/// The loudest skid, from 0 to 1, that too much engine or brake makes.
const WHEELSPIN_SKID: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Tyre {
    /// The most force that it can give in any direction, in newtons.
    pub grip: f32,
    /// The tangent of the slip angle at which it grips most.
    pub peak_slip: f32,
    /// The share of the grip that is left in a full slide.
    pub slide: f32,
    /// The kilograms that it carries at rest.
    pub mass: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    /// Newtons forward.
    pub drive: f32,
    /// The most newtons with which brakes and rolling resistance can oppose the motion.
    pub brake: f32,
    pub locked: bool,
}

impl Tyre {
    /// The share of the grip that a slip gives: up to all of it at the peak, then down to `slide`.
    pub fn curve(&self, slip: f32) -> f32 {
        let share = slip.abs() / self.peak_slip;
        let force = if share < 1.0 {
            share * (2.0 - share)
        } else {
            1.0 - (1.0 - self.slide) * smoothstep(1.0, FULL_SLIDE, share)
        };
        force.copysign(slip)
    }

    /// The force on the car, and how hard the tyre slides from 0 to 1. `tread` is how far the tread
    /// is stretched, kept from tick to tick.
    pub fn force(&self, velocity: Vec2, demand: Demand, tread: &mut Vec2) -> (Vec2, f32) {
        let speed = velocity.length();
        let brake = if demand.locked { self.grip } else { demand.brake.min(self.grip * USABLE) };
        let stiffness = TREAD_STIFFNESS * self.mass;
        let sticking = smoothstep(STICKS_BELOW, STICKS_BELOW / 2.0, speed);
        let most_stretch = vec2(brake, self.grip) / stiffness * sticking;
        *tread = (*tread + velocity * Tick::SECONDS).min(most_stretch).max(-most_stretch);
        let holding = *tread * stiffness + velocity * TREAD_DAMPING * self.mass;
        // A braked tyre is silent at a crawl.
        let brake_skid = smoothstep(1.0, 8.0, speed);
        if demand.locked {
            return (-holding.clamp_length_max(self.grip * self.slide), brake_skid);
        }
        let slip = velocity.y / velocity.x.abs().max(SLOWEST_ROLL);
        let drive = demand.drive.clamp(-self.grip * USABLE, self.grip * USABLE);
        let along = drive - holding.x.clamp(-brake, brake);
        let across = -self.curve(slip) * self.grip - tread.y * stiffness;

        let asked = demand.drive.abs().max(demand.brake * brake_skid);
        let wheelspin = (asked / self.grip.max(1.0) - 1.0).clamp(0.0, WHEELSPIN_SKID);
        let side_skid = smoothstep(SKID_FROM, SKID_FULL, slip.abs() / self.peak_slip);
        (vec2(along, across).clamp_length_max(self.grip), side_skid.max(wheelspin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TYRE: Tyre = Tyre { grip: 2500.0, peak_slip: 0.15, slide: 0.8, mass: 260.0 };

    fn force(velocity: Vec2, demand: Demand) -> Vec2 {
        TYRE.force(velocity, demand, &mut Vec2::default()).0
    }

    #[test]
    fn side_force_peaks_and_then_falls_away() {
        let side = |slip: f32| -force(vec2(20.0, 20.0 * slip), Demand::default()).y;
        assert!(side(0.05) < side(0.1) && side(0.1) < side(0.15));
        assert!((side(0.15) - 2500.0).abs() < 1.0);
        assert!((side(1.0) - 2000.0).abs() < 1.0);
    }

    #[test]
    fn braking_and_turning_share_the_grip() {
        let both = force(vec2(20.0, 3.0), Demand { brake: 9000.0, ..Demand::default() });
        assert!((both.length() - 2500.0).abs() < 1.0);
        assert!(both.x < -1000.0 && (-2000.0..-1000.0).contains(&both.y), "{both}");
    }
}
