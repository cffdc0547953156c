//! The choices that change the picture.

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
    pub fn lamps(self) -> usize {
        [5, 8, 8][self as usize]
    }

    pub fn fog_steps(self) -> u32 {
        [2, 5, 10][self as usize]
    }

    /// Metres at which the world is lost in the haze, however clear the air.
    pub fn furthest(self) -> f32 {
        [180.0, 260.0, 360.0][self as usize]
    }

    /// Metres within which scenery has all its detail.
    pub fn detail(self) -> f32 {
        [55.0, 110.0, 180.0][self as usize]
    }

    /// Metres within which mirrors get the true ground and every tree. Beyond, they get the ground's
    /// stand-in, and only the trees that line the roads and so hide the rest.
    pub fn mirror_detail(self) -> f32 {
        (self.detail() * 0.6).max(48.0)
    }

    pub fn shadow_map(self) -> Option<UVec2> {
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
    /// Each draws everything at the window's size: the baseline, for the mirror lab and the benchmark.
    #[cfg_attr(feature = "desktop", value(skip))]
    #[serde(skip)]
    WindowSized,
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct ViewOptions {
    pub quality: Quality,
    pub mirrors: MirrorMode,
    /// Degrees across a 16:9 screen. A narrower screen keeps this width, a wider one this height.
    pub field_of_view: f32,
    /// Multiplies the light.
    pub brightness: f32,
    /// Whether the head sways and the camera shakes.
    pub sway: bool,
    /// Softens dazzle and flashing.
    pub less_glare: bool,
    pub right_hand_drive: bool,
    pub mph: bool,
    /// The player's own aim for each mirror by name, in degrees right and up.
    pub aims: BTreeMap<String, Vec2>,
    /// Draws each mirror at this many pixels a metre even while it is out of view, to show it elsewhere.
    pub shown_elsewhere: Option<u32>,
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
            aims: BTreeMap::new(),
            shown_elsewhere: None,
        }
    }
}
