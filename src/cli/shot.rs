//! `rearview shot`: renders one moment of a run to a PNG, without a window.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bevy::math::UVec2;
use clap::Args;

use super::args::{RunArgs, parse_seconds, parse_size};
use crate::{
    console::{print, say},
    disk::{Output, OutputFormat, Overwrite},
    units::Tick,
    view::{HeadlessRenderer, MirrorMode, Quality, RenderState, ViewOptions},
};

/// Takes a screenshot of the driver's view at one moment of a run
#[derive(Args)]
#[command(
    after_help = "Example:\n  rearview shot bend.scenario.toml --at 4.5 --out bend.png --quality high"
)]
pub struct Shot {
    #[command(flatten)]
    run: RunArgs,
    /// The moment, in seconds from the start
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    at: f32,
    /// The screenshot to write
    #[arg(long, value_name = "PNG")]
    out: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    #[arg(long, default_value = "low")]
    quality: Quality,
    #[arg(long, default_value = "dumb")]
    mirrors: MirrorMode,
    /// Prints the frame's geometry in world space
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Shot {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")),
            "{} is not a name for a screenshot; end it with .png",
            self.out.display()
        );
        let run = self.run.open()?;
        let at = Tick::nearest(self.at);
        let output = Output::new(&self.out, OutputFormat::Png, self.overwrite)?;
        let snapshot = run.at(at);
        if snapshot.tick < at {
            say(format!(
                "note: the run ends at {:.2} s, so the screenshot is of that moment",
                snapshot.tick.seconds()
            ));
        }
        let mut renderer = HeadlessRenderer::new(
            self.size,
            ViewOptions { quality: self.quality, mirrors: self.mirrors, ..ViewOptions::default() },
        )?;
        output.write_png(&renderer.screenshot(RenderState::new(run.prepared, snapshot))?)?;
        say(format!("wrote {}", self.out.display()));
        if self.json {
            print(serde_json::to_string(&renderer.geometry()?)?)?;
        }
        Ok(())
    }
}
