//! A command's output file. [`Output`] refuses to overwrite a file that the command has read or,
//! without `--force`, one that does not look like an earlier result.

use std::{
    fs::{self, File},
    io::{self, Cursor, Read},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use image::{ImageFormat, RgbImage};

use super::{atomic, read::inputs};

/// How much of the start of a file is read to tell its format.
const HEAD_BYTES: u64 = 4096;

/// Whether the user has asked for a file to be replaced.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Overwrite {
    /// Replaces whatever file is there, unless this command reads it
    #[arg(long)]
    pub force: bool,
}

/// What a command writes. Without `--force` it replaces only an earlier file of the same format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputFormat {
    /// A level or a scenario. People edit these, so none is replaced without `--force`.
    Toml,
    Recording,
    /// A colour PNG. A grey one is a heightmap, which no command writes, so it is protected.
    Png,
    Svg,
    Wav,
    JUnit,
}

impl OutputFormat {
    /// Whether a file that begins with these bytes may be replaced without `--force`.
    fn may_replace(self, head: &[u8]) -> bool {
        let (text, ..) = encoding_rs::UTF_8.decode(head);
        let text = text.trim_start();
        match self {
            Self::Toml => false,
            _ if head.is_empty() => true,
            Self::Recording => text.starts_with('{') && text.contains("\"simulation\""),
            Self::Png => png::Decoder::new(Cursor::new(head))
                .read_header_info()
                .is_ok_and(|header| header.color_type.samples() >= 3),
            Self::Svg => text.starts_with('<') && text.contains("<svg"),
            Self::Wav => head.get(8..12) == Some(b"WAVE"),
            Self::JUnit => text.starts_with('<') && text.contains("<testsuite"),
        }
    }

    fn refusal_reason(self) -> &'static str {
        match self {
            Self::Toml => "already exists",
            Self::Recording => "already exists, and is not a recording",
            Self::Png => "already exists, and is not a colour PNG",
            Self::Svg => "already exists, and is not an SVG",
            Self::Wav => "already exists, and is not a WAV file",
            Self::JUnit => "already exists, and is not a JUnit report",
        }
    }
}

/// A file that a command has been asked to write.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: OutputFormat,
    overwrite: Overwrite,
}

impl Output {
    /// Fails at once if the path may not be written, so that no long job is wasted. Writing checks
    /// again, since the command may read more files in between.
    pub fn new(path: &Path, format: OutputFormat, overwrite: Overwrite) -> Result<Self> {
        let output = Self { path: path.to_owned(), format, overwrite };
        output.check()?;
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn check(&self) -> Result<()> {
        let path = &self.path;
        if path.components().any(|part| part == Component::ParentDir) {
            // A path such as `new/../map.png` resolves to the existing file only once `new` exists.
            // Writing would create that folder, so create it before checking.
            atomic::make_parent(path).ok();
        }
        if !path.is_file() {
            return Ok(());
        }
        let is_same = |input: &PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
        if inputs().iter().any(is_same) {
            bail!("{} is a file that this command reads; choose another name", path.display());
        }
        if !self.overwrite.force
            && !read_head(path).is_ok_and(|head| self.format.may_replace(&head))
        {
            bail!(
                "{} {}; choose another name, or add --force to replace it",
                path.display(),
                self.format.refusal_reason()
            );
        }
        Ok(())
    }

    pub fn write(&self, contents: impl Read) -> Result<()> {
        self.check()?;
        atomic::replace(&self.path, contents)
    }

    pub fn write_png(&self, image: &RgbImage) -> Result<()> {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png)?;
        self.write(png.get_ref().as_slice())
    }

    /// A temporary file in which to build up a long result for [`Self::write`]. It has no name, so
    /// nothing is left behind however the process ends.
    pub fn scratch_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(atomic::make_parent(&self.path)?)
    }

    /// Removes the file, which an earlier run of the command wrote.
    pub fn remove(&self) -> Result<()> {
        self.check()?;
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

fn read_head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}
