//! What hurts a car, and what shows of it.
//!
//! `impacts` turns Rapier's impulses into harm, `water` drowns cars, and `scrapes` breaks door
//! mirrors. This file has the result, [`Damage`], from which the handling and the view read faults.

mod impacts;
mod scrapes;
mod water;

use bevy::math::Vec3;
pub(super) use impacts::Impacts;
pub(super) use scrapes::MirrorScrapes;
pub(super) use water::{flood, water_drag};

use crate::units::Side;

/// The damage to the nose from which a headlamp is dead, the windscreen cracked, and the radiator holed.
const HEADLAMP_DIES_AT: f32 = 0.1;
const WINDSCREEN_CRACKS_AT: f32 = 0.2;
const RADIATOR_LEAKS_AT: f32 = 0.35;
/// The damage in all from which the twisted body cracks the windscreen, and the engine boils.
const BODY_TWISTS_AT: f32 = 0.55;
const ENGINE_BOILS_AT: f32 = 0.75;
/// The damage to the tail from which its latch is broken, and the harm of a blow that then opens it.
const LATCH_BREAKS_AT: f32 = 0.35;
const SPRINGS_THE_BOOT: f32 = 0.05;

/// The part of a car that takes a blow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zone {
    /// With the side on which most of the blow fell.
    Nose(Side),
    Flank(Side),
    Tail,
    /// The roof or the floor.
    Shell,
}

impl Zone {
    /// For a blow along `normal` that lands at `point`. Both are in the car's own space.
    pub fn of(point: Vec3, normal: Vec3) -> Self {
        let side = Side::of(point.x);
        match normal.abs().max_position() {
            0 => Self::Flank(side),
            1 => Self::Shell,
            _ if point.z < 0.0 => Self::Nose(side),
            _ => Self::Tail,
        }
    }
}

/// The state of one car's body. Each amount runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damage {
    /// At 1 the car is wrecked.
    pub total: f32,
    pub nose: f32,
    pub tail: f32,
    /// The damage to the right flank less that to the left. The steering pulls towards the worse.
    pub pull: f32,
    /// The side whose headlamps are out. The other side's always survive.
    pub dead_headlamp: Option<Side>,
    /// Whether the boot lid has sprung up. Hard braking slams it again.
    pub is_boot_open: bool,
    /// Whether the engine is under water.
    pub is_flooded: bool,
}

impl Damage {
    pub fn is_wrecked(&self) -> bool {
        self.total >= 1.0
    }

    pub fn is_windscreen_cracked(&self) -> bool {
        self.nose >= WINDSCREEN_CRACKS_AT || self.total >= BODY_TWISTS_AT
    }

    pub fn is_steaming(&self) -> bool {
        self.nose >= RADIATOR_LEAKS_AT || self.total >= ENGINE_BOILS_AT
    }

    /// Whether the headlamp that is this many metres right of the car's middle still works.
    pub fn has_headlamp_at(&self, right: f32) -> bool {
        right == 0.0 || self.dead_headlamp != Some(Side::of(right))
    }

    /// Adds one tick's `harm` of a blow that has now done `blow_harm` in all.
    pub(super) fn add(&mut self, zone: Zone, harm: f32, blow_harm: f32) {
        self.total = (self.total + harm).min(1.0);
        match zone {
            Zone::Nose(side) => {
                self.nose = (self.nose + harm).min(1.0);
                if self.nose >= HEADLAMP_DIES_AT {
                    self.dead_headlamp.get_or_insert(side);
                }
            }
            Zone::Tail => {
                self.tail = (self.tail + harm).min(1.0);
                self.is_boot_open |= self.tail >= LATCH_BREAKS_AT && blow_harm >= SPRINGS_THE_BOOT;
            }
            Zone::Flank(side) => self.pull = (self.pull + harm * side.sign()).clamp(-1.0, 1.0),
            Zone::Shell => {}
        }
    }

    /// Takes the damage down to `most`, and each part's in proportion. Also shuts the boot.
    pub(super) fn repair_to(&mut self, most: f32) {
        self.is_boot_open = false;
        if self.total > most {
            let share = most / self.total;
            self.total = most;
            self.nose *= share;
            self.tail *= share;
            self.pull *= share;
            self.dead_headlamp.take_if(|_| self.nose < HEADLAMP_DIES_AT);
        }
    }
}
