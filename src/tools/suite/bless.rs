//! `rearview test --bless`: records a run again from its stored controls, after an intended change
//! to the simulation has made the old recording diverge.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{TestResult, TestStatus, back_up};
use crate::{
    disk,
    replay::{Divergence, Recording, Run},
};

/// Replaces the recording at `path`, but only after the new one has been verified and the old one
/// has been copied to `backup_folder`.
pub(super) fn bless(
    path: &Path,
    old: &Recording,
    divergence: &Divergence,
    backup_folder: &Path,
    result: &mut TestResult,
) -> Result<()> {
    let (text, last) = Run::from_recorded_controls(old).record();
    if let Err(divergence) = Recording::parse("the new recording", text.as_bytes())?.verify() {
        bail!("not blessed, since a fresh recording diverges too: {divergence}");
    }
    let backup = back_up(path, text.as_bytes(), backup_folder).context("not blessed")?;
    disk::replace(path, text.as_bytes()).context("not blessed")?;

    result.status = TestStatus::Blessed;
    result.ending = Some((last.tick, last.outcome));
    result.notes = vec![divergence.to_string(), old.compare_endings(&last)];
    if last.outcome != old.outcome() {
        let warning =
            "warning: the outcome has changed, so it may no longer show what it was kept for";
        result.notes.push(warning.into());
    }
    if let Some(backup) = backup {
        result.notes.push(format!("the old recording: {}", backup.display()));
    }
    Ok(())
}
