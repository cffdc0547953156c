//! `rearview film`: renders part of a run as an animated PNG or as numbered frames. Each frame is
//! written as it is rendered, so a long film needs no more memory than a short one.

use std::{
    fs::File,
    io::{BufWriter, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bevy::math::UVec2;
use image::RgbImage;

use crate::{
    disk::{Output, OutputFormat, Overwrite},
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, RenderState, ViewOptions},
};

/// The deflate level of an animated PNG. The default level takes twice as long as rendering does.
const COMPRESSION_LEVEL: u8 = 2;

/// The part of a run to film, and how to render it.
pub struct Clip<'a> {
    pub run: &'a Run,
    pub from: Tick,
    pub to: Tick,
    pub fps: u16,
    pub size: UVec2,
    pub options: ViewOptions,
}

impl Clip<'_> {
    fn frame_count(&self) -> u32 {
        ((self.to.0 - self.from.0) * u32::from(self.fps) / Tick::PER_SECOND).max(1)
    }

    /// Renders each frame in order, and passes it to `on_frame` with its number.
    fn render_frames(
        &self,
        mut on_progress: impl FnMut(Tick),
        mut on_frame: impl FnMut(u32, RgbImage) -> Result<()>,
    ) -> Result<()> {
        let mut renderer = HeadlessRenderer::new(self.size, self.options.clone())?;
        let mut playback = self.run.play();
        let mut previous = playback.snapshot().clone();
        for frame in 0..self.frame_count() {
            // A frame may fall between two ticks.
            let frame_tick =
                f64::from(self.from.0) + f64::from(frame * Tick::PER_SECOND) / f64::from(self.fps);
            while f64::from(playback.snapshot().tick.0) < frame_tick {
                previous.clone_from(playback.snapshot());
                ensure!(playback.advance(), "the run ended early");
            }
            let render_state = RenderState::between(
                self.run.prepared.clone(),
                &previous,
                playback.snapshot(),
                (frame_tick - f64::from(previous.tick.0)) as f32,
            );
            let image = if frame == 0 {
                renderer.screenshot(render_state)?
            } else {
                renderer.next_frame(render_state)?
            };
            on_frame(frame, image)?;
            on_progress(playback.snapshot().tick);
        }
        Ok(())
    }

    /// Writes an animated PNG that loops. `on_progress` gets the tick of each frame.
    pub fn write_animation(&self, output: &Output, on_progress: impl FnMut(Tick)) -> Result<()> {
        let file = self
            .encode_animation(output, on_progress)
            .map_err(expose_io_error)
            .with_context(|| format!("cannot write {}", output.path().display()))?;
        output.write(file)
    }

    /// Encodes the animation into a scratch file, and returns that file ready to be read.
    fn encode_animation(&self, output: &Output, on_progress: impl FnMut(Tick)) -> Result<File> {
        let mut file = BufWriter::new(output.scratch_file()?);
        let mut encoder = png::Encoder::new(&mut file, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(COMPRESSION_LEVEL));
        encoder.set_animated(self.frame_count(), 0)?;
        encoder.set_frame_delay(1, self.fps)?;
        let mut writer = encoder.write_header()?;
        self.render_frames(on_progress, |_, image| Ok(writer.write_image_data(&image)?))?;
        writer.finish()?;
        file.rewind()?;
        Ok(file.into_inner()?)
    }

    /// Writes `frame-00000.png` and so on into a folder. It then removes any later frames that a
    /// longer film left there.
    pub fn write_frames(
        &self,
        folder: &Path,
        overwrite: Overwrite,
        on_progress: impl FnMut(Tick),
    ) -> Result<()> {
        let frame_path = |frame: u32| folder.join(format!("frame-{frame:05}.png"));
        let output = |path: PathBuf| Output::new(&path, OutputFormat::Png, overwrite);
        let frames: Vec<_> =
            (0..self.frame_count()).map(frame_path).map(output).collect::<Result<_>>()?;
        let later = (self.frame_count()..).map(frame_path).take_while(|path| path.is_file());
        let stale: Vec<_> = later.map(output).collect::<Result<_>>()?;
        self.render_frames(on_progress, |frame, image| frames[frame as usize].write_png(&image))?;
        stale.iter().try_for_each(Output::remove)
    }
}

/// Unwraps an I/O error from the PNG encoder's error, which would hide a cause such as a full disk.
fn expose_io_error(error: anyhow::Error) -> anyhow::Error {
    match error.downcast() {
        Ok(png::EncodingError::IoError(cause)) => cause.into(),
        Ok(error) => error.into(),
        Err(error) => error,
    }
}
