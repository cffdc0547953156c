//! Takes the screenshots that scenarios expect.

use std::sync::Mutex;

use image::RgbImage;

use crate::{
    replay::{Run, Screenshots},
    sim::Snapshot,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

/// Takes the pictures that scenarios expect. It starts a renderer only if one is asked for.
#[derive(Default)]
pub struct FreshRenderer(Mutex<()>);

impl Screenshots for FreshRenderer {
    fn screenshot(
        &self,
        run: &Run,
        snapshot: &Snapshot,
        size: (u32, u32),
    ) -> Result<RgbImage, String> {
        // One at a time, and each from a fresh start, so that it is the very picture `shot` gives.
        let _turn = self.0.lock();
        let picture =
            HeadlessRenderer::new(size.into(), ViewOptions::default()).and_then(|mut renderer| {
                renderer.screenshot(RenderState::new(run.prepared.clone(), snapshot.clone()))
            });
        picture.map_err(|error| format!("{error:#}"))
    }
}
