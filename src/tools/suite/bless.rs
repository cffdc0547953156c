//! Records a run afresh from its stored controls, after the simulation has changed on purpose.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{FailureFiles, TestResult, TestStatus, back_up};
use crate::{
    disk,
    replay::{Divergence, Recording, Run},
};

/// The file is replaced only once the new recording has verified and the old one has been copied.
pub(super) fn bless(
    path: &Path,
    old: &Recording,
    divergence: &Divergence,
    failure_files: &FailureFiles,
    result: &mut TestResult,
) -> Result<()> {
    let (text, last) = Run::of_controls(old).record();
    if let Err(divergence) = Recording::parse("the new recording", text.as_bytes())?.verify() {
        bail!("not blessed, since a fresh recording does not repeat either: {divergence}");
    }
    let copy = back_up(path, text.as_bytes(), failure_files.folder).context("not blessed")?;
    disk::replace(path, text.as_bytes()).context("not blessed")?;

    (result.status, result.ending) = (TestStatus::Blessed, Some((last.tick, last.outcome)));
    result.notes = vec![divergence.to_string(), old.ending_beside(&last)];
    if last.outcome != old.outcome() {
        let warning =
            "warning: the outcome has changed, so it may no longer show what it was kept for";
        result.notes.push(warning.into());
    }
    result.notes.extend(copy.map(|copy| format!("the old recording: {}", copy.display())));
    Ok(())
}
