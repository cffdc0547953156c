//! The trace columns and exit codes that users' scripts rely on.

use crate::cli_fixture::{CliFixture, project_path};

#[test]
fn a_trace_starts_with_the_documented_columns_and_has_one_row_per_tick() {
    let trace = CliFixture::new()
        .ok(&["trace", &project_path("tests/scenarios/straight.scenario.toml")])
        .stdout;
    let columns =
        "tick,seconds,east,north,height,heading,pitch,roll,speed_kmh,nearest_pursuer_m,outcome,";
    assert!(trace.starts_with(columns), "{}", &trace[..200]);
    assert_eq!(trace.lines().count(), 1 + 8 * 60 + 1);
}

#[test]
fn a_bad_file_exits_with_1_and_wrong_usage_with_2() {
    let cli = CliFixture::new();
    cli.write("bad.toml", "format = 1\nname = \"x\"\n  sead = 3\n");
    let output = cli.fails(&["check", "bad.toml"]);
    assert!(output.contains("bad.toml:3:3") && output.contains("did you mean `seed`"), "{output}");
    assert_eq!(cli.run(&["trace"]).status, Some(2));
}
