//! The part of a snapshot that says which props are broken.

use std::sync::Arc;

use bevy::math::Vec3;

use crate::units::Tick;

/// A snapshot keeps this many broken props. An older one stands again.
const MAX_BROKEN: usize = 512;

/// A prop that a car has broken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrokenProp {
    /// In the level's scenery.
    pub index: u32,
    pub tick: Tick,
    /// The car's.
    pub velocity: Vec3,
}

/// The broken props, oldest first. Snapshots share the list until it changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BrokenProps(Arc<Vec<BrokenProp>>);

impl BrokenProps {
    pub fn all(&self) -> &[BrokenProp] {
        &self.0
    }

    pub fn push(&mut self, prop: BrokenProp) {
        let all = Arc::make_mut(&mut self.0);
        if all.len() == MAX_BROKEN {
            all.remove(0);
        }
        all.push(prop);
    }

    pub(super) fn contains(&self, index: u32) -> bool {
        self.0.iter().any(|prop| prop.index == index)
    }
}
