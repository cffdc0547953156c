//! Makes each scenario and recording under tests/ a case of its own, by way of the real binary.

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};

/// What `rearview test tests` prints with these further arguments.
fn rearview_test(arguments: &[&str]) -> Result<String, Failed> {
    let output = Command::new(env!("CARGO_BIN_EXE_rearview"))
        .args(["test", "tests"])
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()?;
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    if output.status.success() { Ok(out.into()) } else { Err((out + err).into()) }
}

fn main() -> ExitCode {
    let trial = |name: &str| {
        let name = name.to_owned();
        Trial::test(name.clone(), move || rearview_test(&["--exact", "--filter", &name]).map(drop))
    };
    let trials = match rearview_test(&["--list"]) {
        Ok(names) => names.lines().map(trial).collect(),
        Err(failed) => vec![Trial::test("finding the cases", || Err(failed))],
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
