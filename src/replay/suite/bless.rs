//! Records a run afresh from its stored controls, after the simulation has changed on purpose.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Evidence, Standing, Verdict, back_up};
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
    let copy = back_up(path, text.as_bytes(), evidence.folder).context("not blessed")?;
    disk::replace(path, text.as_bytes()).context("not blessed")?;

    (verdict.standing, verdict.ending) = (Standing::Blessed, Some((last.tick, last.outcome)));
    verdict.notes = vec![parting.to_string(), old.ending_beside(&last)];
    if last.outcome != old.outcome() {
        let warning =
            "warning: the outcome has changed, so it may no longer show what it was kept for";
        verdict.notes.push(warning.into());
    }
    verdict.notes.extend(copy.map(|copy| format!("the old recording: {}", copy.display())));
    Ok(())
}
