//! Writing level files, and never over one unasked.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::disk;

/// Whether the user has asked for a file to be replaced.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Overwrite {
    /// Replaces a file that is already there
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    pub fn allows(self, path: &Path) -> Result<()> {
        ensure!(
            self.force || path.symlink_metadata().is_err(),
            "{} already exists; choose another name, or add --force to replace it",
            path.display()
        );
        Ok(())
    }

    pub fn write(self, path: &Path, text: &str) -> Result<()> {
        self.allows(path)?;
        let write = if self.force { disk::replace } else { disk::create };
        write(path, text.as_bytes())
    }
}

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
