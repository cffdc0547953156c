//! Records a run afresh from its stored controls, after the simulation has changed on purpose.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};

use super::{Evidence, Standing, Verdict};
use crate::{
    disk,
    replay::{Parting, Recording, Run},
};

/// The file is replaced only once the new recording has verified and the old one has been copied.
pub(super) fn bless(
    path: &Path,
    old: &Recording,
    parting: &Parting,
    evidence: &Evidence,
    verdict: &mut Verdict,
) -> Result<()> {
    let (text, last) = Run::of_controls(old).record();
    if let Err(parting) = Recording::parse("the new recording", text.as_bytes())?.verify() {
        bail!("not blessed, since a fresh recording does not repeat either: {parting}");
    }
    let bytes = fs::read(path).context("not blessed: cannot read it")?;
    // Named for its contents, so that no later blessing overwrites it, and not `*.replay`, so that
    // it is never taken for a test.
    let copy = evidence.file(&format!("{}.replay.old", &blake3::hash(&bytes).to_hex()[..8]));
    disk::replace(&copy, &bytes).context("not blessed, since the old one could not be kept")?;
    disk::replace(path, text.as_bytes()).context("not blessed")?;

    (verdict.standing, verdict.ending) = (Standing::Blessed, Some((last.tick, last.outcome)));
    verdict.notes = vec![parting.to_string(), old.ending_beside(&last)];
    if last.outcome != old.outcome() {
        let warning =
            "warning: the outcome has changed, so it may no longer show what it was kept for";
        verdict.notes.push(warning.into());
    }
    verdict.notes.push(format!("the old recording: {}", copy.display()));
    Ok(())
}
