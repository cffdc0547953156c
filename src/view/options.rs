//! The graphics options. The game sets them from the player's settings, and tools from their flags.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "desktop", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// For machines with no GPU
    #[default]
    Low,
    /// Adds anti-aliasing, headlight shadows, bloom and finer fog
    Medium,
    /// Sees further, with sharper shadows and finer fog still
    High,
}

impl Quality {
    /// How many lamps light the scene at once. `light.wgsl` sums five or eight.
    pub fn lamp_count(self) -> usize {
        [5, 8, 8][self as usize]
    }

    /// How many times the fog is sampled along each ray.
    pub fn fog_steps(self) -> u32 {
        [2, 5, 10][self as usize]
    }

    /// The distance in metres at which the world vanishes into the haze, however clear the air is.
    pub fn max_draw_distance(self) -> f32 {
        [180.0, 260.0, 360.0][self as usize]
    }

    /// The distance in metres within which scenery is drawn in full detail.
    pub fn detail_distance(self) -> f32 {
        [55.0, 110.0, 180.0][self as usize]
    }

    /// The distance in metres within which mirrors show the full ground mesh and every tree. Beyond
    /// it they show the low-detail ground, and only the roadside trees, which would hide the others
    /// anyway.
    pub fn mirror_detail_distance(self) -> f32 {
        (self.detail_distance() * 0.6).max(48.0)
    }

    /// The size of a headlight's shadow map in pixels, or `None` if this quality has no shadows.
    pub fn shadow_map_size(self) -> Option<UVec2> {
        [None, Some(uvec2(1024, 512)), Some(uvec2(2048, 1024))][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "desktop", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum MirrorMode {
    /// Right for the seat's fixed eye point
    #[default]
    Dumb,
    /// Right for wherever the head is
    Live,
    /// Black glass
    Off,
    /// Each mirror draws everything at the window's size. This is the baseline for the mirror lab
    /// and the benchmark.
    #[cfg_attr(feature = "desktop", value(skip))]
    #[serde(skip)]
    WindowSized,
}

/// The options that change what the view draws.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct ViewOptions {
    pub quality: Quality,
    pub mirrors: MirrorMode,
    /// The horizontal field of view on a 16:9 screen, in degrees. A narrower screen keeps the same
    /// horizontal angle, and a wider one the same vertical angle.
    pub field_of_view: f32,
    /// The exposure, which multiplies all light.
    pub brightness: f32,
    /// Whether the head sways and the camera shakes.
    pub sway: bool,
    /// Softens dazzle and flashing.
    pub less_glare: bool,
    pub right_hand_drive: bool,
    pub mph: bool,
    /// The player's own aim for each mirror by name, in degrees right and up.
    pub mirror_aims: BTreeMap<String, Vec2>,
    /// If set, each mirror is drawn at this many pixels per metre even while it is out of view, so
    /// that the UI can show it in an inset.
    pub preview_pixels_per_metre: Option<u32>,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            quality: Quality::Low,
            mirrors: MirrorMode::Dumb,
            field_of_view: 97.0,
            brightness: 1.0,
            sway: true,
            less_glare: false,
            right_hand_drive: false,
            mph: false,
            mirror_aims: BTreeMap::new(),
            preview_pixels_per_metre: None,
        }
    }
}
