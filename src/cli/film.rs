//! `rearview film`: writes video with `tools::film` or sound with `tools::wav`, depending on the
//! output's extension.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bevy::math::UVec2;
use clap::Args;
use indicatif::ProgressBar;

use super::args::{RunArgs, parse_seconds, parse_size};
use crate::{
    console::say,
    disk::{Output, OutputFormat, Overwrite},
    tools::{film::Clip, wav::write_wav},
    units::Tick,
    view::{Quality, ViewOptions},
};

/// Writes a run as an animated PNG, numbered frames or a sound track
#[derive(Args)]
#[command(
    after_help = "Examples:\n  rearview film bend.replay --out bend.png --from 10 --to 16\n  rearview film bend.replay --out frames/\n  rearview film bend.replay --out bend.wav"
)]
pub struct Film {
    #[command(flatten)]
    run: RunArgs,
    /// *.png or *.apng for an animation, *.wav for the sound, or a folder for numbered frames
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The moment at which to begin
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    from: f32,
    /// The moment at which to stop [default: the end of the run]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    to: Option<f32>,
    /// Frames a second
    #[arg(long, default_value = "20", value_parser = clap::value_parser!(u16).range(1..=60))]
    fps: u16,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = parse_size)]
    size: UVec2,
    #[arg(long, default_value = "low")]
    quality: Quality,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Film {
    pub fn run(self) -> Result<()> {
        let run = self.run.open()?;
        let from = Tick::nearest(self.from);
        // The run may be won or lost before the time that was asked for.
        let to = run.at(self.to.map_or(run.end, Tick::nearest)).tick;
        ensure!(
            from <= to,
            "there is nothing to film from {} s: it ends at {:.2} s",
            self.from,
            to.seconds()
        );
        let bar = ProgressBar::new((to.0 - from.0).into());
        let on_progress = |tick: Tick| bar.set_position(tick.0.saturating_sub(from.0).into());
        let clip = Clip {
            run: &run,
            from,
            to,
            fps: self.fps,
            size: self.size,
            options: ViewOptions { quality: self.quality, ..ViewOptions::default() },
        };
        let output = |format| Output::new(&self.out, format, self.overwrite);
        let extension = self.out.extension().map(|it| it.to_string_lossy().to_lowercase());
        match extension.as_deref() {
            Some("wav") => write_wav(&run, from, to, &output(OutputFormat::Wav)?, on_progress)?,
            Some("png" | "apng") => {
                clip.write_animation(&output(OutputFormat::Png)?, on_progress)?
            }
            Some(other) if !self.out.is_dir() => {
                bail!("cannot write a .{other}; give a .png, a .wav or a folder")
            }
            _ => clip.write_frames(&self.out, self.overwrite, on_progress)?,
        }
        bar.finish_and_clear();
        say(format!("wrote {}: {:.2} s", self.out.display(), to.seconds_since(from)));
        Ok(())
    }
}
