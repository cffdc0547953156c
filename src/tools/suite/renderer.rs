//! Implements `replay`'s [`Screenshots`] trait with the headless renderer, so that scenarios can
//! compare the driver's view with a reference image.

use std::sync::Mutex;

use image::RgbImage;

use crate::{
    replay::{Run, Screenshots},
    sim::Snapshot,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

/// Starts a new renderer for each screenshot, so that the result is exactly what `rearview shot`
/// gives. Tests that take no screenshot never start one.
#[derive(Default)]
pub struct HeadlessScreenshots {
    /// Held while rendering, so that only one renderer exists at a time.
    lock: Mutex<()>,
}

impl Screenshots for HeadlessScreenshots {
    fn screenshot(
        &self,
        run: &Run,
        snapshot: &Snapshot,
        size: (u32, u32),
    ) -> Result<RgbImage, String> {
        let _guard = self.lock.lock();
        let image =
            HeadlessRenderer::new(size.into(), ViewOptions::default()).and_then(|mut renderer| {
                renderer.screenshot(RenderState::new(run.prepared.clone(), snapshot.clone()))
            });
        image.map_err(|error| format!("{error:#}"))
    }
}
