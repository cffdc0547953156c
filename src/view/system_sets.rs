//! The system sets that order the view's work within a frame.

use bevy::prelude::*;

/// The view's steps in `Update`, in the order in which they run. They run only while there is a
/// [`RenderState`](super::RenderState).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewSystems {
    /// Despawns the scene if the level, or an option that is baked into the scene, has changed.
    Despawn,
    /// Spawns a new scene. Runs only in the first frame, and when the old scene was just despawned.
    Build,
    /// Moves the cars and the camera to match the snapshot.
    Pose,
    /// Spawns and despawns the chunks of land around the camera.
    Stream,
    /// Chooses the lamps that light this frame.
    Light,
}
