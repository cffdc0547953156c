//! Runs each scenario and recording under `tests/` as its own `cargo test` case.
//!
//! The real binary lists the cases and runs them, through `rearview test`.

use std::{
    path::Path,
    process::{Command, ExitCode},
};

use libtest_mimic::{Arguments, Failed, Trial};
use rearview::replay::{ProcessorFamily, Recording};

/// Runs `rearview test tests` with these extra arguments. Returns its standard output or, if it
/// fails, all that it printed.
fn rearview_test(arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new(env!("CARGO_BIN_EXE_rearview"))
        .args(["test", "tests"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    if output.status.success() { Ok(stdout.into()) } else { Err((stdout + stderr).into()) }
}

/// Whether a case is a recording that cannot repeat exactly on this kind of processor.
fn is_from_another_processor(name: &str) -> bool {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    Recording::matches_extension(&path)
        && Recording::open(&path)
            .is_ok_and(|it| !it.processor.agrees_with(ProcessorFamily::CURRENT))
}

fn main() -> ExitCode {
    let trial = |name: &str| {
        let is_foreign = is_from_another_processor(name);
        let name = name.to_owned();
        Trial::test(name.clone(), move || rearview_test(&["--exact", "--filter", &name]).map(drop))
            .with_ignored_flag(is_foreign)
    };
    let trials = match rearview_test(&["--list"]) {
        Ok(names) => names.lines().map(trial).collect(),
        Err(failure) => vec![Trial::test("finding the cases", || Err(failure))],
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
