use std::path::PathBuf;

use anyhow::{Result, ensure};
use bevy::math::UVec2;
use clap::Args;

use super::{RunArgs, progress, say, seconds, size};
use crate::{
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
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    from: f32,
    /// Left out, the end of the run
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    to: Option<f32>,
    /// Frames a second
    #[arg(long, default_value = "20", value_parser = clap::value_parser!(u16).range(1..=60))]
    fps: u16,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = size)]
    size: UVec2,
    #[arg(long, default_value = "low")]
    quality: Quality,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Film {
    pub fn run(self) -> Result<()> {
        let run = self.run.open()?;
        let (from, to) =
            (Tick::nearest(self.from), run.at(self.to.map_or(run.end, Tick::nearest)).tick);
        ensure!(
            from <= to,
            "there is nothing to film from {} s: it ends at {:.2} s",
            self.from,
            to.seconds()
        );
        let bar = progress((to.0 - from.0).into());
        let reached = |tick: Tick| bar.set_position(tick.0.saturating_sub(from.0).into());
        let clip = Clip {
            run: &run,
            from,
            to,
            fps: self.fps,
            size: self.size,
            options: ViewOptions { quality: self.quality, ..ViewOptions::default() },
        };
        let output = |format| Output::new(&self.out, format, self.overwrite);
        match self.out.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref()
        {
            Some("wav") => write_wav(&run, from, to, &output(OutputFormat::Wav)?, reached)?,
            Some("png" | "apng") => clip.animate(&output(OutputFormat::Png)?, reached)?,
            Some(other) if !self.out.is_dir() => {
                anyhow::bail!("cannot write a .{other}; give a .png, a .wav or a folder")
            }
            _ => clip.number(&self.out, self.overwrite, reached)?,
        }
        bar.finish_and_clear();
        say(format!("wrote {}: {:.2} s", self.out.display(), to.seconds_since(from)));
        Ok(())
    }
}
