//! The graphics quality that the "auto" setting stands for. On a desktop it follows from the kind of
//! graphics adapter. A browser does not tell that, so there it is found by timing frames.

use bevy::prelude::*;

use crate::{
    game::{Drive, Game},
    profile::Settings,
    store::Persistent,
    view::{Quality, night::ShaderWarmup},
};

/// A measurement is the median of at least this many frames, over at least this many seconds.
const SAMPLE_FRAMES: usize = 8;
const SAMPLE_SECONDS: f32 = 1.0;
/// Frames a second above which the next quality is tried. No frame is quicker than the display, so
/// only trying it shows whether there is time to spare.
const RAISE_ABOVE: f32 = 48.0;
/// Frames a second below which the quality is lowered.
const LOWER_BELOW: f32 = 42.0;
/// Frames a second below which `low` draws fewer pixels. A phone that is saving power shows 30.
const SHRINK_BELOW: f32 = 26.0;
/// The factor by which one step shrinks the picture's width and height.
const SHRINK_STEP: f32 = 0.75;
/// The picture is never shrunk below this height in pixels, at which the mirrors can still be read.
const MIN_HEIGHT: f32 = 480.0;
/// Compiling a quality's shaders stalls the game, so one is tried only this early in a run, or
/// behind a menu.
const TRIAL_SECONDS: f32 = 6.0;

#[derive(Resource, Debug)]
pub struct AutoQuality {
    pub quality: Quality,
    /// A factor on the render scale, which is below 1 only if `low` is too slow.
    pub scale: f32,
    /// The best quality that has not proved too slow.
    ceiling: Quality,
    /// The seconds that each frame of the current measurement took, unless frames are not timed.
    frames: Option<Vec<f32>>,
}

impl AutoQuality {
    /// Stays at `quality`.
    pub fn new(quality: Quality) -> Self {
        Self { quality, scale: 1.0, ceiling: quality, frames: None }
    }

    /// Starts at `low`, and follows the frame time.
    pub fn measured() -> Self {
        Self { ceiling: Quality::High, frames: Some(Vec::new()), ..Self::new(Quality::Low) }
    }

    /// The render scale to draw with: the player's own, lowered if the quality is "auto".
    pub fn render_scale(&self, settings: &Settings) -> f32 {
        let own = settings.clamped_render_scale();
        if settings.quality.is_none() { own.min(self.scale) } else { own }
    }

    /// Adds a frame to the measurement. Returns the frames a second once that is complete.
    fn measure(&mut self, seconds: f32) -> Option<f32> {
        let frames = self.frames.as_mut()?;
        frames.push(seconds);
        if frames.len() < SAMPLE_FRAMES || frames.iter().sum::<f32>() < SAMPLE_SECONDS {
            return None;
        }
        frames.sort_by(f32::total_cmp);
        let median = frames[frames.len() / 2];
        frames.clear();
        Some(1.0 / median)
    }

    /// `height` is the window's, in physical pixels.
    fn add_frame(&mut self, seconds: f32, height: f32, may_raise: bool) {
        let Some(rate) = self.measure(seconds) else { return };
        let is_low = self.quality == Quality::Low;
        if is_low && rate < SHRINK_BELOW {
            self.scale = (self.scale * SHRINK_STEP).max(MIN_HEIGHT / height).min(self.scale);
        } else if !is_low && rate < LOWER_BELOW {
            self.quality =
                if self.quality == Quality::High { Quality::Medium } else { Quality::Low };
            self.ceiling = self.quality;
        } else if rate > RAISE_ABOVE && may_raise && self.scale == 1.0 {
            self.quality = if is_low { Quality::Medium } else { Quality::High }.min(self.ceiling);
        }
    }
}

pub fn time_frame(
    mut auto_quality: ResMut<AutoQuality>,
    settings: Res<Persistent<Settings>>,
    game: Res<Game>,
    warmup: Res<ShaderWarmup>,
    time: Res<Time<Real>>,
    window: Single<&Window>,
) {
    // These frames say nothing about how fast the quality can be drawn.
    let is_loading = !warmup.is_done() || game.is_loading_previews();
    if settings.quality.is_some() || is_loading || !window.focused {
        if let Some(frames) = &mut auto_quality.frames {
            frames.clear();
        }
        return;
    }
    let is_early = |drive: &Drive| drive.live.sim.snapshot().tick.seconds() < TRIAL_SECONDS;
    let may_raise = game.screen().is_some() || game.drive().is_none_or(is_early);
    auto_quality.add_frame(time.delta_secs(), window.physical_height() as f32, may_raise);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a minute on a 60 Hz display, 1080 pixels high. `milliseconds` is a full-size frame's
    /// cost at each quality. Also returns how many times the quality changed.
    fn settle(milliseconds: [f32; 3], may_raise: bool) -> (AutoQuality, usize) {
        let mut auto = AutoQuality::measured();
        let mut changes = 0;
        for frame in 0..3600 {
            let before = auto.quality;
            let cost = milliseconds[before as usize] * auto.scale * auto.scale / 1000.0;
            let stall = if frame % 50 == 0 { 0.4 } else { 0.0 };
            auto.add_frame(cost.max(1.0 / 60.0) + stall, 1080.0, may_raise);
            changes += usize::from(auto.quality != before);
        }
        (auto, changes)
    }

    #[test]
    fn it_settles_on_the_best_quality_that_keeps_up_and_ignores_stalls() {
        for (costs, quality, changes) in [
            ([2.0, 5.0, 9.0], Quality::High, 2),
            ([6.0, 15.0, 30.0], Quality::Medium, 3),
            ([14.0, 40.0, 80.0], Quality::Low, 2),
            ([33.3, 33.3, 33.3], Quality::Low, 0),
        ] {
            let (auto, counted) = settle(costs, true);
            assert_eq!((auto.quality, auto.scale, counted), (quality, 1.0, changes), "{costs:?}");
        }
    }

    #[test]
    fn a_slow_machine_draws_fewer_pixels_down_to_a_readable_size() {
        assert_eq!(settle([60.0; 3], true).0.scale, 0.75);
        assert_eq!((settle([900.0; 3], true).0.scale * 1080.0).round(), 480.0);
    }

    #[test]
    fn no_quality_is_tried_in_the_middle_of_a_run() {
        assert_eq!(settle([2.0; 3], false).1, 0);
    }
}
