//! Films a stretch of a run, one frame at a time, so that its length costs no memory.

use std::{
    fs::File,
    io::{BufWriter, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bevy::math::UVec2;
use image::RgbImage;

use crate::{
    disk::{Output, OutputFormat, Overwrite},
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

pub struct Clip<'a> {
    pub run: &'a Run,
    pub from: Tick,
    pub to: Tick,
    pub fps: u16,
    pub size: UVec2,
    pub options: ViewOptions,
}

impl Clip<'_> {
    fn frames(&self) -> u32 {
        ((self.to.0 - self.from.0) * u32::from(self.fps) / Tick::PER_SECOND).max(1)
    }

    fn screenshot(
        &self,
        mut reached: impl FnMut(Tick),
        mut keep: impl FnMut(u32, RgbImage) -> Result<()>,
    ) -> Result<()> {
        let (mut renderer, mut playback) =
            (HeadlessRenderer::new(self.size, self.options.clone())?, self.run.play());
        let mut previous = playback.snapshot().clone();
        for frame in 0..self.frames() {
            let at =
                f64::from(self.from.0) + f64::from(frame * Tick::PER_SECOND) / f64::from(self.fps);
            while f64::from(playback.snapshot().tick.0) < at {
                previous.clone_from(playback.snapshot());
                anyhow::ensure!(playback.advance(), "the run ended early");
            }
            let render_state = RenderState::between(
                self.run.prepared.clone(),
                &previous,
                playback.snapshot(),
                (at - f64::from(previous.tick.0)) as f32,
            );
            keep(
                frame,
                if frame == 0 {
                    renderer.screenshot(render_state)
                } else {
                    renderer.next_frame(render_state)
                }?,
            )?;
            reached(playback.snapshot().tick);
        }
        Ok(())
    }

    /// Writes an animated PNG that loops.
    pub fn animate(&self, output: &Output, reached: impl FnMut(Tick)) -> Result<()> {
        let encode = || -> Result<File> {
            let mut file = BufWriter::new(output.scratch_file()?);
            let mut encoder = png::Encoder::new(&mut file, self.size.x, self.size.y);
            encoder.set_color(png::ColorType::Rgb);
            // The usual level takes twice as long as drawing does.
            encoder.set_deflate_compression(png::DeflateCompression::Level(2));
            encoder.set_animated(self.frames(), 0)?;
            encoder.set_frame_delay(1, self.fps)?;
            let mut writer = encoder.write_header()?;
            self.screenshot(reached, |_, picture| Ok(writer.write_image_data(&picture)?))?;
            writer.finish()?;
            file.rewind()?;
            Ok(file.into_inner()?)
        };
        // The encoder's own error would hide the cause, such as a full disk.
        let cause = |error: anyhow::Error| match error.downcast() {
            Ok(png::EncodingError::IoError(cause)) => cause.into(),
            Ok(error) => error.into(),
            Err(error) => error,
        };
        let failed = || format!("cannot write {}", output.path().display());
        output.write(encode().map_err(cause).with_context(failed)?)
    }

    /// Writes `frame-00000.png` and so on into a folder, in place of an earlier film's frames.
    pub fn number(
        &self,
        folder: &Path,
        overwrite: Overwrite,
        reached: impl FnMut(Tick),
    ) -> Result<()> {
        let path = |frame: u32| folder.join(format!("frame-{frame:05}.png"));
        let output = |path: PathBuf| Output::new(&path, OutputFormat::Png, overwrite);
        let frames: Vec<_> = (0..self.frames()).map(path).map(output).collect::<Result<_>>()?;
        let later = (self.frames()..).map(path).take_while(|path| path.is_file());
        let stale: Vec<_> = later.map(output).collect::<Result<_>>()?;
        self.screenshot(reached, |frame, picture| frames[frame as usize].write_png(&picture))?;
        stale.iter().try_for_each(Output::remove)
    }
}
