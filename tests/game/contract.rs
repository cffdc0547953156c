//! The names and exit statuses that users' scripts rely on.

use crate::cli_fixture::{CliFixture, project};

#[test]
fn a_trace_starts_with_the_promised_columns_and_has_a_row_a_tick() {
    let trace =
        CliFixture::new().ok(&["trace", &project("tests/scenarios/straight.scenario.toml")]).out;
    let promised =
        "tick,seconds,east,north,height,heading,pitch,roll,speed_kmh,nearest_pursuer_m,outcome,";
    assert!(trace.starts_with(promised), "{}", &trace[..200]);
    assert_eq!(trace.lines().count(), 1 + 8 * 60 + 1);
}

#[test]
fn a_bad_file_exits_with_1_and_wrong_usage_with_2() {
    let cli = CliFixture::new();
    cli.write("bad.toml", "format = 1\nname = \"x\"\n  sead = 3\n");
    let said = cli.fails(&["check", "bad.toml"]);
    assert!(said.contains("bad.toml:3:3") && said.contains("did you mean `seed`"), "{said}");
    assert_eq!(cli.run(&["trace"]).status, Some(2));
}
