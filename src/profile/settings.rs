//! The player's settings, as saved in `settings.toml`. The menus edit them, and the view and the
//! input take their options from them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    audio::Volumes,
    files::Format,
    input::Bindings,
    sim::Difficulty,
    view::{MirrorMode, Quality, ViewOptions},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    format: Format,
    pub difficulty: Difficulty,
    /// If this is `None`, the quality is chosen to suit the machine.
    pub quality: Option<Quality>,
    pub render_scale: f32,
    pub full_screen: bool,
    pub vsync: bool,
    pub field_of_view: f32,
    pub brightness: f32,
    pub mirrors: MirrorMode,
    pub right_hand_drive: bool,
    pub mph: bool,
    /// Shows the way to the goal.
    pub guide: bool,
    pub less_motion: bool,
    pub less_glare: bool,
    pub captions: bool,
    pub large_mirrors: bool,
    /// How hard a gamepad rumbles, from 0 to 1.
    pub rumble: f32,
    /// How far the player has turned each mirror, in degrees, by the mirror's name.
    pub aims: BTreeMap<String, Vec2>,
    pub volumes: Volumes,
    pub controls: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        let view = ViewOptions::default();
        Self {
            format: Format::default(),
            difficulty: Difficulty::Normal,
            quality: None,
            render_scale: 1.0,
            full_screen: false,
            vsync: true,
            field_of_view: view.field_of_view,
            brightness: view.brightness,
            mirrors: view.mirrors,
            right_hand_drive: false,
            mph: false,
            guide: false,
            less_motion: false,
            less_glare: false,
            captions: false,
            large_mirrors: false,
            rumble: 1.0,
            aims: BTreeMap::new(),
            volumes: Volumes::default(),
            controls: Bindings::default(),
        }
    }
}

/// Limits a number, which may have been typed into the file, to the range that the menu allows.
/// Unlike `f32::clamp`, this also brings NaN into the range.
fn clamp_to(value: f32, range: RangeInclusive<f32>) -> f32 {
    value.max(*range.start()).min(*range.end())
}

impl Settings {
    pub const RENDER_SCALE: RangeInclusive<f32> = 0.4..=1.0;
    pub const FIELD_OF_VIEW: RangeInclusive<f32> = 70.0..=115.0;
    pub const BRIGHTNESS: RangeInclusive<f32> = 0.5..=3.0;
    /// How far a mirror may be turned, in degrees.
    pub const AIM: RangeInclusive<f32> = -15.0..=15.0;
    pub const DEAD_ZONE: RangeInclusive<f32> = 0.0..=0.5;

    /// The options for the view. `automatic` is the quality that suits this machine.
    pub fn view(&self, automatic: Quality) -> ViewOptions {
        ViewOptions {
            quality: self.quality.unwrap_or(automatic),
            mirrors: self.mirrors,
            field_of_view: clamp_to(self.field_of_view, Self::FIELD_OF_VIEW),
            brightness: clamp_to(self.brightness, Self::BRIGHTNESS),
            sway: !self.less_motion,
            less_glare: self.less_glare,
            right_hand_drive: self.right_hand_drive,
            mph: self.mph,
            mirror_aims: self
                .aims
                .iter()
                .map(|(name, aim)| (name.clone(), aim.map(|degrees| clamp_to(degrees, Self::AIM))))
                .collect(),
            preview_pixels_per_metre: None,
        }
    }

    /// The render scale, limited to its range.
    pub fn clamped_render_scale(&self) -> f32 {
        clamp_to(self.render_scale, Self::RENDER_SCALE)
    }

    /// The strength of the rumble, limited to its range.
    pub fn clamped_rumble(&self) -> f32 {
        clamp_to(self.rumble, 0.0..=1.0)
    }

    /// The controls, with the dead zones limited to their range.
    pub fn bindings(&self) -> Bindings {
        let mut bindings = self.controls.clone();
        bindings.stick_dead_zone = clamp_to(bindings.stick_dead_zone, Self::DEAD_ZONE);
        bindings.trigger_dead_zone = clamp_to(bindings.trigger_dead_zone, Self::DEAD_ZONE);
        bindings
    }
}
