//! A running hash of a run's exact state, by which a recording tells whether the run repeats.

use bevy::math::{Vec3, vec4};

use super::{Controls, Snapshot};

/// A digest of every tick so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(pub u64);

#[derive(Default)]
pub(super) struct StateHasher(blake3::Hasher);

impl StateHasher {
    /// Adds one tick. `spins` are the bodies' angular velocities, by vehicle id.
    pub fn add(&mut self, controls: Controls, snapshot: &Snapshot, spins: &[Vec3]) {
        let mirrors = snapshot.mirrors.iter().fold(0, |bits, mirror| bits << 2 | *mirror as u32);
        let words = [
            controls.bits(),
            snapshot.hunt as u32,
            snapshot.caught_progress.to_bits(),
            snapshot.outcome as u32 | mirrors << 8,
            snapshot.hidden.0 as u32,
            (snapshot.hidden.0 >> 32) as u32,
            snapshot.weather.rain.to_bits(),
            snapshot.weather.visibility.to_bits(),
        ];
        self.0.update(words.map(u32::to_le_bytes).as_flattened());
        for vehicle in snapshot.vehicles.iter() {
            let damage = vehicle.damage;
            let rows = [
                vehicle.position.extend(vehicle.steer),
                vehicle.velocity.extend(vehicle.rpm),
                spins[vehicle.id.index()].extend(f32::from(vehicle.ai_state as u8)),
                vehicle.rotation.into(),
                vec4(damage.total, damage.nose, damage.tail, damage.pull),
            ];
            let bytes = rows.map(|row| row.to_array().map(f32::to_le_bytes));
            self.0.update(bytes.as_flattened().as_flattened());
        }
    }

    pub fn finish(&self) -> StateHash {
        let mut bytes = [0; 8];
        self.0.finalize_xof().fill(&mut bytes);
        StateHash(u64::from_le_bytes(bytes))
    }
}
