//! Runs each scenario and recording under `tests/` as its own `cargo test` case.
//!
//! The real binary lists the cases and runs them, through `rearview test`.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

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

fn main() -> ExitCode {
    let trial = |name: &str| {
        let name = name.to_owned();
        Trial::test(name.clone(), move || rearview_test(&["--exact", "--filter", &name]).map(drop))
    };
    let trials = match rearview_test(&["--list"]) {
        Ok(names) => names.lines().map(trial).collect(),
        Err(failure) => vec![Trial::test("finding the cases", || Err(failure))],
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
