//! A cache for the meshes that chunks share. It keeps each only while some chunk uses it.

use std::{
    any::Any,
    hash::Hash,
    sync::{Arc, Weak},
};

use bevy::{platform::collections::HashMap, prelude::*};

/// Keeps alive the values that one chunk has taken from any [`Cache`]. They are keyed by address.
#[derive(Component, Default)]
pub struct InUse(HashMap<usize, Arc<dyn Any + Send + Sync>>);

pub struct Cache<K, V>(HashMap<K, Weak<V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V: Any + Send + Sync> Cache<K, V> {
    /// The value for `key`, if a chunk is using it.
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.get(key)?.upgrade()
    }

    /// The value for `key`, made if necessary. It stays cached for at least as long as `user`
    /// lives.
    pub fn get_or_make(&mut self, key: K, user: &mut InUse, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = self.0.entry(key).or_default();
        let value = slot.upgrade().unwrap_or_else(|| Arc::new(make()));
        *slot = Arc::downgrade(&value);
        user.0.entry(Arc::as_ptr(&value).addr()).or_insert_with(|| value.clone());
        value
    }
}
